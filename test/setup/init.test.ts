import { chmodSync, existsSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { builtFile } from "../../src/base/installation.ts";
import { BINARY, scratchFolder, writeFiles } from "../support/project.ts";
import { CODE, createSetup } from "./support.ts";

const entry = (...flags: string[]) => ({
  command: process.execPath,
  args: [builtFile("pleat.js"), "serve", ...flags],
});

test("by default it indexes, writes the rules, registers nothing and says how to", () => {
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
  for (const path of [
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
    setup.run(["init"], { PATH: folder + delimiter + process.env.PATH });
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
