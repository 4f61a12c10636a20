// What a change set has done to the disk so far, and the way back.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PleatError } from "../../base/errors.ts";
import { childPath, directoryOf } from "../../base/paths.ts";
import { requireOwnPath } from "../guards/paths.ts";
import {
  hashOnDisk,
  makeDirectory,
  moveFile,
  removeEmptyDirectory,
  removeFile,
  syncDirectory,
  writeNewFile,
  writeTimeOf,
} from "./files.ts";
import type { ChangeRecord, Journal } from "./journal.ts";

export type FileState = ChangeRecord["files"][number] & {
  readonly index: number;
  /** Which of the set's two texts the file holds now. */
  readonly holds: "before" | "after" | "neither";
  /** The commit may have got as far as this file. */
  readonly wasReached: boolean;
  /** It is as the commit left it. The same bytes, saved by someone else, are theirs. */
  readonly isOurs: boolean;
};

export function survey(root: string, journal: Journal, record: ChangeRecord): FileState[] {
  const times = journal.writeTimes(record.id);
  // Files are renamed into place in order, and only once all are staged.
  let wasReached = times !== undefined || !record.hasWriteTimes;
  return record.files.map((file, index) => {
    const isOwn = isOwnPath(root, file.path);
    wasReached &&= !isOwn || !existsSync(join(root, stagedPath(record, index)));
    const now = isOwn ? hashOnDisk(root, file.path) : "other";
    const holds = now === file.before ? "before" : now === file.after ? "after" : "neither";
    const isOurs =
      holds === "after" &&
      wasReached &&
      (!times || now === null || times[index] === writeTimeOf(join(root, file.path)));
    return { ...file, index, holds, wasReached, isOurs };
  });
}

/** Gives the files their earlier bytes. It can be cut short and run again. */
export function restore(
  root: string,
  journal: Journal,
  record: ChangeRecord,
  files: readonly FileState[],
): void {
  for (const { path, index, before, after, ownership } of files) {
    // A name of its own, since a staged file stands for a file that was never reached.
    const draft = join(root, `${stagedPath(record, index)}~`);
    removeFile(draft);
    if (before !== null) {
      makeDirectory(dirname(draft));
      writeNewFile(draft, journal.beforeImage(record, index), ownership);
    }
    // Editors take no lock, so this is checked at the last moment.
    if (hashOnDisk(root, path) !== after) removeFile(draft);
    else if (before === null) removeFile(join(root, path));
    else moveFile(draft, join(root, path));
  }
}

/** Removes the set's temporary files, but for those that are `spared`. */
export function removeStaged(root: string, record: ChangeRecord, spared: readonly string[] = []): void {
  // Last first: until the first has gone, none of the rest is taken for a file that was written.
  for (const [index, { path }] of [...record.files.entries()].reverse()) {
    const staged = stagedPath(record, index);
    if (!isOwnPath(root, path) || spared.includes(staged)) continue;
    removeFile(join(root, `${staged}~`));
    removeFile(join(root, staged));
  }
}

export function removeEmptyFolders(root: string, outermostFirst: readonly string[]): void {
  for (const folder of outermostFirst.toReversed())
    if (isOwnPath(root, folder)) removeEmptyDirectory(join(root, folder));
}

/** A project path beside its file, as a rename is atomic only within one file system. */
export function stagedPath({ id, files }: ChangeRecord, index: number): string {
  return childPath(directoryOf(files[index]?.path ?? ""), `.pleat-${id}-${index}.tmp`);
}

export function syncParents(root: string, { files, folders }: ChangeRecord): void {
  const paths = [...files.map(({ path }) => path), ...folders].filter((path) => isOwnPath(root, path));
  for (const folder of new Set(paths.map((path) => dirname(join(root, path)))))
    if (existsSync(folder)) syncDirectory(folder);
}

function isOwnPath(root: string, path: string): boolean {
  try {
    requireOwnPath(root, path);
    return true;
  } catch (error) {
    if (error instanceof PleatError) return false;
    throw error;
  }
}
