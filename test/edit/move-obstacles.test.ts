import { describe, expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { check, patchesOf, refused } from "./move-support.ts";

describe("a cycle of imports", () => {
  const shapes = (entry: string) => ({
    "base.ts": "export class Base {}\n",
    "shape.ts": 'import { Base } from "./base";\nexport class Shape extends Base {}\n',
    "make.ts": 'import { Shape } from "./shape";\nexport const make = () => new Shape();\n',
    "app.ts": entry,
  });
  const moved = {
    "base.ts": "export {};\n",
    "shape.ts": 'import { Base } from "./make";\nexport class Shape extends Base {}\n',
    "make.ts":
      'import { Shape } from "./shape";\nexport const make = () => new Shape();\n\nexport class Base {}\n',
  };

  test("that loads the way the program enters it is made, and the other way is named", () =>
    check(
      shapes('import { Shape } from "./shape";\nimport { make } from "./make";\nconsole.log(Shape, make);\n'),
      ["Base -> make.ts"],
      moved,
      /Changed, but Base is used too early if make\.ts is loaded first/,
    ));

  test("that the program enters from the wrong side is refused, with what would mend it", async () => {
    const files = shapes('import { make } from "./make";\nmake();\n');
    expect(await refused(files, "Base -> make.ts")).toMatchObject({ needs: ["shape.ts#Shape"] });
  });

  test("is followed into the functions that run while loading", async () => {
    const files = {
      "a.ts": "export const N = 1;\n",
      "b.ts": 'import { g } from "./c";\nexport const x = g();\n',
      "c.ts": 'import { N } from "./a";\nexport function g() { return N; }\n',
      "app.ts": 'import "./b";\n',
    };
    expect((await refused(files, "N -> b.ts")).message).toMatch(/fails on loading/);
  });

  test("of Python modules that name each other only in functions is harmless", () =>
    check(
      {
        "p/__init__.py": "\n",
        "p/a.py": "def f(): ...\n",
        "p/b.py": "from p import c\n\nX = 1\n\n\ndef g():\n    return c.h()\n",
        "p/c.py": "from p import a\n\n\ndef h():\n    return a.f()\n",
      },
      ["f -> p/b.py"],
      {
        "p/a.py": "\n",
        "p/b.py": "from p import c\n\nX = 1\n\n\ndef g():\n    return c.h()\n\n\ndef f(): ...\n",
        "p/c.py": "from p import b\n\n\ndef h():\n    return b.f()\n",
      },
    ));

  test("in Python is broken by importing inside the function", () =>
    check(
      {
        "a.py": "def f(): ...\n",
        "b.py": "from c import H\n\n\nclass G(H): ...\n",
        "c.py": 'from a import f\n\n\nclass H:\n    def h(self):\n        """Doc."""\n        return f()\n',
      },
      ["f -> b.py"],
      {
        "a.py": "\n",
        "b.py": "from c import H\n\n\nclass G(H): ...\n\n\ndef f(): ...\n",
        "c.py":
          'class H:\n    def h(self):\n        """Doc."""\n        from b import f\n\n        return f()\n',
      },
      /c\.py imports f inside functions/,
    ));

  test("in Python is refused where both sides need the other while loading", async () => {
    const files = {
      "a.py": "class F: ...\n",
      "b.py": "from c import H\n\n\nclass G(H): ...\n",
      "c.py": "from a import F\n\n\nclass H(F): ...\n",
    };
    expect((await refused(files, "F -> b.py")).message).toMatch(/cycle of imports that fails on loading/);
  });
});

describe("a name that is taken", () => {
  test.each([
    ["export default class extends Error {}", "export class Comment extends Error {}"],
    ["export default async function* () {}", "export async function* Comment () {}"],
    ["export default { a: 1 };", "export const Comment = { a: 1 };"],
    ["export default function Comment() {}", "export function Comment() {}"],
  ])("a second default gets the name that its importers use: %s", (before, after) =>
    check(
      {
        "comment.ts": `${before}\n`,
        "block.ts": "export default 1;\n",
        "index.ts":
          'import Comment from "./comment";\nexport { default as Note } from "./comment";\nconsole.log(Comment);\n',
      },
      [`comment.ts#${before.includes("Comment") ? "Comment" : "default"} -> block.ts`],
      {
        "comment.ts": "export {};\n",
        "block.ts": `export default 1;\n\n${after}\n`,
        "index.ts":
          'import { Comment } from "./block";\nexport { Comment as Note } from "./block";\nconsole.log(Comment);\n',
      },
      /block\.ts exports it as Comment/,
    ),
  );

  test("an import that the code needs gets an alias", () =>
    check(
      {
        "a.ts":
          'import { join } from "node:path";\nexport const sep = 1;\nexport const f = () => ({ join, sep });\n',
        "b.ts": "const join = 1, sep = 2;\nexport const g = join + sep;\n",
      },
      ["f -> b.ts"],
      {
        "a.ts": "export const sep = 1;\n",
        "b.ts":
          'import { join as join2 } from "node:path";\nimport { sep as sep2 } from "./a";\n\nconst join = 1, sep = 2;\nexport const g = join + sep;\n\nexport const f = () => ({ join: join2, sep: sep2 });\n',
      },
    ));

  test("in Java, it is spelled out", () =>
    check(
      {
        "p/A.java":
          "package p;\n\nimport java.util.List;\n\nclass A {\n    static List<?> f() { return null; }\n}\n",
        "p/B.java": "package p;\n\nimport java.awt.List;\n\nclass B {\n    List list;\n}\n",
      },
      ["A.f -> p/B.java"],
      {
        "p/A.java": "package p;\n\nclass A {\n}\n",
        "p/B.java":
          "package p;\n\nimport java.awt.List;\n\nclass B {\n    List list;\n\n    static java.util.List<?> f() { return null; }\n}\n",
      },
    ));
});

describe("a private member of a Java class", () => {
  const source = (more: string) =>
    `package p;\n\nclass A {\n    private A() {}\n${more}    static A of() { return new A(); }\n}\n`;

  test("that cannot go along is opened to its package", () =>
    check(
      { "p/A.java": source("") },
      ["A.of -> p/B.java"],
      {
        "p/A.java": "package p;\n\nclass A {\n    A() {}\n}\n",
        "p/B.java": "package p;\n\npublic final class B {\n    static A of() { return new A(); }\n}\n",
      },
      /No longer private, so that its package can use it: A\.constructor/,
    ));

  test("is not opened to another package", async () =>
    expect((await refused({ "p/A.java": source("") }, "A.of -> q/B.java")).message).toMatch(/private/));

  test("is not opened where a subclass would then override it", async () => {
    const files = {
      "A.java": "class A {\n    private void m() {}\n    static void f(A a) { a.m(); }\n}\n",
      "C.java": "class C extends A {\n    void m() {}\n}\n",
    };
    expect((await refused(files, "A.f -> B.java")).message).toMatch(/private: A\.java#A\.m/);
  });

  test("that serves only the moved code goes along, with its own helpers", () =>
    check(
      {
        "A.java":
          "class A {\n    private static int N = 1;\n    private static int g() { return N; }\n    static int f() { return g(); }\n}\n",
      },
      ["A.f -> B.java"],
      {
        "A.java": "class A {\n}\n",
        "B.java":
          "public final class B {\n    private static int N = 1;\n\n    private static int g() { return N; }\n\n    static int f() { return g(); }\n}\n",
      },
      /Moved too, as only the moved code uses them: A\.g, A\.N\./,
    ));

  const builder = (use: string) => ({
    "p/A.java":
      "package p;\n\npublic class A {\n    private A(Maker maker) {}\n    public A(java.io.Reader in) {}\n    public static class Maker implements Runnable {\n        public void run() { new A(this); }\n    }\n}\n",
    "p/C.java": `package p;\n\nclass C {\n    Object a = ${use};\n}\n`,
  });

  test("a constructor that is only one of the possible overloads is opened, or stops the move", async () => {
    const { pleat } = createProject(builder("null"));
    expect(await pleat.text.patch({ patches: patchesOf(["A.Maker -> p/B.java"]) })).toMatch(
      /Complete[^]*No longer private/,
    );
    expect((await refused(builder("null"), "A.Maker -> q/B.java")).message).toMatch(
      /private: p\/A\.java#A\.constructor/,
    );
    expect((await refused(builder("new A(null)"), "A.Maker -> p/B.java")).message).toMatch(/private/);
  });
});

describe("a private helper", () => {
  test("goes along if only the moved code uses it, and loading it has no effects", () =>
    check(
      {
        "index.ts": 'export * from "./a";\nexport { g } from "./b";\n',
        "a.ts":
          "const SLASH = /a/;\nconst shared = 1;\nconst timer = setTimeout(() => {});\nfunction ends() { return SLASH; }\nexport function f() { return [ends(), shared, timer]; }\nexport function h() { return shared; }\n",
        "b.ts": "export function g() {}\n",
      },
      ["f -> b.ts"],
      {
        "index.ts": 'export * from "./a";\nexport { g, f } from "./b";\n',
        "a.ts":
          "export const shared = 1;\nexport const timer = setTimeout(() => {});\nexport function h() { return shared; }\n",
        "b.ts":
          'import { shared, timer } from "./a";\n\nexport function g() {}\n\nconst SLASH = /a/;\n\nfunction ends() { return SLASH; }\n\nexport function f() { return [ends(), shared, timer]; }\n',
      },
      /Complete.*\nMoved too, as only the moved code uses them: ends, SLASH\.\nindex\.ts still exports f\./,
    ));

  test("stays if a test patches it", () =>
    check(
      { "a.py": "def _g(): ...\n\n\ndef f():\n    _g()\n", "test_a.py": 'patch.object(a, "_g")\n' },
      ["f -> b.py"],
      { "a.py": "def _g(): ...\n", "b.py": "from a import _g\n\n\ndef f():\n    _g()\n" },
    ));

  test("crosses Go's packages with its methods", () =>
    check(
      {
        "go.mod": "module m\n",
        "a/a.go": "package a\n\ntype t int\n\nfunc (t) m() {}\n\nfunc F() { t(1).m() }\n",
      },
      ["F -> b/b.go"],
      {
        "a/a.go": "package a\n",
        "b/b.go": "package b\n\ntype t int\n\nfunc (t) m() {}\n\nfunc F() { t(1).m() }\n",
      },
    ));
});

test("an example's import follows, it gets one for a symbol that leaves its file, and any other lost name is listed", () =>
  check(
    {
      "a.py":
        'import os\n\n\ndef f():\n    """\n    >>> from a import f\n    """\n    os.sync()\n\n\ndef g():\n    """\n    >>> f(os)\n    """\n',
    },
    ["f -> b.py"],
    {
      "a.py": 'def g():\n    """\n    >>> from b import f\n    >>> f(os)\n    """\n',
      "b.py": 'import os\n\n\ndef f():\n    """\n    >>> from b import f\n    """\n    os.sync()\n',
    },
    /and 2 in comments\. Left in doubt: 1\.\nNot changed \(an example needs.*\n a\.py:4 >>> f\(os\)/,
  ));

test("code whose types are not checked stays so in a new file, and is listed in another", async () => {
  const [pragma, code] = ["// @ts-nocheck\n\nexport const n = 1;\n", "export function f(a) {}\n"];
  const files = { "a.ts": pragma + code, "c.ts": "export const c = 1;\n" };
  await check(files, ["f -> b.ts"], { "a.ts": pragma, "b.ts": `// @ts-nocheck\n\n${code}` });
  await check(
    files,
    ["f -> c.ts"],
    { "a.ts": pragma, "c.ts": `${files["c.ts"]}\n${code}` },
    /Changed, but its types were not checked.*\n c\.ts:3 /,
  );
});

test("a stub goes with its file, and is listed where a symbol leaves it behind", async () => {
  const files = { "a.py": "def f(): pass\n", "a.pyi": "def f() -> None: ...\n" };
  await check(files, ["a.py -> b.py"], { "b.py": files["a.py"], "b.pyi": files["a.pyi"] });
  await check(
    files,
    ["a.py#f -> b.py"],
    { "a.py": "\n", "b.py": files["a.py"] },
    /Not changed \(it declares what is now in b\.py\):\n a\.pyi:1 /,
  );
});

test("a list of sources that has the old file is named, as the new one may belong in it", () =>
  check(
    {
      "p/a.py": "def f(): ...\n",
      "p/b.py": "\n",
      "tools/pack.py": 'FILES = [\n    "b.py",\n    "a.py",\n]\n',
      "run.py": 'MAIN = "a.py"\n',
    },
    ["f -> p/c.py"],
    { "p/a.py": "\n", "p/c.py": "def f(): ...\n" },
    /Left in doubt: 1\.\nNot changed \(it lists p\/a\.py, and may need p\/c\.py too\):\n tools\/pack\.py:3/,
  ));
