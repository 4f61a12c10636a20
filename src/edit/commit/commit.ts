import { existsSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { PleatError, messageOf } from "../../base/errors.ts";
import { sha256 } from "../../base/hashes.ts";
import { ancestorsOf } from "../../base/paths.ts";
import { beforeProcessEnds } from "../../base/processes.ts";
import { hasPendingChange } from "../../store/journal-location.ts";
import { withLock } from "../../store/process-lock.ts";
import { type StateDirectory, writeLocksOf } from "../../workspace/state-directory.ts";
import { requireOwnPath, requireWritable } from "../guards/paths.ts";
import {
  type Ownership,
  hashOnDisk,
  makeDirectory,
  moveFile,
  removeFile,
  writeNewFile,
  writeTimeOf,
} from "./files.ts";
import { type ChangeRecord, Journal, newChangeId } from "./journal.ts";
import { type Recovery, recover } from "./recovery.ts";
import { removeEmptyFolders, removeStaged, restore, stagedPath, survey, syncParents } from "./written.ts";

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
  readonly beforeWrite?: ((intent: Intent) => Promise<void>) | undefined;
  onRecovery(recovery: Recovery): void;
}

/** A change set that is about to be written: enough for another process to find out whether it was. */
export interface Intent {
  readonly id: string;
  readonly fingerprint: string;
  readonly isUndo: boolean;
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

export type Commit = (writes: readonly FileWrite[], label: ChangeLabel) => Promise<Committed>;

/** The one way to write to a project: `work` runs alone, after any interrupted change has been settled. */
export function withWriteLock<T>(place: Place, work: (commit: Commit) => T | Promise<T>): Promise<T> {
  const { root, stateDirectory, signal } = place;
  const journal = new Journal(stateDirectory);
  const locked = async (): Promise<T> => {
    let done: string | undefined;
    // A listener runs between turns of the event loop, and a commit takes one turn: so a signal waits for it.
    const stopListening = beforeProcessEnds(() => {
      if (done) writeSync(process.stderr.fd, `Interrupted, but change ${done} was written in full.\n`);
    });
    try {
      const recovery = hasPendingChange(stateDirectory) ? recover(root, stateDirectory) : undefined;
      if (recovery) place.onRecovery(recovery);
      return await work(async (writes, label) => {
        let id = label.proposal ?? newChangeId();
        while (journal.has(id)) id = newChangeId();
        const isUndo = label.undoes !== undefined;
        await place.beforeWrite?.({ id, fingerprint: stateDirectory.fingerprint, isUndo });
        const committed = commit(place, journal, writes, { ...label, id });
        done = id;
        return committed;
      });
    } finally {
      // Two turns hold one whole poll, which delivers a signal that has waited.
      await nextTurn();
      await nextTurn();
      stopListening();
    }
  };
  const lockEach = ([lock, ...rest]: readonly string[]): Promise<T> =>
    lock === undefined ? locked() : withLock(lock, () => lockEach(rest), signal);
  return lockEach(writeLocksOf(root, stateDirectory));
}

export function hashOf(bytes: Buffer | undefined): string | null {
  return bytes ? sha256(bytes) : null;
}

export function changedSincePlanned(root: string, writes: readonly FileWrite[]): string[] {
  return writes
    .filter(({ path, before }) => hashOnDisk(root, path) !== hashOf(before))
    .map(({ path }) => path);
}

function commit(
  place: Place,
  journal: Journal,
  writes: readonly FileWrite[],
  label: ChangeLabel & { id: string },
): Committed {
  const { root } = place;
  const { id, emptied = [], ...described } = label;
  for (const { path, before, ownership } of writes) {
    requireOwnPath(root, path);
    if (before && ownership) requireWritable(root, path, ownership.mode);
  }
  const parents = writes.flatMap(({ path, before }) => (before ? [] : ancestorsOf(path).reverse()));
  const record: ChangeRecord = {
    version: 1,
    id,
    fingerprint: place.stateDirectory.fingerprint,
    time: Date.now(),
    ...described,
    hasWriteTimes: true,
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
    writeAll(root, journal, record, writes);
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
function writeAll(root: string, journal: Journal, record: ChangeRecord, writes: readonly FileWrite[]): void {
  const staged = (index: number): string => join(root, stagedPath(record, index));
  for (const folder of record.folders) makeDirectory(join(root, folder));
  for (const [index, { after, ownership }] of writes.entries())
    if (after) writeNewFile(staged(index), after, ownership);
  journal.setWriteTimes(
    record.id,
    writes.map(({ after }, index) => (after ? writeTimeOf(staged(index)) : "")),
  );
  for (const [index, { path, after }] of writes.entries()) {
    // Editors take no lock, so this is checked at the last moment.
    if (hashOnDisk(root, path) !== record.files[index]?.before)
      throw new PleatError("FILE_CHANGED", `${path} changed meanwhile, so nothing was written. Try again.`);
    if (after) moveFile(staged(index), join(root, path));
    else removeFile(join(root, path));
  }
  syncParents(root, record);
}

function takeBack(root: string, journal: Journal, record: ChangeRecord, cause: unknown): unknown {
  try {
    const files = survey(root, journal, record);
    // First, as they may hold the space that restoring needs.
    removeStaged(root, record);
    restore(
      root,
      journal,
      record,
      files.filter(({ isOurs }) => isOurs),
    );
    removeEmptyFolders(root, record.folders);
    syncParents(root, record);
    // Where someone has changed a file since, its old text may exist nowhere else.
    journal.abandon(files.some(({ holds }) => holds === "neither") ? undefined : record.id);
  } catch (error) {
    return new PleatError(
      "IO_ERROR",
      `${messageOf(cause)}; then restoring failed: ${messageOf(error)}. Fix the cause; the next call restores the files.`,
    );
  }
  if (cause instanceof PleatError) return cause;
  return new PleatError("IO_ERROR", `${messageOf(cause)}. Nothing was changed. Fix the cause and try again.`);
}
