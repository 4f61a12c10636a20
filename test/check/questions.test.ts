import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, failureOf, scratchFolder, writeFiles } from "../support/project.ts";
import { brief, virtualEnvironment } from "./support.ts";

const FRAMES = {
  ...virtualEnvironment("3.11", {
    "frames/__init__.py":
      'def read_csv(path, sep=","):\n    """Reads a table."""\n    return body\ndef _hidden(): pass\n',
    "frames-2.1.dist-info/top_level.txt": "frames\n",
  }),
  "requirements.txt": "frames\nabsent\n",
  "cart.py":
    "import os\nclass Base:\n    def total(self): pass\nclass Cart(Base): pass\ndef add(a, b): pass\n",
};

test("an API exists, is missing or is unknown, even with no file of its language", async () => {
  const { pleat } = createProject({ "notes.txt": "", "requirements.txt": "absent-thing\n" });
  const verdicts = {
    "os.path.join": { verdict: "exists", signature: expect.stringContaining("def join(") },
    "math.sqrt": { verdict: "exists", language: "python" },
    "math.sqrtt": { verdict: "missing", suggestions: expect.arrayContaining(["sqrt"]) },
    "str.upper": { verdict: "exists" },
    "fs.readFile": { verdict: "exists", language: "javascript" },
    "Array.prototype.at": { verdict: "exists" },
    "strings.Builder.Len": { verdict: "exists", language: "go" },
    "absent_thing.run": { verdict: "unknown", reason: expect.stringContaining("not installed") },
    "invented.run": { verdict: "missing" },
  };
  for (const [api, expected] of Object.entries(verdicts))
    expect(await pleat.check({ api }), api).toMatchObject(expected);
});

test("a symbol is found through inheritance, and a miss has suggestions", async () => {
  const { pleat, cli } = createProject(FRAMES);
  expect(await pleat.check({ symbol: "add" })).toMatchObject({
    verdict: "exists",
    path: "cart.py",
    line: 5,
    signature: "def add(a, b)",
  });
  expect(await pleat.check({ symbol: "Cart.total" })).toMatchObject({ verdict: "exists", line: 3 });
  expect(await pleat.check({ symbol: "Cart.totl" })).toMatchObject({
    verdict: "missing",
    suggestions: ["total"],
  });
  expect(cli("check", "--symbol", "addd")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Did you mean add?"),
  });
});

test("a snippet may leave its imports out, and sees the names of its file", async () => {
  const { pleat } = createProject(FRAMES);
  expect(
    brief(await pleat.check({ code: "  math.sqrt(add(1, 2))\n  math.sqrtt(missing)", lang: "py" })),
  ).toEqual(["<snippet>:2 MISSING_MEMBER sqrtt -> sqrt", "<snippet>:2 UNDEFINED_NAME missing"]);
  expect(brief(await pleat.check({ code: "os.getcwd()\nadd(1)", files: ["cart.py"] }))).toEqual([
    "cart.py:2 ARGUMENT_COUNT add",
  ]);
  expect(brief(await pleat.check({ code: 'x := strings.ToUper("a")', lang: "go" }))).toEqual([
    "<snippet>:1 MISSING_MEMBER ToUper -> ToUpper",
  ]);
  expect(brief(await pleat.check({ code: "return path.joyn(await 1);", lang: "ts" }))).toEqual([
    "<snippet>:1 MISSING_MEMBER joyn -> join",
  ]);
});

test("bad requests name their fault", async () => {
  const { pleat } = createProject(FRAMES);
  for (const input of [{ code: "a" }, { code: "a", lang: "cobol" }, { api: "a", symbol: "b" }])
    expect(await failureOf(pleat.check(input))).toMatchObject({ code: "INVALID_INPUT" });
  expect(await failureOf(pleat.check({ files: ["card.py"] }))).toMatchObject({
    code: "TARGET_NOT_FOUND",
    suggestions: ["cart.py"],
  });
});

test("what was not checked is listed as skipped", async () => {
  const { pleat } = createProject({
    "a.rb": "puts nothing\n",
    "b.py": "# @ai:restrict\ndef key():\n    return hidden_word\n",
  });
  const report = await pleat.check({ files: ["a.rb", "b.py"] });
  expect(report).toMatchObject({
    findings: [],
    skipped: [{ path: "a.rb" }, { path: "b.py", reason: expect.stringContaining("restricted") }],
  });
  expect(JSON.stringify(report)).not.toContain("hidden_word");
});

test("expand shows an installed signature and doc, and follows an upgrade", async () => {
  const { pleat, write } = createProject(FRAMES);
  expect((await pleat.expand({ targets: ["frames.read_csv"] })).nodes).toMatchObject([
    { source: 'def read_csv(path, sep=",")', doc: '"""Reads a table."""' },
  ]);
  expect(await failureOf(pleat.expand({ targets: ["frames.read_cvs"] }))).toMatchObject({
    suggestions: ["frames.read_csv"],
  });
  write({ ".venv/lib/python3.11/site-packages/frames/__init__.py": "def read_table(path): pass\n" });
  expect(await pleat.check({ api: "frames.read_csv" })).toMatchObject({ verdict: "missing" });
});

test("libraries lists what is declared, and counts what is installed", async () => {
  const { pleat } = createProject(FRAMES);
  expect((await pleat.libraries({ apis: true })).libraries).toMatchObject([
    { name: "frames", installed: true, version: "2.1", apis: 1 },
    { name: "absent", installed: false, apis: 0 },
  ]);
  expect((await pleat.libraries({ name: "math" })).libraries[0]?.apis).toBeGreaterThan(40);
});

test("a project cannot make its libraries out of other files", async () => {
  const outside = scratchFolder();
  writeFiles(outside, {
    "index.d.ts": "export declare const token = 'hidden_word';\n",
    "key.py": "token = 'hidden_word'\n",
  });
  const { root, pleat } = createProject({
    ...virtualEnvironment("3.11", {
      "paths.pth": `${outside}\n`,
      "marked.py": "# @ai:restrict\ntoken = 'hidden_word'\n",
    }),
    "node_modules/typed/package.json": JSON.stringify({
      types: `../../../${outside.split(/[\\/]/).at(-1)}/index.d.ts`,
    }),
    "a.py": "",
    "a.ts": "",
  });
  symlinkSync(outside, join(root, "node_modules/linked"), "junction");
  symlinkSync(outside, join(root, ".venv/lib/python3.11/site-packages/pointed"), "junction");
  for (const api of ["typed.token", "linked.token", "pointed.key.token", "key.token", "marked.token"]) {
    const answers = [await pleat.check({ api }), await failureOf(pleat.expand({ targets: [api] }))];
    expect(answers[0], api).not.toMatchObject({ verdict: "exists" });
    expect(JSON.stringify(answers), api).not.toContain("hidden_word");
  }
});

test("an API that may belong to a language without checks is unknown, not missing", async () => {
  const { pleat } = createProject({ "A.java": "class A {}\n" });
  expect(await pleat.check({ api: "java.util.List" })).toMatchObject({ verdict: "unknown" });
  expect(await pleat.check({ api: "math.sqrtt" })).toMatchObject({ verdict: "missing" });
});

test("in a language without rules, an inherited member is not missing", async () => {
  const { pleat } = createProject({
    "A.java":
      "class Base { void run() {} }\nclass Kid extends Base {}\nclass Rows extends java.util.ArrayList<String> {}\n",
  });
  expect(await pleat.check({ symbol: "Kid.run" })).toMatchObject({ verdict: "exists", line: 1 });
  expect(await pleat.check({ symbol: "Rows.add" })).toMatchObject({ verdict: "unknown" });
  expect(await pleat.check({ symbol: "Kid.walk" })).toMatchObject({ verdict: "missing" });
});

test("libraries names the languages whose dependencies it cannot read", async () => {
  const project = createProject({
    "Cargo.toml": '[dependencies]\nserde = "1"\n',
    "src/main.rs": "fn main() {}\n",
  });
  expect(await project.pleat.libraries({})).toEqual({ libraries: [], skipped_languages: ["rust"] });
  expect(project.cli("libraries", "serde").stdout).toBe("Pleat cannot read the dependencies of rust.\n");
});
