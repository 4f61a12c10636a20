// A change set whose process died is taken back, but never at the cost of what someone has done since.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { PleatError, messageOf } from "../../base/errors.ts";
import { sha256 } from "../../base/hashes.ts";
import { clip, listed } from "../../base/text.ts";
import { journalFolder } from "../../store/journal-location.ts";
import { readRawFile } from "../../workspace/disk.ts";
import { treeEntries } from "../../workspace/git-objects.ts";
import { gitRefusal, readGit } from "../../workspace/git.ts";
import { readBlobs } from "../../workspace/sparse.ts";
import type { StateDirectory } from "../../workspace/state-directory.ts";
import { gitDirectoryOf } from "../../workspace/worktrees.ts";
import { hashOnDisk } from "./files.ts";
import { halfWrittenNote } from "./foreign.ts";
import { type ChangeRecord, Journal, undoneIn } from "./journal.ts";
import {
  type FileState,
  removeEmptyFolders,
  removeStaged,
  restore,
  stagedPath,
  survey,
  syncParents,
} from "./written.ts";

export interface Recovery {
  /** What was found and done, for the reply. */
  readonly notice: string;
  /** `reported` is a set that came with a copy of the checkout. */
  readonly outcome: "taken back" | "complete" | "half applied" | "reported";
  readonly interrupted: ChangeRecord;
}

const MAX_LISTED = 6;

/** Call it under the write lock, where a change is pending. */
export function recover(root: string, stateDirectory: StateDirectory): Recovery | undefined {
  const journal = new Journal(stateDirectory);
  const record = journal.pending();
  try {
    if (record) return settle(root, journal, record);
    journal.setPendingAside();
    const claimed = journal.foreignPending();
    return (
      claimed && {
        outcome: "reported",
        interrupted: claimed,
        notice: halfWrittenNote(claimed, stateDirectory),
      }
    );
  } catch (error) {
    throw new PleatError(
      "IO_ERROR",
      `An interrupted patch could not be taken back: ${messageOf(error)} Fix the cause, or restore the files from ${journalFolder(stateDirectory)} and remove pending.json there.`,
    );
  }
}

function settle(root: string, journal: Journal, record: ChangeRecord): Recovery {
  const files = survey(root, journal, record);
  const staged = files.map(({ index }) => stagedPath(record, index));
  const committed = committedSince(root, record.time, [
    ...files.filter(({ isOurs }) => isOurs).map(({ path }) => path),
    ...staged.filter((path) => existsSync(join(root, path))),
  ]);
  const ours = files.filter(({ isOurs, path }) => isOurs && !committed.includes(path));
  const strays = staged.filter((path) => committed.includes(path));
  const told = (outcome: Recovery["outcome"], ...sentences: (string | false)[]): Recovery => ({
    outcome,
    interrupted: record,
    notice: [
      `Recovery: change ${record.id} (${clip(record.summary, 80)}) was interrupted.`,
      ...sentences,
      strays.length > 0 && `Its temporary files were committed; delete ${named(strays)}.`,
    ]
      .filter(Boolean)
      .join(" "),
  });

  const id = sha256(`recovery ${record.id}`).slice(0, 8);
  const begun = journal.record(id);
  const holdsChange = ({ holds, wasReached }: FileState): boolean =>
    holds === "after" || (holds === "neither" && wasReached);
  if (!begun && ours.length < files.length && files.every(holdsChange)) {
    removeStaged(root, record, strays);
    journal.complete(record.id);
    return told("complete", "All of it is in place, and has been worked on since, so nothing was reverted.");
  }

  // Where no file is as it was, someone may have finished the change in their own way.
  const isTakenOver = !begun && ours.length < files.length && files.every(({ holds }) => holds !== "before");
  const restored = isTakenOver ? [] : ours;
  const left = files.filter((file) => holdsChange(file) && !restored.includes(file)).map(({ path }) => path);
  const isRecorded = begun !== undefined || restored.length + left.length > 0;
  if (isRecorded) {
    const reversal = begun ?? reversalOf(id, record, restored);
    const interrupted = { id: record.id, summary: record.summary, files: record.files, left };
    const images = restored.map(({ path, after }) =>
      after === null ? undefined : readRawFile(root, path).bytes,
    );
    journal.add({ ...reversal, interrupted }, begun ? [] : images);
  }
  restore(root, journal, record, restored);
  removeStaged(root, record, strays);
  removeEmptyFolders(root, record.folders);
  syncParents(root, record);
  // Where someone has changed a file since, its old text may exist nowhere else.
  journal.abandon(isRecorded ? undefined : record.id);

  const reverted = (begun?.files ?? restored).map(({ path }) => path);
  return told(
    left.length > 0 ? "half applied" : "taken back",
    !isRecorded && "It had changed no file.",
    reverted.length > 0 && `Reverted ${named(reverted)}; undo ${id} reverses that.`,
    left.length > 0 &&
      `Left ${named(left)} alone, as work was done or committed since. The change may be half applied: check ${named(files.map(({ path }) => path))}.`,
  );
}

/** The recovery as a change set of its own, which can be undone like any other. */
function reversalOf(id: string, record: ChangeRecord, restored: readonly FileState[]): ChangeRecord {
  return {
    version: 1,
    id,
    fingerprint: record.fingerprint,
    time: Date.now(),
    summary: `recovery of ${record.id}`,
    folders: [],
    files: restored.map(({ path, before, after, ownership }) => ({
      path,
      before: after,
      after: before,
      ownership,
    })),
  };
}

/** Of these paths, the ones that a commit made after `time` holds as they are now. */
function committedSince(root: string, time: number, paths: readonly string[]): string[] {
  const git = gitDirectoryOf(root);
  if (git === undefined || paths.length === 0) return [];
  const moved = statSync(join(git, "logs", "HEAD"), { throwIfNoEntry: false });
  // A change back to the committed text is not thereby committed.
  if (moved && moved.mtimeMs < time) return [];
  const tree = treeEntries(root, "HEAD");
  if (!tree)
    return moved && gitRefusal(root) !== undefined ? paths.filter((path) => !path.endsWith(".tmp")) : [];
  const tracked = paths.filter((path) => tree.get(path)?.isFile && existsSync(join(root, path)));
  const blobs = readBlobs(
    root,
    tracked.map((path) => tree.get(path)?.id ?? ""),
  );
  // Git may change line endings as it stores a file.
  const stored = (bytes: Buffer | undefined): string | undefined =>
    bytes?.toString("latin1").replaceAll("\r\n", "\n");
  const wasDeleted = (path: string): boolean =>
    !tree.has(path) &&
    !existsSync(join(root, path)) &&
    Boolean(readGit(root, ["rev-list", "-1", "HEAD", "--", path])?.length);
  return [
    ...tracked.filter((path, index) => stored(blobs[index]) === stored(readRawFile(root, path).bytes)),
    ...paths.filter(wasDeleted),
  ];
}

/** A warning for each interrupted change of which the project may still hold a part. */
export function halfAppliedChanges(root: string, stateDirectory: StateDirectory): string[] {
  const journal = new Journal(stateDirectory);
  const history = journal.history();
  const copied = journal.foreignPending();
  const undone = undoneIn(history);
  const warnings = history.flatMap(({ id: recovery, interrupted, files: restored }) => {
    if (!interrupted) return [];
    const { id, summary, files, left } = interrupted;
    const kept = [...left, ...(undone.has(recovery) ? restored.map(({ path }) => path) : [])];
    if (kept.length === 0) return [];
    const now = files.map((file) => ({ ...file, hash: hashOnDisk(root, file.path) }));
    const holding = now.filter(({ path, before, hash }) => kept.includes(path) && hash !== before);
    if (holding.length === 0 || now.every(({ after, hash }) => hash === after)) return [];
    const paths = holding.map(({ path }) => path);
    const others = files.map(({ path }) => path).filter((path) => !paths.includes(path));
    const folder = journalFolder(stateDirectory);
    return `Change ${id} (${clip(summary, 80)}) was interrupted and may be half applied: check ${named(paths)}${others.length > 0 ? `, against ${named(others)}` : ""}. The earlier files are in ${join(folder, id)}. Finish or revert it; deleting ${join(folder, recovery)} ends this warning.`;
  });
  return copied && journal.has(copied.id) ? [halfWrittenNote(copied, stateDirectory), ...warnings] : warnings;
}

function named(paths: readonly string[]): string {
  return listed(paths, MAX_LISTED, ", ");
}
