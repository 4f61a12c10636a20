import { truncateSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Database, isBusy, isCorruption } from "./sqlite.ts";

/**
 * Runs `work` while no other process or connection holds the lock at `path`. The lock is SQLite's
 * file lock, so the system releases it when its holder dies.
 */
export async function withLock<T>(
  path: string,
  work: (hasWaited: boolean) => T | Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const database = new Database(path, 0);
  try {
    let waits = 0;
    while (!tryLock(database, path))
      await sleep(Math.random() * Math.min(50, 2 * ++waits), undefined, { signal });
    return await work(waits > 0);
  } finally {
    database.close();
  }
}

function tryLock(database: Database, path: string): boolean {
  try {
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    // The file is always empty when we made it, and nobody can hold a lock on a garbled one.
    if (isCorruption(error)) truncateSync(path);
    else if (!isBusy(error)) throw error;
    return false;
  }
}
