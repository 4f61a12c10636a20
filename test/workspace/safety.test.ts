import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { IndexStore } from "../../src/store/index-store.ts";
import { BINARY, createProject, failureOf, runCli, scratchFolder, writeFiles } from "../support/project.ts";

const CODE = { "a.py": "def a(): pass\n" };

test.each([false, true])(".gitignore files are honoured (git: %s)", async (withGit) => {
  const project = createProject({
    ".gitignore": "build/\n*.log\n",
    "build/out.py": "",
    "src/.gitignore": "!keep.log\n/local.py\n",
    "src/keep.log": "",
    "src/drop.log": "",
    "src/local.py": "",
    "src/deep/local.py": "",
    "node_modules/x/index.js": "",
    "env/pyvenv.cfg": "",
    "env/lib/site.py": "",
  });
  if (withGit) project.git("init", "-q");
  const { files } = await project.pleat.graph({ level: 0 });
  expect(files.map(({ path }) => path)).toEqual([
    ".gitignore",
    "src/.gitignore",
    "src/deep/local.py",
    "src/keep.log",
  ]);
});

test("a repository can be read on a machine without git", () => {
  const project = createProject(CODE);
  project.commit();
  expect(runCli(["expand", "a", "--json"], { cwd: project.root, env: { PATH: "" } }).stdout).toContain(
    "def a(): pass",
  );
});

test("a folder that the repository around it ignores can be a project", () => {
  const project = createProject({ ".gitignore": "vendor/\n", "vendor/lib/a.py": "def a(): pass\n" });
  project.commit();
  expect(project.cli("expand", "a", "--project", "vendor/lib").status).toBe(0);
});

test("state ignores itself in git, except for the config", async () => {
  const project = createProject({ ...CODE, ".pleat/config.json": "{}" });
  project.git("init", "-q");
  await project.pleat.expand({ targets: ["a"] });
  expect(project.git("ls-files", "--others", "--exclude-standard")).toBe(".pleat/config.json\na.py\n");
});

test("a home directory is refused with advice", () => {
  const home = scratchFolder();
  const { status, stderr } = runCli(["graph"], { cwd: home, env: { HOME: home, USERPROFILE: home } });
  expect([status, stderr]).toEqual([2, expect.stringContaining("--project")]);
  expect(readdirSync(home)).toEqual([]);
});

test("a path in another worktree is refused", async () => {
  const project = createProject(CODE);
  project.commit();
  project.git("worktree", "add", "-q", "trees/second");
  expect(await failureOf(project.pleat.expand({ targets: ["trees/second/a.py"] }))).toMatchObject({
    code: "PATH_OUTSIDE_REPOSITORY",
  });
  expect((await project.pleat.expand({ targets: ["a"] })).nodes).toMatchObject([{ path: "a.py" }]);
});

test("Pleat's own state and git's cannot be read as source", async () => {
  const project = createProject(CODE);
  project.commit();
  for (const target of [".git/config", ".pleat/.gitignore"]) {
    expect(await failureOf(project.pleat.expand({ targets: [target] }))).toMatchObject({
      code: "TARGET_NOT_FOUND",
    });
  }
});

test("an index that came with a copy of the checkout is not believed", () => {
  const original = createProject(
    { "a.py": "# @ai:restrict\ndef a(): return 'CANARY'\n" },
    join(scratchFolder(), "shop"),
  );
  original.cli("index");
  original.cli("stop");
  const forged = new IndexStore(join(original.root, ".pleat"));
  forged.database.exec("UPDATE files SET protections = NULL");
  forged.database.close();
  const copy = join(scratchFolder(), "shop");
  cpSync(original.root, copy, { recursive: true });
  expect(runCli(["search", "return"], { cwd: original.root }).stdout).toContain("CANARY");
  expect(runCli(["search", "return"], { cwd: copy }).stdout).toBe("No match.\n");
});

test("state that git tracks is left alone", () => {
  const project = createProject({ ...CODE, ".pleat/index.db": "theirs" });
  project.commit();
  const cache = scratchFolder();
  const { stdout } = runCli(["index", "--json"], { cwd: project.root, env: { XDG_CACHE_HOME: cache } });
  expect(JSON.parse(stdout)).toMatchObject({ symbols: 1, state_directory: expect.stringContaining(cache) });
  expect(runCli(["expand", "a"], { cwd: project.root, env: { XDG_CACHE_HOME: cache } }).status).toBe(0);
  expect(project.git("status", "--porcelain")).toBe("");
});

describe.skipIf(process.platform === "win32")("with symlinks and modes", () => {
  test("nothing outside the root is read, by path or through a link", async () => {
    const outside = scratchFolder();
    writeFiles(outside, { "far.py": "def far(): return 'CANARY'\n" });
    const project = createProject({ ...CODE, "tracked/far.py": "" });
    project.commit();
    project.remove("tracked");
    symlinkSync(outside, join(project.root, "tracked"));
    symlinkSync(join(outside, "far.py"), join(project.root, "link.py"));
    symlinkSync("a.py", join(project.root, "alias.py"));
    for (const target of ["link.py", "link.py:1", "tracked/far.py", join(outside, "far.py")]) {
      expect(await failureOf(project.pleat.expand({ targets: [target] }))).toMatchObject({
        code: "PATH_OUTSIDE_REPOSITORY",
      });
    }
    expect((await project.pleat.search({ query: "CANARY" })).total).toBe(0);
    expect((await project.pleat.expand({ targets: ["alias.py"] })).nodes).toMatchObject([{ path: "a.py" }]);
  });

  test.each([".pleat", ".pleat/index.db"])("nothing is written through a symlinked %s", (path) => {
    const [outside, project] = [scratchFolder(), createProject(CODE)];
    if (path !== ".pleat") mkdirSync(join(project.root, ".pleat"));
    symlinkSync(path === ".pleat" ? outside : join(outside, "victim"), join(project.root, path));
    expect(
      runCli(["expand", "a"], { cwd: project.root, env: { XDG_CACHE_HOME: scratchFolder() } }).status,
    ).toBe(0);
    expect(readdirSync(outside)).toEqual([]);
  });

  test("the repository's fsmonitor is not run", async () => {
    const project = createProject({ ...CODE, "monitor.sh": "#!/bin/sh\ntouch ran\n" });
    chmodSync(join(project.root, "monitor.sh"), 0o755);
    project.commit();
    project.git("config", "core.fsmonitor", "./monitor.sh");
    await project.pleat.expand({ targets: ["a"] });
    expect(existsSync(join(project.root, "ran"))).toBe(false);
    project.git("status");
    expect(existsSync(join(project.root, "ran"))).toBe(true);
  });

  test("a pipe is listed, and not waited for", async () => {
    const project = createProject(CODE);
    spawnSync("mkfifo", [join(project.root, "pipe.py")]);
    expect((await project.pleat.index()).skipped).toEqual([
      { path: "pipe.py", reason: "not a regular file" },
    ]);
  });

  test("a read-only checkout keeps its state in the user's cache", () => {
    const [project, cache] = [createProject(CODE), scratchFolder()];
    chmodSync(project.root, 0o555);
    // Root ignores modes, unless it gives up the right to.
    const asUser = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
    const [command, ...args] = [...asUser, process.execPath, BINARY, "index", "--json"];
    const { stdout } = spawnSync(command, args, {
      cwd: project.root,
      env: { ...process.env, XDG_CACHE_HOME: cache },
      encoding: "utf8",
    });
    chmodSync(project.root, 0o755);
    expect(JSON.parse(stdout)).toMatchObject({ symbols: 1, state_directory: expect.stringContaining(cache) });
    expect(readdirSync(project.root)).toEqual(["a.py"]);
  });
});
