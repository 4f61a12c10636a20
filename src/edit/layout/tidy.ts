// What an action owes its file beyond its own edits: no import left without a use, and columns still in line.
import { LineMap, overlaps } from "../../base/positions.ts";
import type { IndexView } from "../../index/view.ts";
import type { TextEdit } from "../../model/editor.ts";
import { Draft } from "../draft.ts";
import { EditMap } from "../edit-map.ts";
import type { FileChange, PlannedEdit } from "../file-change.ts";
import { dropUnusedImports, isTakenFrom } from "../move/unused-imports.ts";
import type { Action } from "../patch.ts";

const DROPS_IMPORTS: readonly Action[] = ["DELETE_NODE", "CHANGE_SIGNATURE"];
const IS_FORMATTED: readonly Action[] = ["RENAME", "MOVE", "CHANGE_SIGNATURE", "INSERT_INTO"];

/** The change's edits with what tidies them, or undefined where there is nothing to add. */
export async function tidied(
  view: IndexView,
  { file, map }: FileChange,
  actionOf: (patch: number) => Action | undefined,
  note: (text: string) => unknown,
): Promise<PlannedEdit[] | undefined> {
  const causeOf = (actions: readonly Action[]): PlannedEdit | undefined =>
    map.edits.find(({ patch }) => actions.some((action) => action === actionOf(patch)));
  const [dropper, formatted] = [causeOf(DROPS_IMPORTS), causeOf(IS_FORMATTED)];
  const cause = dropper ?? formatted;
  if (!file?.editor || !cause) return undefined;
  const draft = new Draft(file.path, file.raw, file.editor, file.indentUnit);
  draft.apply(map.edits);
  const dropped = dropper ? await dropUnusedImports(draft, (name) => isTakenFrom(view, file.path, name)) : [];
  if (formatted) draft.apply(realigned(draft, view.root));
  const added = draft.edits.filter((edit) => !map.edits.includes(edit as PlannedEdit));
  const touched = new EditMap(added);
  if (
    added.length === 0 ||
    file.protections.some((each) => touched.touches(each) || added.some((edit) => overlaps(edit, each)))
  )
    return undefined;
  if (dropped.length > 0) note(`${file.path} no longer imports ${dropped.join(", ")}.`);
  return draft.edits.map((edit) => ({ patch: cause.patch, ...edit }));
}

/** The formatter's changes to the blanks within lines, in a file that it had no changes for before. */
function realigned({ editor, original, text }: Draft, root: string): TextEdit[] {
  const linesOf = (code: string | undefined): string[] | undefined => code?.split(/\r?\n/);
  const [lines, wanted] = [linesOf(text) ?? [], linesOf(editor.format?.(text, root))];
  if (wanted?.length !== lines.length) return [];
  const starts = new LineMap(text);
  const edits = lines.flatMap((line, index): TextEdit[] => {
    const [have, want] = [
      line.split(/(?<=\S)(?=\s)|(?<=\s)(?=\S)/),
      wanted[index]?.split(/(?<=\S)(?=\s)|(?<=\s)(?=\S)/) ?? [],
    ];
    let start = starts.startOf(index + 1);
    return (have.length === want.length ? have : []).flatMap((part, at) => {
      const edit = { start, end: (start += part.length), text: want[at] ?? part };
      return edit.text !== part && (edit.text + part).trim() === "" ? edit : [];
    });
  });
  const wasClean = (): boolean =>
    linesOf(editor.format?.(original, root))?.join("\n") === linesOf(original)?.join("\n");
  return edits.length > 0 && wasClean() ? edits : [];
}
