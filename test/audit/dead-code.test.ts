import { expect, test } from "vitest";
import type { Input } from "../../src/index.ts";
import { type Files, createProject, failureOf } from "../support/project.ts";

/** Everything that is not certainly alive, with its confidence. */
async function deadIn(files: Files, input: Input<"deadCode"> = {}) {
  const { dead } = await createProject(files).pleat.deadCode({ confidence: "low", ...input });
  return Object.fromEntries(dead.map(({ name, confidence }) => [name, confidence]));
}

test("code that only dead code uses is dead, in a cycle too", async () => {
  const files = `
    //- main.py
    from util import used, imported_only
    used()
    //- util.py
    def used(): _helper()
    def _helper(): pass
    def imported_only(): pass
    def ping(): pong()
    def pong(): ping()
    class Gone:
        def method(self): pass
  `;
  expect(await deadIn(files)).toEqual({ imported_only: "high", ping: "high", pong: "high", Gone: "high" });
  expect(await deadIn(files, { entrypoints: ["util.ping", "Gone"] })).toEqual({ imported_only: "high" });
  expect(await deadIn(files, { ignore: ["util.py"] })).toEqual({});
});

test("a hook of a library's class is alive, in a mixin too", async () => {
  const files = `
    //- main.py
    from html.parser import HTMLParser
    class Mixin:
        def handle_data(self, data): pass
    class Links(Mixin, HTMLParser):
        def handle_starttag(self, tag, attributes): pass
        def __unused(self): pass
    Links().feed("")
    //- run.ts
    import { Transform } from "node:stream";
    class Upper extends Transform {
      _transform() {}
      private stale() {}
    }
    new Upper();
  `;
  expect(await deadIn(files)).toEqual({ "Links.__unused": "high", "Upper.stale": "high" });
});

test("a module that is handed on keeps its exports alive", async () => {
  const files = `
    //- main.ts
    import * as ops from "./ops";
    import * as math from "./math";
    declare function use(value: unknown): void;
    use({ ops });
    use(() => import("./page"));
    math.add();
    //- ops.ts
    export function first() {}
    function hidden() {}
    //- page.ts
    export default function Page() {}
    //- math.ts
    export function add() {}
    export function subtract() {}
    //- run.py
    import steps
    getattr(steps, input())()
    //- steps.py
    def build(): pass
  `;
  expect(await deadIn(files)).toEqual({ hidden: "high", subtract: "high" });
});

test("a decorated route and a quoted annotation are alive", async () => {
  const files = `
    //- web.py
    import functools
    from flask import Flask
    app = Flask(__name__)
    class Reply: pass
    @app.route("/")
    def home() -> "Reply": pass
    @functools.cache
    def cached(): pass
    app.run()
  `;
  expect(await deadIn(files)).toEqual({ cached: "high" });
});

test("a possible reference, or a call through a base, keeps a method alive", async () => {
  const files = `
    //- main.py
    class Mail:
        def send(self): pass
        def _retry(self): pass
        def draft(self): pass
    class Base:
        def run(self): self.step()
        def step(self): pass
    class Child(Base):
        def step(self): pass
    def deliver(x): x.send()
    deliver(Mail())
    Child().run()
  `;
  expect(await deadIn(files)).toEqual({ "Mail._retry": "high", "Mail.draft": "medium" });
});

test("a name in a string or a template lowers the confidence, and an unresolved import keeps it alive", async () => {
  const files = `
    //- main.py
    class Visitor:
        def _visit_name(self): pass
    def by_string(): _below()
    def _below(): pass
    def by_template(): pass
    getattr(Visitor(), "_visit_%s" % input())
    print("main.by_string")
    //- page.html
    {{ by_template }}
    //- app.ts
    import { aliased } from "@/lib";
    aliased();
    //- lib.ts
    export function aliased() {}
  `;
  expect(await deadIn(files)).toEqual({
    "Visitor._visit_name": "low",
    by_string: "low",
    _below: "low",
    by_template: "low",
  });
});

test("a package's entry points are alive unless it is closed", async () => {
  const files = `
    //- package.json
    { "name": "shop", "exports": { ".": "./dist/index.js", "./tools/*": "./dist/tools/*.js" } }
    //- src/index.ts
    export * from "./cart";
    export { tax } from "./tax";
    //- src/cart.ts
    export class Cart { total() {} }
    //- src/tax.ts
    export function tax() {}
    export function oldTax() {}
    //- src/tools/round.ts
    export function round() {}
  `;
  expect(await deadIn(files)).toEqual({ oldTax: "high" });
  expect(Object.keys(await deadIn(files, { closed: true })).sort()).toEqual([
    "Cart",
    "oldTax",
    "round",
    "tax",
  ]);
});

test("a Python package's public names and plug-ins are not surely dead", async () => {
  const files = `
    //- pyproject.toml
    [project]
    //- shop/__init__.py
    from .core import Plugin
    //- shop/core.py
    __all__ = ["listed"]
    class Plugin: pass
    def listed(): pass
    def unlisted(): pass
    def _private(): pass
    //- shop/plugins/tax.py
    from shop import Plugin
    class Tax(Plugin): pass
  `;
  expect(await deadIn(files)).toEqual({ unlisted: "medium", _private: "high", Tax: "low" });
});

test("CommonJS exports are dead until they are used", async () => {
  const files = `
    //- index.js
    const { used } = require("./lib");
    const other = require("./other");
    used(other.kept);
    //- lib.js
    function used() {}
    function unused() {}
    module.exports = { used, unused };
    //- other.js
    exports.kept = function () {};
    exports.dropped = function () {};
  `;
  expect(await deadIn(files)).toEqual({ unused: "high", dropped: "high" });
});

test("Go: main, init, interfaces and a library's exports are alive", async () => {
  const files = `
    //- go.mod
    module example.test/shop
    //- shop.go
    package shop

    type runner interface{ run() }
    type job struct{}

    func (job) run()           { println() }
    func (job) stale()         { println() }
    func (job) String() string { return "" }
    func Start()               { var r runner = job{}; r.run() }
    func init()                { setup() }
    func setup()               {}

    const (
        unknown = iota
        Open
    )

    // unused does nothing.
    func unused() {}
    //- internal/util/util.go
    package util

    func Hidden() {}
  `;
  expect(await deadIn(files)).toEqual({
    "job.stale": "high",
    unused: "high",
    unknown: "medium",
    Hidden: "high",
  });
});

test("tests keep code alive unless they are switched off", async () => {
  const files = {
    "main.py": "import lib\n",
    "lib.py": "def tested(): pass\n",
    "test_lib.py": "import lib\ndef test_it(): lib.tested()\n",
  };
  expect(await deadIn(files)).toEqual({});
  expect(await deadIn(files, { without_tests: true })).toEqual({ tested: "high" });
});

test.each([
  ["restricted", "import lib\n# @ai:restrict\ndef secret():\n    lib.helper()\n"],
  ["withheld", "# @ai:restrict\n\nimport lib\nlib.helper()\n"],
  ["broken", "import lib\ndef broken(:\n  ) ) helper\n"],
  ["undecodable", Buffer.from("# coding: shift_jis\nimport lib # \xff\nlib.helper()\n", "latin1")],
])("%s code lowers the confidence", async (_, user) => {
  const dead = await deadIn({ "main.py": "import lib\n", "lib.py": "def helper(): pass\n", "user.py": user });
  expect(dead.helper).toBe("low");
});

test("code without rules is skipped, and findings set the exit status", async () => {
  const project = createProject({ "a.c": "void unused() {}\n" });
  expect(await project.pleat.deadCode()).toMatchObject({ dead: [], files: 0, skipped: [{ path: "a.c" }] });
  expect(await project.pleat.text.deadCode()).toContain("No file was analysed");
  project.write({ "a.py": "def _gone(): pass\n" });
  expect(project.cli("dead-code")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("a.py: _gone 1"),
  });
  expect((await failureOf(project.pleat.deadCode({ entrypoints: ["nowhere"] }))).code).toBe(
    "TARGET_NOT_FOUND",
  );
  expect((await failureOf(project.pleat.deadCode({ paths: ["nowhere"] }))).code).toBe("TARGET_NOT_FOUND");
});

test("a method whose name starts with a string in live code may be called by a built name", async () => {
  const files = `
    //- main.py
    def dispatcher(stem): return lambda self: getattr(self, "_" + stem + "_" + self.state)()
    class Machine:
        close = dispatcher("close")
        def _close_OPEN(self): pass
        def _closet(self): pass
    Machine().close()
    //- made.py
    # Code generated by a tool.
    # source: made.proto
    # DO NOT EDIT!
    def _helper(): pass
  `;
  expect(await deadIn(files)).toEqual({ "Machine._close_OPEN": "medium", "Machine._closet": "high" });
});

test("a method that only satisfies an interface cannot be deleted alone", async () => {
  const files = `
    //- main.go
    package main
    type shape interface { area() int }
    type square struct{}
    func (square) area() int { return 1 }
    func (square) side() int { return 1 }
    func main() { var s shape = square{}; _ = s }
  `;
  expect(await deadIn(files)).toMatchObject({ "square.area": "medium", "square.side": "high" });
});

test("a template can name a symbol that has a dollar sign", async () => {
  const { pleat } = createProject({
    "a.ts": "export function load$() {}\nexport function used() {}\n",
    "index.ts": 'import { used } from "./a";\nused();\n',
    "App.marko": "<p>${load$()}</p>\n",
  });
  expect(await pleat.deadCode({ confidence: "low" })).toMatchObject({
    dead: [{ name: "load$", confidence: "low" }],
  });
});

test.each(["dead-code", "clones"])("%s does not pass where every source file was skipped", (verb) => {
  const project = createProject({ "a.fs": "fun a() {}\n" });
  expect(project.cli(verb)).toMatchObject({ status: 1 });
  project.write({ "b.py": "print(1)\n" });
  expect(project.cli(verb)).toMatchObject({ status: 0 });
});
