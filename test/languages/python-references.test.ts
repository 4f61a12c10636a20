import { expect, test } from "vitest";
import { extract } from "./python-support.ts";

test("every way to bind a name binds it", () => {
  const { unbound, syntaxErrors } = extract(`
    def f[T, *Ts, **P](a: T, *rest: *Ts) -> "list[T]":
        global late
        late = lambda p, q=a: p + q
        with a as (b, c), a as d: b, c, d
        [(w := i) for i in a for j in i if j], w
        try: pass
        except a as error: error
        match a:
            case [x, *xs] | {"k": x, **xs}: x, xs
            case a.K(y, k=a.L() as z) as whole: y, z, whole
        def inner():
            nonlocal b
            b = f"{c!r:{d}} {missing}"
    class Box[V]:
        def get[U](self, u: U) -> V:
            v: U = V
            return __class__, __name__, late
  `);
  expect(syntaxErrors).toEqual([]);
  expect(unbound).toEqual(["list", "missing"]);
});

test("a class's names are hidden from its methods and comprehensions, and from earlier statements", () => {
  const { uses } = extract(`
    from datetime import date
    size = 1
    class C:
        size = size
        double = size
        date: date = None
        other: date
        each = [size for _ in size]
        def m(self): return size
  `);
  expect(uses("size")).toEqual(["size", "C#size", "size", "C#size", "size"]);
  expect(new Set(uses("date"))).toEqual(new Set(["<datetime date>"]));
});

test("a parameter or local hides a function, and global reaches past an enclosing one", () => {
  const { uses } = extract(`
    def send(): pass
    def f(send):
        send()
        def g():
            global send
            send()
    def h():
        send()
        send = 1
  `);
  expect(uses("send")).toEqual(["send", "send"]);
});

test.each([
  ["def f(x): x.go()", "unknown"],
  ["def f(x: Optional['A']): x.go()", "instance(A)"],
  ["def f(x: A | None): x.go()", "instance(A)"],
  ["def f(x: Any): x.go()", "unknown"],
  ["def f(x: type[A]): x.go()", "A"],
  ["def f(x: Annotated[A, 'note']): x.go()", "instance(A)"],
  ["def f(x: Callable[[], A]): x().go()", "call(callable(instance(A)))"],
  ["def f(xs: list[A]):\n for x in xs: x.go()", "iterated(collection(instance(A)))"],
  ["def f():\n x = B()\n x = A()\n x.go()", "call(A)"],
  ["def f(c):\n x = B()\n if c: x = A()\n x.go()", "union(call(A), call(B))"],
  ["def f(c):\n x = A()\n if c:\n  x = B()\n  return\n x.go()", "call(A)"],
  ["def f(c):\n x = A()\n while c:\n  x.go()\n  x = B()", "union(call(A), call(B))"],
  ["def f(c):\n x = A()\n for _ in c:\n  if c:\n   x = B()\n   break\n x.go()", "union(call(A), call(B))"],
  ["def f():\n x = A()\n try:\n  x = B()\n  return\n finally: x.go()", "union(call(A), call(B))"],
  ["def f():\n x = None\n def g():\n  nonlocal x\n  x = A()\n x.go()", "call(A)"],
  ["def f(x):\n if isinstance(x, A): x.go()", "first(instance(A), unknown)"],
  ["def f(x):\n if not isinstance(x, A): return\n x.go()", "first(instance(A), unknown)"],
  ["def f(x):\n if isinstance(x, A): pass\n else: x.go()", "unknown"],
  ["def f(x): isinstance(x.y, A) and x.y.go()", "first(instance(A), unknown)"],
  ["def f():\n with A() as x: x.go()", "call(call(A).__enter__)"],
  ["def f():\n try: pass\n except A as x: x.go()", "instance(A)"],
  ["def f(d: dict[int, A]): d[0].go()", "element(collection(instance(A)))"],
  ["def f(d: dict[int, A]): d.get(0).go()", "instance(A)"],
  ["def f(p: tuple[A, B]): p[1].go()", "instance(B)"],
  ["def f():\n x: A = B()\n x.go()", "first(instance(A), call(B))"],
  ["def f(x): cast(A, x).go()", "instance(A)"],
  ["class C(A):\n def m(self): super().go()", "super(C)"],
  ["class C(A):\n def m(self): return [1, *super().go()]", "super(C)"],
  ["class C:\n @classmethod\n def m(cls): cls.go()", "C"],
  ["class C:\n def m(self): return lambda: [*self.go()]", "instance(C)"],
  ["'a %s'.go()", "builtin:str"],
])("the receiver in %j is %s", (code, expected) => {
  const { uses } = extract(`from typing import cast, Callable\nclass A: pass\nclass B: pass\n${code}`);
  expect(uses("go")).toEqual([`${expected}.go`]);
});

test.each([
  ["def f(c):\n if c: return None\n return A()", "call(global:A)"],
  ["async def f() -> A: ...", "promise(instance(global:A))"],
  ["def f(): yield A()", "unknown"],
  ["def f(): raise NotImplementedError", "unknown"],
  ["@contextmanager\ndef f() -> Iterator[A]: yield A()", "unknown"],
  ["class C:\n def f(self) -> Self: ...", "variable(instance(C))"],
])("%j returns %s", (code, expected) => {
  const { symbol, show } = extract(code);
  expect(show(symbol("f").returns)).toBe(expected);
});

test("references say how a name is used", () => {
  const { references } = extract("class C(Base):\n def m(self, a: T):\n  raise Bad(1, *a.b(), k=a)");
  expect(references.map((each) => `${each.kind} ${each.name}`)).toEqual([
    "extends Base",
    "type T",
    "throw Bad",
    "call b",
    "write k",
  ]);
  expect(references[2]!.arguments).toEqual({ positional: 1, keywords: ["k"], spread: true });
  expect(references[4]).toMatchObject({ tentative: true, term: { op: "keyword" } });
});

test("the strings of Literal are no names, and a class that extends its namesake extends the import", () => {
  const { unbound, show, symbol } = extract("from a import C, Literal as L\nclass C(C):\n x: L['red']");
  expect(unbound).toEqual([]);
  expect(symbol("C").bases!.map(show)).toEqual(["<a C>"]);
});

test("imports", () => {
  const { imports, uses } = extract(`
    import a.b.c, a.d, e.f as g
    from .. m import x as y
    from . import *
    if TYPE_CHECKING:
        import t
    try:
        import fast
    except ImportError:
        fast = None
    a, g, y
  `);
  expect(imports.map(({ start: _start, end: _end, ...rest }) => rest)).toEqual([
    { specifier: "a.b.c" },
    { specifier: "a" },
    { specifier: "a.d" },
    { specifier: "e.f" },
    { specifier: "..m", name: "x" },
    { specifier: ".", wildcard: "both" },
    { specifier: "t", typeOnly: true },
    { specifier: "fast", guarded: true },
  ]);
  expect(["a", "g", "y"].flatMap(uses)).toEqual(["<a>", "<e.f>", "<..m x>"]);
});

test("importing from a submodule binds it in its package", () => {
  expect(extract("from .cart import *\ncart.total", "shop/__init__.py").uses("cart")).toEqual(["<.cart>"]);
});

test("names that the code tests for are guarded", () => {
  const { references } = extract(`
    try: unicode
    except NameError: pass
    a.fast() if hasattr(a, "fast") else a.slow()
    if sys.platform == "win32": winreg
  `);
  expect(references.filter((each) => each.guarded).map((each) => each.name)).toEqual([
    "unicode",
    "fast",
    "winreg",
  ]);
});

test("a value that is rebuilt from itself again and again stays small", () => {
  const { references } = extract(`def f(c):\n x = A()\n${" if c: x = x.a(x)\n".repeat(500)} x.go()`);
  expect(JSON.stringify(references.at(-1)).length).toBeLessThan(5000);
});
