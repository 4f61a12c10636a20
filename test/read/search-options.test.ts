import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const FILES = `
  //- src/cart.py
  from src.tax import rate

  def total(items):
      net = sum(items)
      return net * rate()

  def RATES():
      return 1
  //- src/tax.py
  # The rate of tax.
  def rate():
      return 2
  //- src/tests/test_tax.py
  from src.tax import rate

  def test_rate():
      assert rate() == 2
`;

test.each([
  [
    ["Rate", "-i", "--in", "src/cart.py"],
    [7, 1, 5],
  ],
  [
    ["rate", "-w", "--in", "cart.py"],
    [1, 5],
  ],
  [
    ["RATE|NET", "-iw", "--regex", "--in", "src/cart.py"],
    [1, 4, 5],
  ],
  [["return", "--in", "src", "--in", "!tests", "--in", "!cart.py"], [3]],
  [
    ["def", "--in", "{tax,none}.py,test_*"],
    [2, 3],
  ],
])("%j finds lines %j", (args, lines) => {
  const { hits } = JSON.parse(createProject(FILES).cli("search", ...args, "--json").stdout);
  expect(hits.map(({ line }: { line: number }) => line)).toEqual(lines);
});

test("context is verbatim, printed once, and hides restricted lines", async () => {
  const { pleat } = createProject({
    "a.py": "def f():\n    a = g()\n    return g()\n# @ai:restrict\nK = 'hidden'\n",
  });
  expect(await pleat.text.search({ query: "g()", context: 2 })).toBe(
    "a.py\n f 1-3\n1-def f():\n2:    a = g()\n3:    return g()\n4-[restricted 4-5]\n5-K [restricted 4-5]",
  );
  expect((await pleat.search({ query: "a =", context: 1 })).hits).toMatchObject([
    { before: ["def f():"], after: ["    return g()"] },
  ]);
});

test("files are found by their names and their text", async () => {
  const { pleat } = createProject(FILES);
  expect(await pleat.text.search({ query: "sum", files: true })).toBe("src/cart.py 1");
  expect((await pleat.search({ files: true, in: "!tests" })).files).toEqual(["src/cart.py", "src/tax.py"]);
  expect(await pleat.text.search({ query: "cart.py" })).toBe(
    "No match in any text.\nFile names: src/cart.py",
  );
  expect(await failureOf(pleat.search({ query: "a", in: ["src", "lib"] }))).toMatchObject({
    code: "TARGET_NOT_FOUND",
  });
});

test("a body is ready to patch, and one that does not fit hides no other", async () => {
  const long = `def long():\n${"    print('filler')\n".repeat(300)}    return needle\n`;
  const project = createProject({ "a.py": `${long}\ndef short():\n    found = needle\n    return found\n` });
  const reply = await project.pleat.text.search({ query: "needle", bodies: true, budget: 400 });
  expect(reply).toContain("302:    return needle");
  const [, hash] =
    /^a\.py:304-306 short (0x\w+)\ndef short\(\):\n {4}found = needle\n {4}return found\n/.exec(reply)!;
  const patch = {
    target_node: "short",
    action: "REPLACE_BODY",
    value: "return 1",
    based_on_content_hash: hash,
  } as const;
  expect(await project.pleat.patch({ patches: [patch] })).toMatchObject({ status: "applied" });
});

test("bodies are of the source: a test, an example and a long table give only lines", async () => {
  const body = (name) => `def ${name}():\n    print("${name} begins")\n    return needle, "${name}"\n`;
  const { pleat } = createProject({
    "a.py": `${body("work")}\nTABLE = [\n    "first row",\n${"    1,\n".repeat(40)}    needle,\n]\n`,
    "examples/b.py": body("show"),
    "test_a.py": body("test_work"),
  });
  const reply = await pleat.text.search({ query: "needle", bodies: true });
  expect(reply.match(/\w+ begins|first row/g)).toEqual(["work begins"]);
  expect(reply.match(/needle/g)).toHaveLength(4);
  expect(await pleat.text.search({ query: 'needle, "test', bodies: true })).toContain("test_work begins");
});

test("every file shows its best hit before any shows many: code first, generated files last", async () => {
  const { pleat } = createProject({
    "a.gen.py": "# @generated\nprint(needle)\n",
    "a.py": Array.from({ length: 200 }, (_, at) => `print(needle, ${at})\n`).join(""),
    "b_test.py": "print(needle, 'b')\n",
    "c.py": "# A needle.\nprint(needle, 'c')\n",
    "d.py": "# Another needle.\n",
  });
  const reply = await pleat.text.search({ query: "needle", budget: 150 });
  expect(reply.match(/^\S+\.py$/gm)).toEqual(["a.py", "c.py", "d.py", "b_test.py", "a.gen.py"]);
  expect(reply).toContain("c.py\n 2: print(needle, 'c')\nd.py");
});

test("identical lines are folded", async () => {
  const { pleat } = createProject({ "a.txt": "a needle\n  a needle\n", "b.txt": "a needle\n" });
  expect(await pleat.text.search({ query: "needle" })).toBe("a.txt\n 1: a needle  [same at 2 b.txt:1]");
});

test("one dependency can be searched, without those that it holds", async () => {
  const { pleat } = createProject({
    "package.json": '{"dependencies": {"pad": "1"}}',
    "a.js": "const needle = 1;\n",
    "node_modules/pad/package.json": '{"main": "lib/index.js"}',
    "node_modules/pad/lib/index.js": "exports.needle = 2;\n",
    "node_modules/pad/secret.js": "// @ai:restrict\nconst needle = 3;\n",
    "node_modules/pad/node_modules/other/index.js": "exports.needle = 4;\n",
    ".gitignore": ".venv\n",
    "a.py": "import shape\n",
    ".venv/pyvenv.cfg": "version = 3.11.0\n",
    ".venv/lib/python3.11/site-packages/shape/__init__.py": "",
    ".venv/lib/python3.11/site-packages/shape/core.py": "needle = 5\n",
    ".venv/lib/python3.11/site-packages/single.py": "needle = 6\n",
  });
  const found = async (dependency: string) =>
    (await pleat.search({ query: "needle", dependency })).hits.map(({ text }) => text);
  expect([await found("pad"), await found("shape"), await found("single")]).toEqual([
    ["exports.needle = 2;"],
    ["needle = 5"],
    ["needle = 6"],
  ]);
  for (const name of ["absent", "..", "pad/../.."])
    expect(await failureOf(found(name))).toMatchObject({ code: "TARGET_NOT_FOUND" });
});

test("a missing or ambiguous target does not cost the others in an expand", async () => {
  const { pleat } = createProject({ "a.py": "def f(): pass\ndef g(): pass\n", "b.py": "def g(): pass\n" });
  expect(await pleat.expand({ targets: ["g", "f", "nothing"] })).toMatchObject({
    nodes: [{ name: "f" }],
    errors: [
      { target: "g", code: "AMBIGUOUS_TARGET" },
      { target: "nothing", code: "TARGET_NOT_FOUND" },
    ],
  });
  expect(await pleat.text.expand({ targets: ["g", "f"] })).toMatch(
    /def f\(\): pass\n\nAMBIGUOUS_TARGET: .*\na\.py#g/,
  );
});

test("refs of a file lists what imports it, or uses it within a package", async () => {
  const { pleat } = createProject({
    "lib/index.ts": "export const a = 1;\n",
    "b.ts": 'import "./b.css";\nimport * as lib from "./lib";\n',
    "c.ts": '\nexport { a } from "./lib";\n',
    "b.css": "",
    "pkg/__init__.py": "",
    "pkg/tax.py": "RATE = 1\n",
    "pkg/cart.py": "import os\nfrom . import tax\n",
    "go.mod": "module m\n",
    "x.go": "package m\n\nfunc X() {}\n",
    "y.go": "package m\n\nfunc Y() { X() }\n",
    "z.go": "package m\n",
  });
  const users = async (target: string) => {
    const { references, possible } = await pleat.refs({ target });
    return [...references, ...possible].map(({ path, line }) => `${path}:${line}`);
  };
  expect(await users("lib/index.ts")).toEqual(["b.ts:2", "c.ts:2"]);
  expect(await users("pkg/tax.py")).toEqual(["pkg/cart.py:2"]);
  expect(await users("x.go")).toEqual(["y.go:3"]);
  expect(await users("b.css")).toEqual(["b.ts:1"]);
  expect(await pleat.text.refs({ target: "c.ts" })).toBe("c.ts: no importer found");
});
