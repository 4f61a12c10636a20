import { PleatError } from "../../base/errors.ts";
import { type Span, isFirstOnLine, lineStartAt, slice } from "../../base/positions.ts";
import { clip } from "../../base/text.ts";
import type { TextEdit } from "../../model/editor.ts";
import { replacement } from "../../syntax/editing/text-edits.ts";
import { withinTimeLimit } from "../../read/search/regex.ts";
import { spellTarget } from "../../read/targets.ts";
import { codeLines, withLineFeeds } from "../layout/fit.ts";
import { inStyleOf, leadingBlanks } from "../layout/indentation.ts";
import type { OpenFile } from "../open-file.ts";
import type { Step } from "./step.ts";
import { type TextFinder, textFinder } from "./text-finder.ts";

const MAX_LISTED = 8;

export function replaceText(step: Step): TextEdit[] {
  const { patch, file, excerpt } = step;
  const { span } = excerpt;
  if (patch.old === "" && span.start === span.end) return [replacement(span, withLineFeeds(patch.new ?? ""))];
  const find = textFinder(patch);
  const found = withinTimeLimit(() => matchesInTarget(step, find));
  const [only] = found;
  if (!only) throw textNotFound(step);
  if (found.length > 1) {
    const lines = [...new Set(found.map(({ start }) => excerpt.source.lines.lineOf(start)))];
    const listed = lines.slice(0, MAX_LISTED).join(", ") + (lines.length > MAX_LISTED ? ", …" : "");
    throw new PleatError(
      "TEXT_NOT_UNIQUE",
      `"old" occurs ${found.length} times in ${spellTarget(excerpt.target)} (line ${listed}). Quote more around it, target PATH:FIRST-LAST, or set all.`,
      { lines },
    );
  }
  return [replacement(only, inFileStyle(file, only, only.text))];
}

/** `expand` prints a symbol with its doc comment and its first line's indentation, so those can be quoted. */
export function matchesInTarget(
  { patch, file, excerpt: { span }, symbol }: Step,
  find: TextFinder,
): TextEdit[] {
  const lineBreak = /^\r?\n/.exec(file.visible.slice(span.end, span.end + 2))?.[0] ?? "";
  const asLines = (start: number): Span => ({
    start: isFirstOnLine(file.visible, start) ? lineStartAt(file.visible, start) : start,
    end: span.end + lineBreak.length,
  });
  // To a regex, the edges of what it is given are those of lines.
  const within = find(file.visible, file.masked, patch.regex ? asLines(span.start) : span);
  if (within.length > 0) return within;
  return find(file.visible, file.masked, asLines(Math.min(span.start, symbol?.doc?.start ?? Infinity)));
}

/** New lines of code get tabs in a file that has tabs, and spaces in one that has spaces. */
export function inFileStyle(file: OpenFile, place: Span, text: string): string {
  const foreign = file.indentUnit === "\t" ? /^ {2}/m : /^\t/m;
  if (!file.editor || !foreign.test(text) || foreign.test(slice(file.visible, place))) return text;
  const startsLine = lineStartAt(file.visible, place.start) === place.start;
  const lines = codeLines(file, place, text).map((line, index) => ({
    ...line,
    isLiteral: line.isLiteral || (index === 0 && !startsLine),
  }));
  const widths = lines.filter((line) => !line.isLiteral).map((line) => leadingBlanks(line.text));
  const ownUnit = widths.some((blanks) => /^(?: {4})* {2}$/.test(blanks)) ? "  " : "    ";
  return lines
    .map((line) => (line.isLiteral ? line.text : inStyleOf(file.indentUnit, line.text, ownUnit)))
    .join("\n");
}

export function textNotFound({ patch, file, excerpt }: Step): PleatError {
  const { source, span, target } = excerpt;
  const [elsewhere] = withinTimeLimit(() => textFinder(patch)(file.visible, file.masked));
  const near = differingInBlanks(file, span, patch.old ?? "");
  let advice = "Expand it and quote it exactly.";
  if (near)
    advice = `Line ${source.lines.lineOf(near.start)} differs only in blanks: ${JSON.stringify(clip(withLineFeeds(slice(file.visible, near)), 400))}`;
  else if (elsewhere)
    advice = `It is at line ${source.lines.lineOf(elsewhere.start)}, not within the target; target ${file.path}.`;
  return new PleatError("TEXT_NOT_FOUND", `"old" is not in ${spellTarget(target)}. ${advice}`);
}

function differingInBlanks(file: OpenFile, within: Span, old: string): Span | undefined {
  const text = slice(file.visible, within);
  const wanted = old.replace(/\s+/g, "");
  const at = wanted === "" || wanted.includes("\u2588") ? -1 : text.replace(/\s+/g, "").indexOf(wanted);
  if (at < 0) return undefined;
  const offsets = [...text.matchAll(/\S/g)].map(({ index }) => within.start + index);
  return { start: offsets[at] ?? 0, end: (offsets[at + wanted.length - 1] ?? 0) + 1 };
}
