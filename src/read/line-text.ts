import type { IndexView } from "../index/view.ts";
import { type Sources, displayText } from "./excerpt.ts";
import type { Mention } from "./unread.ts";

const MAX_LINE_LENGTH = 160;

/** One line without its indentation. Of a long one, the part around `focus`, an offset in the file. */
export function lineText(view: Sources, path: string, line: number, focus: number): string {
  const source = view.source(path);
  const whole = source.lines.spanOf(line);
  const first = whole.start + Math.max(0, source.text.slice(whole.start, whole.end).search(/\S/));
  const start =
    whole.end - first <= MAX_LINE_LENGTH
      ? first
      : Math.max(first, Math.min(focus - 60, whole.end - MAX_LINE_LENGTH));
  const end = Math.min(whole.end, start + MAX_LINE_LENGTH);
  const text = displayText(view, source, { start, end })
    .replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, "")
    .trimEnd();
  return `${start > first ? "…" : ""}${text}${end < whole.end ? "…" : ""}`;
}

/** A mention's line of source, or else why it cannot be shown. */
export function mentionText(view: IndexView, { path, line, start, reason, isIndexed }: Mention): string {
  return isIndexed ? lineText(view, path, line, start) : `[${reason}]`;
}
