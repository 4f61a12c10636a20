import { expect, test } from "vitest";
import { extract } from "./python-support.ts";

test.each([
  "def f():\nreturn 1",
  "def f():\n    # nothing\n",
  "a = 1\n  b = 2",
  " a = 1",
  "if a:\n    b\n  c",
  "if a:\n    b\n  else:\n    c",
  "if a:\n        b\n\tc",
  "if a: b\n    c",
  "class A:\n    @d\n  def f(self): pass",
  "x = 1 +\n2",
  "x =\n1",
  "print 'a'",
  "exec 'a'",
  "a <> b",
  "x = 0777",
  "x = `a`",
  "raise E, 'message'",
  "try:\n  pass\nx = 1",
  "def f(a=1, b): pass",
  "def f(a, a): pass",
  "f(a=1, b)",
  "f(a=1, a=2)",
  "from a import b,",
  "return 1",
  "def f(): break",
  "def f(): await g()",
  "x := 1",
  "x = a as b",
  "x = class",
  "x = 'a\nb'",
  "del f()",
  "x = *a.b()",
  "x = 1 +* 2",
  "f(a and *b)",
  "return_ = a, **b",
  "f(a, *)",
  "a.b = ** c",
])("%j is invalid", (code) => {
  expect(extract(code).syntaxErrors).not.toEqual([]);
});

test.each([
  "class Bag[V = int]: ...",
  "def f[T: (int, str) = int, *Ts = *tuple[int], **P = [int]](): ...",
  "type Pairs[K = str] = list[K]",
  "try: pass\nexcept A, B: pass",
  "try: pass\nexcept* A as e: pass",
  "t'{a!r:>{b}}'",
  'f"{a["k"]} {b:=^10} {{}}"',
  'f"{\n  a # why\n}"',
  "def f(*a: *tuple[int, ...]): return *a, *[1]",
  "x[*a, *(b, c)]",
  "*a.b, c = d",
  "def f(*a: *b[c]): yield *a, 1",
  "def f():\n    x = (a.\nb +\n  c)\n    return x",
  "if a: \\\n  b",
  "x = 1 # \\\ny = 2",
  "a = 1; b = 2;\n\f\nc = 3",
  "print >> log, 'a'",
  "print(a, end='')",
  "type(a).b = 1",
  "match = case = type = print = 1",
  "with (a as b, c as d,): pass",
  "with a if b else c as d: pass",
  "@a[0].b\ndef f(): pass",
  "x = 00 + 0_0 + 07j + 1e05",
  "",
])("%j is valid", (code) => {
  expect(extract(code).syntaxErrors).toEqual([]);
});

test("a type parameter's default is a reference, and the header is verbatim", () => {
  const { symbol, source, unbound } = extract("class Bag[V = Item]:  # why\n  def get(self) -> V: ...");
  expect(source(symbol("Bag").header)).toBe("class Bag[V = Item]");
  expect(unbound).toEqual(["Item"]);
});

test.each([
  "def broken(self:\n        pass",
  "def broken(self):\n        x = f(1,",
  "def broken(self):\n        x = 'open",
  "def broken(self):\n        if x\n            pass",
  "def broken(self):\n        x = 1\n        else:\n            pass",
  "def broken(self)\n        pass",
  "def broken(self):\n        $ ? !",
])("a file keeps its symbols around %j", (broken) => {
  const { symbols, syntaxErrors, comments, source, symbol } = extract(
    `class A:\n    def before(self): pass\n    ${broken}\n\n    # kept\n    def after(self):\n        return 1\ndef last(): pass\n`,
  );
  expect(symbols.map((each) => `${each.name} ${each.parent}`)).toEqual([
    "A -1",
    "before 0",
    "broken 0",
    "after 0",
    "last -1",
  ]);
  expect(syntaxErrors).toHaveLength(1);
  expect(syntaxErrors[0]!.start).toBeGreaterThanOrEqual(symbol("broken").start);
  expect(syntaxErrors[0]!.start).toBeLessThan(symbol("broken").end);
  expect(comments.map(source)).toEqual(["# kept"]);
});
