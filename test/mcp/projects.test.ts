import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createSetup } from "../setup/support.ts";
import { CLIENT_KINDS, connectMcp } from "../support/mcp.ts";
import { BINARY, createProject, pathWithPleat, runCli, scratchFolder } from "../support/project.ts";

const CODE = { "calc.py": "def add(a, b):\n    return a + b\n" };
const PATCH = { patches: [{ target_node: "add", old: "a + b", new: "b + a" }] };

function addWorktree(project) {
  const root = join(scratchFolder(), "feature");
  project.commit();
  project.git("worktree", "add", "-q", root);
  return { root, read: (path: string) => readFileSync(join(root, path), "utf8") };
}

async function expectOnlyWorktreeChanges(project, worktree, reply: Promise<string>) {
  expect(await reply).toContain(` in ${worktree.root}\n`);
  expect(worktree.read("calc.py")).toContain("b + a");
  expect(project.read("calc.py")).toBe(CODE["calc.py"]);
}

test("the committed entry holds no path of this machine, and serves the worktree that it starts in", async () => {
  const setup = createSetup();
  setup.cli("init", "--client", "all", "--project-mcp", "--hook", "--lockdown");
  for (const text of Object.values(setup.snapshot().project))
    for (const path of [setup.root, process.execPath, "dist"]) expect(text).not.toContain(path);
  const worktree = addWorktree(setup);
  const entry = JSON.parse(worktree.read(".mcp.json")).mcpServers.pleat;
  const mcp = await connectMcp(worktree.root, { entry, env: { PATH: pathWithPleat() } });
  await expectOnlyWorktreeChanges(setup, worktree, mcp.text("patch", PATCH));
});

test("an entry with absolute paths follows its checkout; doctor points it out, and init renews it", async () => {
  const setup = createSetup();
  const entry = {
    command: process.execPath,
    args: [BINARY, "serve", "--project", setup.root, "--allow-run"],
  };
  setup.write({ ".mcp.json": JSON.stringify({ mcpServers: { pleat: entry } }) });
  const worktree = addWorktree(setup);
  const mcp = await connectMcp(worktree.root, { entry });
  await expectOnlyWorktreeChanges(setup, worktree, mcp.text("patch", PATCH));

  expect(setup.cli("doctor").stdout).toMatch(/warning +client: claude .*in a worktree/);
  setup.cli("init", "--client", "claude");
  expect(JSON.parse(setup.read(".mcp.json")).mcpServers.pleat).toEqual({
    command: "pleat",
    args: ["serve", "--allow-run"],
  });
  expect(setup.cli("doctor").stdout).toMatch(/ok +client: claude/);
});

test("--project that the user typed is followed from any worktree", async () => {
  const project = createProject(CODE);
  const mcp = await connectMcp(addWorktree(project).root, { args: ["--project", project.root] });
  expect(await mcp.text("patch", PATCH)).toContain(` in ${project.root}\n`);
});

test("a call names another worktree, under the same patch limit", async () => {
  const project = createProject({ ...CODE, ".pleat/config.json": '{"maxPatchesPerSession": 1}' });
  const worktree = addWorktree(project);
  const mcp = await connectMcp(project.root);
  for (const { inputSchema } of await mcp.tools()) expect(inputSchema.properties).toHaveProperty("project");
  await expectOnlyWorktreeChanges(project, worktree, mcp.text("patch", { ...PATCH, project: worktree.root }));
  expect((await mcp.call("patch", PATCH)).text).toMatch(/^SESSION_PATCH_LIMIT_EXCEEDED/);
});

test("any other project must be under --allow-root, whatever the checkout's .git claims", async () => {
  const [project, other] = [createProject(CODE), createProject({ "other.py": "def other(): ...\n" })];
  project.commit();
  other.commit();
  project.write({ ".git/worktrees/forged/gitdir": join(other.root, ".git") });
  const call = { targets: ["other"], project: other.root };
  expect((await (await connectMcp(project.root)).call("expand", call)).text).toMatch(
    /^PATH_OUTSIDE_REPOSITORY/,
  );
  const mcp = await connectMcp(project.root, { args: ["--allow-root", other.root] });
  expect(await mcp.text("expand", call)).toContain("def other");
  expect((await mcp.call("graph", { project: join(other.root, "no") })).text).toMatch(
    /^INVALID_INPUT.*does not exist/,
  );
});

test.each(CLIENT_KINDS)(
  "started in the home directory, it takes the root that a %s client offers",
  async (client) => {
    const home = scratchFolder();
    let offered = createProject(CODE).root;
    const mcp = await connectMcp(home, {
      client,
      env: { HOME: home, USERPROFILE: home },
      roots: () => [offered],
    });
    expect(await mcp.text("graph")).toContain("calc.py");
    offered = createProject({ "next.py": "" }).root;
    expect(await mcp.text("graph")).toContain("next.py");
  },
);

test("a client that stands in one package gets the whole repository, as the CLI does", async () => {
  const project = createProject({
    "lib/calc.py": CODE["calc.py"],
    "app/main.py": "from lib.calc import add\nadd(1, 2)\n",
  });
  project.commit();
  const folder = join(project.root, "lib");
  for (const options of [{ env: { CLAUDE_PROJECT_DIR: folder } }, { args: ["--cwd", folder] }]) {
    const mcp = await connectMcp(scratchFolder(), options);
    expect(await mcp.text("refs", { target: "add" })).toContain("app/main.py");
  }
});

test("a folder of repositories is refused with their names, and init writes nothing", () => {
  const setup = createSetup({}, {}, scratchFolder());
  setup.remove("calc.py");
  for (const name of ["api", "web"]) createProject(CODE, join(setup.root, name)).commit();
  const before = setup.snapshot();
  for (const args of [
    ["init", "--client", "claude"],
    ["search", "add"],
  ]) {
    const { status, stderr } = setup.cli(...args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/api, web.*--project/)]);
  }
  expect(setup.snapshot()).toEqual(before);
  expect(runCli(["search", "add", "--project", "api"], { cwd: setup.root }).stdout).toContain("calc.py");
});

test("an argument that Gemini CLI adds for itself is ignored", async () => {
  const mcp = await connectMcp(createProject(CODE).root);
  expect(await mcp.text("expand", { targets: ["add"], wait_for_previous: true })).toContain("a + b");
});
