import { expect, test } from "vitest";
import { createProject, parseFiles } from "../support/project.ts";
import { expectFindings, unknownNames, virtualEnvironment } from "./support.ts";

const withEnvironment = (files: string, packages: Record<string, string> = {}) => ({
  ...virtualEnvironment("3.11", packages),
  ...parseFiles(files),
});

test("every way to bind a name is known", async () => {
  const report = await expectFindings(
    `
    //- shapes.py
    __all__ = ["area"]
    def area(): pass
    //- main.py
    from typing import TYPE_CHECKING
    from shapes import *
    from os.path import *
    if TYPE_CHECKING:
        from decimal import Decimal
    def run(path, price: "Decimal"):
        global counter
        counter = (lambda step: step + 1)(0)
        with open(path) as handle:
            lines = [line for line in handle if (size := len(line))]
        try:
            area()
        except OSError as error:
            print(error, size, join("a", "b"), __file__)
        match lines:
            case [first, *rest]: return first, rest
            case {"key": value, **others}: return value, others
    def later(): return counter
    `,
    [],
  );
  expect(report.unknown).toEqual([]);
  expect(report.checked.files).toBe(2);
});

test("invented names, imports and members are found, with suggestions", () =>
  expectFindings(
    withEnvironment(`
    //- shop/__init__.py
    //- shop/cart.py
    class Cart:
        def __init__(self): self.items = []
        def total(self): return self.itms
    //- main.py
    import math, os, jsno
    from shop.carts import Cart as Lost
    from shop.cart import Cart, Kart
    def run(amount):
        os.path.join("a", "b")
        math.sqrtt(amout)
        Cart().totl()
        "a".uper()
    `),
    [
      "main.py:1 MISSING_MODULE jsno -> json",
      "main.py:2 MISSING_MODULE shop.carts -> shop.cart",
      "main.py:3 MISSING_EXPORT Kart -> Cart",
      "main.py:6 MISSING_MEMBER sqrtt -> sqrt",
      "main.py:6 UNDEFINED_NAME amout -> amount",
      "main.py:7 MISSING_MEMBER totl -> total",
      "main.py:8 MISSING_MEMBER uper -> upper",
      "shop/cart.py:3 MISSING_MEMBER itms -> items",
    ],
  ));

test("arguments are held to functions, constructors and dataclasses", () =>
  expectFindings(
    `
    //- main.py
    from dataclasses import dataclass
    def send(to, body="", *, urgent=False): pass
    class Mail:
        def __init__(self, to): pass
        def post(self, stamp): pass
    @dataclass
    class Point:
        x: int
        y: int = 0
    def right(args, decorated):
        send("a", urgent=True); send(*args); send(body="b", to="a"); Mail.post(Mail("a"), 1); Point(1, y=2)
    send()
    send("a", "b", True)
    send("a", urgnet=True)
    send("a", to="b")
    Mail()
    Mail("a").post()
    Point(1, 2, 3)
    len([], [])
    `,
    [
      "main.py:12 ARGUMENT_COUNT send",
      "main.py:13 ARGUMENT_COUNT send",
      "main.py:14 UNKNOWN_KEYWORD urgnet -> urgent",
      "main.py:15 ARGUMENT_COUNT send",
      "main.py:16 ARGUMENT_COUNT Mail",
      "main.py:17 ARGUMENT_COUNT post",
      "main.py:18 ARGUMENT_COUNT Point",
      "main.py:19 ARGUMENT_COUNT len",
    ],
  ));

test("constants that are misused have codes of their own", () =>
  expectFindings(
    `
    //- main.py
    LIMIT = 5
    hooks = None
    def run(given):
        rows = None
        for row in rows: pass
        found = None
        if given: found = [1]
        for row in found: pass
        LIMIT()
        "text"()
        (5).upper()
        return [each for each in None]
    if hooks:
        for hook in hooks: pass
    `,
    [
      "main.py:5 NONE_ITERATION rows",
      "main.py:9 NOT_CALLABLE LIMIT",
      "main.py:10 NOT_CALLABLE",
      "main.py:11 TYPE_MISMATCH upper",
      "main.py:12 NONE_ITERATION None",
    ],
  ));

test("what cannot be known is unknown, and only an undeclared package is a finding", async () => {
  const report = await expectFindings(
    withEnvironment(`
    //- requirements.txt
    PyYAML>=6
    //- pyproject.toml
    [project]
    dependencies = ["beautifulsoup4"]
    //- lazy.py
    def __getattr__(name): pass
    class Proxy:
        def __getattr__(self, name): pass
    //- main.py
    import yaml, bs4, lazy
    import nowhere_at_all
    try:
        import ujson
    except ImportError:
        ujson = None
    lazy.anything, lazy.Proxy().something, yaml.whatever
    `),
    ["main.py:2 MISSING_MODULE nowhere_at_all"],
  );
  expect(unknownNames(report)).toEqual(["yaml", "bs4", "ujson", "anything", "something"]);
});

test("members that subclasses, mixins or other code supply are no findings", () =>
  expectFindings(
    `
    //- base.py
    class Base:
        def run(self): return self.step(1), self.tag, self.absent
    class Child(Base):
        def step(self, size): pass
    //- other.py
    def mark(job): job.tag = 1
    `,
    ["base.py:2 MISSING_MEMBER absent"],
  ));

test("installed packages are read, stubs before source", () =>
  expectFindings(
    withEnvironment(
      `
      //- main.py
      import frames, frames.io, frames.oi
      frames.read_exel("a")
      frames.read_excel("a", shet=1)
      frames.read_excel("a").hed()
      frames.only_in_source()
      `,
      {
        "frames/__init__.py": "raise SystemExit\ndef only_in_source(): pass\n",
        "frames/__init__.pyi": "from .io import read_excel as read_excel\n",
        "frames/io.py":
          "class Frame:\n  def head(self): pass\ndef read_excel(path, sheet=0) -> Frame: pass\n",
      },
    ),
    [
      "main.py:1 MISSING_MODULE frames.oi -> frames.io",
      "main.py:2 MISSING_MEMBER read_exel -> read_excel",
      "main.py:3 UNKNOWN_KEYWORD shet -> sheet",
      "main.py:4 MISSING_MEMBER hed -> head",
    ],
  ));

test.each([
  ["3.10", "missing", "missing"],
  ["3.11", "exists", "missing"],
  ["3.12", "exists", "exists"],
])("the standard library is that of Python %s", async (version, tomllib, batched) => {
  const { pleat } = createProject({ ...virtualEnvironment(version), "main.py": "" });
  expect(await pleat.check({ api: "tomllib.loads" })).toMatchObject({ verdict: tomllib });
  expect(await pleat.check({ api: "itertools.batched" })).toMatchObject({ verdict: batched });
});

test("a comment that lists codes silences those faults alone", () =>
  expectFindings(
    `
    //- a.py
    import math
    import gone_a  # type: ignore[import-not-found]
    import gone_b  # noqa
    first  # type: ignore
    second  # type: ignore[name-defined]
    third  # type: ignore[arg-type]
    fourth  # noqa: E501, F821
    fifth  # noqa: E501
    math.zzz  # noqa: F821
    math.zzz  # pylint: disable=no-member
    math.zzz  # pylint: disable=line-too-long
    len(1, 2)  # type: ignore[call-arg]
    len(1, 2)  # type: ignore[attr-defined]
    `,
    [
      "a.py:3 MISSING_MODULE gone_b",
      "a.py:6 UNDEFINED_NAME third",
      "a.py:8 UNDEFINED_NAME fifth",
      "a.py:9 MISSING_MEMBER zzz",
      "a.py:11 MISSING_MEMBER zzz",
      "a.py:13 ARGUMENT_COUNT len",
    ],
  ));
