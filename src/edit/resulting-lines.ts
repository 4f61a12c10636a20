// The caller knows what it quoted. What Pleat placed, indented or worked out is shown, to spare it a look.
import { LineMap, type Span, linesBetween, slice } from "../base/positions.ts";
import { clip } from "../base/text.ts";
import type { FileChange } from "./file-change.ts";
import { trimCode, withLineFeeds } from "./layout/fit.ts";
import type { Action, Patch } from "./patch.ts";
import type { Plan } from "./plan.ts";

export interface ResultingLine {
  path: string;
  line: number;
  text: string;
}

const PLACED: ReadonlySet<Action> = new Set(["INSERT_BEFORE", "INSERT_AFTER", "INSERT_INTO", "ADD_IMPORT"]);
const FITTED: ReadonlySet<Action> = new Set(["REPLACE_TEXT", "REPLACE_NODE", "REPLACE_BODY"]);
const MAX_EDITS_OF_A_PATCH = 3;
const MAX_LINES = 40;
/** Of a longer edit, the two ends show where it went and how it is indented. */
const LINES_AT_EACH_END = 4;

export function resultingLines({ aimed, changes }: Plan): ResultingLine[] {
  const counts = aimed.map(() => 0);
  const shown = changes.flatMap(({ path, map, result }: FileChange) => {
    if (!result || !("text" in result.analysis)) return [];
    const { text } = result.analysis;
    const spans = map.edits.flatMap((edit) => {
      const patch = aimed[edit.patch]?.patch;
      const count = counts[edit.patch] ?? 0;
      if (!patch || count === MAX_EDITS_OF_A_PATCH || edit.text.trim() === "") return [];
      const span = trimmed(text, map.written(edit));
      if (!isOurWork(patch, text, span)) return [];
      counts[edit.patch] = count + 1;
      return { ...span, margin: Number(PLACED.has(patch.action)) };
    });
    if (spans.length === 0) return [];
    const lines = new LineMap(text);
    const numbers = spans.flatMap((span) => {
      const own = linesBetween(lines.lineOf(span.start), lines.lastLineOf(span));
      const [first = 1] = own;
      const above =
        span.margin > 0 ? lines.lineOf(text.slice(0, lines.startOf(first)).trimEnd().length) : first;
      const ends = own.filter((_, at) => at < LINES_AT_EACH_END || at >= own.length - LINES_AT_EACH_END);
      return [...linesBetween(Math.max(above, first - 3), first), ...ends];
    });
    return [...new Set(numbers)]
      .sort((a, b) => a - b)
      .map((line) => ({
        path,
        line,
        text: clip(lines.textOf(line).replace(/\u2588+/g, "[restricted]"), 200),
      }));
  });
  return shown.slice(0, MAX_LINES);
}

function isOurWork({ action, regex, value, new: replacement }: Patch, text: string, span: Span): boolean {
  if (PLACED.has(action) || action === "UPDATE_FIELD" || action === "REWRITE" || regex) return true;
  if (!FITTED.has(action)) return false;
  // A block's braces, and the indentation before it, may lie on either side of the edit's bounds.
  const given = trimCode(value ?? replacement ?? "");
  const around = text.slice(Math.max(0, span.start - given.length), span.end + given.length);
  return !withLineFeeds(around).includes(given);
}

function trimmed(text: string, span: Span): Span {
  const written = slice(text, span);
  const start = span.end - written.trimStart().length;
  return { start, end: start + written.trim().length };
}
