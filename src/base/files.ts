import fs, { type Stats, chmodSync, lstatSync, rmSync, writeFileSync } from "node:fs";
import { isMissingPath, systemCodeOf } from "./errors.ts";

const BUSY_ATTEMPTS = 10;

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
    moveFile(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Windows cannot rename over an open file, and a virus scanner or an indexer may hold one for a moment. */
export function moveFile(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      const code = systemCodeOf(error) ?? "";
      if (process.platform !== "win32" || !["EPERM", "EBUSY", "EACCES"].includes(code)) throw error;
      if (attempt === BUSY_ATTEMPTS)
        throw Object.assign(error as Error, { message: `${code}: another program may have ${to} open` });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20 * attempt);
    }
  }
}
