import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { apply, change, refusal, text } from "../edit/support.ts";
import { connectMcp } from "../support/mcp.ts";
import { createProject, failureOf, scratchFolder } from "../support/project.ts";

const BODY = `zqxcanary${"A1b2".repeat(14)}`;
const key = (kind: string, gap = "\n") =>
  [`-----BEGIN ${kind}PRIVATE KEY-----`, BODY, `-----END ${kind}PRIVATE KEY-----`].join(gap);
const found = async ({ pleat }) =>
  JSON.stringify(await pleat.search({ query: "zqxcanar.", regex: true })).includes("zqxcanary");

describe("withheld by default", () => {
  test.each([
    ["deploy_key", key("OPENSSH ")],
    ["signing", key("RSA ", "\r\n")],
    [".npmrc", "//registry.example.invalid/:_authToken=zqxcanary\n"],
    [".yarnrc.yml", 'npmAuthToken: "zqxcanary"\n'],
    ...[
      "prod.env",
      ".netrc",
      ".git-credentials",
      "ops/.aws/credentials",
      ".kube/config",
      "a.tfstate",
      "a.tfstate.backup",
    ].map((path) => [path, "secret=zqxcanary\n"]),
  ])("%s", async (path, content) => {
    const project = createProject({ [path]: content });
    expect(await found(project)).toBe(false);
    expect((await failureOf(project.pleat.expand({ targets: [path] }))).code).toBe("ACCESS_RESTRICTED");
  });

  test.each([
    ["account.json", `{\n  "name": "open",\n  "private_key": "${key("", "\\n")}"\n}\n`],
    ["keys.py", `name = "open"\nKEY = """${key("EC ")}"""\n`],
    ["keys.ts", `const name = "open";\nconst KEY = "${key("", '\\n" +\n  "')}";\n`],
  ])("a key inside %s, whose other text can be read and changed", async (path, content) => {
    const project = createProject({ [path]: content });
    expect(await found(project)).toBe(false);
    const shown = await project.pleat.text.expand({ targets: [path] });
    expect([shown.includes("open"), shown.includes("zqxcanary")]).toEqual([true, false]);
    await apply(project, text(path, "open", "changed"));
    expect(project.read(path)).toBe(content.replace("open", "changed"));
    expect((await refusal(project, text(path, "BEGIN", "BEGUN"))).code).toBe("ACCESS_RESTRICTED");
  });

  test.each([
    [".npmrc", "//zqxcanary.invalid/:_authToken=${TOKEN}\n"],
    ["pem.py", 'HEADER = "-----BEGIN PRIVATE KEY-----"\nzqxcanary_in_a_long_name = 1\n'],
    ["org.env/a.txt", "zqxcanary\n"],
  ])("but not %s", async (path, content) => {
    expect(await found(createProject({ [path]: content }))).toBe(true);
  });

  test("nor a key that the config lifts", async () => {
    const config = '{"restrictPatterns": ["!sample"]}';
    expect(await found(createProject({ sample: key(""), ".pleat/config.json": config }))).toBe(true);
  });

  test.skipIf(process.platform === "win32")("what an ignored .env comes to link to", async () => {
    const project = createProject({
      ".gitignore": ".env\n",
      "app/a.txt": "",
      "conf/local [1].conf": "A=zqxcanary\n",
    });
    project.commit();
    expect(await found(project)).toBe(true);
    symlinkSync("../conf/local [1].conf", join(project.root, "app/.env"));
    expect(await found(project)).toBe(false);
    expect(readFileSync(join(project.root, ".pleat/index.db"), "latin1")).not.toContain("zqxcanary");
    project.remove("app/.env");
    expect(await found(project)).toBe(true);
  });
});

test.each(["conf/prod.yml", "prod.yml", "/conf/", "conf/*"])(
  "a folder that is opened as a project keeps the repository's pattern %s",
  async (pattern) => {
    const outer = createProject({
      ".pleat/config.json": JSON.stringify({ restrictPatterns: [pattern] }),
      "conf/.pleat/config.json": '{"restrictPatterns": ["!prod.yml"]}',
      "conf/prod.yml": "password: zqxcanary\n",
    });
    outer.commit();
    expect(await found(createProject({}, join(outer.root, "conf")))).toBe(false);
  },
);

test("a linked worktree keeps the patterns of a config that was never committed", async () => {
  const main = createProject({ "prod.yml": "password: zqxcanary\n" });
  main.commit();
  main.write({ ".pleat/config.json": '{"restrictPatterns": ["/prod.yml"]}' });
  const linked = scratchFolder();
  main.git("worktree", "add", linked);
  expect(await found(createProject({}, linked))).toBe(false);
});

test("a server whose .pleat is deleted keeps its patterns, and says so", async () => {
  const { root, remove, write } = createProject({
    ".pleat/config.json": '{"restrictPatterns": ["a.txt"]}',
    "a.txt": "zqxcanary\n",
  });
  const server = await connectMcp(root);
  const search = () => server.text("search", { query: "zqxcanar" });
  await search();
  remove(".pleat");
  expect(await search()).toMatch(/config\.json is gone\. Its restrictPatterns \(a\.txt\)/);
  expect(await search()).not.toMatch(/zqxcanary|is gone/);
  write({ ".pleat/config.json": "{}" });
  expect(await search()).toContain("zqxcanary");
});

test("Ruby with one end too many does not parse", async () => {
  const open = "class A\n  def f\n    1\n  end\nend\n";
  expect((await refusal({ "a.rb": open }, text("a.rb", "    1\n", "    1\n  end\n"))).code).toBe(
    "PARSE_ERROR",
  );
  const broken = "# @ai:restrict\ndef f\n  if x\n  end\n  end\n  zqxcanary\nend\n";
  expect(await found(createProject({ "a.rb": broken }))).toBe(false);
  await apply(createProject({ "a.rb": open }), text("a.rb", "1", "(1..2).end + f(end: 1, when: :end)"));
});

describe("a byte that is not UTF-8", () => {
  const latin = (source: string) => Buffer.from(source, "latin1");
  const SOURCE =
    "// \xA9 Example \xE2\x82 \xC3\xA9\nclass Cart {\n  total() { return 1; }\n  sign() { return '\xA3'; }\n}\n";

  test("shows as U+FFFD, and is kept by an edit beside it", async () => {
    const project = createProject({ "a.ts": latin(SOURCE) });
    expect(await project.pleat.text.expand({ targets: ["a.ts"] })).toContain("// \uFFFD Example \uFFFD é");
    await apply(
      project,
      change("REPLACE_BODY", "Cart.total", "return 2;"),
      text("a.ts", "Example", "Sample"),
    );
    const bytes = readFileSync(join(project.root, "a.ts"), "latin1");
    expect(bytes).toMatch(/^\/\/ \xA9 Sample \xE2\x82 \xC3\xA9\n[^]*return 2;[^]*'\xA3'/);
  });

  test.each([
    change("DELETE_NODE", "Cart.sign"),
    text("a.ts", "'\uFFFD'", "'x'"),
    text("a.ts", "return 1", "return '\uFFFD'"),
  ])("refuses an edit over it: %j", async (patch) => {
    expect((await refusal({ "a.ts": latin(SOURCE) }, patch)).message).toContain("not UTF-8");
  });

  test("does not hide a manifest", async () => {
    const { pleat } = createProject({
      "tsconfig.json": latin('// \xA9\n{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'),
      "src/a.ts": "export const a = 1;\n",
      "b.ts": 'import { a } from "@/a";\nconsole.log(a);\n',
      "go.mod": latin("// \xA9\nmodule shop\n"),
      "tax/tax.go": "package tax\n\nfunc Rate() int { return 1 }\n",
      "main.go": 'package main\n\nimport "shop/tax"\n\nfunc main() { tax.Rate() }\n',
      "pyproject.toml": latin('# \xA9\n[project]\nname = "shop"\ndependencies = ["zqxlib"]\n'),
      "c.py": "import zqxlib\n",
    });
    expect(await pleat.check({ files: ["b.ts", "main.go", "c.py"] })).toMatchObject({ findings: [] });
  });
});
