import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { describe, expect, test } from "vitest";
import { connectMcp } from "../support/mcp.ts";
import { createProject, failureOf, scratchFolder } from "../support/project.ts";
import { SHOP, changed } from "./support.ts";

const kinds = ({ symbols }) => Object.fromEntries(symbols.map(({ name, change }) => [name, change]));

function branch() {
  const project = changed(SHOP);
  project.git("checkout", "-qb", "work");
  project.write({
    "shop/tax.py": project.read("shop/tax.py").replace("country", "country, year").replace("0", "9"),
  });
  project.git("commit", "-qam", "work");
  // The base moves on, which is no part of this branch's change.
  project.git("checkout", "-q", "main");
  project.write({ "later.py": "def later(): return nothing\n" });
  project.commit();
  project.git("checkout", "-q", "work");
  return project;
}

test("a committed branch that breaks a caller is reviewed in one call, and git's index stays as it was", async () => {
  const { pleat, cli, root } = branch();
  const index = readFileSync(join(root, ".git/index"));
  expect(await pleat.diff({ base: "main" })).toMatchObject({
    symbols: [
      {
        name: "rate",
        change: "signature",
        old_signature: "def rate(country)",
        signature: "def rate(country, year)",
      },
      { name: "unused", change: "body", path: "shop/tax.py", line: 4 },
    ],
    findings: [{ code: "ARGUMENT_COUNT", path: "shop/cart.py", line: 5 }],
    callers: [{ name: "Cart.total", path: "shop/cart.py", line: 5, uses: "rate" }],
    untested: [{ name: "unused" }],
    tests: [{ name: "test_total", path: "tests/test_cart.py", line: 3 }],
    commands: [expect.stringMatching(/^python3? -m pytest --tb=short tests\/test_cart.py$/)],
  });
  expect(cli("diff", "main...HEAD")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("=> def rate("),
  });
  expect(cli("diff")).toMatchObject({ status: 0, stdout: "No change since HEAD.\n" });
  expect(await (await connectMcp(root)).text("diff", { base: "main" })).toContain("ARGUMENT_COUNT");
  expect(readFileSync(join(root, ".git/index"))).toEqual(index);
});

test("each kind of change is told apart", async () => {
  const long = "(a: number) { const b = a * 2; return [a, b].map(String).join(); }";
  const { pleat } = changed(
    {
      "a.ts": `export function old${long}\nexport function goes() { return "moves"; }\nexport function gone(a) {}\nexport const LIMIT = 1;\nexport class K {\n  same() {}\n  edited() { return 1; }\n}\n`,
    },
    {
      "a.ts": `export function fresh${long.replace("2", "3")}\r\nexport const LIMIT = 2;\r\nexport class K {\r\n  same() {}\r\n  edited() { return 2; }\r\n  more() {}\r\n}\r\n`,
      "b.ts": 'export function goes() { return "moves"; }\n',
    },
  );
  expect(kinds(await pleat.diff())).toEqual({
    fresh: "renamed",
    goes: "moved",
    gone: "removed",
    LIMIT: "body",
    "K.edited": "body",
    "K.more": "added",
  });
});

test("a caller of a function that is gone is named where check has no rules", async () => {
  const { pleat } = changed(
    { "a.c": "void f(void) {}\nvoid g(void) {}\n", "b.c": '#include "a.c"\nvoid h(void) { g(); }\n' },
    { "a.c": "void f(void) {}\n" },
  );
  const result = await pleat.diff();
  expect(result.callers).toEqual([{ name: "h", path: "b.c", line: 2, uses: "g", dangling: true }]);
  expect(result.notes.join()).toContain("Not checked in full");
});

test("a caller of a method that is gone is a finding, and a new overload changes no other", async () => {
  const { pleat } = changed(
    {
      "A.java": "class A {\n  static void f(int a) {}\n  static void g() {}\n}\n",
      "B.java": "class B {\n  void h() { A.g(); }\n}\n",
    },
    { "A.java": "class A {\n  static void f() { f(1); }\n  static void f(int a) {}\n}\n" },
  );
  const result = await pleat.diff();
  expect(result.symbols).toMatchObject([
    { name: "A.g", change: "removed" },
    { name: "A.f", change: "added", line: 2 },
  ]);
  expect(result.findings).toMatchObject([{ code: "MISSING_MEMBER", path: "B.java", line: 2 }]);
});

test("a file that no longer parses has lost no symbols", async () => {
  const result = await changed(SHOP, { "shop/tax.py": "def rate(:\n" }).pleat.diff();
  expect(result).toMatchObject({
    symbols: [],
    findings: [{ code: "SYNTAX_ERROR" }],
    test_files: { selected: 2 },
  });
});

test.each([
  [
    "restricted at the base",
    '# @ai:restrict\ndef f(a="zqx"):\n    return "zqx"\n',
    "def f(b):\n    return 1\n",
  ],
  [
    "restricted since",
    'def f(a="zqx"):\n    return 1\nclass K:\n    class zqx: pass\n',
    '# @ai:restrict\ndef f(a="zqx", b=1):\n    return 1\n# @ai:restrict\nclass K:\n    pass\n',
  ],
  ["withheld since", 'def zqx(a="zqx"):\n    return 1\n', "# @ai:restrict\n\ndef other(): pass\n"],
])("code that is %s does not show", async (_, before, after) => {
  const result = await changed({ "a.py": before }, { "a.py": after }).pleat.diff();
  expect(result.files).toHaveLength(1);
  expect(JSON.stringify(result)).not.toContain("zqx");
});

test("a small budget keeps the finding and the command, and says what it left out", async () => {
  const many = Array.from({ length: 200 }, (_, n) => `def extra_${n}(): return ${n}\n`).join("");
  const { pleat } = changed(SHOP, { "shop/tax.py": ["country", "country, year"], "shop/more.py": many });
  const reply = await pleat.text.diff({ budget: 200 });
  expect(reply).toMatch(/ARGUMENT_COUNT[^]*pytest[^]*Left out: .*symbols/);
  expect(countTokens(reply)).toBeLessThanOrEqual(200);
});

describe("a base that cannot be found", () => {
  test("is named, and never taken for an option", async () => {
    const { pleat } = changed(SHOP);
    for (const base of ["nowhere", "HEAD~1", "--all"])
      expect((await failureOf(pleat.diff({ base }))).message).toContain(`Git knows no commit ${base}`);
  });

  test("in a shallow clone, with the remedy", async () => {
    const clone = scratchFolder();
    execFileSync("git", ["clone", "-q", "--depth=1", "--no-single-branch", `file://${branch().root}`, clone]);
    const { pleat } = createProject({}, clone);
    expect((await failureOf(pleat.diff({ base: "main" }))).message).toContain("Did you mean origin/main?");
    expect((await failureOf(pleat.check({ base: "origin/main" }))).message).toMatch(
      /no merge base.*--unshallow/,
    );
  });

  test("without git; before the first commit, all is new", async () => {
    const { pleat, git } = createProject({ "a.py": "def f(): pass\n" });
    expect((await failureOf(pleat.diff())).message).toContain("no git repository");
    git("init", "-q");
    expect(kinds(await pleat.diff())).toEqual({ f: "added" });
  });
});

describe("check --base", () => {
  test("finds what the branch broke, and nothing that the base gained", async () => {
    const { pleat } = branch();
    expect(await pleat.check()).toMatchObject({ findings: [] });
    expect(await pleat.check({ base: "main" })).toMatchObject({ findings: [{ path: "shop/cart.py" }] });
  });

  test("writes whole SARIF and annotations, with paths from the top of the repository", () => {
    const calls = Array.from({ length: 300 }, (_, n) => `missing_${n}()\n`).join("");
    const { cli } = changed({ "app/a.py": "" }, { "app/b, c%.py": calls });
    const run = (format: string) => cli("check", "--project", "app", "--base", "main", "--format", format);
    const { status, stdout } = run("sarif");
    const { results } = JSON.parse(stdout).runs[0];
    expect([status, results.length]).toEqual([1, 300]);
    expect(results[1].locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: "app/b%2C%20c%25.py" },
      region: { startLine: 2 },
    });
    expect(run("github").stdout).toMatch(
      /^::error file=app\/b%2C c%25.py,line=1,title=UNDEFINED_NAME::.*missing_0/,
    );
  });
});

test("the text counts the tests and callers that need no action, and JSON names them all", async () => {
  const each = (count, write) => Array.from({ length: count }, (_, at) => write(at));
  const tests = `from tax import rate\n${each(6, (at) => `def test_${at}(): rate(1)\n`).join("")}`;
  const files = Object.fromEntries(each(7, (at) => [`test_${at}.py`, tests]));
  const project = changed({ "tax.py": "def rate(a): return 1\n", ...files }, { "tax.py": ["1", "2"] });
  const reply = await project.pleat.text.diff();
  expect(reply).toContain("; +38 more in refs\nTests:\n test_0.py: test_0, test_1, +4 more\n");
  expect(reply).toContain("\n +2 more files\n");
  expect((await project.pleat.diff()).tests).toHaveLength(42);
  project.write({ "tax.py": "def rate(a, b=0): return 1\n" });
  expect(await project.pleat.text.diff()).not.toContain("more in refs");
});
