import { type Stats, closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PleatError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";

/** A hint that a file is unchanged. The change time catches edits that keep size and mtime. */
export function stampOf(stats: Stats): string {
  return `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;
}

/** Whether a further write could still land on the same tick of the file system's clock. */
export function isTooRecent(stats: Stats, now: number): boolean {
  const tick = stats.ctimeMs % 1000 === 0 ? 2500 : 50;
  return Math.abs(now - stats.ctimeMs) < tick;
}

/**
 * A file's unmasked bytes. They may go to `analyzeFile`, `applyMask` and the commit path, and nowhere
 * else. It follows no symlink at the last step, and does not wait for a pipe.
 */
export function readRawFile(
  root: string,
  path: string,
  limit: number = LIMITS.fileBytes,
): { bytes: Buffer; stats: Stats } {
  const descriptor = openSync(
    join(root, path),
    constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
  );
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new PleatError("UNSUPPORTED", "not a regular file");
    if (stats.size > limit) {
      throw new PleatError("LIMIT_EXCEEDED", `larger than ${limit / 2 ** 20} MiB`);
    }
    return { bytes: readFileSync(descriptor), stats };
  } finally {
    closeSync(descriptor);
  }
}
