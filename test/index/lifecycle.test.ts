import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/index.ts";
import { IndexStore } from "../../src/store/index-store.ts";
import { StateDatabase } from "../../src/store/state-database.ts";
import { createProject, failureOf, scratchFolder } from "../support/project.ts";

const CODE = { "a.py": "def a(): pass\n" };

function changeIndex(path: string, sql: string) {
  const store = new IndexStore(join(path, ".."));
  store.database.exec(sql);
  store.database.close();
}

test.each([
  ["is not a database", (path: string) => writeFileSync(path, "nonsense".repeat(1000))],
  ["is cut short", (path: string) => truncateSync(path, 5000)],
  ["is empty", (path: string) => truncateSync(path)],
  ["has garbled pages", (path: string) => writeFileSync(path, readFileSync(path).fill(0xff, 8192))],
  ["has a garbled document", (path: string) => changeIndex(path, "UPDATE outlines SET data = x'0102'")],
  ["lacks a table", (path: string) => changeIndex(path, "DROP TABLE names")],
  [
    "is of another version",
    (path: string) =>
      changeIndex(path, "UPDATE meta SET value = 'other' WHERE key = 'basis'; DELETE FROM outlines"),
  ],
])("an index that %s is rebuilt", (_, damage) => {
  const { cli, root } = createProject(CODE);
  cli("index");
  damage(join(root, ".pleat/index.db"));
  expect(cli("expand", "a")).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringContaining("def a(): pass"),
  });
});

test.skipIf(process.platform === "win32")(
  "a long-lived process outlives a rebuild by another, and the removal of its state",
  async () => {
    const { pleat, cli, write, remove } = createProject(CODE);
    await pleat.index();
    write({ "b.py": "def b(): pass\n" });
    cli("index", "--force");
    expect((await pleat.index()).symbols).toBe(2);
    remove(".pleat");
    expect((await pleat.expand({ targets: ["b"] })).nodes).toHaveLength(1);
  },
);

test("status reports the index as it stands", async () => {
  const { pleat, write } = createProject(CODE);
  expect(await pleat.status()).toMatchObject({ indexed: false, files: 0, symbols: 0, skipped: [] });
  await pleat.index();
  write({ "b.py": "def b(): pass\n" });
  expect(await pleat.status()).toMatchObject({
    indexed: true,
    files: 1,
    symbols: 1,
    languages: { python: 1 },
  });
});

test("a build on worker threads reports progress, and resumes after an interruption", async () => {
  const files = Array.from({ length: 1500 }, (_, n) => [
    `m${n}.py`,
    `from hub import hub\ndef f${n}(): return hub()\n`,
  ]);
  const { cli, pleat } = createProject({ ...Object.fromEntries(files), "hub.py": "def hub(): pass\n" });
  const built = await import(new URL("../../dist/index.js", import.meta.url).href);
  const project = built.openProject({ root: pleat.root });
  const stop = new AbortController();
  await expect(
    project.index({}, { signal: stop.signal, onProgress: ({ done }) => done > 600 && stop.abort() }),
  ).rejects.toThrow();
  const totals = new Map();
  await project.index({}, { onProgress: ({ phase, total }) => totals.set(phase, total) });
  await project.close();
  expect(totals.get("parsing")).toBeLessThanOrEqual(1101);
  expect(totals.get("resolving")).toBe(1501);
  expect(JSON.parse(cli("refs", "hub", "--json").stdout).callers).toHaveLength(1500);
});

test("a file or a request past its limit is refused with the reason", async () => {
  const { pleat } = createProject({ ...CODE, "huge.py": "#\n".repeat(LIMITS.fileBytes / 2 + 1) });
  expect((await pleat.index()).skipped).toEqual([{ path: "huge.py", reason: "larger than 8 MiB" }]);
  expect(await failureOf(pleat.search({ query: "a".repeat(LIMITS.requestBytes) }))).toMatchObject({
    code: "LIMIT_EXCEEDED",
  });
});

test("state is migrated forwards, and a newer release's is refused", () => {
  const folder = scratchFolder();
  const first = {
    name: "notes",
    migrations: ["CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')"],
  };
  const second = {
    name: "notes",
    migrations: [...first.migrations, "ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 0"],
  };
  const notesUnder = (format: typeof first) => {
    const state = new StateDatabase(folder);
    try {
      return state.use(format).all("SELECT * FROM notes");
    } finally {
      state.close();
    }
  };
  expect(notesUnder(first)).toEqual([{ text: "kept" }]);
  expect(notesUnder(second)).toEqual([{ text: "kept", stars: 0 }]);
  expect(() => notesUnder(first)).toThrow(/newer release/);
});

test("a damaged state.db is reported and kept", () => {
  const { cli, write, read } = createProject({ ...CODE });
  write({ ".pleat/state.db": "nonsense".repeat(1000) });
  expect(cli("expand", "a")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("state.db is damaged"),
  });
  expect(read(".pleat/state.db")).toBe("nonsense".repeat(1000));
});
