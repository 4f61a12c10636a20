import { existsSync } from "node:fs";
import { Database, isCorruption } from "./sqlite.ts";

/** Throws where SQLite does not load, or lacks the full-text search that the index needs. */
export function sqliteVersion(): string {
  const database = new Database(":memory:");
  try {
    database.exec("CREATE VIRTUAL TABLE trial USING fts5(words)");
    return database.get<{ version: string }>("SELECT sqlite_version() AS version")?.version ?? "";
  } finally {
    database.close();
  }
}

/** Reads every page. A file that is not there is not damaged. */
export function isDamaged(path: string): boolean {
  if (!existsSync(path)) return false;
  const database = new Database(path);
  try {
    return database.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check !== "ok";
  } catch (error) {
    if (isCorruption(error)) return true;
    throw error;
  } finally {
    database.close();
  }
}
