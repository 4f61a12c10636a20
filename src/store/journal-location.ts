import { existsSync } from "node:fs";
import { join } from "node:path";
import type { StateDirectory } from "../workspace/state-directory.ts";

/** The record of the change set that is being written. It exists only until that is complete. */
export const PENDING_RECORD = "pending.json";

export function journalFolder(directory: StateDirectory): string {
  return join(directory.path, "journal");
}

/** Every call asks this first, so it costs one system call. */
export function hasPendingChange(directory: StateDirectory): boolean {
  return existsSync(join(journalFolder(directory), PENDING_RECORD));
}
