import { describe, expect, test } from "vitest";
import { type Files, createProject, failureOf, parseFiles } from "../support/project.ts";
import { snapshot } from "./support.ts";

type Change = [target: string, value: string, given?: Record<string, string>];

const patchesOf = ([target_node, value, given]: Change) => [
  { target_node, action: "CHANGE_SIGNATURE" as const, value, arguments: given },
];

/** In the fixture, `«old|new»` marks what must change, and all else must stay. Returns the reply. */
async function changed(fixture: string, ...change: Change) {
  const side = (group: string) => parseFiles(fixture.replace(/«([^|»]*)\|([^»]*)»/g, group));
  const project = createProject(side("$1"));
  const reply = await project.pleat.text.patch({ patches: patchesOf(change) });
  expect(snapshot(project.root)).toEqual(side("$2"));
  await project.pleat.undo({});
  expect(snapshot(project.root)).toEqual(side("$1"));
  return reply;
}

async function refused(files: Files, ...change: Change) {
  const project = createProject(files);
  const old = snapshot(project.root);
  const { message } = await failureOf(project.pleat.patch({ patches: patchesOf(change) }));
  expect(snapshot(project.root)).toEqual(old);
  return message;
}

describe("TypeScript", () => {
  test("a type of the language is not imported from a module that exports its name", async () => {
    const fixture = `
      //- types.ts
      export const number = 1;
      //- base.ts
      import { number } from "./types";
      export class Base { run(«|n: number») { return number; } }
      //- sub.ts
      import { Base } from "./base";
      export class Sub extends Base { run(«|n: number») { return 2; } }
      new Sub().run(«|1»);
    `;
    expect(await changed(fixture, "Base.run", "n: number", { n: "1" })).toContain("Complete");
  });

  test("through an interface, its implementations and an alias, with the imports that new code needs", async () => {
    const reply = await changed(
      `
      //- unit.ts
      export enum Unit { Cent }
      //- shape.ts
      «|import { Unit } from "./unit";

      »export interface Shape {
        area(«scale: number, label?: string|unit: Unit, scale: number, label?: string»): number;
      }
      //- square.ts
      import type { Shape } from "./shape";
      «|import { Unit } from "./unit";
      »
      export class Square implements Shape {
        area(«|unit: Unit, »factor: number) {
          return factor;
        }
      }
      export class Tile extends Square {
        area(«|unit: Unit, »n: number) {
          return super.area(«|unit, »n);
        }
      }
      export const use = (s: Shape) => s.area(«|Unit.Cent, »s.area(«|Unit.Cent, »1), "a");
      //- other.ts
      import { Unit } from "./unit";
      export const u = Unit.Cent;
      `,
      "Shape.area",
      "unit: Unit, scale: number, label?: string",
      { unit: "Unit.Cent" },
    );
    expect(reply).toContain("Complete: 3 uses in 1 file, none in doubt");
  });

  test("reorders with comments and defaults, and says what it does to effects", async () => {
    const reply = await changed(
      `
      //- a.ts
      «import { log } from "./log";

      |»/**
       * @param a The first.
      « * @param gone Not needed.
      |» */
      export function f(«a: number, gone: unknown, b = 2|b = 2, a: number») {
        return a + b;
      }
      const g = f;
      declare function next(): number;
      f(«1, log()|undefined, 1»);
      g(«next(), 0, next() + 1|next() + 1, next()»);
      f(
        «1, // one
        0,
        3, // three|3, // three
        1, // one»
      );
      [1].map(f);
      f(...([1, 2] as const));
      //- log.ts
      export function log() {}
      `,
      "f",
      "b = 2, a: number",
    );
    expect(reply).toMatch(/may have effects was dropped:\n a\.ts:\d+ was f\(1, log\(\)\)/);
    expect(reply).toMatch(/another order:\n a\.ts:\d+ was g\(next/);
    expect(reply).toMatch(/used as a value.*\n a\.ts:\d+ \[1\]\.map\(f\)/);
    expect(reply).toMatch(/unpacks its arguments.*\n a\.ts:\d+ f\(\.\.\./);
    expect(reply).not.toContain("Complete");
  });

  test("a constructor, through subclasses", async () => {
    const reply = await changed(
      `
      //- a.ts
      class A {
        constructor(«|id: string, »readonly n: number) {}
      }
      class B extends A {}
      class C extends B {
        constructor() {
          super(«|"x", »1);
        }
      }
      export const all = [new A(«|"x", »1), new B(«|"x", »2), new C()];
      `,
      "A",
      "id: string, readonly n: number",
      { id: '"x"' },
    );
    expect(reply).toContain("Complete: 3 uses");
  });

  test("a swap that leaves the text as it was still warns of its effects", async () => {
    const reply = await changed(
      "//- a.js\nfunction f(«a, b|b, a») {}\nlet i = 0;\nf(i++, i++);",
      "f",
      "b, a",
    );
    expect(reply).toMatch(/another order:\n a\.js:3 /);
  });

  test("a removed parameter that the body still uses is listed", async () => {
    const reply = await changed("//- a.js\nexport const f = (a«, b|») => a + b;\nf(1«, 2|»);", "f", "a");
    expect(reply).toMatch(/parameter that is gone.*\n a\.js:1/);
  });

  test.each<[...Change, RegExp]>([
    ["f", "a: number, b: number", undefined, /need a value for b/],
    ["f", "a: number", { c: "1" }, /c, which is not in the new list/],
    ["f", "a: number) {} x(", undefined, /not a parameter list/],
    ["f", "a: number, a: number", undefined, /twice|not a parameter list/],
    ["n", "a", undefined, /no parameter list/],
    ["over", "a", undefined, /overloads/],
    ["f", "", undefined, /frozen/],
  ])("refuses %s(%s)", async (target, value, given, reason) => {
    const text =
      "function f(a: number) {}\nconst n = 1;\nfunction over(a: 1): void;\nfunction over(a: any) {}\n// @ai:freeze\nfunction g() {\n  f(1);\n}\n";
    expect(await refused({ "a.ts": text }, target, value, given)).toMatch(reason);
  });
});

describe("Python", () => {
  test("keywords, defaults, overrides and aliases", async () => {
    const reply = await changed(
      `
      //- m.py
      class Measure:
          def get(self, «a, b=1, *, c=2|unit, b=1, a=0, *, c=2»):
              return a

      class Wide(Measure):
          def get(self, «x, b=1, *, c=2|unit, b=1, x=0, *, c=2»):
              return x

      get_width = Measure.get

      def use(m: Measure, w: Wide, more):
          m.get(«1|"px", a=1»)
          m.get(«1, 2, c=3|"px", 2, 1, c=3»)
          m.get(«|"px", »b=2, a=1)
          w.get(«1|"px", x=1»)
          m.get(«1|"px", a=1», **more)
          get_width(m, «1, 2|"px", 2, 1»)
          local = m.get
          local(«n for n in more|"px", a=(n for n in more)»)
      `,
      "Measure.get",
      "self, unit, b=1, a=0, *, c=2",
      { unit: '"px"' },
    );
    expect(reply).toContain("Complete: 7 uses in 1 file");
  });

  test("a constructor keeps its receiver", async () => {
    const reply = await changed(
      `
      //- m.py
      class A:
          def __init__(self, «a, b|b, a»):
              self.all = a, b

          @classmethod
          def make(cls):
              return cls(«1, 2|2, 1»)

      class B(A):
          def __init__(self):
              super().__init__(«1, 2|2, 1»)
              A.__init__(self, «1, 2|2, 1»)

      isinstance(A(«1, b=2|a=1, b=2»), A), B()
      `,
      "A.__init__",
      "b, a",
    );
    expect(reply).toContain("Complete: 4 uses");
  });
});

test("Go: an interface, its implementations, and an import in each file", async () => {
  const reply = await changed(
    `
    //- go.mod
    module example.com/m
    //- store/store.go
    package store
    «|
    import "context"
    »
    type Store interface {
    \tPut(«|context.Context, »string, int) error
    }

    type Memory struct{}

    func (m Memory) Put(«|ctx context.Context, »key string, n int) error { return nil }
    //- main.go
    package main

    import «"example.com/m/store"|(
    \t"context"

    \t"example.com/m/store"
    )»

    func run(s store.Store, m store.Memory) {
    \ts.Put(«|context.TODO(), »"a", 1)
    \tstore.Memory.Put(m, «|context.TODO(), »"a", 1)
    }
    `,
    "Memory.Put",
    "ctx context.Context, key string, n int",
    { ctx: "context.TODO()" },
  );
  expect(reply).toMatch(/2 uses in 1 file/);
});

test("Java: one overload, its overrides, and a constructor", async () => {
  const fixture = `
    //- A.java
    class A {
        A(int n, String s) {}
        A() { this(1, "a"); }
        void put(«String key, int n|int n, String key») {}
        void put(String key) { put(«key, 0|0, key»); }
    }
    //- B.java
    class B extends A {
        B() { super(2, "b"); }
        @Override
        void put(«final String k, int count|int count, final String k») { new A(3, "c").put(«k, count|count, k»); put(k); }
    }
    `;
  expect(await changed(fixture, "A.java#A.put~1", "int n, String key")).toContain(
    "Complete: 2 uses in 2 files",
  );
  const plain = fixture.replace(/«([^|»]*)\|[^»]*»/g, "$1");
  expect(await refused(plain, "A.java#A.put~1", "String key")).toMatch(/has these parameter types/);
  const swapped = plain
    .replace(/(\d), ("\w")/g, "«$1, $2|$2, $1»")
    .replace("int n, String s", "«$&|String s, int n»");
  expect(await changed(swapped, "A.java:2", "String s, int n")).toContain("Complete: 3 uses");
});

test("Java: the lambdas that implement an interface get its parameters, or are listed", async () => {
  const reply = await changed(
    `
    //- A.java
    interface Rule { boolean holds(«|int at, »String text); }
    class A {
        Rule first = «text|(at, text)» -> true;
        Runnable other = () -> {};
        void add(Rule rule) { rule.holds(«|0, »"a"); }
        void all() { add(String::isEmpty); add(«s|(at, s)» -> true); }
        java.util.List<Rule> rules;
        static boolean own(String s) { return true; }
        void more() { rules.add(«A::own|(at, text) -> A.own(text)»); }
        Rule made(int at) { return «(s)|(at2, s)» -> at > 0; }
    }
    `,
    "Rule.holds",
    "int at, String text",
    { at: "0" },
  );
  expect(reply).toMatch(/Left in doubt: 1\.\n.*lambda.*\n A\.java:6 /);
});

test("Java: a method reference becomes a lambda", async () => {
  const fixture = `
    //- Cart.java
    class Cart {
        int size(«|int at, »String key) { return 0; }
        void all(String key) {
            java.util.function.Function<String, Integer> own = «this::size|key2 -> this.size(1, key2)»;
            java.util.function.BiFunction<Cart, String, Integer> any = «Cart::size|(each, key2) -> each.size(1, key2)»;
        }
    }
  `;
  expect(await changed(fixture, "Cart.size", "int at, String key", { at: "1" })).toContain(
    "Complete: 2 uses",
  );
});

test("a constant may change places with a call", async () => {
  const fixture = "//- a.js\nconst OK = 200;\nfunction f(«a, b|b, a») {}\nf(«OK, String(1)|String(1), OK»);";
  expect(await changed(fixture, "f", "b, a")).not.toContain("warning");
});

test.each([
  "//- a.ts\nfunction f(«a: string, b: number|b: number, a: string», c = {}) {}\nf(«'a', 1|1, 'a'»);\n",
  "//- a.py\ndef f(«a: str, b|b, a: str», c=0): pass\nf(«'a', 1|1, 'a'»)\n",
  "//- A.java\nclass A { void f(«char a, int b|int b, char a», int c) { f(«'a', 1|1, 'a'», 0); } }\n",
])("bare names reorder typed parameters, and keep their types and defaults: %j", async (fixture) => {
  expect(await changed(fixture, "f", "b, a, c")).toContain("Complete");
});
