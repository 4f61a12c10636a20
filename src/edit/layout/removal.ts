import { groupBy } from "../../base/collections.ts";
import { type Span, isFirstOnLine, lineEndAt, lineStartAt } from "../../base/positions.ts";
import type { TextEdit } from "../../model/editor.ts";
import type { WrittenImport } from "../../model/moving.ts";
import {
  indentAt,
  nextLineStart,
  replacement,
  skipBlanksBack,
  skipTrivia,
} from "../../syntax/editing/text-edits.ts";

/** With the last line's ending; at the end of a file that lacks one, with the ending before instead. */
export function wholeLines(text: string, span: Span): Span {
  const start = lineStartAt(text, span.start);
  const end = nextLineStart(text, span.end);
  const isUnterminated = lineEndAt(text, span.end) === text.length;
  return { start: isUnterminated && start > 0 ? lineEndAt(text, lineStartAt(text, start - 1)) : start, end };
}

/** Of the blank lines above and below, the wider gap stays between neighbours, and none at a block's edge. */
export function withBlankLines(text: string, span: Span): Span {
  const lines = wholeLines(text, span);
  const previous = skipBlanksBack(text, span.start);
  const next = skipTrivia(text, span.end);
  const gapStart = previous === 0 ? 0 : nextLineStart(text, previous);
  const gapEnd = next === text.length ? next : lineStartAt(text, next);
  if (lineEndAt(text, span.end) === text.length)
    return { start: previous === 0 ? 0 : lineEndAt(text, previous), end: text.length };
  const depth = indentAt(text, span.start).length;
  const isLast = next === text.length || indentAt(text, next).length < depth;
  const isFirst = previous === 0 || indentAt(text, previous).length < depth;
  const isWiderBelow = gapEnd - lines.end > lines.start - gapStart;
  return isLast || (isWiderBelow && !isFirst) ? { ...lines, start: gapStart } : { ...lines, end: gapEnd };
}

/** Removes spans that fill their lines, as runs, so that each run leaves one gap. */
export function withoutLines(text: string, spans: readonly Span[]): TextEdit[] {
  const runs: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && text.slice(last.end, start).trim() === "") runs[runs.length - 1] = { ...last, end };
    else runs.push({ start, end });
  }
  return runs.map((run) => {
    // Where a run spans a gap between two groups, the groups around it stay apart.
    const lines = withBlankLines(text, run);
    const isTight =
      lines.start === lineStartAt(text, run.start) && lines.end === nextLineStart(text, run.end);
    const hasGap =
      /\n\s*\n/.test(text.slice(run.start, run.end)) &&
      spans.filter(({ start }) => start >= run.start && start < run.end).length > 1;
    const isInside =
      indentAt(text, lines.start - 1) === indentAt(text, run.start) &&
      indentAt(text, lines.end) === indentAt(text, run.start);
    return replacement(
      lines,
      isTight && hasGap && isInside && lines.start > 0 && lines.end < text.length ? "\n" : "",
    );
  });
}

/** Removes the imports that are `gone`, out of `all` of a file's; and a statement with its last one. */
export function withoutImports(
  text: string,
  comments: readonly Span[],
  all: readonly WrittenImport[],
  gone: ReadonlySet<WrittenImport>,
): TextEdit[] {
  const [lines, edits]: [Span[], TextEdit[]] = [[], []];
  const takeLine = ({ start, end }: Span): boolean => {
    const lineEnd = lineEndAt(text, end);
    const next = skipTrivia(text, text[end] === "," ? end + 1 : end, comments);
    return isFirstOnLine(text, start) && next >= lineEnd && lines.push({ start, end: lineEnd }) > 0;
  };
  const takeItems = (items: readonly Span[], isGone: (item: Span) => boolean): void => {
    for (const [index, item] of items.entries()) {
      if (!isGone(item) || takeLine(item)) continue;
      const [previous, next] = [items[index - 1], items[index + 1]];
      const isLeading = next && (!previous || !items.slice(index).every(isGone));
      const isSole = !items.some((other) => !isGone(other));
      if (next && (isLeading || isSole)) edits.push(replacement({ start: item.start, end: next.start }, ""));
      else if (previous && !isSole) edits.push(replacement({ start: previous.end, end: item.end }, ""));
      else
        edits.push(
          replacement({ start: item.start, end: text[item.end] === "," ? item.end + 1 : item.end }, ""),
        );
    }
  };
  for (const entries of groupBy(all, ({ statement }) => statement.start).values()) {
    const [{ statement, mayBeEmpty }] = entries as [WrittenImport];
    const isGone = (item: Span): boolean =>
      entries.every((entry) => gone.has(entry) || ((entry.brackets ?? entry) !== item && entry !== item));
    if (!mayBeEmpty && entries.every((entry) => gone.has(entry))) {
      if (!takeLine(statement)) edits.push(replacement(statement, ""));
      continue;
    }
    const outer = [...new Set(entries.map((entry) => entry.brackets ?? entry))];
    takeItems(outer, isGone);
    for (const brackets of outer.filter((item) => !isGone(item)))
      takeItems(
        entries.filter((entry) => entry.brackets === brackets),
        isGone,
      );
  }
  return [...edits, ...withoutLines(text, lines)];
}
