import { expect, test } from "vitest";
import { checkRename } from "./rename-support.ts";
import { change, refusal } from "./support.ts";

test("imports, aliases, re-exports and shorthands follow", async () => {
  const left = await checkRename(
    "a.ts#old",
    `
    //- a.ts
    export function «old»(a: 1): void;
    export function «old»(a: any) {}
    export const table = { «old»=old: fresh» };
    //- b.ts
    import { «old» as mine } from "./a";
    import * as all from "./a";
    export { «old» } from "./a";
    mine(1);
    function f(old: number) { return old + all.«old»(1); }
    function g() { const { «old»=fresh: old» } = all; }
    //- c.ts
    import { «old» } from "./b";
    «old»(1);
    //- d.ts
    function old() {}
    old();
  `,
  );
  expect(left).toEqual([]);
});

test("CommonJS exports and default exports follow", async () => {
  const left = await checkRename(
    "a.js#old",
    `
    //- a.js
    function «old»() {}
    module.exports = { «old» };
    //- b.js
    const { «old» } = require("./a");
    «old»();
  `,
  );
  expect(left).toEqual([]);
  await checkRename(
    "a.ts#old",
    `
    //- a.ts
    export default function «old»() {}
    //- b.ts
    export { default as «old» } from "./a";
    //- c.ts
    import { «old» } from "./b";
  `,
  );
});

test("__all__ and twins follow; strings, comments and restricted code are listed", async () => {
  const left = await checkRename(
    "a.py#old~1",
    `
    //- a.py
    __all__ = ["«old»"]
    if True:
        def «old»(): pass
    else:
        def «old»(): pass
    //- b.py
    from a import «old» as «old»
    # Calls old.
    «old»(), getattr(x, "old")
    # @ai:secret
    def hidden(): pass
    //- README.md
    old
  `,
  );
  expect(left).toEqual(["b.py:3 code", "b.py:4 unsearched", "README.md:1 prose", "b.py:2 prose"]);
});

test("a method takes its whole family along, and possible calls are listed", async () => {
  const left = await checkRename(
    "B.old",
    `
    //- a.py
    class A:
        def «old»(self): pass
    class B(A):
        def «old»(self): super().«old»()
    class C(A):
        def «old»(self): pass
    def f(x, c: C):
        c.«old»()
        x.old()
  `,
  );
  expect(left).toEqual(["a.py:9 code"]);
});

test("Go interfaces, implementers and embedded fields follow", async () => {
  const fixture = `
    //- go.mod
    module m
    //- a.go
    package p
    type I interface{ «old»() }
    type S struct{}
    func (S) «old»() {}
    func f(i I, s S) { i.«old»(); s.«old»() }
  `;
  expect(await checkRename("S.old", fixture)).toEqual([]);
  const embedding = `
    //- go.mod
    module m
    //- a.go
    package p
    type «old» struct{}
    type S struct{ «old» }
    func (o «old») m(s S) { _ = s.«old»; _ = S{«old»: o} }
  `;
  expect(await checkRename("a.go#old", embedding)).toEqual([]);
});

test("an override of a library's member is flagged", async () => {
  const fixture = "//- a.py\nimport threading\nclass A(threading.Thread):\n    def «run»(self): pass\n";
  expect(await checkRename("run", fixture)).toEqual(["a.py:3 code"]);
  expect(await checkRename("own", fixture.replace("run", "own"))).toEqual([]);
});

test.each([
  ["a sibling", { "a.py": "def old(): pass\ndef fresh(): pass\n" }],
  ["an import", { "a.py": "from os import path as fresh\ndef old(): pass\n" }],
  [
    "an importer's own symbol",
    { "a.ts": "export function old() {}", "b.ts": 'import { old } from "./a";\nconst fresh = 1;' },
  ],
  ["a local variable", { "a.ts": "function old() {}\nfunction f(fresh) { old(); }" }],
  ["a built-in that is in use", { "a.py": "def old(): pass\nfresh()\n" }],
  ["a base's member", { "a.py": "class A:\n    fresh = 1\nclass B(A):\n    def old(self): pass\n" }],
  [
    "another file of the package",
    { "go.mod": "module m", "a.go": "package p\nfunc old() {}\n", "b.go": 'package p\nimport "x/fresh"\n' },
  ],
])("a name that %s has is refused", async (_, files) => {
  expect((await refusal(files, change("RENAME", "old", "fresh"))).message).toContain("is taken");
});

test("a Go name that other packages use stays exported", async () => {
  const files = {
    "go.mod": "module m",
    "a/a.go": "package a\nfunc Old() {}\n",
    "b.go": 'package b\nimport "m/a"\nvar _ = a.Old\n',
  };
  expect((await refusal(files, change("RENAME", "Old", "fresh"))).message).toContain("would not be exported");
});
