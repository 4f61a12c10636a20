import { describe, expect, test } from "vitest";
import { createProject, failureOf, runCli } from "../support/project.ts";
import { apply, change, edited, refusal, reply, snapshot, text } from "./support.ts";

describe("blocks on standard input", () => {
  const block = (old: string, replacement: string, width = 7) =>
    `${"<".repeat(width)} SEARCH\n${old}${"=".repeat(width)}\n${replacement}${">".repeat(width)} REPLACE\n`;

  test("any number of them are one change set, however the input was saved", () => {
    const project = createProject({
      "a.py": 'def f():\n    x = "a\\n"\n    y = 2 + 1\n    z = 3\n',
      "b.rst": "Title\n=======\n",
    });
    const input = [
      `f\n${block('"a\\n"\n', "'$1'\n")}${block("z = 3\n", "")}${block(" + 1\n", "")}`,
      `b.rst\n\`\`\`\n${block("Title\n=======\n", "Other\n=======\n", 9)}\`\`\`\n`,
      `c.txt\n${block("", "new\n")}`,
    ].join("\n");
    const { status } = runCli(["patch", "-"], {
      cwd: project.root,
      input: `\uFEFF${input.replaceAll("\n", "\r\n")}`,
    });
    expect([status, snapshot(project.root)]).toEqual([
      0,
      { "a.py": "def f():\n    x = '$1'\n    y = 2\n", "b.rst": "Other\n=======\n", "c.txt": "new\n" },
    ]);
  });

  test.each([
    [block("a\n", "b\n"), "Line 1 of the blocks needs its target"],
    [
      `a.txt\n<<<<<<< SEARCH\na\n=======\na.txt\n${block("a\n", "b\n")}`,
      "Line 2 of the blocks has no >>>>>>> REPLACE",
    ],
    [`a.txt\n${block("a\n=======\n", "b\n")}`, "has ======= twice"],
    [`a.txt\n${block("a\n", "b\n")}stray\n`, "Line 7 of the blocks is a target with no"],
  ])("%j is refused", (input, message) => {
    const project = createProject({ "a.txt": "a\n" });
    expect(runCli(["patch", "-"], { cwd: project.root, input }).stderr).toContain(message);
    expect(project.read("a.txt")).toBe("a\n");
  });
});

test("only an action that overwrites unquoted text needs a hash, and one that is sent is checked", async () => {
  const { pleat } = createProject({ "a.py": "def f():\n    return 1\n" });
  const send = (patch: object) => pleat.patch({ patches: [patch] as never });
  for (const patch of [
    change("REPLACE_BODY", "f", "pass"),
    change("DELETE_FILE", "a.py"),
    { ...change("UPDATE_FIELD", "f", "x"), field: "parameters" },
    { ...change("INSERT_AFTER", "f", "B = 1"), based_on_content_hash: "0x0000000000" },
  ])
    expect(await failureOf(send(patch))).toMatchObject({ code: "NODE_NOT_GROUNDED" });
  for (const patch of [change("INSERT_AFTER", "f", "B = 1"), change("RENAME", "f", "g")])
    expect(await send(patch)).toMatchObject({ status: "applied" });
});

test("UNDO takes back the change that it names, and goes alone", async () => {
  const project = createProject({ "a.txt": "a\n", "b.txt": "b\n" });
  const { id } = await apply(project, text("a.txt", "a", "1"));
  await apply(project, text("b.txt", "b", "2"));
  const undo = { action: "UNDO", value: id };
  for (const input of [
    { patches: [undo, undo] },
    { patches: [undo], dry_run: true },
    { patches: [{ ...undo, target_node: "a.txt" }] },
  ])
    expect(await failureOf(project.pleat.patch(input as never))).toMatchObject({ code: "INVALID_INPUT" });
  expect(await project.pleat.text.patch({ patches: [undo] as never })).toContain(`undid ${id}`);
  expect(snapshot(project.root)).toEqual({ "a.txt": "a\n", "b.txt": "2\n" });
});

test("an edit that was placed or indented shows its lines, and a quoted one does not", async () => {
  const project = createProject({
    "a.py": "class A:\n    N = 0\n\n    # @ai:restrict\n    def key(self):\n        return 'hidden'\n",
  });
  const linesOf = async (patch: never) =>
    (await reply(project, patch)).split("\n").filter((line) => /^\d+\|/.test(line));
  expect(await linesOf(change("INSERT_INTO", "A", "def f(self):\n    return 1") as never)).toEqual([
    "6|[restricted]",
    "7|",
    "8|    def f(self):",
    "9|        return 1",
  ]);
  expect(await linesOf(text("A.f", "1", "2") as never)).toEqual([]);
  expect(await linesOf(change("REPLACE_BODY", "A.f", "x = 1\nreturn x") as never)).toEqual([
    "9|        x = 1",
    "10|        return x",
  ]);
});

test.each([
  [
    "a.py",
    "@cache\ndef total(xs):\n    return 0\n",
    "def total(xs):\n    return sum(xs)",
    "@cache\ndef total(xs):\n    return sum(xs)\n",
  ],
  [
    "a.ts",
    "export function total() {\n  return 0;\n}\n",
    "function total(n = 1) {\n  return n;\n}",
    "export function total(n = 1) {\n  return n;\n}\n",
  ],
  ["a.ts", "const total = () => {\n  return 0;\n};\n", "const total = () => 1;", "const total = () => 1;\n"],
  ["a.rb", "def total\n  0\nend\n", "def total\n  1\nend", "def total\n  1\nend\n"],
  [
    "a.rs",
    "pub fn total() -> i32 {\n    0\n}\n",
    "fn total() -> i32 {\n    1\n}",
    "pub fn total() -> i32 {\n    1\n}\n",
  ],
  [
    "a.py",
    "def total():\n    return 0\n",
    "def total():\n    return 1\nreturn total()",
    "def total():\n    def total():\n        return 1\n    return total()\n",
  ],
])(
  "in %s, a body that is the whole definition is not nested in itself",
  async (path, before, value, after) => {
    expect(await edited(path, before, change("REPLACE_BODY", "total", value))).toBe(after);
  },
);

test("every client's config is protected, in a project and in a home folder", async () => {
  const { pleat } = createProject({ "a.txt": "" });
  const configs = `.mcp.json .claude/settings.json .cursor/mcp.json .codex/config.toml .vscode/mcp.json .gemini/settings.json
    .codeium/windsurf/mcp_config.json .hermes/config.yaml opencode.json .zed/settings.json .github/mcp.json .copilot/mcp-config.json
    .agents/mcp_config.json .gemini/config/mcp_config.json .devin/mcp_config.json .cline/data/settings/cline_mcp_settings.json
    .roo/mcp.json .kiro/settings/mcp.json .amp/settings.json .junie/mcp/mcp.json .config/goose/config.yaml .continue/mcpServers/a.json`;
  for (const path of configs.split(/\s+/)) {
    const patches = [change("CREATE_FILE", path, "{}")] as never;
    expect(await failureOf(pleat.patch({ patches, dry_run: true })), path).toMatchObject({
      code: "PROTECTED_PATH",
    });
  }
});

describe("trust_syntax", () => {
  const trusted = (patch: object) => ({ ...patch, trust_syntax: true }) as never;

  test.each([
    ["A.cs", "class A { void F() { G(); } }\n", "G();", "*(p + 1) = 0;"],
    ["A.cs", "class A { void F() { G(); } }\n", "G();", "Run(async: true);"],
    ["A.cs", "class A { void F(int a) { } }\n", "int a", "params List<int> a"],
    ["a.cpp", "void f(int v) { g(); }\n", "g();", "int* p(&v);"],
    ["a.rs", "fn f() {}\n", "f()", "f() where (): Sized"],
    ["a.php", "<?php echo 1;\n", "1", '"$x[class]"'],
    ["a.rb", "def f = 1\n", "1", 'puts "a"'],
  ])("in %s, there is a way to write valid code: %s with %s as %s", async (path, before, old, code) => {
    const project = createProject({ [path]: before });
    const patch = text(path, old, code);
    await apply(project, patch).catch((error: Error) => {
      expect(error.message).toContain("trust_syntax");
      return apply(project, trusted(patch));
    });
    expect(project.read(path)).toBe(before.replace(old, () => code));
  });

  test.each(["a.py", "a.ts", "a.json"])(
    "in %s it is not advertised, and applies with one warning",
    async (path) => {
      const project = createProject({ [path]: "[1]\n" });
      const patch = text(path, "]", "");
      expect((await refusal(project, patch)).message).not.toContain("trust_syntax");
      expect((await apply(project, trusted(patch))).warnings).toMatchObject([{ code: "SYNTAX_ERROR", path }]);
    },
  );

  test.each(["B = (", 'B = """'])("a file with restricted code shows none of it after %j", async (code) => {
    const project = createProject({ "a.py": "B = 1\n\n# @ai:restrict\ndef key():\n    return 'hidden'\n" });
    const said = await reply(project, trusted(text("a.py", "B = 1", code))).catch(
      (error: Error) => error.message,
    );
    const shown = await project.pleat.text
      .expand({ targets: ["a.py"] })
      .catch((error: Error) => error.message);
    expect(said + shown).toContain("restricted");
    expect(said + shown).not.toContain("hidden");
  });
});

test("a patch says when only its syntax was checked", async () => {
  const project = createProject({ "a.rb": "A = 1\n", "a.py": "A = 1\n" });
  expect(await reply(project, text("a.rb", "1", "2"))).toContain("Only syntax was checked (.rb)");
  expect(await reply(project, text("a.py", "1", "2"))).not.toContain("Only syntax");
});

test("restricted lines are named as unchecked only where the patch could break them", async () => {
  const project = createProject({
    "a.py": "def f(a):\n    return 1\n\n# @ai:restrict\ndef key():\n    return f(1)\n",
  });
  expect(await reply(project, text("f", "1", "2"))).not.toContain("Not checked");
  expect(await reply(project, text("f", "(a)", "(a, b)"))).toContain("Not checked");
});
