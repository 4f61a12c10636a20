import { expect, test } from "vitest";
import { hasFlag } from "../../src/model/facts.ts";
import { python } from "../../src/languages/python/index.ts";
import { extract } from "./python-support.ts";

test("a function's ranges hold its decorators, and no comment after it", () => {
  const { symbol, source, comments, defaultValues } = extract(`
    # 🌍
    @cache
    async def load(key: str = "secret") -> int:  # why
        """Loads."""
        if key:
            return 1  # one
        # left over

    x = 1
  `);
  const load = symbol("load");
  expect(source(load)).toMatch(/^@cache\n[^]*return 1$/);
  expect(source(load.header)).toBe('async def load(key: str = "secret") -> int');
  expect(source(load.body)).toBe('"""Loads."""\n    if key:\n        return 1');
  expect(source(load.doc)).toBe('"""Loads."""');
  expect(comments.map(source)).toEqual(["# 🌍", "# why", '"""Loads."""', "# one", "# left over"]);
  expect(defaultValues.map(source)).toEqual(['"secret"']);
  expect([hasFlag(load, "async"), hasFlag(load, "wrapped")]).toEqual([true, true]);
});

test.each(["\n", "\r\n"])("line ending %j, tabs and no final newline leave the ranges exact", (ending) => {
  const text = ["class A:", "\tdef f(self):", "\t\treturn 1 + \\", "2", "", "def g(): pass"].join(ending);
  const { symbols, source, syntaxErrors } = extract(text);
  expect(syntaxErrors).toEqual([]);
  expect(symbols.map((each) => source(each)!.slice(-4))).toEqual(
    [0, 1].map(() => ` \\${ending}2`.slice(-4)).concat("pass"),
  );
});

test("overloads, accessors and twins are symbols of their own; a variable is one", () => {
  const { symbols, symbol, show, source } = extract(`
    @overload
    def f(a: int): ...
    def f(a): pass
    try:
        def g(): pass
    except E:
        def g(): pass
        ready = False
    else:
        ready = True
    a, b = 1, "x"
    type Pair[T] = tuple[T, T]
    Orders: TypeAlias = "list[C]"
    class C:
        @property
        def p(self): return 1
        @p.setter
        def p(self, value): pass
  `);
  expect(symbols.map((each) => `${each.kind} ${each.name}`).join(", ")).toBe(
    "function f, function f, function g, function g, variable ready, variable a, variable b, type Pair, " +
      "type Orders, class C, method p, method p",
  );
  expect(source(symbol("ready"))).toBe("ready = False");
  expect(hasFlag(symbol("f"), "declaration") && hasFlag(symbol("a"), "sharesStatement")).toBe(true);
  expect(symbols.slice(-2).map((each) => [hasFlag(each, "getter"), hasFlag(each, "setter")])).toEqual([
    [true, false],
    [false, true],
  ]);
  expect([show(symbol("b").holds), show(symbol("Orders").holds)]).toEqual([
    "builtin:str",
    "collection(instance(C))",
  ]);
});

test("assignments to self make one field a name, unless the class body declares it", () => {
  const { symbols, symbol, show, source, uses } = extract(`
    class Cart:
        def __init__(self):
            self.tax = None
            self.owner = A()
            self._lines: list[A] = []
        def reset(self):
            self.tax = A()
            self.tax = B()
        owner = None
  `);
  const fields = symbols.filter((each) => each.kind === "field");
  expect(fields.map((each) => [each.name, each.parent, hasFlag(each, "implicit"), show(each.holds)])).toEqual(
    [
      ["tax", 0, true, "union(call(global:A), call(global:B))"],
      ["_lines", 0, true, "collection(instance(global:A))"],
      ["owner", 0, false, "call(global:A)"],
    ],
  );
  expect(source(symbol("tax"))).toBe("self.tax = None");
  expect(uses("owner")).toEqual(["instance(Cart).owner"]);
  expect(hasFlag(symbol("_lines"), "private")).toBe(true);
});

test("parameter lists leave out the receiver", () => {
  const { symbol } = extract(`
    class C:
        def m(self, a, /, b=1, *c, d, **e): pass
        @staticmethod
        def s(a, *, b): pass
  `);
  const passed = (name: string) =>
    symbol(name).parameterLists![0]!.map((each) => `${each.name} ${each.passed}${each.optional ? "?" : ""}`);
  expect(passed("m")).toEqual(["a position", "b either?", "c rest", "d keyword", "e keywordRest"]);
  expect(passed("s")).toEqual(["a either", "b keyword"]);
});

test("exports hold every top-level binding, and the flag follows __all__ or the underscore", () => {
  const code = "import os\ndef a(): pass\ndef _b():\n  global late\n  late = 1\nfor i in (): pass\n";
  const flagged = (text: string) =>
    extract(text)
      .symbols.filter((each) => hasFlag(each, "exported"))
      .map((each) => each.name);
  expect(
    extract(code)
      .exports.map((each) => each.name)
      .toSorted(),
  ).toEqual(["_b", "a", "i", "late", "os"]);
  expect(flagged(code)).toEqual(["a"]);
  expect(flagged(`${code}__all__ = ["_b"]`)).toEqual(["_b"]);
  expect(
    extract(`${code}__all__ = ["_b"]\n__all__ += ("a",)\n__all__.append("os")`).module.wildcardNames,
  ).toEqual(["_b", "a", "os"]);
  expect(extract(`${code}__all__ = ["_b"] + os.__all__`).module.wildcardNames).toBeUndefined();
  expect(extract(`${code}__all__ = ["a"]`).uses("a")).toEqual(["a"]);
});

test("test functions are tests only in test files", () => {
  const code = "def test_a(): pass\nclass T:\n  def test_b(self): pass\n  def setUp(self): pass";
  expect(extract(code, "test_shop.py").symbols.map((each) => each.kind)).toEqual([
    "test",
    "class",
    "test",
    "method",
  ]);
  expect(extract(code).symbols.map((each) => each.kind)).toEqual(["function", "class", "method", "method"]);
});

test.each([
  ["def __getattr__(name): pass", true],
  ["globals().update(a=1)", true],
  ["def f(n): globals()[n] = 1", true],
  ["setattr(sys.modules[__name__], n, 1)", true],
  ["def f(n): return globals()[n]", false],
])("module %j is dynamic: %s", (code, expected) => {
  expect(extract(code).module.isDynamic ?? false).toBe(expected);
});

test.each([
  ["class C:\n def __getattr__(self, n): pass", true],
  ["class C:\n def f(self, n): setattr(self, n, 1)", true],
  ["class C:\n def f(self, k): self.__dict__.update(k)", true],
  ["class C(metaclass=M): pass", true],
  ["class C: pass\nC.extra = 1", true],
  ["@dataclass\nclass C(metaclass=ABCMeta): pass", false],
])("class %j is dynamic: %s", (code, expected) => {
  expect(hasFlag(extract(code).symbol("C"), "dynamic")).toBe(expected);
});

test.each([
  ["# -*- coding: latin-1 -*-\n", "latin1"],
  ["#!/usr/bin/python\r\n# vim: fileencoding=cp1252\n", "cp1252"],
  ["# coding: utf-8-unix\n", "utf-8"],
  ["x = 1\n# coding: latin-1\n", undefined],
  ["#\n#\n# coding: latin-1\n", undefined],
])("the coding line of %j is %s", (head, expected) => {
  expect(python.declaredEncoding!(head)).toBe(expected);
});

test("15,000 functions are all found, and 10,000 brackets are refused", () => {
  const code = Array.from({ length: 15_000 }, (_, index) => `def f${index}(): return f${index + 1}()`).join(
    "\n",
  );
  expect(extract(code).symbols).toHaveLength(15_000);
  expect(() => extract(`x = ${"(".repeat(10_000)}1${")".repeat(10_000)}`)).toThrow(/nested deeper/);
});
