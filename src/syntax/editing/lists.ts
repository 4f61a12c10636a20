import { type Span, isFirstOnLine } from "../../base/positions.ts";
import type { TextEdit } from "../../model/editor.ts";
import { indentAt, insertion, linesAfter } from "./text-edits.ts";

/**
 * Adds items to a list that commas separate, in its own layout. `brackets` includes both brackets, and
 * `lastEnd` is where the last item, or the comma after it, ends.
 */
export function appendToList(
  text: string,
  brackets: Span,
  lastEnd: number,
  items: readonly string[],
): TextEdit[] {
  if (lastEnd === brackets.start + 1) return [insertion(lastEnd, items.join(", "))];
  const hasComma = text[lastEnd - 1] === ",";
  if (!isFirstOnLine(text, brackets.end - 1))
    return [insertion(lastEnd, hasComma ? ` ${items.join(", ")},` : `, ${items.join(", ")}`)];
  const indent = indentAt(text, lastEnd);
  const lines = items.map((item) => indent + item).join(",\n") + (hasComma ? "," : "");
  return [...(hasComma ? [] : [insertion(lastEnd, ",")]), linesAfter(text, lastEnd, lines)];
}
