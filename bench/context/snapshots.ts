// One database for each repository holds its tasks, and all that ranking may ask of their commits.
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../src/base/collections.ts";
import { LIMITS } from "../../src/base/limits.ts";
import { readLog } from "../../src/context/ranking/history.ts";
import { Database } from "../../src/store/sqlite.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { readGit } from "../../src/workspace/git.ts";
import { ignoredBy, restrictedBy } from "../../src/workspace/patterns.ts";
import { CACHE, run } from "../support/corpora.ts";
import type { Task } from "./tasks.ts";
import { type Version, readVersion, unreadVersion } from "./versions.ts";

export const SNAPSHOTS = join(CACHE, "context-snapshots-1");

const SCHEMA = `
  PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS tasks (id TEXT PRIMARY KEY, task TEXT, time INTEGER, versions TEXT, log TEXT);
  CREATE TABLE IF NOT EXISTS versions (id INTEGER PRIMARY KEY, name TEXT UNIQUE, row TEXT, stems BLOB, names BLOB);
  CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, text TEXT);
  CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY, outline BLOB, refs BLOB);
  CREATE TABLE IF NOT EXISTS links (task TEXT, id INTEGER, data BLOB, PRIMARY KEY (task, id));`;

interface TreeEntry {
  readonly mode: string;
  readonly object: string;
  readonly path: string;
}

export function openSnapshots(repository: string): Database {
  mkdirSync(SNAPSHOTS, { recursive: true });
  const database = new Database(join(SNAPSHOTS, `${repository}.db`));
  database.exec(SCHEMA);
  return database;
}

/** By repository, oldest first. */
export function snapshotTasks(): Task[] {
  mkdirSync(SNAPSHOTS, { recursive: true });
  return readdirSync(SNAPSHOTS)
    .filter((name) => name.endsWith(".db"))
    .sort()
    .flatMap((name) => {
      const database = openSnapshots(name.slice(0, -".db".length));
      const rows = database.all<{ task: string }>("SELECT task FROM tasks ORDER BY time, id");
      database.close();
      return rows.map(({ task }) => JSON.parse(task) as Task);
    });
}

/** Goes on where an earlier run stopped. */
export async function takeSnapshots(tasks: readonly Task[]): Promise<void> {
  for (const [repository, group] of groupBy(tasks, (task) => task.repository)) {
    const database = openSnapshots(repository);
    for (const task of group)
      if (!database.get("SELECT 1 FROM tasks WHERE id = ?", task.id)) await takeSnapshot(database, task);
    database.close();
    console.error(`${repository}: ${group.length} tasks`);
  }
}

async function takeSnapshot(database: Database, task: Task): Promise<void> {
  const config = loadConfig(SNAPSHOTS);
  const [isIgnored, isRestricted] = [ignoredBy(config), restrictedBy(config)];
  const nameOf = ({ object, path }: TreeEntry): string => `${object} ${path}`;
  const known = database.all<{ name: string; id: number }>("SELECT name, id FROM versions");
  const ids = new Map(known.map(({ name, id }) => [name, id]));
  const tree = treeOf(task).filter(({ path }) => !isIgnored(path));
  const fresh = tree.filter((entry) => !ids.has(nameOf(entry)));
  const blobs = readBlobs(task.origin, fresh);
  database.exec("BEGIN");
  for (const entry of fresh) {
    const { path, mode, object } = entry;
    const bytes = mode.startsWith("100") ? blobs.get(object) : undefined;
    let version = unreadVersion(path, isRestricted(path) ? "withheld" : "skipped");
    if (bytes && bytes.length <= LIMITS.fileBytes && !isRestricted(path))
      version = await readVersion(path, bytes, config);
    ids.set(nameOf(entry), addVersion(database, nameOf(entry), version));
  }
  database.run(
    "INSERT INTO tasks VALUES (?, ?, ?, ?, ?)",
    task.id,
    JSON.stringify(task),
    Number(run("git", ["log", "-1", "--format=%ct", task.base], task.origin)),
    JSON.stringify(tree.map((entry) => ids.get(nameOf(entry)))),
    JSON.stringify(readLog(task.origin, task.base)),
  );
  database.exec("COMMIT");
}

function addVersion(
  database: Database,
  name: string,
  { row, text, stems, names, documents }: Version,
): number {
  const sql = "INSERT INTO versions VALUES (NULL, ?, ?, ?, ?)";
  const { lastRowId: id } = database.run(sql, name, JSON.stringify(row), stems, names);
  database.run("INSERT INTO texts VALUES (?, ?)", id, text);
  if (documents)
    database.run("INSERT INTO documents VALUES (?, ?, ?)", id, documents.outline, documents.references);
  return id;
}

function treeOf({ origin, base }: Task): TreeEntry[] {
  const listing = run("git", ["ls-tree", "-r", "-z", base], origin);
  return [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)].map(([, mode = "", object = "", path = ""]) => ({
    mode,
    object,
    path,
  }));
}

/** By object id. A clone may lack its largest files. */
function readBlobs(origin: string, entries: readonly TreeEntry[]): Map<string, Buffer> {
  const output = readGit(
    origin,
    ["cat-file", "--batch"],
    entries.map(({ object }) => `${object}\n`).join(""),
  );
  if (!output) throw new Error(`Git could not read the files of ${origin}.`);
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < output.length;) {
    const start = output.indexOf("\n", at) + 1;
    const [object = "", , size] = output.toString("latin1", at, start - 1).split(" ");
    if (size !== undefined) blobs.set(object, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}
