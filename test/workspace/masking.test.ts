import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const VAULT = `
  //- vault.py
  def before(): pass

  # @ai:restrict Handles credentials.
  def check(password, salt="CANARY") -> bool:
      return password == "CANARY"

  class Vault:
      def open(self): return 1

      # @ai:secret
      def key(self):
          return "CANARY"
`;

test("a restricted symbol shows its signature without default values, and nothing else", async () => {
  const { pleat } = createProject(VAULT);
  expect(await pleat.text.graph({ level: 3 })).toContain(
    " 4-5 def check(password, salt=…) -> bool [restricted]\n",
  );
  for (const target of ["check", "vault.py:5", "vault.py:4-5", "Vault.key"]) {
    expect(await failureOf(pleat.expand({ targets: [target] }))).toMatchObject({ code: "ACCESS_RESTRICTED" });
  }
  expect((await pleat.expand({ targets: ["Vault"] })).nodes[0].source).toBe(
    "class Vault:\n    def open(self): return 1\n\n    def key(self) [restricted 10-12]",
  );
});

test("a right guess at restricted text gets the same answer as a wrong one", async () => {
  const { pleat } = createProject(VAULT);
  for (const [right, wrong] of [
    ['== "CANARY', '== "CANARX'],
    ["password == .C", "password == .X"],
  ]) {
    for (const regex of [false, true]) {
      expect(await pleat.text.search({ query: right, regex })).toBe(
        await pleat.text.search({ query: wrong, regex }),
      );
    }
  }
  expect(await failureOf(pleat.expand({ targets: ["vault.py"], around: "CANARY" }))).toMatchObject({
    code: "TEXT_NOT_FOUND",
  });
});

test("no hash that is shown depends on restricted text", async () => {
  const hashes = async (files: string) =>
    (await createProject(files).pleat.expand({ targets: ["Vault", "vault.py"] })).nodes.map(
      (node) => node.content_hash,
    );
  expect(await hashes(VAULT)).toEqual(await hashes(VAULT.replaceAll("CANARY", "THRUSH")));
});

test.each([
  ["above a decorator", "a.py", "# @ai:restrict\n@route('CANARY')\ndef f(): pass\nOPEN = 1\n"],
  ["below a decorator", "a.py", "@route('x')\n# @ai:restrict\ndef f(): return 'CANARY'\nOPEN = 1\n"],
  ["after a blank line", "a.py", "OPEN = 1\n# @ai:restrict\n\ndef f(): return 'CANARY'\n"],
  ["at the end of the header", "a.py", "class A:  # @ai:no-read\n    x = 'CANARY'\nOPEN = 1\n"],
  ["at the end of a value", "a.py", "KEY = 'CANARY'  # @ai:secret, was CANARY\nOPEN = 1\n"],
  ["in a docstring", "a.py", 'def f():\n    """@ai:restrict"""\n    return "CANARY"\nOPEN = 1\n'],
  ["on a local variable", "a.py", "def f():\n    # @ai:secret\n    key = 'CANARY'\nOPEN = 1\n"],
  ["last in a body", "a.py", "def f():\n    key = 'CANARY'\n    # @ai:secret\n\nprint(1)\nOPEN = 1\n"],
  ["with a comment below the body", "a.py", "# @ai:secret\ndef f():\n    pass\n    # CANARY\nOPEN = 1\n"],
  ["on several names at once", "a.py", "# @ai:secret\na, b = 'CANARY', 'CANARY'\nOPEN = 1\n"],
  [
    "in a doc comment",
    "a.ts",
    "/**\n * CANARY\n * @ai:restrict\n */\nexport const f = ({ k = 'CANARY' }) => 1;\nconst OPEN = 1;\n",
  ],
  ["on an object", "a.ts", "// @ai:secret\nconst keys = { CANARY: 1 };\nconst OPEN = 1;\n"],
  ["on an enum", "a.ts", "// @ai:secret\nenum Keys { CANARY }\nconst OPEN = 1;\n"],
  ["on a literal type", "a.ts", "// @ai:secret\nconst key: 'CANARY' = load();\nconst OPEN = 1;\n"],
  ["on a type alias", "a.ts", "// @ai:secret\ntype Key = 'CANARY' | CANARY;\nconst OPEN = 1;\n"],
  ["on a property", "a.js", "const config = {\n  // @ai:secret\n  key: 'CANARY',\n  OPEN: 1,\n};\n"],
  [
    "on a Go group",
    "a.go",
    'package a\n\n// @ai:secret\nconst (\n\tA = "CANARY"\n\tB = "CANARY"\n)\n\nvar OPEN = 1\n',
  ],
  [
    "on a Go group with a raw string",
    "a.go",
    'package a\n\n// @ai:secret\nconst (\n\tA = `f(\n)`\n\tB = "CANARY"\n\t// CANARY\n)\n\nvar OPEN = 1\n',
  ],
  [
    "on declarations over several lines",
    "a.ts",
    "// @ai:secret\nconst a = 1, // one\n  b = 'CANARY';\nconst OPEN = 1;\n",
  ],
  [
    "on declarations with leading commas",
    "a.js",
    "// @ai:secret\nvar a = 1\n  , b = 'CANARY';\nconst OPEN = 1;\n",
  ],
  [
    "on a declaration after a block",
    "a.js",
    "// @ai:secret\nconst a = {\n  x: 1,\n}, b = 'CANARY';\nconst OPEN = 1;\n",
  ],
  [
    "on a local beside a function",
    "a.js",
    "function f() {\n  // @ai:secret\n  const g = () => 1, key = h(\n    1,\n  ) + 'CANARY';\n}\nconst OPEN = 1;\n",
  ],
  ["on a line of two statements", "a.py", "# @ai:secret\nKEY = 1; connect('CANARY')\nOPEN = 1\n"],
  ["on one-line branches", "a.py", "# @ai:secret\nif x: KEY = 1\nelse: KEY = 'CANARY'\nOPEN = 1\n"],
  ["on a macro above indented code", "a.c", 'int a;\n// @ai:secret\n#define KEY "CANARY"\n  int OPEN = 1;\n'],
  [
    "with CRLF",
    "a.go",
    'package a\r\n\r\n// @ai:secret\r\nfunc F() string { return "CANARY" }\r\n\r\nvar OPEN = 1\r\n',
  ],
])("a directive %s hides its code and no other", async (_, path, text) => {
  const { pleat } = createProject({ [path]: text });
  const seen = JSON.stringify([
    await pleat.expand({ targets: [path] }),
    await pleat.graph({ level: 3 }),
    await pleat.parse({ file: path }),
  ]);
  expect(seen).not.toContain("CANARY");
  expect((await pleat.expand({ targets: ["OPEN"] })).nodes[0].source).toContain("OPEN");
});

test.each([
  ["a broken file", { "a.py": "# @ai:restrict\ndef f(:\n    return 'CANARY'\n" }],
  ["a backup copy", { "a.py.bak": "# @ai:restrict\ndef f(): return 'CANARY'\n" }],
  [
    "a disabled language",
    { "a.py": "# @ai:restrict\ndef f(): return 'CANARY'\n", ".pleat/config.json": '{"languages": ["go"]}' },
  ],
  ["a config file", { "a.yaml": "key: CANARY # @ai:secret\n" }],
  ["a directive at the top", { "a.py": "# @ai:restrict\n\ndef f(): pass\nKEY = 'CANARY'\n" }],
  ["a directive on no symbol", { "a.ts": "const a = 1;\n// @ai:secret\nconnect('CANARY');\n" }],
  [".env", { "app/.env.local": "KEY=CANARY\n" }],
  ["an ignored .env", { ".env": "KEY=CANARY\n", ".gitignore": ".env\n" }],
  ["a private key", { "keys/id_ed25519": "CANARY\n" }],
  [
    "a configured pattern",
    { "secrets/a.py": "KEY = 'CANARY'\n", ".pleat/config.json": '{"restrictPatterns": ["secrets/"]}' },
  ],
])("%s is withheld whole", async (_, files) => {
  const { pleat } = createProject(files);
  const [path] = Object.keys(files);
  for (const target of [path, `${path}:1-2`]) {
    expect(await failureOf(pleat.expand({ targets: [target] }))).toMatchObject({ code: "ACCESS_RESTRICTED" });
  }
  expect((await pleat.search({ query: "CANARY" })).total).toBe(0);
});

test("a directive in a string or in quotes is only text", async () => {
  const { pleat } = createProject({
    "a.py": "HELP = '# @ai:restrict'\n# Write `@ai:restrict` above a function.\ndef f(): pass\n",
    "a.md": "# About `@ai:restrict`\nWrite `# @ai:restrict` above a function.\n",
  });
  expect((await pleat.search({ query: "@ai:restrict" })).total).toBe(4);
});

test("the members of a restricted class are restricted", async () => {
  const { pleat } = createProject({ "a.ts": "// @ai:restrict\nclass Vault {\n  unlock(pin = 1234) {}\n}\n" });
  expect(await failureOf(pleat.expand({ targets: ["unlock"] }))).toMatchObject({
    code: "ACCESS_RESTRICTED",
    message: expect.stringContaining("unlock(pin = …)"),
  });
});

test("code that becomes restricted leaves no trace in the index", async () => {
  const text = "def f():\n    def canary_helper(): pass\n";
  const { pleat, write, root } = createProject({ "a.py": "" });
  const { version } = await pleat.graph();
  write({ "a.py": text });
  await pleat.index();
  const indexFiles = () =>
    ["index.db", "index.db-wal"].map((name) => readFileSync(join(root, ".pleat", name), "latin1")).join();
  expect(indexFiles()).toContain("canary_helper");
  write({ "a.py": `# @ai:restrict\n${text}` });
  expect(await pleat.text.graph({ since: version })).not.toContain("canary_helper");
  expect(indexFiles()).not.toContain("canary_helper");
});
