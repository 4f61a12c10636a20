import { execFile, spawnSync } from "node:child_process";
import fs, {
  chmodSync,
  cpSync,
  existsSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { BINARY, createProject, failureOf, scratchFolder } from "../support/project.ts";
import { type Project, apply, change, grounded, snapshot, text } from "./support.ts";

const FAULTS = fileURLToPath(new URL("faults.cjs", import.meta.url));
const OLD = { "a.run": "echo old\n", "gone.txt": "bye\n", "z.txt": "old\n" };
const NEW = { "a.run": "echo new\n", "new/n.txt": "hi\n", "z.txt": "new\n" };

async function setUp() {
  const project = createProject(OLD);
  chmodSync(join(project.root, "a.run"), 0o755);
  const patches = await grounded(
    project,
    text("a.run", "old", "new"),
    change("DELETE_FILE", "gone.txt"),
    change("CREATE_FILE", "new/n.txt", "hi\n"),
    text("z.txt", "old", "new"),
  );
  return { project, patches };
}

/** Whether the process was killed before it had finished. */
function killedAt(step: number, { root }: Project, ...args: string[]) {
  const env = { ...process.env, FAULT_STEP: String(step) };
  return spawnSync(process.execPath, ["--require", FAULTS, BINARY, ...args], { cwd: root, env }).status !== 0;
}

/** Makes the next call, and says which of the two states it found. */
async function settle({ pleat, root }: Project) {
  await pleat.graph();
  const isNew = existsSync(join(root, "new"));
  expect(snapshot(root)).toEqual(isNew ? NEW : OLD);
  if (process.platform !== "win32") expect(statSync(join(root, "a.run")).mode & 0o777).toBe(0o755);
  return isNew ? "new" : "old";
}

/** Leaves a commit that has replaced its first two files and no others. */
async function interrupted() {
  const { project, patches } = await setUp();
  const rename = fs.renameSync;
  const spy = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
    if (existsSync(join(project.root, "gone.txt"))) return rename(from, to);
    throw Object.assign(new Error("EIO: injected"), { code: "EIO" });
  });
  expect((await failureOf(project.pleat.patch({ patches }))).message).toContain("the next call restores");
  spy.mockRestore();
  expect(project.read("a.run")).toBe(NEW["a.run"]);
  return project;
}

test("killed at any step of a commit, the next call finds all old or all new, with the mode kept", async () => {
  const { project, patches } = await setUp();
  const found = [];
  for (let step = 1; killedAt(step, project, "patch", JSON.stringify(patches)); step++) {
    found.push(await settle(project));
    if (found.at(-1) === "new") await project.pleat.undo();
  }
  expect(await settle(project)).toBe("new");
  expect(found.join()).toMatch(/^(?:old,){25,}new(?:,new)*$/);
}, 600_000);

test.each(["ENOSPC", "EACCES"])(
  "with %s at any write, once or from then on, nothing is half done",
  async (code) => {
    const { project, patches } = await setUp();
    let failures = 0;
    let fails: (call: number) => boolean = () => false;
    let calls = 0;
    onTestFinished(() => void vi.restoreAllMocks());
    for (const name of [
      "mkdirSync",
      "openSync",
      "writeFileSync",
      "fchmodSync",
      "fsyncSync",
      "renameSync",
      "unlinkSync",
    ] as const) {
      const real = fs[name] as (...args: unknown[]) => unknown;
      vi.spyOn(fs, name).mockImplementation(((...args: unknown[]) => {
        if ((name !== "openSync" || args[1] === "wx") && fails(++calls))
          throw Object.assign(new Error(`${code}: injected`), { code });
        return real(...args);
      }) as never);
    }
    for (const lasts of [false, true]) {
      for (let step = 1, isReached = true; isReached; step++) {
        calls = 0;
        fails = (call) => (lasts ? call >= step : call === step);
        const error = await project.pleat.patch({ patches }).then(
          () => undefined,
          (failure) => failure,
        );
        isReached = calls >= step;
        fails = () => false;
        if (error) expect([error.code, ++failures]).toEqual(["IO_ERROR", failures]);
        expect(await settle(project)).toBe(error ? "old" : "new");
        if (!error) await project.pleat.undo();
      }
    }
    expect(failures).toBeGreaterThan(50);
  },
  600_000,
);

test("a recovery that is killed is finished by the next", async () => {
  const project = await interrupted();
  for (const step of [3, 7]) expect(killedAt(step, project, "status")).toBe(true);
  expect(await settle(project)).toBe("old");
}, 60_000);

test("recovery leaves a file that someone has changed since", async () => {
  const project = await interrupted();
  project.write({ "a.run": "mine\n" });
  await project.pleat.status();
  expect(snapshot(project.root)).toEqual({ ...OLD, "a.run": "mine\n" });
});

test("a journal that came with a copy of the project is neither recovered nor undone", async () => {
  const copy = scratchFolder();
  cpSync((await interrupted()).root, copy, { recursive: true });
  const before = snapshot(copy);
  const { cli, pleat } = createProject({}, copy);
  const notice = 'may be half-written: "a.run", "gone.txt", "new/n.txt", "z.txt".';
  expect(cli("graph")).toMatchObject({ status: 0, stderr: expect.stringContaining(notice) });
  expect(cli("graph").stderr).toBe("");
  const { message } = await failureOf(pleat.undo());
  expect(message).toContain("There is no change to undo.");
  expect(message).toContain(notice);
  expect(snapshot(copy)).toEqual(before);
});

test("the call that recovers sees an untracked file that it brought back", async () => {
  const project = await interrupted();
  project.git("init", "-q");
  expect(project.cli("search", "bye").stdout).toContain("gone.txt");
});

test("recovery writes nothing outside the project", async () => {
  const project = await interrupted();
  const outside = join(scratchFolder(), "a.run");
  writeFileSync(outside, NEW["a.run"]);
  const pending = join(project.root, ".pleat/journal/pending.json");
  writeFileSync(
    pending,
    readFileSync(pending, "utf8").replace('"path":"a.run"', `"path":${JSON.stringify(outside)}`),
  );
  await project.pleat.status();
  expect(readFileSync(outside, "utf8")).toBe(NEW["a.run"]);
});

test("old change sets are pruned", async () => {
  const project = createProject({ "a.txt": "a" });
  const { id = "" } = await apply(project, text("a.txt", "a", "b"));
  utimesSync(join(project.root, ".pleat/journal", id), 1, 1);
  const latest = await apply(project, text("a.txt", "b", "c"));
  expect((await project.pleat.undo({ list: true })).change_sets.map((set) => set.id)).toEqual([latest.id]);
});

test("eight processes making 400 edits to one file lose none", async () => {
  const project = createProject({ "log.txt": "END\n" });
  const script = `
    const { openProject } = await import(${JSON.stringify(pathToFileURL(join(BINARY, "../index.js")).href)});
    const pleat = openProject();
    for (let n = 0; n < 50; n++)
      await pleat.patch({ patches: [{ target_node: "log.txt", action: "REPLACE_TEXT", old: "END", new: process.argv[1] + "." + n + "\\nEND" }] });
    await pleat.close();`;
  const writers = Array.from({ length: 8 }, (_, index) => `w${index}`);
  await Promise.all(
    writers.map((name) =>
      promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, name], {
        cwd: project.root,
      }),
    ),
  );
  const expected = writers.flatMap((name) => Array.from({ length: 50 }, (_, n) => `${name}.${n}`));
  expect(project.read("log.txt").split("\n").sort()).toEqual([...expected, "END", ""].sort());
}, 600_000);
