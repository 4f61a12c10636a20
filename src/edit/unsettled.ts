// A resident engine died after it was told to write. The journal knows how far it got.
import { PleatError } from "../base/errors.ts";
import type { Answer } from "../read/answer.ts";
import type { StateDirectory } from "../workspace/state-directory.ts";
import type { Intent } from "./commit/commit.ts";
import { Journal } from "./commit/journal.ts";
import type { PatchResult } from "./report.ts";

/** Call it after recovery. Undefined where the project holds nothing of the change, so the call can run again. */
export function answerUnsettled(
  directory: StateDirectory,
  { id, fingerprint, isUndo }: Intent,
): Answer<PatchResult> | undefined {
  const doubt = (text: string): PleatError =>
    new PleatError("IO_ERROR", `The resident engine ended while it wrote change ${id}, and ${text}`, { id });
  if (fingerprint !== directory.fingerprint)
    throw doubt("the journal is gone. Look at the files before you send it again.");
  const journal = new Journal(directory);
  const record = journal.record(id);
  if (!record) {
    const recovery = journal.history().find(({ interrupted }) => interrupted?.id === id);
    if (recovery?.interrupted?.left.length)
      throw doubt(`it may be half applied. Check ${recovery.interrupted.left.join(", ")}.`);
    // Run again, it would take back the recovery, which is now the latest change.
    if (recovery && isUndo) throw doubt("nothing is undone. Send it again with an id from undo --list.");
    return undefined;
  }
  const status = isUndo ? "undone" : "applied";
  const paths = record.files.map(({ path }) => path).join(", ");
  const note = `Written in full to ${paths}. The resident engine ended before its report; pleat diff gives one.`;
  const nothing = { nodes: [], files: [], changed_symbols: [], broken: [], leftovers: [], warnings: [] };
  return {
    data: { status, id, ...nothing, report: [], lines: [], notes: [note] },
    text: `${status} ${id} (${record.summary})\n${note}`,
  };
}
