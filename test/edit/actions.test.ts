import { expect, test } from "vitest";
import { type Given, change, edited, field, text } from "./support.ts";

type Row = [name: string, before: string, patches: Given | Given[], after: string];

function table(path: string, rows: Row[]) {
  test.each(rows)(`${path}: %s`, async (_, before, patches, after) => {
    expect(await edited(path, before, ...[patches].flat())).toBe(after);
  });
}

const CLASS = "class A:\n    def m(self):\n        return 1\n\n    def n(self):\n        return 2\n";
const FUNCTIONS = "def f():\n    pass\n\n\n# About g.\ndef g():\n    pass\n\n\ndef h():\n    pass\n";

// prettier-ignore
table("a.py", [
  ["text", CLASS, text("m", "1", "5"), CLASS.replace("1", "5")],
  ["text quoted with its indentation", CLASS, text("m", "    def m(self):\n", "    def k(self):\n"), CLASS.replace("def m", "def k")],
  ["a node as expand gives it", CLASS, change("REPLACE_NODE", "m", "def m(self, x):\n        return x"), CLASS.replace("(self):\n        return 1", "(self, x):\n        return x")],
  ["a decorated node as expand gives it", CLASS, change("REPLACE_NODE", "m", "@cache\n    def m(self):\n        return 1"), CLASS.replace("    def m", "    @cache\n    def m")],
  ["a body", CLASS, change("REPLACE_BODY", "m", "if self:\n    return 3\nreturn 4"), CLASS.replace("return 1", "if self:\n            return 3\n        return 4")],
  ["an indented body", CLASS, change("REPLACE_BODY", "m", "        x = 3\n        return x\n"), CLASS.replace("return 1", "x = 3\n        return x")],
  ["a body that is one block", CLASS, change("REPLACE_BODY", "m", "if self:\n    return 3"), CLASS.replace("return 1", "if self:\n            return 3")],
  ["a body as expand gives it", CLASS, change("REPLACE_BODY", "m", "x = 3\n        return x"), CLASS.replace("return 1", "x = 3\n        return x")],
  ["a body on the header's line", "def f(): return 1\n", change("REPLACE_BODY", "f", "x = 1\nreturn x"), "def f():\n    x = 1\n    return x\n"],
  ["a body with a string", "def f():\n    # old\n    pass\n", change("REPLACE_BODY", "f", 'x = """a\nb"""\nreturn x'), 'def f():\n    x = """a\nb"""\n    return x\n'],
  ["a docstring moves with its code", CLASS, change("REPLACE_NODE", "m", 'def m(self):\n    """One.\n\n    Two.\n    """'), CLASS.replace("return 1", '"""One.\n\n        Two.\n        """')],
  ["before a commented function", FUNCTIONS, change("INSERT_BEFORE", "g", "def x():\n    pass"), FUNCTIONS.replace("# About", "def x():\n    pass\n\n\n# About")],
  ["before the first method, below the docstring", 'class A:\n    """Doc."""\n    x = 1\n', change("INSERT_BEFORE", "x", "w = 0"), 'class A:\n    """Doc."""\n    w = 0\n    x = 1\n'],
  ["before the first function, below the shebang", "#!/usr/bin/env python\ndef f(): pass\n", change("INSERT_BEFORE", "f", "X = 1"), "#!/usr/bin/env python\n\n\nX = 1\n\n\ndef f(): pass\n"],
  ["after a method", CLASS, change("INSERT_AFTER", "m", "def k(self):\n    pass"), CLASS.replace("    def n", "    def k(self):\n        pass\n\n    def n")],
  ["into a class", CLASS, change("INSERT_INTO", "A", "def k(self):\n    pass"), `${CLASS}\n    def k(self):\n        pass\n`],
  ["into a one-line class", "class A: x = 1\n", change("INSERT_INTO", "A", "y = 2"), "class A:\n    x = 1\n    y = 2\n"],
  ["into a file", "x = 1\n", change("INSERT_INTO", "a.py", "y = 2"), "x = 1\ny = 2\n"],
  ["delete in the middle", FUNCTIONS, change("DELETE_NODE", "g"), "def f():\n    pass\n\n\ndef h():\n    pass\n"],
  ["delete neighbours", FUNCTIONS, [change("DELETE_NODE", "g"), change("DELETE_NODE", "h")], "def f():\n    pass\n"],
  ["delete the first method", CLASS, change("DELETE_NODE", "m"), "class A:\n    def n(self):\n        return 2\n"],
  ["delete the only member", "class A:\n    def m(self):\n        pass\nx = 1\n", change("DELETE_NODE", "m"), "class A:\n    pass\nx = 1\n"],
  ["lines", "a = 1\nb = 2\nc = 3\n", [change("REPLACE_NODE", "a.py:2-2", "b = 5\nbb = 6\n"), change("INSERT_BEFORE", "a.py:1-1", "z = 0"), change("DELETE_NODE", "a.py:3-3")], "z = 0\na = 1\nb = 5\nbb = 6\n"],
  ["fields of a function", "def f(a=')'):  # c\n    return a\n", [field("f", "return_type", "int"), field("f", "parameters", "a, b"), field("f", "name", "g"), field("f", "decorators", "cache"), field("f", "modifiers", "async"), field("f", "docstring", 'Says "hi"')], '@cache\nasync def g(a, b) -> int:  # c\n    """Says "hi\\""""\n    return a\n'],
  ["fields removed", '@d\nasync def f(a) -> int:\n    """Doc."""\n    return a\n', ["return_type", "parameters", "decorators", "modifiers", "docstring"].map((name) => field("f", name, "")), "def f():\n    return a\n"],
  ["a method's docstring", 'class A:\n    def m(self):\n        """Old."""\n        return 1\n', field("m", "docstring", "One.\n\nTwo."), 'class A:\n    def m(self):\n        """One.\n\n        Two.\n        """\n        return 1\n'],
  ["a method's decorators", CLASS, field("m", "decorators", "@a\n@b(1)"), CLASS.replace("    def m", "    @a\n    @b(1)\n    def m")],
  ["bases and values", "class A[T]:\n    x: int\n    y = 1\n", [field("A", "bases", "B, C"), field("x", "value", "2"), field("y", "value", "[\n    1,\n]"), field("y", "return_type", "list")], "class A[T](B, C):\n    x: int = 2\n    y: list = [\n        1,\n    ]\n"],
  ["imports merge", "import os\nfrom a import (\n    b,\n)\nfrom c import d  # note\n", ["from a import b, e", "from c import f as g", "import sys", "import os", "from __future__ import annotations"].map((value) => change("ADD_IMPORT", "a.py", value)), "from __future__ import annotations\nimport os\nimport sys\nfrom a import (\n    b,\n    e,\n)\nfrom c import d, f as g  # note\n"],
  ["the first import", '"""Doc."""\n\nx = 1\n', ["from a import b", "from a import c"].map((value) => change("ADD_IMPORT", "a.py", value)), '"""Doc."""\n\nfrom a import b, c\n\nx = 1\n'],
]);

const SHAPE = "export class A {\n  x = 1;\n\n  /** Doc. */\n  m(): number {\n    return 1;\n  }\n}\n";

// prettier-ignore
table("a.ts", [
  ["a node with its own doc comment", SHAPE, change("REPLACE_NODE", "m", "/** New. */\nm() {\n  return 2;\n}"), "export class A {\n  x = 1;\n\n  /** New. */\n  m() {\n    return 2;\n  }\n}\n"],
  ["a template keeps its lines", SHAPE, change("REPLACE_NODE", "m", "m() {\n  return `a\nb${f(\n  1)}\n`;\n}"), SHAPE.replace("m(): number {\n    return 1;", "m() {\n    return `a\nb${f(\n    1)}\n`;")],
  ["a body", SHAPE, change("REPLACE_BODY", "m", "const a = 2;\nreturn a;"), SHAPE.replace("return 1;", "const a = 2;\n    return a;")],
  ["a body with braces", SHAPE, change("REPLACE_BODY", "m", "{\n  return 2;\n}"), SHAPE.replace("return 1", "return 2")],
  ["an arrow's expression", "const f = () => 1;\nconst g = () => 1;\n", [change("REPLACE_BODY", "f", "2"), change("REPLACE_BODY", "g", "return 3;")], "const f = () => 2;\nconst g = () => {\n  return 3;\n};\n"],
  ["before a doc comment", SHAPE, change("INSERT_BEFORE", "m", "k() {}"), SHAPE.replace("  /**", "  k() {}\n\n  /**")],
  ["into a class", SHAPE, change("INSERT_INTO", "A", "k() {\n  return 2;\n}"), SHAPE.replace(/}\n$/, "\n  k() {\n    return 2;\n  }\n}\n")],
  ["into an empty class", "class A {}\n", change("INSERT_INTO", "A", "x = 1;"), "class A {\n  x = 1;\n}\n"],
  ["commas in enums and objects", "enum E {\n  A,\n  B\n}\nconst o = {\n  a: 1,\n};\n", [change("INSERT_AFTER", "B", "C"), change("INSERT_BEFORE", "E.A", "Z"), change("INSERT_INTO", "o", "b: 2")], "enum E {\n  Z,\n  A,\n  B,\n  C\n}\nconst o = {\n  a: 1,\n  b: 2,\n};\n"],
  ["after one of two declarators", "let a = 1, b = 2;\n", change("INSERT_AFTER", "a", "let c;"), "let a = 1, b = 2;\nlet c;\n"],
  ["delete with commas", "enum E { A, B }\nconst o = {\n  a: 1,\n  b: 2,\n};\nlet x = 1, y = 2;\n", ["B", "o.a", "x"].map((name) => change("DELETE_NODE", name)), "enum E { A }\nconst o = {\n  b: 2,\n};\nlet y = 2;\n"],
  ["delete with the doc comment", SHAPE, change("DELETE_NODE", "m"), "export class A {\n  x = 1;\n}\n"],
  ["fields of a method", SHAPE, [field("m", "return_type", "Promise<number>"), field("m", "parameters", "a: string"), field("m", "modifiers", "private async"), field("m", "docstring", "One.\nTwo."), field("m", "decorators", "@log")], "export class A {\n  x = 1;\n\n  /**\n   * One.\n   * Two.\n   */\n  @log\n  private async m(a: string): Promise<number> {\n    return 1;\n  }\n}\n"],
  ["fields of an arrow", "const f = x => x;\n", field("f", "return_type", "number"), "const f = (x): number => x;\n"],
  ["async on an arrow", "const f = <T,>(x: T) => x;\n", field("f", "modifiers", "export async"), "export const f = async <T,>(x: T) => x;\n"],
  ["an overloaded name", "function f(a: 1): void;\nfunction f(a: any) {}\n", field("f", "name", "g"), "function g(a: 1): void;\nfunction g(a: any) {}\n"],
  ["bases and values", "class A<T> extends B implements C {\n  x?: number;\n}\ninterface I {}\ntype T = 1;\n", [field("A", "bases", "D"), field("x", "value", "2"), field("I", "bases", "J, K"), field("a.ts#T", "value", "2")], "class A<T> extends D implements C {\n  x?: number = 2;\n}\ninterface I extends J, K {}\ntype T = 2;\n"],
  ["imports merge", 'import { a } from "./m";\nimport D from "./d";\nimport type { T } from "./t";\n\nrun();\n', ['import X, { a, b } from "./m";', 'import { e } from "./d"', 'import { v } from "./t";'].map((value) => change("ADD_IMPORT", "a.ts", value)), 'import X, { a, b } from "./m";\nimport D, { e } from "./d";\nimport type { T } from "./t";\nimport { v } from "./t";\n\nrun();\n'],
  ["the first import", "// Header.\n\n/** Doc. */\nexport function f() {}\n", change("ADD_IMPORT", "a.ts", 'import a from "a";'), '// Header.\n\nimport a from "a";\n\n/** Doc. */\nexport function f() {}\n'],
]);

// prettier-ignore
table("a.tsx", [
  ["a component", '"use client";\nexport function V() {\n  return <a />;\n}\n', [change("REPLACE_BODY", "V", "return (\n  <p>\n    don't\n  </p>\n);"), field("V", "parameters", "{ a }: Props"), change("ADD_IMPORT", "a.tsx", 'import type { Props } from "./p";')], '"use client";\n\nimport type { Props } from "./p";\nexport function V({ a }: Props) {\n  return (\n    <p>\n      don\'t\n    </p>\n  );\n}\n'],
]);

// prettier-ignore
table("a.js", [
  ["CommonJS", 'const a = require("a");\nexports.f = function () {};\n', [change("ADD_IMPORT", "a.js", 'const b = require("b");'), field("f", "parameters", "x"), field("f", "docstring", "Doc.")], 'const a = require("a");\nconst b = require("b");\n/** Doc. */\nexports.f = function (x) {};\n'],
]);

const GO = "package p\n\n// F is old.\n//go:noinline\nfunc F(a int) {\n\treturn\n}\n";

// prettier-ignore
table("a.go", [
  ["a body sent with spaces", GO, change("REPLACE_BODY", "F", "if a > 0 {\n    print(`x\n  y`)\n}"), GO.replace("\treturn", "\tif a > 0 {\n\t\tprint(`x\n  y`)\n\t}")],
  ["text sent with spaces", GO, text("F", "return", "if a > 0 {\n        return\n    }"), GO.replace("\treturn", "\tif a > 0 {\n\t\treturn\n\t}")],
  ["fields", GO, [field("F", "return_type", "int, error"), field("F", "parameters", "b string"), field("F", "docstring", "F is new.")], "package p\n\n// F is new.\n//go:noinline\nfunc F(b string) (int, error) {\n\treturn\n}\n"],
  ["a struct", "package p\n\ntype S struct {\n\tOld\n\ta int\n}\n\nvar v int\n", [field("S", "bases", "A, *B"), change("INSERT_INTO", "S", "b string"), field("v", "value", "2"), field("S.a", "return_type", "uint")], "package p\n\ntype S struct {\n\tA\n\t*B\n\ta uint\n\tb string\n}\n\nvar v int = 2\n"],
  ["delete", `${GO}\nvar v int\n`, change("DELETE_NODE", "F"), "package p\n\nvar v int\n"],
  ["imports in order", 'package p\n\nimport (\n\t"fmt"\n\t"os"\n)\n', ['"io"', "bytes", 'import x "a.org/x"', '"os"'].map((value) => change("ADD_IMPORT", "a.go", value)), 'package p\n\nimport (\n\t"bytes"\n\t"fmt"\n\t"io"\n\t"os"\n\n\tx "a.org/x"\n)\n'],
  ["the first imports", "package p\n\nvar v int\n", ['"os"', '"fmt"'].map((value) => change("ADD_IMPORT", "a.go", value)), 'package p\n\nimport (\n\t"fmt"\n\t"os"\n)\n\nvar v int\n'],
]);

// prettier-ignore
table("Makefile", [
  ["any text file, as it is sent", "all:\n\techo a\n", text("Makefile", "echo a", "echo \\\n    b"), "all:\n\techo \\\n    b\n"],
  ["a whole file keeps its final newline", "a\n", change("REPLACE_NODE", "Makefile", "b"), "b\n"],
]);
