// A journal that was moved here cannot be told from one that a stranger packed, so it is only reported.
import { join } from "node:path";
import { clip, listed, plural } from "../../base/text.ts";
import { journalFolder } from "../../store/journal-location.ts";
import type { StateDirectory } from "../../workspace/state-directory.ts";
import type { ChangeRecord, Journal } from "./journal.ts";

const MAX_LISTED = 20;

/** All that the journal holds from before a copy, for as long as it keeps the earlier files. */
export function foreignNotes(journal: Journal, stateDirectory: StateDirectory): string[] {
  const { length } = journal.foreignIds();
  const pending = journal.foreignPending();
  const notes = pending && journal.has(pending.id) ? [halfWrittenNote(pending, stateDirectory)] : [];
  if (length > 0)
    notes.push(
      `${plural(length, "change set")} from before this checkout was copied, restored or moved to another file system cannot be undone, as state that came with a checkout is not trusted. The earlier files are in ${journalFolder(stateDirectory)}.`,
    );
  return notes;
}

export function halfWrittenNote({ id, files }: ChangeRecord, stateDirectory: StateDirectory): string {
  const paths = files.map(({ path }) => JSON.stringify(clip(path, 200)));
  return `This checkout was copied in the middle of a patch, which is not taken back, as state that came with a checkout is not trusted. The set may be half-written: ${listed(paths, MAX_LISTED, ", ")}. The earlier files are in ${join(journalFolder(stateDirectory), id)}, numbered from 0 in that order. Check them, and remove any .pleat-${id}-*.tmp.`;
}
