import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { builtFile } from "../../src/base/installation.ts";
import { isProtectedPath } from "../../src/edit/guards/paths.ts";
import { CLIENTS } from "../../src/setup/clients.ts";
import { hookFilesOf } from "../../src/setup/plan.ts";
import { BINARY, scratchFolder, writeFiles } from "../support/project.ts";
import { CODE, createSetup } from "./support.ts";

const entry = (...flags: string[]) => ({
  command: process.execPath,
  args: [builtFile("pleat.js"), "serve", ...flags],
});

test("where no client is found it indexes, writes the rules, registers nothing and says how to", () => {
  const setup = createSetup();
  const { status, stdout } = setup.cli("init");
  expect(status).toBe(0);
  expect(stdout).toContain("1 file, 1 symbol");
  expect(stdout).toMatch(/claude mcp add --scope user pleat -- .*pleat\.js.? serve/);
  const { project, home } = setup.snapshot();
  expect(Object.keys(project).toSorted()).toEqual([".cursor/rules/pleat.mdc", "CLAUDE.md", "calc.py"]);
  expect(home).toEqual({});
  expect(project[".cursor/rules/pleat.mdc"]).toMatch(/^---\n[^]*alwaysApply: true\n---\n[^]*pleat expand/);
  expect(project["CLAUDE.md"]).toMatch(/MCP[^]*pleat patch/);
  expect(stdout + project["CLAUDE.md"]).not.toContain("npx");
});

test("with no flag it sets up the clients that it finds, within the project, and says what is next", () => {
  const setup = createSetup({ ".zed/tasks.json": "[]" }, { ".codex/history": "", ".cline/data/state": "" });
  const programs = scratchFolder();
  const program = process.platform === "win32" ? "claude.cmd" : "claude";
  writeFileSync(join(programs, program), "", { mode: 0o755 });
  const [before, listing] = [setup.snapshot(), setup.listing()];
  const lines = setup.run(["init"], { PATH: programs }).stdout.trim().split("\n");
  const written = ["CLAUDE.md", "AGENTS.md", ".mcp.json", ".codex/config.toml", ".zed/settings.json"];
  expect(lines[0]).toBe(`Found Claude Code, Codex, Zed, Cline. Will write ${written.join(", ")}.`);
  expect(lines.join("\n")).toMatch(
    /not on the PATH[^]*init --client cline\n[^]*Recommended.*\n.* init --hook\n/,
  );
  expect(lines.at(-1)).toMatch(/^To see that it works.* doctor$/);
  const { project, home } = setup.snapshot();
  expect(new Set(Object.keys(project))).toEqual(new Set([...Object.keys(before.project), ...written]));
  expect(home).toEqual(before.home);
  setup.cli("init", "--remove");
  expect([setup.snapshot(), setup.listing()]).toEqual([before, listing]);
});

test("what init wrote is no sign of a client", () => {
  const setup = createSetup();
  setup.cli("init", "--hook");
  const { found, files } = JSON.parse(setup.cli("init", "--json").stdout);
  expect([found, files.map(({ action }) => action)]).toEqual([[], ["unchanged", "unchanged"]]);
});

test("each client is registered where it looks", () => {
  const { cli, read, readHome, root } = createSetup();
  expect(cli("init", "--client", "all").status).toBe(0);
  const shared = { command: "pleat", args: ["serve"] };
  const pinned = entry("--project", root);
  expect(JSON.parse(read(".mcp.json"))).toEqual({ mcpServers: { pleat: shared } });
  expect(JSON.parse(read(".vscode/mcp.json"))).toEqual({ servers: { pleat: { type: "stdio", ...shared } } });
  expect(JSON.parse(readHome(".cursor/mcp.json")).mcpServers.pleat).toEqual(
    entry("--cwd", "${workspaceFolder}"),
  );
  expect(JSON.parse(readHome(".gemini/settings.json")).mcpServers.pleat).toEqual(entry());
  expect(JSON.parse(readHome(".codeium/windsurf/mcp_config.json")).mcpServers.pleat).toEqual(pinned);
  expect(parseToml(readHome(".codex/config.toml"))).toEqual({ mcp_servers: { pleat: entry() } });
  expect(parseYaml(readHome(".hermes/config.yaml"))).toEqual({ mcp_servers: { pleat: pinned } });
  const servers = { pleat: shared };
  expect(JSON.parse(read("opencode.json"))).toEqual({
    mcp: { pleat: { type: "local", command: ["pleat", "serve"] } },
  });
  expect(JSON.parse(read(".zed/settings.json"))).toEqual({ context_servers: servers });
  expect(JSON.parse(read(".amp/settings.json"))).toEqual({ "amp.mcpServers": servers });
  for (const path of [
    ".devin/mcp_config.json",
    ".roo/mcp.json",
    ".kiro/settings/mcp.json",
    ".junie/mcp/mcp.json",
    ".continue/mcpServers/pleat.json",
  ])
    expect(JSON.parse(read(path)), path).toEqual({ mcpServers: servers });
  for (const [path, wanted] of Object.entries({
    ".copilot/mcp-config.json": { type: "local", tools: ["*"], ...entry() },
    ".gemini/config/mcp_config.json": pinned,
    ".cline/data/settings/cline_mcp_settings.json": pinned,
  }))
    expect(JSON.parse(readHome(path)), path).toEqual({ mcpServers: { pleat: wanted } });
  expect(parseYaml(readHome(".config/goose/config.yaml")).extensions.pleat).toMatchObject({
    name: "pleat",
    type: "stdio",
    enabled: true,
    cmd: process.execPath,
    args: entry().args,
  });
  for (const path of [
    ".agents/rules/pleat.md",
    ".continue/rules/pleat.md",
    "AGENTS.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
    ".windsurf/rules/pleat.md",
  ]) {
    expect(read(path)).toContain("pleat expand");
  }
});

test("--project-mcp keeps to the project, and HERMES_HOME is followed and passed on", () => {
  const setup = createSetup();
  setup.cli("init", "--project-mcp", "--client", "Cursor,codex", "--client", "gemini-cli");
  expect(setup.snapshot().home).toEqual({});
  for (const path of [".cursor/mcp.json", ".codex/config.toml", ".gemini/settings.json"]) {
    expect(setup.read(path)).toContain("serve");
  }
  const HERMES_HOME = join(setup.home, "elsewhere");
  setup.run(["init", "--client", "hermes"], { HERMES_HOME });
  expect(parseYaml(setup.readHome("elsewhere/config.yaml")).mcp_servers.pleat.env).toEqual({ HERMES_HOME });
});

test("a dry run writes nothing, a second run changes nothing, and --remove restores every byte", () => {
  const setup = createSetup(
    {
      "CLAUDE.md": "\uFEFF# Mine\r\n\r\nNo final newline",
      "AGENTS.md": Buffer.from("\uFEFF# Wide\n", "utf16le"),
      ".mcp.json": '{\n  // mine\n  "mcpServers": {\n    "a": { "command": "a" } // keep\n  }\n}\n',
      ".claude/settings.json": '{\n  "permissions": {\n    "deny": ["Edit(**/*.go)", "Read(.env)"]\n  }\n}\n',
      ".claude/settings.local.json":
        '{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt"}]}]}}',
    },
    { ".codex/config.toml": '# mine\nmodel = "x"\n' },
  );
  const before = setup.snapshot();
  const flags = ["init", "--client", "all", "--lockdown", "--hook", "--json"];
  const planned = JSON.parse(setup.cli(...flags, "--dry-run").stdout);
  expect(setup.snapshot()).toEqual(before);
  expect(existsSync(join(setup.root, ".pleat"))).toBe(false);

  expect(JSON.parse(setup.cli(...flags).stdout).files).toEqual(planned.files);
  const again = JSON.parse(setup.cli(...flags).stdout);
  expect(again.files.map(({ action }) => action)).toEqual(planned.files.map(() => "unchanged"));

  const { home } = setup.snapshot();
  expect(setup.cli("init", "--remove").status).toBe(0);
  expect(setup.snapshot()).toEqual({ project: before.project, home });
  expect(existsSync(join(setup.root, ".cursor"))).toBe(false);
  setup.cli("init", "--remove", "--client", "all");
  expect(setup.snapshot()).toEqual(before);
});

test("--remove gives back empty tables, files and folders, and an entry that was replaced by force", () => {
  const setup = createSetup(
    {
      "CLAUDE.md": "",
      "GEMINI.md": "\uFEFF",
      ".mcp.json": '{"mcpServers": {"pleat": {"command": "other"}, "b": {}}}',
      ".roo/mcp.json": '\uFEFF{\r\n\t"mcpServers": {}\r\n}',
      ".vscode/mcp.json": "{}",
      ".zed/settings.json": "// Nothing yet",
      "opencode.jsonc": '{\n  // mine\n  "mcp": { },\n}\n',
      ".cursor/hooks.json": '{\n  "hooks": {\n    "postToolUse": []\n  }\n}\n',
      ".gemini/settings.json": '{"hooks": {}, "mcpServers": {}}\n',
      ".claude/settings.json": '{"permissions": {"allow": ["mcp__pleat"], "deny": []}}',
    },
    { ".hermes/config.yaml": "mcp_servers: {}\r\nother: 1", ".config/goose/config.yaml": "extensions:\n" },
  );
  mkdirSync(join(setup.root, ".kiro"));
  const before = [setup.snapshot(), setup.listing()];
  const flags = ["--client", "all", "--project-mcp", "--lockdown", "--hook", "--force"];
  expect(setup.cli("init", ...flags)).toMatchObject({ status: 0 });
  expect(setup.read("opencode.jsonc")).toContain("serve");
  expect(setup.cli("init", "--remove", "--client", "all")).toMatchObject({ status: 0 });
  expect([setup.snapshot(), setup.listing()]).toEqual(before);
});

test("what the user changed meanwhile stays, and so do the rules that another client needs", () => {
  const setup = createSetup({ ".roo/mcp.json": '{"mcpServers": {}}' });
  setup.cli("init", "--client", "roo,zed");
  setup.write({ ".roo/mcp.json": setup.read(".roo/mcp.json").replace('"pleat":', '"mine": {}, $&') });
  setup.cli("init", "--remove", "--client", "roo");
  expect(JSON.parse(setup.read(".roo/mcp.json"))).toEqual({ mcpServers: { mine: {} } });
  expect(setup.read("AGENTS.md")).toContain("pleat expand");
  setup.cli("init", "--remove", "--client", "zed");
  expect(Object.keys(setup.snapshot().project).toSorted()).toEqual([".roo/mcp.json", "calc.py"]);
});

test("no patch can change a config or hook that init writes", () => {
  const paths = [
    ...CLIENTS.flatMap(({ projectConfigs = [] }) => projectConfigs),
    ...hookFilesOf(CLIENTS).map(({ path }) => path),
  ];
  const root = scratchFolder();
  expect(paths.filter((path) => !isProtectedPath(root, path))).toEqual([]);
});

test("--lockdown follows the configured languages, and can be removed alone", () => {
  const setup = createSetup({ ".pleat/config.json": '{"languages": ["python", "go"]}' });
  const permissions = () => JSON.parse(setup.read(".claude/settings.json")).permissions;
  setup.cli("init", "--lockdown");
  expect(permissions()).toEqual({
    deny: expect.arrayContaining(["Edit(**/*.py)", "Edit(**/*.go)"]),
    allow: ["mcp__pleat"],
  });
  expect(permissions().deny).not.toContain("Edit(**/*.ts)");
  setup.write({ ".pleat/config.json": '{"languages": ["python"]}' });
  setup.cli("init", "--lockdown");
  expect(permissions().deny).not.toContain("Edit(**/*.go)");
  expect(setup.cli("init", "--remove", "--lockdown").stdout.trim()).toMatch(
    /^deleted +\.claude\/settings\.json$/,
  );
});

test("files that it cannot understand are left and named, and the rest is done", () => {
  const broken = {
    ".mcp.json": '{"mcpServers": ',
    ".claude/settings.json": '{"permissions": {"deny": "all"}}',
    "CLAUDE.md": "<!-- pleat:start -->\nMy own text\n",
  };
  const setup = createSetup(broken);
  const { status, stdout } = setup.cli("init", "--project-mcp", "--lockdown", "--force");
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /CLAUDE\.md.*not one pair[^]*\.mcp\.json.*not valid JSON[^]*settings\.json.*not an array/,
  );
  expect(setup.snapshot().project).toMatchObject({
    ...broken,
    ".cursor/rules/pleat.mdc": expect.any(String),
  });
});

test("another server named pleat is replaced only by force; an unknown client changes nothing", () => {
  const setup = createSetup({ ".mcp.json": '{"mcpServers": {"pleat": {"command": "other", "env": {}}}}' });
  expect(setup.cli("init", "--client", "emacs")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cursor"),
  });
  expect(readdirSync(setup.root).toSorted()).toEqual([".mcp.json", "calc.py"]);
  expect(setup.cli("init", "--project-mcp")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("--force"),
  });
  expect(setup.cli("init", "--project-mcp", "--force").status).toBe(0);
  expect(JSON.parse(setup.read(".mcp.json")).mcpServers.pleat).toEqual({ command: "pleat", args: ["serve"] });
});

describe.skipIf(process.platform === "win32")("with symlinks and modes", () => {
  test("nothing is written through a link that leaves the root, dangles or leads into .git", () => {
    const setup = createSetup({ ".git/description": "mine\n" });
    const outside = scratchFolder();
    writeFiles(outside, { "notes.md": "mine\n" });
    const links = {
      "CLAUDE.md": join(outside, "notes.md"),
      ".cursor": outside,
      ".mcp.json": join(outside, "absent.json"),
      "AGENTS.md": ".git/description",
    };
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(setup.root, path));
    const { status, stdout } = setup.cli("init", "--project-mcp", "--force", "--json");
    expect(status).toBe(1);
    const skipped = { action: "skipped", reason: expect.stringContaining("symlink") };
    expect(JSON.parse(stdout).files).toMatchObject([skipped, skipped, skipped, skipped]);
    expect(readdirSync(outside)).toEqual(["notes.md"]);
    expect([setup.read("CLAUDE.md"), setup.read(".git/description")]).toEqual(["mine\n", "mine\n"]);
  });

  test("a link within the root stays a link, its file gets one block, and modes are kept", () => {
    const setup = createSetup(
      { "AGENTS.md": "# Mine\n" },
      { "dotfiles/.git/HEAD": "", "dotfiles/config.toml": "a = 1\n" },
    );
    symlinkSync("AGENTS.md", join(setup.root, "CLAUDE.md"));
    symlinkSync("dotfiles", join(setup.home, ".codex"));
    chmodSync(join(setup.home, "dotfiles/config.toml"), 0o600);
    expect(setup.cli("init", "--client", "claude,codex").status).toBe(0);
    expect(lstatSync(join(setup.root, "CLAUDE.md")).isSymbolicLink()).toBe(true);
    expect(setup.read("AGENTS.md").match(/pleat:start/g)).toHaveLength(1);
    expect(setup.readHome("dotfiles/config.toml")).toContain("[mcp_servers.pleat]");
    expect(statSync(join(setup.home, "dotfiles/config.toml")).mode & 0o777).toBe(0o600);
  });

  test("the rules name no path of this machine where the PATH has this installation", () => {
    const setup = createSetup(CODE);
    const folder = scratchFolder();
    symlinkSync(BINARY, join(folder, "pleat"));
    setup.run(["init"], { PATH: folder });
    expect(setup.read("CLAUDE.md")).not.toContain("pleat.js");
  });
});

test("GEMINI_CLI_HOME is followed", () => {
  const setup = createSetup();
  setup.run(["init", "--client", "gemini"], { GEMINI_CLI_HOME: join(setup.home, "elsewhere") });
  expect(Object.keys(setup.snapshot().home)).toEqual(["elsewhere/.gemini/settings.json"]);
});

test.each([
  ["claude", "AGENTS.md", "CLAUDE.md", /^@AGENTS\.md$/m],
  ["hermes", "CLAUDE.md", "AGENTS.md", /rules are in CLAUDE\.md/],
  ["all", "CLAUDE.md", "AGENTS.md", /rules are in CLAUDE\.md/],
])("for %s, the user's %s stays in force beside a new %s", (client, own, created, pointer) => {
  const setup = createSetup({ [own]: "Use tabs.\n" });
  const before = setup.snapshot().project;
  setup.cli("init", "--client", client);
  setup.write({ [created]: `${setup.read(created)}\nLater words.\n` });
  setup.cli("init", "--client", client);
  expect(setup.read(created)).toMatch(pointer);
  expect(setup.cli("doctor").stdout).not.toContain("rules:");
  setup.cli("init", "--remove");
  expect(setup.snapshot().project).toEqual({
    ...before,
    [created]: expect.stringMatching(/^\s*Later words.\n$/),
  });
});

test("a project that is one folder of a repository is named relatively", () => {
  const setup = createSetup({ "app/main.py": "" });
  setup.commit();
  setup.cli("init", "--project", "app", "--client", "claude");
  expect(JSON.parse(setup.read("app/.mcp.json")).mcpServers.pleat.args).toEqual(["serve", "--project", "."]);
});
