import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PleatError, messageOf } from "../../base/errors.ts";
import { sha256 } from "../../base/hashes.ts";
import { ancestorsOf } from "../../base/paths.ts";
import { hasPendingChange, journalFolder } from "../../store/journal-location.ts";
import { withLock } from "../../store/process-lock.ts";
import { forgetFilesListedAhead } from "../../workspace/git.ts";
import type { StateDirectory } from "../../workspace/state-directory.ts";
import { requireOwnPath, requireWritable } from "../guards/paths.ts";
import {
  type Ownership,
  hashOnDisk,
  makeDirectory,
  moveFile,
  removeEmptyDirectory,
  removeFile,
  syncDirectory,
  writeNewFile,
} from "./files.ts";
import { halfWrittenNote } from "./foreign.ts";
import { type ChangeRecord, Journal, newChangeId } from "./journal.ts";

/** One file's raw bytes before and after; undefined where it does not exist. */
export interface FileWrite {
  readonly path: string;
  readonly before: Buffer | undefined;
  readonly after: Buffer | undefined;
  readonly ownership: Ownership | undefined;
}

export interface Place {
  readonly root: string;
  readonly stateDirectory: StateDirectory;
  readonly signal: AbortSignal | undefined;
}

export interface Committed {
  readonly record: ChangeRecord;
  /** What went wrong once the change was complete. */
  readonly notes: readonly string[];
}

export interface ChangeLabel extends Pick<ChangeRecord, "summary" | "proposal" | "undoes"> {
  /** Folders to remove afterwards if they are empty, outermost first. */
  readonly emptied?: readonly string[];
}

export type Commit = (writes: readonly FileWrite[], label: ChangeLabel) => Committed;

/** The one way to write to a project: `work` runs alone, after any interrupted change has been taken back. */
export function withWriteLock<T>(place: Place, work: (commit: Commit) => T | Promise<T>): Promise<T> {
  const journal = new Journal(place.stateDirectory);
  forgetFilesListedAhead(place.root);
  const locked = (): T | Promise<T> => {
    if (hasPendingChange(place.stateDirectory)) recover(place, journal);
    return work((writes, label) => commit(place, journal, writes, label));
  };
  return withLock(join(place.stateDirectory.path, "write.lock"), locked, place.signal);
}

export function hashOf(bytes: Buffer | undefined): string | null {
  return bytes ? sha256(bytes) : null;
}

export function changedSincePlanned(root: string, writes: readonly FileWrite[]): string[] {
  return writes
    .filter(({ path, before }) => hashOnDisk(root, path) !== hashOf(before))
    .map(({ path }) => path);
}

function commit(place: Place, journal: Journal, writes: readonly FileWrite[], label: ChangeLabel): Committed {
  const { root } = place;
  const { emptied = [], ...described } = label;
  for (const { path, before, ownership } of writes) {
    requireOwnPath(root, path);
    if (before && ownership) requireWritable(root, path, ownership.mode);
  }
  let id = label.proposal ?? newChangeId();
  while (journal.has(id)) id = newChangeId();
  const parents = writes.flatMap(({ path, before }) => (before ? [] : ancestorsOf(path).reverse()));
  const record: ChangeRecord = {
    version: 1,
    id,
    fingerprint: place.stateDirectory.fingerprint,
    time: Date.now(),
    ...described,
    folders: [...new Set(parents)].filter((folder) => !existsSync(join(root, folder))),
    files: writes.map(({ path, before, after, ownership }) => ({
      path,
      before: hashOf(before),
      after: hashOf(after),
      ownership,
    })),
  };
  try {
    journal.begin(
      record,
      writes.map(({ before }) => before),
    );
    writeAll(root, record, writes);
    journal.complete(id);
  } catch (error) {
    throw takeBack(root, journal, record, error);
  }
  try {
    journal.flush();
    removeEmptyFolders(root, emptied);
    journal.prune(id);
    return { record, notes: [] };
  } catch (error) {
    return {
      record,
      notes: [`The change is written, but its journal could not be tidied: ${messageOf(error)}`],
    };
  }
}

/** All that needs space comes first, so a full disk stops the commit before any file has changed. */
function writeAll(root: string, record: ChangeRecord, writes: readonly FileWrite[]): void {
  for (const folder of record.folders) makeDirectory(join(root, folder));
  for (const [index, { after, ownership }] of writes.entries())
    if (after) writeNewFile(stagedPath(root, record, index), after, ownership);
  for (const [index, { path, after }] of writes.entries()) {
    // Editors take no lock, so this is checked at the last moment.
    if (hashOnDisk(root, path) !== record.files[index]?.before)
      throw new PleatError("FILE_CHANGED", `${path} changed meanwhile, so nothing was written. Try again.`);
    if (after) moveFile(stagedPath(root, record, index), join(root, path));
    else removeFile(join(root, path));
  }
  syncParents(root, record);
}

function takeBack(root: string, journal: Journal, record: ChangeRecord, cause: unknown): unknown {
  try {
    rollBack(root, journal, record);
  } catch (error) {
    return new PleatError(
      "IO_ERROR",
      `${messageOf(cause)}; then restoring failed: ${messageOf(error)}. Fix the cause; the next call restores the files.`,
    );
  }
  if (cause instanceof PleatError) return cause;
  return new PleatError("IO_ERROR", `${messageOf(cause)}. Nothing was changed. Fix the cause and try again.`);
}

function recover({ root, stateDirectory }: Place, journal: Journal): void {
  const record = journal.pending();
  try {
    if (record) rollBack(root, journal, record);
    else {
      journal.setPendingAside();
      const claimed = journal.foreignPending();
      if (claimed) process.emitWarning(halfWrittenNote(claimed, stateDirectory));
    }
  } catch (error) {
    throw new PleatError(
      "IO_ERROR",
      `An interrupted patch could not be taken back: ${messageOf(error)} Fix the cause, or restore the files from ${journalFolder(stateDirectory)} and remove pending.json there.`,
    );
  }
}

/** Restores only files that still hold what we wrote. It can itself be cut short and run again. */
function rollBack(root: string, journal: Journal, record: ChangeRecord): void {
  let keepsBackups = false;
  for (const [index, { path, before, after, ownership }] of record.files.entries()) {
    if (!isOwnPath(root, path)) {
      keepsBackups = true;
      continue;
    }
    const staged = stagedPath(root, record, index);
    removeFile(staged);
    const now = hashOnDisk(root, path);
    if (now !== after) keepsBackups ||= now !== before;
    else if (before === null) removeFile(join(root, path));
    else {
      makeDirectory(dirname(staged));
      writeNewFile(staged, journal.beforeImage(record, index), ownership);
      moveFile(staged, join(root, path));
    }
  }
  removeEmptyFolders(root, record.folders);
  syncParents(root, record);
  // Where someone has changed a file since, its old text exists nowhere else.
  journal.abandon(keepsBackups ? undefined : record.id);
}

function removeEmptyFolders(root: string, outermostFirst: readonly string[]): void {
  for (const folder of outermostFirst.toReversed())
    if (isOwnPath(root, folder)) removeEmptyDirectory(join(root, folder));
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

/** Beside its file, as a rename is atomic only within one file system. */
function stagedPath(root: string, { id, files }: ChangeRecord, index: number): string {
  return join(dirname(join(root, files[index]?.path ?? "")), `.pleat-${id}-${index}.tmp`);
}

function syncParents(root: string, { files, folders }: ChangeRecord): void {
  const paths = [...files.map(({ path }) => path), ...folders].filter((path) => isOwnPath(root, path));
  for (const folder of new Set(paths.map((path) => dirname(join(root, path)))))
    if (existsSync(folder)) syncDirectory(folder);
}
