import { type Stats, chmodSync, lstatSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { isMissingPath } from "./errors.ts";

/** Undefined where nothing is at the path, also where a file stands in place of one of its folders. */
export function lstatIfPresent(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (isMissingPath(error)) return undefined;
    throw error;
  }
}

/** A reader finds the old content or the new, never a part. Patches have a commit path of their own. */
export function replaceFile(path: string, content: string | Uint8Array, mode: number | undefined): void {
  const draft = `${path}.pleat-${process.pid}`;
  writeFileSync(draft, "", { flag: "wx", mode });
  try {
    // The umask may have taken bits away.
    if (mode !== undefined) chmodSync(draft, mode);
    writeFileSync(draft, content, { flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
