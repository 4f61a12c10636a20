import { chmodSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemCodeOf } from "./errors.ts";
import { beforeProcessEnds } from "./processes.ts";

/** Lends `work` a folder that only this user can enter, and removes it afterwards, on a signal too. */
export async function withScratchFolder<T>(
  purpose: string,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const scratch = openScratchFolder(purpose);
  try {
    return await work(scratch.path);
  } finally {
    scratch.remove();
  }
}

/** For a folder that outlives its call. */
export function openScratchFolder(purpose: string): { path: string; remove: () => void } {
  const path = realpathSync.native(mkdtempSync(join(tmpdir(), `pleat-${purpose}-`)));
  const forget = beforeProcessEnds(() => remove(path));
  return {
    path,
    remove: () => {
      forget();
      remove(path);
    },
  };
}

function remove(folder: string): void {
  const options = { recursive: true, force: true, maxRetries: 5 };
  try {
    rmSync(folder, options);
  } catch (error) {
    if (!/^(?:EACCES|EPERM|ENOTEMPTY)$/.test(systemCodeOf(error) ?? "")) throw error;
    makeWritable(folder);
    rmSync(folder, options);
  }
}

/** Tests leave read-only folders behind. */
function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
}
