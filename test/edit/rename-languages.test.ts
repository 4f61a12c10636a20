import { expect, test } from "vitest";
import { checkRename, renamed } from "./rename-support.ts";
import { change, refusal } from "./support.ts";

test("one Java overload goes with its overrides and its links, and the others stay", async () => {
  const { report } = await renamed(
    "Node.text~2",
    `
    //- p/Node.java
    package p;
    public class Node {
      /** See {@link #«text»(String)}, and {@link #text()}. */
      public String text() { return text; }
      public void «text»(String text) { this.text = text; }
      String text;
    }
    //- p/Leaf.java
    package p;
    /** @see Node#«text»(String) */
    class Leaf extends Node {
      @Override public void «text»(String s) { super.«text»(s + text()); }
      Node other = new Node() { @Override public void «text»(String s) {} };
    }
  `,
  );
  expect(report[0]).toBe("Complete: 1 use in 1 file, none in doubt.");
});

test("a Java method joins the interface that a subclass makes it implement", async () => {
  const fixture = `
    //- A.java
    class Base { public void «old»() {} }
    interface Job { void «old»(); }
    class A extends Base implements Job { void f(Job j) { j.«old»(); } }
  `;
  expect(await checkRename("Base.old", fixture)).toEqual([]);
});

test("a Java class takes its constructors and its file along", async () => {
  const fixture = `
    //- p/«Cart».java
    package p;
    public class «Cart» {
      public «Cart»() {}
      «Cart»(int n) { this(); }
      static «Cart» of() { return new «Cart»(1); }
    }
    //- q/Use.java
    package q;
    import p.«Cart»;
    /** Uses {@link «Cart»}. */
    class Use { «Cart» c = new «Cart»(); Class<?> k = «Cart».class; }
  `;
  expect(await checkRename("p/Cart.java#Cart", fixture, { value: "Basket" })).toEqual([]);
});

test("a C# property follows into initializers, nameof and links", async () => {
  const fixture = `
    //- A.cs
    interface ICart { int «Total» { get; } }
    class Cart : ICart {
      /// <summary>Sets <see cref="«Total»"/>.</summary>
      public Cart() { «Total» = 1; }
      public int «Total» { get; set; }
      string F(Cart c) => nameof(«Total») + $"{c.«Total»}" + new Cart { «Total» = 2 };
      int G() { var Total = 1; return Total; }
    }
  `;
  expect(await checkRename("Cart.Total", fixture)).toEqual([]);
});

test("a Rust field is spelled out in shorthands, apart from the method of its name", async () => {
  const fixture = `
    //- Cargo.toml
    [package]
    name = "a"
    //- src/lib.rs
    pub struct Cart { «total»: u32 }
    impl Cart {
        pub fn new(total: u32) -> Self { Cart { «total»=fresh: total» } }
        pub fn total(&self) -> u32 {
            let Cart { «total»=fresh: total» } = self;
            assert_eq!(self.«total», *total, "{total}");
            self.total()
        }
    }
  `;
  expect(await checkRename("Cart.total~1", fixture)).toEqual([]);
});

test("a Rust method is found in an impl that another file holds, and among a macro's arguments", async () => {
  const fixture = `
    //- Cargo.toml
    [package]
    name = "a"
    //- src/lib.rs
    mod more;
    pub struct Dot;
    fn f(dots: Vec<Dot>) { assert!(dots.iter().all(|d| d.«is_red»())); }
    //- src/more.rs
    use crate::Dot;
    impl Dot { pub fn «is_red»(&self) -> bool { true } }
  `;
  expect(await checkRename("Dot.is_red", fixture)).toEqual([]);
});

test("a Rust trait's method goes with its implementations", async () => {
  const fixture = `
    //- Cargo.toml
    [package]
    name = "a"
    //- src/lib.rs
    pub trait Shape { fn «area»(&self) -> u32; }
    pub struct Dot;
    /// See [\`Shape::«area»\`].
    impl Shape for Dot { fn «area»(&self) -> u32 { 0 } }
    fn f(d: Dot, s: &dyn Shape) -> u32 { d.«area»() + s.«area»() + Dot::«area»(&d) }
  `;
  expect(await checkRename("Dot.area", fixture)).toEqual([]);
});

test("Go's doc comments follow, and an interface that is met by embedding", async () => {
  const fixture = `
    //- go.mod
    module m
    //- a.go
    package p
    type I interface{ «serve»(n int); stop() }
    type other interface{ serve(n int) error }
    type base struct{}
    // «serve» serves; callers serve too.
    //
    // «serve» never waits.
    func (base) «serve»(n int) {}
    // S has [base.«serve»].
    type S struct{ base }
    func (S) stop() {}
  `;
  expect(await checkRename("base.serve", fixture)).toEqual(["a.go:5 prose"]);
});

test.each([
  ["A.old", "__init__", "//- a.py\nclass A:\n    def «old»(self): pass\n", /Python itself gives __init__/],
  [
    "S.Old",
    "Fresh",
    '//- go.mod\nmodule m\n//- a.go\npackage p\n\nimport "encoding/json"\n\ntype S struct{ «Old» int }\n\nvar _, _ = json.Marshal(S{})\n',
    /its key "Old" changes/,
  ],
])("renaming %s to %s is warned of", async (target, value, fixture, warning) => {
  expect((await renamed(target, fixture, { value })).report.join("\n")).toMatch(warning);
});

test.each([
  [
    "TypeScript",
    `
    //- a.ts
    /** @param «old» The count. */
    export function f(«old»: number, o: { old: number }) {
      const g = («old»: string) => \`\${«old»} old\`;
      return { «old»=old: fresh», b: { old: o.old + «old» }, g };
    }
    const old = 1;
  `,
  ],
  [
    "Python",
    `
    //- a.py
    class A:
        def f(self, «old»=1):
            """:param «old»: The count."""
            def g():
                nonlocal «old»
                «old» += 1
            def h(«old»): return h(«old»=«old»)
            self.old = dict(old=«old»), f"{«old»}"
    class B(A):
        def f(self, «old»=2): super().f(«old»=«old»)
    def other(old): pass
    B().f(«old»=other(old=1))
  `,
    "A.f",
  ],
  [
    "Go",
    `
    //- a.go
    package p

    type S struct{ old int }

    func f(«old» int) (S, map[int]int) { return S{old: «old»}, map[int]int{«old»: 1} }
  `,
  ],
  ["Java", "//- A.java\nclass A {\n  int old;\n  void f() { old++; int «old» = 1; this.old = «old»; }\n}\n"],
  ["C#", "//- A.cs\nclass A {\n  int f(int «old») => «old» + f(«old»: 1);\n}\n"],
  [
    "Rust",
    '//- a.rs\nstruct S { old: u8 }\nfn f(«old»: u8) -> S { println!("{«old»} {}", «old»); S { «old»=old: fresh» } }\n',
  ],
])("a parameter or local is renamed in %s", async (_, fixture, target = "f") => {
  expect(
    (await checkRename(target, fixture, { old: "old" })).filter((each) => !each.endsWith("prose")),
  ).toEqual([]);
});

test.each([
  ["another local has the name", "function f(old) { const fresh = 1; }", "f", /is taken/],
  ["the name is used for something outside", "function f(old) { fresh(old); }", "f", /is taken/],
  ["there is no such local", "const old = 1;\nfunction f() { return old; }", "f", /no parameter or local/],
  [
    "an outer function declares it",
    "function g(old) { function f() { return old; } }",
    "g.f",
    /declared outside/,
  ],
  ["the target is a class", "class A { f(old) {} }", "A", /target A.old/],
  [
    "it declares a field",
    "class A { constructor(private old: number) {} }",
    "A.constructor",
    /declares a field/,
  ],
])("a local is not renamed where %s", async (_, source, target, message) => {
  const patch = { ...change("RENAME", target, "fresh"), old: "old" };
  expect((await refusal({ "a.ts": source }, patch)).message).toMatch(message);
});

test("a rename reaches into a component's script and template", async () => {
  const fixture = `
    //- price.ts
    export function «old»(n: number) {}
    //- Cart.vue
    <script setup lang="ts">
    import { «old» } from "./price";
    function f(old: number) { return old; }
    </script>
    <template><p :title="«old»(1)">An old price: {{ «old»(2) }}</p></template>
  `;
  expect(await checkRename("price.ts#old", fixture)).toEqual(["Cart.vue:5 prose"]);
});

test("a C# type is found through a part of its namespace, unless a member has that name", async () => {
  const fixture = `
    //- Info.cs
    namespace Shop.Reflection { class Info { public static int «Create»() => 1; } }
    //- A.cs
    namespace Shop {
      class A { int F() => Reflection.Info.«Create»() + Shop.Reflection.Info.«Create»(); }
      class Maker { public Maker Info; public int Create() => 2; }
      class B { Maker Reflection; int F() => Reflection.Info.Create(); }
    }
  `;
  expect(await checkRename("Info.Create", fixture)).toEqual([]);
});
