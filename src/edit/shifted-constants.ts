import { type Span, slice } from "../base/positions.ts";
import type { GroupedConstant } from "../model/editor.ts";
import { applyEdits } from "../syntax/editing/text-edits.ts";
import type { Aimed } from "./aim.ts";
import type { FileChange } from "./file-change.ts";

/** The constants whose own text stays the same while their values change, because of their neighbours. */
export function shiftedConstants({ file, map, result }: FileChange, aimed: readonly Aimed[]): string[] {
  const editor = file?.editor;
  const renames = map.edits.filter((edit) => aimed[edit.patch]?.patch.action === "RENAME");
  if (!file || !result || !editor?.groupedConstants || renames.length === map.edits.length) return [];
  // A rename changes how a value is spelled and nothing else, so both sides get it.
  const visibleBefore = applyEdits(file.visible, renames);
  const before = new Map(
    editor.groupedConstants(applyEdits(file.raw, renames)).map((each) => [each.name, each]),
  );
  return editor.groupedConstants(result.raw).flatMap((now) => {
    const old = before.get(now.name);
    const isShifted =
      old &&
      spelling(visibleBefore, old) === spelling(result.visible, now) &&
      valueOf(visibleBefore, old) !== valueOf(result.visible, now);
    return isShifted ? now.name : [];
  });
}

/** From the masked text, so that the answer tells nothing of a restricted expression. */
function valueOf(visible: string, { expression, position, readsPosition }: GroupedConstant): string {
  const written = expression ? spelling(visible, expression) : "";
  return readsPosition || written.includes("\u2588") ? `${written} at ${position}` : written;
}

/** Without the blanks that a formatter may add or take away. */
function spelling(text: string, span: Span): string {
  return slice(text, span).replace(/("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)|\s+/g, "$1");
}
