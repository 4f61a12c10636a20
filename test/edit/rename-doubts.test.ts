import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";
import { checkRename, renamed } from "./rename-support.ts";

const GO = "//- go.mod\nmodule m\n//- a.go\npackage p\n\n";

test.each([
  ["A.run", "//- A.java\nclass A extends Lib {\n  @Override public void «run»() {}\n}\n", "A.java:2"],
  ["A.run", "//- A.java\nclass A implements Runnable {\n  public void «run»() {}\n}\n", "A.java:2"],
  ["A.Run", "//- A.cs\nclass A : Lib {\n  public override void «Run»() {}\n}\n", "A.cs:2"],
  ["A.CompareTo", "//- A.cs\nclass A : IComparable<A> {\n  public int «CompareTo»(A a) => 0;\n}\n", "A.cs:2"],
  [
    "A.Equals~1",
    "//- A.cs\nclass A : IEquatable<A> {\n  public bool «Equals»(A a) => true;\n  public override bool Equals(object a) => true;\n}\n",
    "A.cs:2",
  ],
  ["A.run", "//- a.rs\nstruct A;\nimpl lib::Job for A { fn «run»(&self) {} }\n", "a.rs:2"],
  ["E.Error", `${GO}type E struct{}\n\nfunc (E) «Error»() string { return "" }\n`, "a.go:5"],
])(
  "a name that a library dictates is refused, unless also has its line: %s in %j",
  async (target_node, fixture, line) => {
    const { pleat } = createProject(fixture.replace(/[«»]/g, ""));
    const error = await failureOf(
      pleat.patch({ patches: [{ action: "RENAME", target_node, value: "Fresh" }] }),
    );
    expect(error).toMatchObject({ message: expect.stringContaining("must keep its name"), also: [line] });
    const { report } = await renamed(target_node, fixture, { value: "Fresh", also: [line] });
    expect(report[1]).toMatch(/^Changed, but it /);
  },
);

test.each([
  [
    "A.Run",
    "//- A.cs\nclass A : ILibrary {\n  public void «Run»() {}\n}\n",
    "it may implement a member of ILibrary",
  ],
  [
    "A.run",
    "//- A.java\nclass A extends Library {\n  public void «run»() {}\n}\n",
    "it may override a member of Library",
  ],
  [
    "A.Where",
    "//- A.cs\nclass A {\n  public A «Where»(Func<A, bool> f) => from a in this where true select a;\n}\n",
    "a query (`from x in …`) may call it by this name",
  ],
  [
    "S.Close",
    `${GO}type S struct{}\n\nfunc (S) «Close»() error { return nil }\n`,
    "it may satisfy an interface outside the project",
  ],
])(
  "a name that a library may dictate is changed, and the reply says so: %s",
  async (target, fixture, reason) => {
    expect((await renamed(target, fixture)).report[1]).toBe(`Changed, but ${reason}:`);
  },
);

test.each([
  [
    "the keyword of import type",
    "a.ts#A.type",
    '//- a.ts\nexport interface A { «type»: string }\n//- b.ts\nimport type { A } from "./a";\nexport type { A };\nexport const f = (a: A) => a.«type»;\n',
  ],
  [
    "a member, for a module's function",
    "a.js#render",
    '//- a.js\nexport function «render»() {}\n//- b.js\nimport { «render» } from "./a.js";\nimport * as a from "./a.js";\nexport const f = (x) => [«render»(), a.«render»(), x.render()];\n',
  ],
  [
    "a call, for a Go field",
    "S.name",
    `${GO}import "example.com/lib"\n\ntype kind int\n\ntype S struct{ «name» kind }\n\nfunc f() { lib.Get().name() }\n`,
  ],
  [
    "a call, for a Python field of data",
    "A.count",
    "//- a.py\nclass A:\n    def __init__(self):\n        self.«count» = 0\n\ndef f(x):\n    return x.count(1)\n",
  ],
  [
    "a key, a keyword or another class's attribute, for a Python attribute",
    "A.name",
    '//- a.py\nimport lib\nclass A:\n    def __init__(self):\n        self.«name» = lib.x()\nclass B(lib.Base):\n    def f(self, d):\n        return lib.g({"name": d["name"]}, d.get("name"), name=self.name)\n',
  ],
  [
    "a package in an import",
    "A.text",
    "//- A.java\nimport java.text.Format;\npublic class A { public int «text»; }\n//- module-info.java\nmodule m { exports a.text; }\n",
  ],
  [
    "another file, for a private member",
    "A.size",
    "//- A.java\nclass A { private int «size»; }\n//- B.java\nclass B { int f() { return Lib.get().size; } }\n",
  ],
  [
    "a call with other arguments",
    "A.Put",
    "//- A.cs\nclass A { public void «Put»(int a) {} }\nclass B { void F() { Lib.Get().Put(1, 2); } }\n",
  ],
  [
    "another module, for a private field",
    "A.size",
    "//- src/lib.rs\nmod a;\nfn f() { lib::get().size; }\n//- src/a.rs\npub struct A { «size»: u8 }\n",
  ],
])("%s is no possible use", async (_, target, fixture) => {
  expect(await checkRename(target, fixture)).toEqual([]);
});

test.each([
  [
    "a module that is passed on",
    "a.js#render",
    '//- a.js\nexport function «render»() {}\n//- b.js\nimport { «render» } from "./a.js";\nimport * as a from "./a.js";\nconst f = (x) => x.render();\nsetTimeout(f, 0, a);\n',
    ["b.js:4 code", "b.js:3 code"],
  ],
  [
    "a module that nothing imports",
    "a.js#render",
    "//- a.js\nexport function «render»() {}\n//- b.js\nexport const f = (plugin) => plugin.render();\n",
    ["b.js:1 code"],
  ],
  [
    "a Go field that holds a function",
    "S.name",
    `${GO}import "example.com/lib"\n\ntype hook func()\n\ntype S struct{ «name» hook }\n\nfunc f() { lib.Get().name() }\n`,
    ["a.go:9 code"],
  ],
  [
    "a Python attribute that data may set",
    "A.name",
    "//- a.py\nclass A:\n    def __init__(self, **more):\n        self.«name» = 1\n        self.__dict__.update(more)\ndef f(make): make(name=2)\n",
    ["a.py:5 code"],
  ],
  [
    "a Python attribute of a stand-in",
    "A.name",
    "//- a.py\nfrom lib import Mock\nclass A:\n    def __init__(self):\n        self.«name» = 1\nMock(name=2)\n",
    ["a.py:5 code"],
  ],
  [
    "a Python field that is set later",
    "A.count",
    "//- a.py\nclass A:\n    def __init__(self):\n        self.«count» = None\n\ndef f(x):\n    return x.count(1)\n",
    ["a.py:6 code"],
  ],
])("%s keeps its doubts", async (_, target, fixture, places) => {
  expect(await checkRename(target, fixture)).toEqual(places);
});

test("Rust: a field is followed through variants, cells, iterators and closures", async () => {
  const fixture = `
    //- src/lib.rs
    use std::cell::RefCell;
    pub struct Item { pub «size»: u8 }
    pub enum Kind { One(u8, Item), Named { size: u8 } }
    pub fn f(kind: &Kind, cell: &RefCell<Item>, items: &[Item], list: Vec<Item>) {
        if let Kind::One(_, item) = kind { item.«size»; }
        if let Kind::Named { size } = kind {}
        cell.borrow_mut().«size» = 1;
        items.iter().peekable().peek().map_or(0, |item| item.«size»);
        for (_, item) in list.iter().enumerate() { item.«size»; }
    }
  `;
  expect(await checkRename("Item.size", fixture)).toEqual([]);
});

test("Rust: a variant's field is told from its neighbour's, and from the enum's method", async () => {
  const fixture = `
    //- src/lib.rs
    pub enum State { A { «to»: u8 }, B { to: u8 } }
    impl State {
        pub fn to(&self) -> u8 {
            match *self { Self::A { «to»=fresh: to» } => to, Self::A { «ref»=fresh: ref» mut to } => *to, State::B { to } => to }
        }
    }
    pub fn f(list: Vec<u8>) -> u8 { State::A { «to»: 1 }.to() }
  `;
  expect(await checkRename("State.A.to", fixture)).toEqual([]);
});

test("C#: a member is followed into lambdas, and is none of a built-in collection's", async () => {
  const fixture = `
    //- A.cs
    class Item { public int «Capacity» { get; set; } }
    class B {
      void Each(Action<Item> f) {}
      void F(List<Item> items, Item[] more) {
        var a = items.Where(item => item.«Capacity» > items.Capacity).First().«Capacity»;
        var b = more.Select(item => item).Any(item => item.«Capacity» > 0);
        Each(item => item.«Capacity» = 1);
      }
    }
  `;
  expect(await checkRename("Item.Capacity", fixture)).toEqual([]);
});

test("C#: a lambda's parameters have the types of the project's delegate", async () => {
  const fixture = `
    //- A.cs
    class Item { public int «Size»; }
    delegate T Reader<T>(Item item);
    delegate void Visitor<T>(int at, T item);
    class B {
      Reader<int> First { get; } = item => item.«Size»;
      Reader<int> Second() { return item => item.«Size»; }
      void Each(Visitor<Item> f) => Each((at, item) => item.«Size» = at);
    }
  `;
  expect(await checkRename("Item.Size", fixture)).toEqual([]);
});

test("C#: an extension that has the name of one of LINQ's stays in sight", async () => {
  const fixture = `
    //- A.cs
    static class E { public static int «First»(this List<int> list, int a, int b) => a; }
    class B { int F(List<int> list) => list.«First»(1, 2); }
  `;
  expect(await checkRename("E.First", fixture, { also: ["possible"] })).toEqual([]);
});

test("the reply says what else has the old name", async () => {
  const fixture =
    "//- a.py\nclass A:\n    def «get»(self): ...\nclass B:\n    def get(self): ...\nB().get({}.get(1))\n";
  expect((await renamed("A.get", fixture)).report).toContain(
    "get stays in 3 places, for B.get, and locals, keys or libraries' names in a.py.",
  );
});

test.each([
  ["", /^Complete/],
  ["export { «errors» };", /in doubt: 1/],
])("only what a module exports is doubted in files that do not import it: %j", async (ending, verdict) => {
  const { report } = await renamed(
    "errors",
    `//- a.ts\nimport "x";\nconst «errors» = [];\n${ending}\n//- b.ts\nimport { use } from "x";\nuse("errors");\n`,
  );
  expect(report[0]).toMatch(verdict);
});
