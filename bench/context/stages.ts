// What each stage makes of each task is kept on disk, so that an experiment repeats only the stages that it changes.
// It holds numbers and paths, and none of the projects' text.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { CACHE } from "../support/corpora.ts";
import { type Snapshot, snapshotsOf } from "./snapshot-view.ts";
import { snapshotTasks } from "./snapshots.ts";
import { type TaskLabel, labelOf } from "./tasks.ts";

const SIGNALS = join(CACHE, "context-signals-1");
const TASKS_FILE = join(SIGNALS, "tasks.json");

/** Each depends on those before it. */
export const STAGES = ["files", "passages", "packets"] as const;
export type Stage = (typeof STAGES)[number];

/** The tasks that have snapshots; without any, those of the last run. */
export function stagedTasks(): TaskLabel[] {
  const tasks = snapshotTasks().map(labelOf);
  mkdirSync(SIGNALS, { recursive: true });
  if (tasks.length > 0) writeFileSync(TASKS_FILE, JSON.stringify(tasks));
  return existsSync(TASKS_FILE) ? (JSON.parse(readFileSync(TASKS_FILE, "utf8")) as TaskLabel[]) : [];
}

export function forgetFrom(first: Stage): void {
  for (const name of STAGES.slice(STAGES.indexOf(first)))
    rmSync(join(SIGNALS, name), { recursive: true, force: true });
}

export async function stage<T>(
  name: Stage,
  tasks: readonly TaskLabel[],
  work: (snapshot: Snapshot) => T | Promise<T>,
): Promise<T[]> {
  const fileOf = ({ id }: { id: string }): string => join(SIGNALS, name, id);
  mkdirSync(join(SIGNALS, name), { recursive: true });
  for await (const snapshot of snapshotsOf(tasks.filter((task) => !existsSync(fileOf(task))))) {
    const file = fileOf(snapshot.task);
    writeFileSync(`${file}.partial`, serialize(await work(snapshot)));
    renameSync(`${file}.partial`, file);
  }
  return tasks.map((task) => deserialize(readFileSync(fileOf(task))) as T);
}
