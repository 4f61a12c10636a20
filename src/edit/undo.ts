import { PleatError, messageOf } from "../base/errors.ts";
import { listed, plural } from "../base/text.ts";
import type { Answer } from "../read/answer.ts";
import { readRawFile } from "../workspace/disk.ts";
import { restrictedBy } from "../workspace/patterns.ts";
import { type FileWrite, hashOf, withWriteLock } from "./commit/commit.ts";
import { hashOnDisk } from "./commit/files.ts";
import { foreignNotes } from "./commit/foreign.ts";
import { type ChangeRecord, Journal, undoneIn } from "./commit/journal.ts";
import { requireOwnPath } from "./guards/paths.ts";
import type { EditCall } from "./patch.ts";

const MAX_NAMED_FILES = 12;

export interface ChangeSet {
  id: string;
  /** ISO 8601. */
  time: string;
  summary: string;
  files: string[];
  undone: boolean;
}

export interface UndoResult {
  status: "undone" | "listed";
  /** The undo's own change set: undo that to redo. */
  id?: string;
  /** The one that was taken back; or the list, newest first. */
  change_sets: ChangeSet[];
  notes?: string[];
}

const MAX_LISTED = 20;

export function listChanges({ stateDirectory }: EditCall): Answer<UndoResult> {
  const journal = new Journal(stateDirectory);
  const history = undoableIn(journal);
  const undone = undoneIn(history);
  const sets = history.map((record) => describe(record, undone.has(record.id)));
  const lines = sets
    .slice(0, MAX_LISTED)
    .map(
      (set) =>
        `${set.id} ${set.time.slice(0, 19)}Z ${set.summary} (${plural(set.files.length, "file")}${set.undone ? ", undone" : ""})`,
    );
  if (sets.length > MAX_LISTED) lines.push(`… and ${sets.length - MAX_LISTED} older; --json lists them`);
  const notes = foreignNotes(journal, stateDirectory);
  return {
    data: { status: "listed", change_sets: sets, ...(notes.length > 0 && { notes }) },
    text: [...lines, ...notes].join("\n") || "No change is on record.",
  };
}

/** Without an id, the latest patch that still stands, so that repeating it goes further back. */
export async function undoChange(call: EditCall, id: string | undefined): Promise<Answer<UndoResult>> {
  const { outcome, interrupted } = call.recovered ?? {};
  // Whoever asks for an undo straight after a cut means the change that was cut, not its recovery.
  if (interrupted && (id?.trim() ?? interrupted.id) === interrupted.id) {
    if (outcome === "half applied")
      throw new PleatError("FILE_CHANGED", `Change set ${interrupted.id} could not be undone in full.`);
    if (outcome === "taken back")
      return {
        data: { status: "undone", change_sets: [describe(interrupted, true)] },
        text: `undid ${interrupted.id} (${interrupted.summary})`,
      };
  }
  const journal = new Journal(call.stateDirectory);
  const [record, committed] = await withWriteLock(call, async (commit) => {
    const chosen = choose(undoableIn(journal), id?.trim(), () => foreignNotes(journal, call.stateDirectory));
    const writes = chosen.files.map((_, index) => reversal(call, journal, chosen, index));
    call.forbidRetry();
    return [
      chosen,
      await commit(writes, { summary: `undo ${chosen.id}`, undoes: chosen.id, emptied: chosen.folders }),
    ] as const;
  });
  const set = describe(record, true);
  const notes = [...committed.notes];
  await call
    .reindex(set.files)
    .catch((error: unknown) => notes.push(`The index could not be refreshed: ${messageOf(error)}`));
  return {
    data: {
      status: "undone",
      id: committed.record.id,
      change_sets: [set],
      ...(notes.length > 0 && { notes }),
    },
    text: [
      `undid ${record.id} (${record.summary}): ${listed(set.files, MAX_NAMED_FILES, ", ")}`,
      ...notes,
    ].join("\n"),
  };
}

/** A recovery that reverted nothing is on record only for `status`. */
function undoableIn(journal: Journal): ChangeRecord[] {
  return journal.history().filter(({ files }) => files.length > 0);
}

function choose(
  history: readonly ChangeRecord[],
  id: string | undefined,
  whyMissing: () => string[],
): ChangeRecord {
  const undone = undoneIn(history);
  const candidates = history.filter((record) =>
    id === undefined ? record.undoes === undefined : record.id === id || record.proposal === id,
  );
  const chosen = candidates.find((record) => !undone.has(record.id));
  if (chosen) return chosen;
  if (id !== undefined && candidates.length > 0)
    throw new PleatError("TARGET_NOT_FOUND", `Change set ${id} is undone already. See undo --list.`);
  const problem =
    id === undefined ? "There is no change to undo." : `There is no change set ${id}. See undo --list.`;
  throw new PleatError("TARGET_NOT_FOUND", [problem, ...whyMissing()].join(" "));
}

function reversal(
  { root, config }: EditCall,
  journal: Journal,
  record: ChangeRecord,
  index: number,
): FileWrite {
  const { path, before, after, ownership } = record.files[index] as ChangeRecord["files"][number];
  requireOwnPath(root, path);
  if (restrictedBy(config)(path))
    throw new PleatError(
      "ACCESS_RESTRICTED",
      `${path} is now restricted by restrictPatterns. Ask the user about it.`,
    );
  const now = after !== null && hashOnDisk(root, path) === after ? readRawFile(root, path) : undefined;
  if (after === null ? hashOnDisk(root, path) !== null : hashOf(now?.bytes) !== after) {
    const backup = before === null ? "" : ` Its earlier text is in ${journal.backupPath(record.id, index)}.`;
    throw new PleatError(
      "FILE_CHANGED",
      `${path} has changed since ${record.id}, so nothing was undone. Undo the later changes first.${backup}`,
      { path },
    );
  }
  return {
    path,
    before: now?.bytes,
    after: before === null ? undefined : journal.beforeImage(record, index),
    ownership: now ? { mode: now.stats.mode & 0o7777, uid: now.stats.uid, gid: now.stats.gid } : ownership,
  };
}

function describe({ id, time, summary, files }: ChangeRecord, undone: boolean): ChangeSet {
  return { id, time: new Date(time).toISOString(), summary, files: files.map(({ path }) => path), undone };
}
