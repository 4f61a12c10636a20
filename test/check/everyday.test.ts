// Working code as real projects have it. Each case ends with a mistake, which must still be found.
import { test } from "vitest";
import { expectFindings, virtualEnvironment } from "./support.ts";

test("declarations of one name are merged: a class and an interface, functions, and namespaces", () =>
  expectFindings(
    `
    //- main.ts
    import { exec } from "node:child_process";
    import { EventEmitter } from "events";
    import stream from "node:stream";
    import { promisify } from "node:util";
    const events = new EventEmitter();
    events.emit("a", events.listenerCount("a"), EventEmitter.listenerCount(events, "a"));
    new stream.Transform().push("a");
    promisify(exec)("ls");
    const run = promisify(exec);
    run("ls");
    setInterval(() => {}, 3).unref();
    new Intl.DateTimeFormat("en", { dateStyle: "short" });
    new Intl.NumberFormat("en", { notaton: "compact" });
    events.emitt("a");
    `,
    ["main.ts:13 UNKNOWN_KEYWORD notaton -> notation", "main.ts:14 MISSING_MEMBER emitt -> emit"],
  ));

test("an assertion narrows what follows it, and what is returned", () =>
  expectFindings(
    `
    //- main.ts
    import assert from "node:assert";
    class Shape {}
    class Circle extends Shape { radius = 1 }
    function circle(shape: Shape) {
      assert(shape instanceof Circle);
      return shape;
    }
    circle(new Shape()).radius;
    circle(new Shape()).radus;
    `,
    ["main.ts:9 MISSING_MEMBER radus -> radius"],
  ));

test("a conditional type takes no branch for certain where its test is not settled", () =>
  expectFindings(
    `
    //- package.json
    { "dependencies": { "absent": "1" } }
    //- main.ts
    import { selector, type Canvas } from "absent";
    type Both<A, B> = keyof A & keyof B extends never ? A & B : "clash";
    export const both = (it: Both<{ a: 1 }, { b: 1 }>) => it.a + it.b;
    export interface Custom {}
    type Render = Custom extends Function ? Custom : (text: string) => void;
    export const render = (it: Render) => it("a", "b");
    interface Selector<N extends Node = Node> { node?: N }
    declare function first<S extends Selector>(it: S): S extends Selector<infer N> ? N : never;
    first(selector).style;
    export const move = (it: Canvas & { move(x: number, y: number): void }) => it.move(1);
    export const wrong = (it: { move(x: number, y: number): void }) => it.move(1);
    `,
    ["main.ts:11 ARGUMENT_COUNT move"],
  ));

test("what a host, a comment, a build or a package that is not installed may supply is no finding", () =>
  expectFindings(
    `
    //- package.json
    { "name": "own", "exports": "./own.mjs", "dependencies": { "next": "1" } }
    //- .gitignore
    /lib
    *.js
    //- site/tsconfig.json
    { "extends": "@site/tsconfig" }
    //- site/page.ts
    import "@theme/Layout";
    //- deno.d.ts
    declare namespace Deno { function cwd(): string }
    declare module "*.md" { declare const text: string; export default text; }
    //- own.mjs
    /** @typedef {{ name: string }} Entry */
    export default { get: () => new Date().toGMTString() };
    //- view.jsx
    const View = "VIEW";
    export const view = <View />;
    //- main.ts
    import own = require("own");
    import type { Entry } from "./own.mjs";
    import "./lib/built.js";
    Deno.test(own.get(), (entry: Entry) => fetch(entry.name, { next: {} }));
    import "./absent.js";
    import "@theme/Layout";
    `,
    ["main.ts:5 MISSING_MODULE ./absent.js", "main.ts:6 MISSING_MODULE @theme/Layout"],
  ));

test("in Python, a test is a method, and a build may make a module that git ignores", () =>
  expectFindings(
    `
    //- .gitignore
    _version.py
    //- shop/__init__.py
    from ._version import version
    from .absent import name
    //- test_shop.py
    class TestShared:
        def test_color(self): pass
    class TestLines(TestShared):
        def test_color(self):
            super().test_color()
            super().test_colour()
    `,
    ["shop/__init__.py:2 MISSING_MODULE .absent", "test_shop.py:6 MISSING_MEMBER test_colour -> test_color"],
  ));

test("Python's nested classes, made enums, asynchronous loops and bounds are read as they run", () =>
  expectFindings(
    `
    //- main.py
    import enum
    import shutil
    from collections.abc import Mapping
    class Pipeline:
        class Info:
            def __init__(self, spider): pass
    class Socket(Mapping[str, str]):
        def __aiter__(self): return self
    Pipeline.Info("a")
    Sentinel = enum.Enum("Sentinel", "unset")
    Sentinel.unset
    async def read(socket: Socket, path):
        shutil.copytree(path, path).as_posix()
        async for message in socket:
            message.data
    Pipeline.Info()
    `,
    ["main.py:16 ARGUMENT_COUNT Info"],
  ));

test("a namespace package has parts elsewhere, and tox declares packages", () =>
  expectFindings(
    {
      ...virtualEnvironment("3.12"),
      "pyproject.toml": '[project]\ndependencies = ["shop-core"]\n',
      "tox.ini": "[testenv]\ndeps =\n    pyftpdlib >= 2\n    py312: mockly\ncommands = absent\n",
      "src/shop/shop.py": "",
      "src/shop/cart.py": "import shop.core.tax\nimport pyftpdlib, mockly\nimport absent\n",
    },
    ["src/shop/cart.py:3 MISSING_MODULE absent"],
  ));

test("a kept guard, a file that is not checked, and a package that loads its parts give no findings", () =>
  expectFindings(
    `
    //- .gitignore
    node_modules
    //- package.json
    { "dependencies": { "forge": "1" } }
    //- node_modules/forge/package.json
    { "name": "forge" }
    //- node_modules/forge/index.js
    module.exports = require("./forge");
    require("./pki");
    //- node_modules/forge/forge.js
    module.exports = { options: {} };
    //- keys.js
    const forge = require("forge");
    forge.pki.rsa();
    //- bindings.ts
    // @ts-nocheck
    function abort(what) {}
    abort();
    //- main.ts
    interface Shape { id: string }
    interface Line extends Shape { polygon: boolean }
    declare function isLine(shape: Shape): shape is Line;
    export function isClosed(shape: Shape, other: Shape) {
      const isOne = isLine(shape);
      return isOne && shape.polygon && other.polygon;
    }
    `,
    ["main.ts:6 MISSING_MEMBER polygon"],
  ));

test("Omit, indexed types, defaults and promises of promises give what the compiler gives", () =>
  expectFindings(
    `
    //- response.d.ts
    declare var Reply: { json(value: string): Reply };
    interface Body { json(): string }
    interface Reply extends Body {}
    //- main.ts
    interface Base { resolve: { fields: string[] }; server: { port: number } }
    interface Config extends Replaced {}
    type Replaced = Omit<Base, "resolve"> & { resolve: { alias: string }; mode: string };
    export const config: Pick<Config, "resolve"> = { resolve: { alias: "a" } };
    export const port = (server: Replaced["server"]) => server.port;
    export const text = (reply: Reply) => reply.json();
    declare function invoke(): Promise<Promise<string[]>>;
    export const lengths = async () => (await invoke()).map((each) => each.length);
    declare function block<Ask extends boolean = false>(options: { when: string; ask?: Ask }): void;
    declare function block(options: { legacy: string }): void;
    block({ when: "a", ask: true });
    import("node:inspector").then((inspector) => inspector.default);
    export const wrong = (server: Replaced["server"]) => server.prot;
    `,
    ["main.ts:13 MISSING_MEMBER prot -> port"],
  ));

test("a class that is given for type[T] makes T its instances", () =>
  expectFindings(
    `
    //- main.py
    class Node:
        def get(self, key): pass
    class Matcher[N]:
        def __init__(self, *classes: type[N]): pass
        def first(self) -> N: ...
    def make[N](cls: type[N]) -> N: ...
    Matcher(Node).first().get("a")
    make(Node).get("a")
    object.__new__(Node).get("a")
    make(Node).get()
    `,
    ["main.py:10 ARGUMENT_COUNT get"],
  ));

test("the packages of a monorepo keep their globals apart, and need not be built", () =>
  expectFindings(
    `
    //- package.json
    { "workspaces": ["*"], "devDependencies": { "chai": "4" } }
    //- engine/package.json
    { "name": "engine", "main": "./build/index.js", "exports": { "types": "./build/index.d.ts", "import": "./wrapper.mjs" } }
    //- engine/wrapper.mjs
    export const attach = 1;
    //- engine/expect.d.ts
    declare function expect(value: unknown): { to: string };
    //- engine/test/index.js
    require("..");
    //- engine/own.test.ts
    expect(1).toBe(1);
    //- app/package.json
    { "name": "app" }
    //- app/app.test.ts
    import type { Options } from "engine";
    expect(1).toBe(1);
    "a".should.equal("a");
    function Backoff() {}
    Backoff.prototype.reset = function () { return this.attempts; };
    class Emitter { count(name: string) {} }
    class Socket extends Emitter {}
    namespace Socket { export function count(socket: Socket, name: string) {} }
    new Socket().count("a");
    `,
    ["engine/own.test.ts:1 MISSING_MEMBER toBe -> to"],
  ));

test("untyped code is not held to comments and shapes, nor a page to the files beside it", () =>
  expectFindings(
    `
    //- page.html
    <script type="module">import "./served.mjs";</script>
    //- first.js
    hits = [];
    //- second.js
    console.log(hits, misses);
    //- renderer.ts
    export interface Renderer { draw(): void }
    export declare const renderer: Renderer;
    export const bounds = {};
    //- main.js
    import { renderer } from "./renderer";
    const cluster = require("cluster");
    cluster.fork(renderer.bounds);
    /** @param {string} pattern */
    export const matches = (pattern) => pattern.exec("a") || pattern.trimm();
    `,
    ["main.js:5 MISSING_MEMBER trimm -> trim", "second.js:1 UNDEFINED_NAME misses"],
  ));

test("declarations, overrides, assertions and other arguments may each allow more", () =>
  expectFindings(
    `
    //- agent.js
    export class Agent { send() {} }
    //- agent.d.ts
    export declare class Agent { send(body: string): void; upgrade(): void }
    //- main.ts
    import { Agent } from "./agent";
    new Agent().send("a");
    new Agent().upgrade();
    declare function compare<T>(one: T, other: T): void;
    compare({ rows: [{ a: 1 }] }, { rows: [{ a: 1, b: 2 }] });
    declare function isCoded(error: Error): error is Error & { code: string };
    export function codes(t: { true(it: boolean): asserts it }, error: Error, other: Error) {
      t.true(isCoded(error));
      return [error.code, other.code];
    }
    //- keys.py
    class Message:
        def rewind(self): pass
    class Key:
        def sign(self): return b""
    class RsaKey(Key):
        def sign(self): return Message()
    def check(key: Key):
        key.sign().rewind()
        key.sign().decodee()
    `,
    ["keys.py:9 MISSING_MEMBER decodee -> decode", "main.ts:9 MISSING_MEMBER code"],
  ));

test("scripts on one line, a built folder, a comment on an import and a test's stand-in are no findings", () =>
  expectFindings(
    `
    //- .gitignore
    built
    //- page.html
    <script>console.log(1)</script><script>console.log(2)</script>
    //- report.js
    export function Report() { this.traces = []; }
    //- main.ts
    import "./built";
    import { Report } from "./report.js";
    export const traces = (report: Report) => report.traces;
    //- test_loop.py
    import asyncio
    from socket import (  # type: ignore[attr-defined]
        WSA_IO_PENDING,
    )
    class MockLoop:
        def run_one(self): pass
    def test_one(loop: asyncio.AbstractEventLoop):
        loop.run_one()
        loop.run_all()
    `,
    ["test_loop.py:9 MISSING_MEMBER run_all"],
  ));

test("a module that is one class may have declarations too", () =>
  expectFindings(
    `
    //- agent.js
    class Agent {}
    module.exports = Agent;
    //- index.js
    module.exports.Agent = require("./agent");
    //- types/agent.d.ts
    export declare class Agent {}
    export declare namespace Agent { interface Options {} }
    //- main.ts
    import { Agent } from "./index";
    export let options: Agent.Options = absent;
    `,
    ["main.ts:2 UNDEFINED_NAME absent -> Agent"],
  ));
