import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { interruptPatches } from "../../bench/edit/interrupts.ts";
import { withLock } from "../../src/store/process-lock.ts";
import { connectMcp } from "../support/mcp.ts";
import { BINARY, createProject, failureOf, runCli, scratchFolder } from "../support/project.ts";
import { type Project, apply, change, snapshot, text } from "./support.ts";

const CUT = fileURLToPath(new URL("cut.cjs", import.meta.url));
const OLD = { "a.txt": "old a\n", "b.txt": "old b\n", "c.txt": "old c\n" };
const NEW = { "a.txt": "new a\n", "b.txt": "new b\n", "c.txt": "new c\n" };
const HALF = { ...NEW, "c.txt": OLD["c.txt"] };
const onUnix = test.skipIf(process.platform === "win32");

/** Patches three files, and signals the process just before it would replace `at`. */
function cut({ signal = "SIGKILL", at = "c.txt", project = committed() } = {}) {
  const patches = Object.keys(OLD).map((path) => text(path, "old", "new"));
  const run = spawnSync(process.execPath, ["--require", CUT, BINARY, "patch", JSON.stringify(patches)], {
    cwd: project.root,
    env: { ...process.env, CUT_SIGNAL: signal, CUT_AT: at },
    encoding: "utf8",
  });
  return { ...project, run };
}

function committed(files = OLD) {
  const project = createProject(files);
  project.commit();
  return project;
}

onUnix.each(["SIGINT", "SIGTERM", "SIGHUP"])(
  "%s waits for the commit, and then ends the process",
  (signal) => {
    const { root, run } = cut({ signal });
    expect(snapshot(root)).toEqual(NEW);
    expect(run).toMatchObject({ signal, stderr: expect.stringContaining("was written in full") });
  },
);

describe("a recovery is told", () => {
  const NOTICE =
    /Recovery: change \w{8} .* was interrupted\. Reverted a\.txt, b\.txt; undo \w{8} reverses that/;

  test("by the CLI in its reply and on standard error, once", () => {
    const { cli } = cut();
    expect(cli("search", "old")).toMatchObject({
      stdout: expect.stringMatching(NOTICE),
      stderr: expect.stringMatching(NOTICE),
    });
    expect(cli("search", "old").stdout).not.toContain("Recovery");
  });

  test("by the library, in an error too", async () => {
    expect((await cut().pleat.graph()).notices).toEqual([expect.stringMatching(NOTICE)]);
    expect((await failureOf(cut().pleat.expand({ targets: ["../x"] }))).message).toMatch(NOTICE);
  });

  test("over MCP, by the tools of a replaced server too", async () => {
    const project = committed();
    const server = await connectMcp(project.root, { args: ["--toolset", "core,honest"] });
    cut({ project });
    expect(await server.text("graph")).toMatch(NOTICE);
    cut({ project });
    expect((await server.json("index_project", { root_path: project.root })).notices[0]).toMatch(NOTICE);
  });

  test("by the next reply, where a budget left no room", async () => {
    const { pleat } = cut();
    await failureOf(pleat.text.graph({ budget: 30 }));
    expect(await pleat.text.graph()).toMatch(NOTICE);
  });

  test("of a checkout that was copied in mid-commit, which stays as it is", async () => {
    const copy = scratchFolder();
    fs.cpSync(cut().root, copy, { recursive: true });
    const { pleat, read } = createProject({}, copy);
    expect(await pleat.text.graph()).toContain("copied in the middle of a patch");
    expect((await pleat.status()).warnings).toEqual([expect.stringContaining("may be half-written")]);
    expect(read("a.txt")).toBe(NEW["a.txt"]);
  });
});

test("a recovery can be undone, and that undone", async () => {
  const { pleat, root } = cut();
  expect((await pleat.status()).warnings).toBeUndefined();
  expect(snapshot(root)).toEqual(OLD);
  const { id } = await pleat.undo();
  expect(snapshot(root)).toEqual(HALF);
  expect((await pleat.status()).warnings).toEqual([expect.stringContaining("half applied")]);
  await pleat.undo({ id });
  expect(snapshot(root)).toEqual(OLD);
});

test("an undo straight after a cut takes back the cut change, and no other", async () => {
  const project = committed();
  await apply(project, change("CREATE_FILE", "earlier.txt", "kept\n"));
  expect((await cut({ project }).pleat.undo()).status).toBe("undone");
  expect(snapshot(project.root)).toEqual({ ...OLD, "earlier.txt": "kept\n" });
});

describe("recovery spares", () => {
  test.each<[string, (project: Project) => void, object]>([
    ["a change that was finished by hand", ({ write }) => write({ "c.txt": NEW["c.txt"] }), NEW],
    [
      "one finished in another way",
      ({ write }) => write({ "c.txt": "mine\n" }),
      { ...NEW, "c.txt": "mine\n" },
    ],
    ["a half that was committed", ({ git }) => git("commit", "-am", "half"), HALF],
    [
      "the one file that was committed",
      ({ git }) => git("commit", "-m", "a", "a.txt"),
      { ...OLD, "a.txt": "new a\n" },
    ],
    [
      "a file that was saved again",
      ({ write }) => write({ "a.txt": NEW["a.txt"] }),
      { ...OLD, "a.txt": "new a\n" },
    ],
  ])("%s", async (_, work, expected) => {
    const project = cut();
    work(project);
    expect((await project.pleat.graph()).notices).toHaveLength(1);
    expect(snapshot(project.root)).toEqual(expected);
  });

  test("all that a commit holds, and names the temporary file among it", async () => {
    const { write, commit, pleat, git } = cut();
    write({ "c.txt": NEW["c.txt"] });
    commit();
    expect(await pleat.text.graph()).toMatch(/nothing was reverted.*delete \.pleat-\w+-2\.tmp/);
    expect(git("status", "--porcelain")).toBe("");
  });

  test("the user's own bytes where they are those of a patch that wrote nothing", async () => {
    const { write, pleat, root } = cut({ at: "a.txt" });
    write({ "b.txt": NEW["b.txt"] });
    await pleat.status();
    expect(snapshot(root)).toEqual({ ...OLD, "b.txt": NEW["b.txt"] });
  });

  test("no change that only leads back to the committed text", async () => {
    const project = committed(NEW);
    project.write(OLD);
    await cut({ project }).pleat.status();
    expect(snapshot(project.root)).toEqual(OLD);
  });
});

test("status and doctor name a half-applied change until it is settled", async () => {
  const { write, pleat, cli } = cut();
  write({ "a.txt": "new a, and mine\n" });
  await pleat.graph();
  for (const verb of ["status", "doctor"]) expect(cli(verb).stdout).toMatch(/half applied: check a\.txt/);
  write(OLD);
  expect((await pleat.status()).warnings).toBeUndefined();
});

test("a journal without write times, as the first release wrote it, is recovered", async () => {
  const { root, pleat } = cut();
  const pending = join(root, ".pleat/journal/pending.json");
  const { hasWriteTimes: _, ...record } = JSON.parse(fs.readFileSync(pending, "utf8"));
  fs.writeFileSync(pending, JSON.stringify(record));
  fs.rmSync(join(root, ".pleat/journal", record.id, "times.json"));
  await pleat.status();
  expect(snapshot(root)).toEqual(OLD);
});

onUnix(
  "patches that are cut at random points lose nothing",
  async () => {
    const { faults, counts } = await interruptPatches({ cli: BINARY, rounds: 6, seed: 7 });
    expect(faults).toEqual([]);
    expect(counts.SIGKILL).toBeGreaterThan(0);
  },
  120_000,
);

test("a project inside another waits for that one's writer", async () => {
  const outer = committed({ "sub/a.txt": "old\n" } as never);
  await apply(outer, text("sub/a.txt", "old", "older"));
  const inner = createProject({}, join(outer.root, "sub"));
  await inner.pleat.index();
  let patched: Promise<unknown> | undefined;
  await withLock(join(outer.root, ".pleat/write.lock"), async () => {
    patched = apply(inner, text("a.txt", "older", "new"));
    await Promise.race([patched, new Promise((resolve) => setTimeout(resolve, 500))]);
    expect(inner.read("a.txt")).toBe("older\n");
    outer.write({ "sub/a.txt": "older\nthe outer writer's\n" });
  });
  await patched;
  expect(inner.read("a.txt")).toBe("new\nthe outer writer's\n");
});

describe.skipIf(process.geteuid?.() !== 0)("as root", () => {
  test("a patch in another user's project can be undone by that user", () => {
    const { root, cli } = createProject(OLD);
    const owner = { uid: 54321, gid: 54321 };
    for (const path of ["", ...Object.keys(OLD)]) fs.chownSync(join(root, path), owner.uid, owner.gid);
    const patches = [text("a.txt", "old", "new"), change("CREATE_FILE", "made/d.txt", "d\n")];
    expect(cli("patch", JSON.stringify(patches)).status).toBe(0);
    const entries = fs.readdirSync(root, { recursive: true, encoding: "utf8" });
    expect(entries.filter((path) => fs.lstatSync(join(root, path)).uid !== owner.uid)).toEqual([]);

    // The checkout under test may lie in a folder that only root can enter.
    if (spawnSync(process.execPath, [BINARY, "--version"], { ...owner, cwd: root }).status !== 0) return;
    expect(spawnSync(process.execPath, [BINARY, "undo"], { ...owner, cwd: root }).status).toBe(0);
    expect(snapshot(root)).toEqual(OLD);
  });

  const canMount = spawnSync("unshare", ["-m", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;
  test.skipIf(!canMount)("a disk with no free byte is named as the cause", () => {
    const script = `mount -t tmpfs -o size=2m none "$1" && cd "$1" && echo old > a.txt && "$2" "$3" index > /dev/null
      cat /dev/zero > .git-fill 2> /dev/null; "$2" "$3" patch "$4"; cat a.txt`;
    const args = [scratchFolder(), process.execPath, BINARY, JSON.stringify([text("a.txt", "old", "new")])];
    const run = spawnSync("unshare", ["-m", "sh", "-c", script, "sh", ...args], { encoding: "utf8" });
    expect(run).toMatchObject({
      stdout: "old\n",
      stderr: expect.stringMatching(/^IO_ERROR: .*no space left/m),
    });
  });
});

test("a repository that git refuses is not taken for one without commits", () => {
  const { root } = committed();
  const run = (verb: string) =>
    runCli([verb], {
      cwd: root,
      env: {
        GIT_TEST_ASSUME_DIFFERENT_OWNER: "1",
        GIT_CONFIG_GLOBAL: join(root, "none"),
        GIT_CONFIG_NOSYSTEM: "1",
      },
    });
  expect(run("check").stderr).toMatch(/^IO_ERROR: Git refuses.*safe\.directory/);
  expect(run("status").stdout).toContain("safe.directory");
  expect(run("doctor").stdout).toMatch(/failure +repository .*safe\.directory/);
});
