// Files that git tracks and a sparse checkout leaves off the disk.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readGit, readGitList } from "./git.ts";
import { gitDirectoryOf } from "./worktrees.ts";

/** Each path with the id of its blob. */
export function notCheckedOut(root: string): Map<string, string> {
  const git = gitDirectoryOf(root);
  if (git === undefined || !existsSync(join(git, "info", "sparse-checkout"))) return new Map();
  const entries = readGitList(root, ["ls-files", "-z", "-t", "--stage"]) ?? [];
  return new Map(
    entries.flatMap((entry) => {
      const [, blob, path] = /^S 100\d+ (\w+) 0\t([^]*)$/.exec(entry) ?? [];
      return blob && path && !existsSync(join(root, path)) ? [[path, blob] as const] : [];
    }),
  );
}

/** Unmasked bytes, as from `readRawFile`. Undefined for a blob that a partial clone lacks. */
export function readBlobs(root: string, blobs: readonly string[]): (Buffer | undefined)[] {
  if (blobs.length === 0) return [];
  const output = readGit(root, ["cat-file", "--batch"], `${blobs.join("\n")}\n`);
  let at = 0;
  return blobs.map(() => {
    const start = (output?.indexOf("\n", at) ?? -1) + 1;
    const size = Number(/ blob (\d+)\n$/.exec(output?.toString("latin1", at, start) ?? "")?.[1]);
    at = Number.isNaN(size) ? start : start + size + 1;
    return Number.isNaN(size) ? undefined : output?.subarray(start, start + size);
  });
}
