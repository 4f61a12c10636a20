import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { apply, change, edited } from "./support.ts";

// prettier-ignore
test.each([
  ["a.go", 'package p\n\nimport (\n\t_ "embed"\n\t"fmt"\n\t"os"\n)\n\nfunc f() { fmt.Println(os.Args) }\n\nfunc g(fmt *os.File) { fmt.Close() }\n', 'package p\n\nimport (\n\t_ "embed"\n\t"os"\n)\n\nfunc g(fmt *os.File) { fmt.Close() }\n'],
  ["a.go", 'package p\n\nimport "fmt"\n\nfunc f() { fmt.Println() }\n\nvar v int\n', "package p\n\nvar v int\n"],
  ["a.ts", 'import "./setup";\nimport D, { a, b, unused } from "./m";\n\nfunction f() {\n  return [D, a];\n}\n\nexport { b };\n', 'import "./setup";\nimport { b, unused } from "./m";\n\nexport { b };\n'],
  ["a.ts", 'import D, {\r\n  a,\r\n  b,\r\n} from "./m";\r\n\r\nconst f = [a, b];\r\nexport default D;\r\n', 'import D from "./m";\r\n\r\nexport default D;\r\n'],
  ["a.py", "import os\nimport readline  # noqa: F401\nfrom m import (\n    a,  # first\n    b,\n)\n\n\ndef f():\n    return os, readline, a\n\n\nx = b\n", "import readline  # noqa: F401\nfrom m import (\n    b,\n)\n\n\nx = b\n"],
  ["A.java", "import java.util.List;\nimport java.util.Map;\n\n/** A {@link Map}. */\nclass A {\n    void f(List<Map<?, ?>> all) {}\n}\n", "import java.util.Map;\n\n/** A {@link Map}. */\nclass A {\n}\n"],
])("DELETE_NODE drops the imports that it takes the last use of: %s", async (path, before, after) => {
  expect(await edited(path, before, change("DELETE_NODE", "f"))).toBe(after);
});

test("an import that another file takes from here stays", async () => {
  const project = createProject({
    "a.py": "from os import sep\n\ndef f():\n    return sep\n",
    "b.py": "from a import sep\n",
  });
  await apply(project, change("DELETE_NODE", "f"));
  expect(project.read("a.py")).toBe("from os import sep\n");
});

// prettier-ignore
test.each([
  ["a.py", "import sys\n\nimport requests\n\nfrom .z import b, d\n", ["import os", "from .z import c", "from .. import up", "import attrs"], "import os\nimport sys\n\nimport attrs\nimport requests\n\nfrom .. import up\nfrom .z import b, c, d\n"],
  ["a.py", "import requests\n\nx = 1\n", ["import os"], "import os\n\nimport requests\n\nx = 1\n"],
  ["a.py", `from m import ${"a".repeat(60)}\n`, ["from m import a_rather_long_name"], `from m import (\n    a_rather_long_name,\n    ${"a".repeat(60)},\n)\n`],
  ["a.ts", 'import "./first";\nimport z from "zod";\nimport { a, c } from "./m";\n', ['import fs from "node:fs";', 'import { b } from "./m";', 'import l from "./l";'], 'import "./first";\nimport fs from "node:fs";\nimport z from "zod";\nimport l from "./l";\nimport { a, b, c } from "./m";\n'],
  ["A.java", "import java.util.Map;\n\nimport org.x.Y;\n\nclass A {}\n", ["import java.util.List;", "import static a.B.c;"], "import static a.B.c;\n\nimport java.util.List;\nimport java.util.Map;\n\nimport org.x.Y;\n\nclass A {}\n"],
])("ADD_IMPORT keeps the order of %s", async (path, before, values, after) => {
  expect(await edited(path, before, ...values.map((value) => change("ADD_IMPORT", path, value)))).toBe(after);
});

// prettier-ignore
test.each([
  ["a.py", "x = 1\n", "a.py", "def f(): ...", "x = 1\n\n\ndef f(): ...\n"],
  ["a.py", "def f():\n    pass\n\n", "a.py", "x = 1", "def f():\n    pass\n\n\nx = 1\n"],
  ["a.py", "x = 1\n", "a.py", "y = 2", "x = 1\ny = 2\n"],
  ["a.go", "package p\n\ntype S struct {\n\ta int\n}\n", "S", "longer string", "package p\n\ntype S struct {\n\ta      int\n\tlonger string\n}\n"],
])("INSERT_INTO leaves %s as its formatter would", async (path, before, target, value, after) => {
  expect(await edited(path, before, change("INSERT_INTO", target, value))).toBe(after);
});

test("a renamed field's columns are put in line, unless the file was not formatted", async () => {
  const struct = "package p\n\ntype S struct {\n\ta int\n\tb string\n}\n";
  const rename = change("RENAME", "S.a", "longer");
  expect(await edited("a.go", struct, rename)).toContain("\tlonger int\n\tb      string\n");
  expect(await edited("a.go", `${struct}\nvar  v int\n`, rename)).toContain("\tlonger int\n\tb string\n");
});
