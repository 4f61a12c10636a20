import { describe, expect, test } from "vitest";
import { slice } from "../../src/base/positions.ts";
import { SymbolFlag } from "../../src/model/facts.ts";
import { extractFacts, languageOfPath } from "../../src/languages/registry.ts";

async function read(text, path = "a.ts") {
  const facts = await extractFacts(languageOfPath(path), text, path);
  const qualified = (symbol) => {
    const outer = symbol.owner ?? (symbol.parent >= 0 && qualified(facts.symbols[symbol.parent]));
    return outer ? `${outer}.${symbol.name}` : symbol.name;
  };
  const show = (term) => {
    if (term.op === "symbol") return qualified(facts.symbols[term.index]);
    if (term.op === "import")
      return `<${[facts.imports[term.index].specifier, facts.imports[term.index].name ?? "*"].join(":")}>`;
    if (term.op === "member") return `${show(term.of)}.${term.name}`;
    if (term.items) return `${term.op}(${term.items.map(show).join(", ")})`;
    return term.of ? `${term.op}(${show(term.of)})` : term.name ? `${term.op}:${term.name}` : term.op;
  };
  const symbol = (name) => facts.symbols.find((each) => qualified(each) === name);
  return {
    facts,
    show,
    symbol,
    outline: facts.symbols.map((each) => `${each.kind} ${qualified(each)}`),
    exports: facts.exports.map(({ name, term }) => `${name}=${show(term)}`),
    references: facts.references.map(({ kind, name }) => `${kind} ${name}`),
    source: (name, part?) => slice(text, part ? symbol(name)[part] : symbol(name)),
    flags: (name) => Object.keys(SymbolFlag).filter((flag) => symbol(name).flags & SymbolFlag[flag]),
    meaning: (name) => show(facts.references.findLast((each) => each.name === name).term),
  };
}

describe("symbols", () => {
  test("TypeScript's declarations", async () => {
    const { outline, facts } = await read(`
      interface Feed<in out V> { next(): V; next(n: number): V; size: number }
      type Options = Base & { nested: { deep: 1 } };
      enum Color { Red, "Dark red" = 2 }
      namespace A.B { export let x = 1 }
      declare module "fs" { function open(): void }
      declare global { var flag: boolean }
      export type * from "./a";
      class Cart { static #all = []; constructor(private items: number[]) {} get total() { return 1 } set total(v) {} [Symbol.iterator]() {} add = () => {} }
      function outer() { const local = 1; const inner = () => local; }
      export default { port: 1, start() {} };
    `);
    expect(facts.syntaxErrors).toEqual([]);
    expect(outline.join(", ")).toBe(
      "interface Feed, method Feed.next, field Feed.size, type Options, field Options.nested, field Options.nested.deep, " +
        "enum Color, constant Color.Red, constant Color.Dark red, namespace A, namespace A.B, variable A.B.x, " +
        "namespace fs, function fs.open, namespace global, variable global.flag, class Cart, field Cart.#all, " +
        "method Cart.constructor, field Cart.items, method Cart.total, method Cart.total, method Cart.[Symbol.iterator], " +
        "method Cart.add, function outer, function outer.inner, constant default, field default.port, method default.start",
    );
  });

  test("what JavaScript defines by assignment", async () => {
    const { outline, flags, source, exports } = await read(
      `class A { reset() { this.n = 0; this.run = this.run.bind(this); } constructor() { this.n = 1; this.own = function () {}; } run() {} }
       A.DEFAULT = 1;
       function Old() {}
       Old.prototype.go = Old.prototype.start = function () {};
       Object.assign(Old.prototype, Mixin, { stop() {} });
       exports.f = function () {};
       module.exports = { port: 1, A };`,
      "a.js",
    );
    expect(outline.join(", ")).toBe(
      "class A, method A.reset, method A.constructor, field A.n, method A.own, method A.run, field A.DEFAULT, function Old, " +
        "method Old.go, method Old.start, method Old.stop, function f, variable module.exports, field module.exports.port",
    );
    expect([source("A.n"), flags("A.n"), flags("A")]).toEqual(["this.n = 1;", ["implicit"], ["exported"]]);
    expect(exports).toEqual(["f=f", "port=module.exports.port", "A=A"]);
  });

  test.each([
    ["this.x = 1", []],
    ["this[key] = 1", ["dynamic"]],
    ["Object.assign(this, more)", ["dynamic"]],
    ["const self = this; self.x = 1", ["dynamic"]],
  ])("a class that runs %s is %j", async (code, expected) => {
    expect((await read(`class A { constructor() { ${code} } }`, "a.js")).flags("A")).toEqual(expected);
  });

  test("test cases are named by their titles, and bind no name", async () => {
    const { outline, meaning } = await read(
      `describe.only("cart", () => { it.each([1])("adds %s", () => cart); }); on("x", () => {});`,
    );
    expect(outline).toEqual(["test cart", "test cart.adds %s"]);
    expect(meaning("cart")).toBe("global:cart");
  });

  test("ranges, headers and bodies", async () => {
    const { source, flags, symbol } = await read(
      `// 🌍\n/** Doc. */\nexport const k: number = 1;\nlet a = 1, b = 2;\n@mark()\nexport class C {}\n` +
        `function f(a: 1): void;\n// Two.\nfunction f(a: 1, b?: 2): void;\nfunction f(...all) {}\nconst g = async (x) => ({ x });`,
    );
    expect([source("k"), source("k", "header"), source("k", "body"), source("k", "doc")]).toEqual([
      "export const k: number = 1;",
      "export const k: number",
      "1",
      "// 🌍\n/** Doc. */",
    ]);
    expect([source("b"), symbol("b").headerPrefix, flags("b")]).toEqual([
      "b = 2",
      "let",
      ["sharesStatement"],
    ]);
    expect([source("C"), source("C", "header")]).toEqual(["@mark()\nexport class C {}", "export class C"]);
    expect(source("f")).toMatch(/^function f\(a: 1\).*\{\}$/s);
    expect(
      symbol("f").parameterLists.map((list) =>
        list.map(({ name, optional }) => name + (optional ? "?" : "")),
      ),
    ).toEqual([["a"], ["a", "b?"]]);
    expect([source("g", "header"), source("g", "body"), flags("g")]).toEqual([
      "const g = async (x) =>",
      "({ x })",
      ["async"],
    ]);
  });

  test("default values, destructured ones too", async () => {
    const text = `function f(a = "x", { b = "y", c: [d = "z"] } = {}) { const { e = 1 } = a; }`;
    expect((await read(text)).facts.defaultValues.map((span) => slice(text, span)).toSorted()).toEqual([
      '"x"',
      '"y"',
      '"z"',
      "{}",
    ]);
  });

  test("a declaration file exports what it declares, unless it lists its exports", async () => {
    expect((await read("declare var x: { new (): 1; y: 2 }; interface I {}", "a.d.ts")).exports).toEqual([
      "x=x",
      "I=I",
    ]);
    expect((await read("declare var x: 1; export interface I {} export {};", "a.d.ts")).exports).toEqual([
      "I=I",
    ]);
    const { symbol, show, facts } = await read(`declare module "node:fs" { export * from "fs"; }`, "a.d.ts");
    expect([show(symbol("node:fs").holds), facts.imports[0].wildcard]).toEqual(["<fs:*>", undefined]);
  });
});

describe("imports and exports", () => {
  test("ES modules", async () => {
    const { exports, facts } = await read(`
      import d, { a as b, type T } from "m"; import * as ns from "n"; import q = require("q");
      export { b, d as e, ns, q }; export { x as y } from "o"; export * as all from "p"; export type * from "t";
      export default function main() {}`);
    expect(exports).toEqual([
      "b=<m:a>",
      "e=<m:default>",
      "ns=<n:*>",
      "q=<q:*>",
      "y=<o:x>",
      "all=<p:*>",
      "default=main",
    ]);
    expect(facts.imports.filter((each) => each.typeOnly).map((each) => each.name ?? each.wildcard)).toEqual([
      "T",
      "export",
    ]);
  });

  test("CommonJS", async () => {
    const { meaning, facts, outline, show } = await read(
      `const m = require("m"), { a, b: c } = require("n"), x = require("o").y;
       try { var opt = require("opt"); } catch {}
       async function f() { const { lazy } = await import("l"); m.p(a, c, x, opt, lazy); }
       module.exports = f; if (!m) return;`,
      "a.js",
    );
    expect(["p", "a", "c", "x", "lazy"].map(meaning)).toEqual([
      "<m:*>.p",
      "<n:a>",
      "<n:b>",
      "<o:y>",
      "<l:lazy>",
    ]);
    expect(facts.imports.filter((each) => each.guarded).map((each) => each.specifier)).toEqual(["opt"]);
    expect([outline, show(facts.module.value), facts.syntaxErrors]).toEqual([["function f"], "f", []]);
  });

  test("a variable that is exported as it is declared", async () => {
    const { outline, exports, facts, show } = await read(
      "var app = exports = module.exports = {}; app.use = function () {}; var f = exports.g = () => {};",
      "a.js",
    );
    expect([outline, exports]).toEqual([["variable app", "method app.use", "function f"], ["g=f"]]);
    expect([show(facts.module.value), facts.module.isDynamic]).toEqual(["app", undefined]);
  });

  test.each([
    ["exports.a = 1; module.id; exports.a;", undefined],
    ["Object.assign(exports, more);", true],
    ["module.exports[name] = 1;", true],
  ])("%s leaves the exports open: %s", async (text, isDynamic) => {
    expect((await read(text, "a.js")).facts.module.isDynamic).toBe(isDynamic);
  });
});

describe("references", () => {
  test("every name but the local ones, by kind", async () => {
    const { references } = await read(
      `class A extends B implements I { m<T>(p: T, q: Q) { for (const i of p) { hoisted; var hoisted; g.h.i(i, { short }); } w = <Ui.Box><b /></Ui.Box>; throw new E(); } }`,
      "a.tsx",
    );
    expect(references.join(", ")).toBe(
      "extends B, extends I, type Q, read g, read h, call i, read short, write short, write w, read Ui, call Box, read Ui, read Box, throw E",
    );
  });

  test("types and values have separate names", async () => {
    const { references } = await read(
      `type X = 1; function f<Y>(X: X, y: Y extends (infer U)[] ? U : 0) { return X + Y; }`,
    );
    expect(references).toEqual(["type X", "read Y"]);
  });

  test.each([
    ["function f(x: C | null) { x.m() }", "instance(C).m"],
    ["function f(a = C.m) { const C = 1 }", "C.m"],
    ["import * as A from 'a'; namespace N { type A = 1; let x: A.m }", "<a:*>.m"],
    ["class D { constructor() {} f() { new this.constructor().m() } }", "unknown.m"],
    ["function f(xs: C[]) { for (const x of xs) x.m() }", "iterated(collection(instance(C))).m"],
    ["function f(c: C) { c.get(1).m() }", "call(instance(C).get).m"],
    ["async function f(p: Promise<C>) { (await p).m() }", "awaited(promise(instance(C))).m"],
    ["function f(make: () => C) { const { a } = make(); a.m() }", "call(callable(instance(C))).a.m"],
    ["function f(x) { (x as C).m() }", "instance(C).m"],
    ["function f(x) { let y = new C(); y = x; y.m() }", "call(C).m"],
    ["class D extends C { f() { return () => super.m() } }", "super(D).m"],
    ["class D { static f() { this.m() } }", "D.m"],
    ["class D { f() { return function () { this.m() } } }", "unknown.m"],
  ])("%s", async (text, expected) => {
    expect((await read(`class C {}\n${text}`)).meaning("m")).toBe(expected);
  });

  test("JSDoc states types in JavaScript", async () => {
    const { meaning, symbol, show } = await read(
      `class C {}
       /** @param {?Array<C>} [xs] - All.
        * @return {Promise<string>} */
       function f(xs) { /** @type {import("./d.js").D} */ const d = g(); xs[i].m(); d.n(); }`,
      "a.js",
    );
    expect([meaning("m"), meaning("n"), show(symbol("f").returns)]).toEqual([
      "element(collection(first(instance(C), unknown))).m",
      "first(instance(<./d.js:*>.D), unknown).n",
      "promise(builtin:String)",
    ]);
  });

  test("a name in JSDoc is one tentative reference", async () => {
    const text = "class C {}\n{ /** @type {Array<C>} */ let a, b; }";
    const named = (await read(text, "a.js")).facts.references.filter(({ name }) => name === "C");
    expect(named).toMatchObject([{ start: text.indexOf("C>"), tentative: true, term: { op: "symbol" } }]);
  });

  test("a line where the author expects an error is guarded", async () => {
    const { facts } = await read("a;\r\n// @ts-expect-error\r\nb.c;\r\nd;");
    expect(facts.references.filter((each) => each.guarded).map((each) => each.name)).toEqual(["b", "c"]);
  });

  test("what the code tests for is guarded", async () => {
    const { facts } = await read(
      `function f(a: A, b: A) { if (typeof Deno !== "undefined") Deno; if (!isB(a)) return; a.onlyB; b.plain; }`,
    );
    expect(facts.references.filter((each) => each.guarded).map((each) => each.name)).toEqual([
      "Deno",
      "Deno",
      "onlyB",
    ]);
  });
});

describe("broken and extreme text", () => {
  test.each([
    ["a bad statement", "    let x = = 1;\n  }", "class A, method A.bad, method A.after"],
    ["a lost brace", "    run();", "class A, method A.bad, method A.after"],
    ["a lost parenthesis", "    run(1, {\n      a: 1,\n  }", "class A, method A.bad, method A.after"],
    ["an open string", '    run("a);\n  }', "class A, method A.bad, method A.after"],
  ])("%s spares the other symbols", async (_, middle, kept) => {
    const { outline, facts, source } = await read(
      `export const first = \`\nx\`;\nclass A {\n  bad() {\n${middle}\n\n  // @ai:freeze\n  after() {}\n}\nfunction last() {}\n`,
    );
    expect(outline.join(", ")).toBe(`constant first, ${kept}, function last`);
    expect([source("last"), source("A.after", "doc")]).toEqual(["function last() {}", "// @ai:freeze"]);
    expect(facts.syntaxErrors.length).toBeGreaterThan(0);
  });

  test.each([
    "export const export const hunter2 = 1",
    "f(1 hunter2)",
    "f(1 'a`hunter2`b')",
    "class A { abstract hunter2() {} }",
    "class A { abstract 'a\\' hunter2'() {} }",
    "x = <hunter2></b>",
    "x = /(hunter2/hunter2",
    "import { 'hunter2' } from 'a'",
    "let hunter2: hunter2 hunter2",
  ])("the error in %s quotes no source", async (text) => {
    const { syntaxErrors } = (await read(text, "a.tsx")).facts;
    expect(syntaxErrors.length).toBeGreaterThan(0);
    expect(JSON.stringify(syntaxErrors)).not.toContain("hunter2");
  });

  const deep = (open, middle = "x", close = "") => open.repeat(60_000) + middle + close.repeat(60_000);
  test.each([
    ["brackets", deep("[", "", "]")],
    ["brackets between strings", deep('["]",', "", "]")],
    ["brackets that a comment seems to hide", `<a>/*</a>;${deep("[", "", "]")};<a>*/</a>`],
    ["brackets that a string seems to hide", `<a>'</a>;${deep("[", "", "]")};<a>'</a>`],
    ["brackets that a template seems to hide", `<a>\`</a>;${deep("[\n", "", "]")};<a>\`</a>`],
    ["templates", deep("`${", "x", "}`")],
    ["unary operators", deep("!")],
    ["keywords", deep("new\n")],
    ["arrows", deep("a =>\n")],
    ["ternaries", deep("a ? b\n: ")],
    ["assignments", deep("a = ")],
    ["type arguments", `let a: ${deep("A<B,\n", "C", ">")}`],
    ["JSX", deep("<a>x;\n", "", "</a>")],
    ["else if", deep("if (a) b, c;\nelse ")],
    ["else if with blocks", deep("if (a) {}\nelse ")],
    ["nested if", deep("if (a)\n")],
    ["labels", deep("a:\n")],
    ["member chains", `a${deep(".b()\n", "")}`],
  ])("deep %s are refused, and the process lives", async (_, text) => {
    await expect(read(text, "a.tsx")).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
  });

  test("long but flat text is read", async () => {
    const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
    const functions = many(15_000, (index) => `function f${index}() { f0() }`).join("\n");
    const union = `type U = ${many(2000, (index) => `"${index}"`).join(" | ")}`;
    const branches = many(400, (index) => `if (a === ${index}) b()`).join("\nelse ");
    expect((await read([functions, union, branches].join("\n"))).facts.symbols).toHaveLength(15_001);
  });
});
