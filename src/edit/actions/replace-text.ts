import { PleatError } from "../../base/errors.ts";
import { type Span, lineStartAt, overlaps, slice } from "../../base/positions.ts";
import { clip } from "../../base/text.ts";
import type { TextEdit } from "../../model/editor.ts";
import { replacement } from "../../syntax/editing/text-edits.ts";
import { spellTarget } from "../../read/targets.ts";
import { codeLines, withLineFeeds } from "../layout/fit.ts";
import { inStyleOf, leadingBlanks } from "../layout/indentation.ts";
import type { OpenFile } from "../open-file.ts";
import type { Step } from "./step.ts";

const MAX_LISTED = 8;

export function replaceText(step: Step): TextEdit[] {
  const { patch, file, excerpt, symbol } = step;
  const old = withLineFeeds(patch.old ?? "");
  const { span } = excerpt;
  if (old === "" && span.start < span.end)
    throw new PleatError("INVALID_INPUT", '"old" is empty. Quote the text to replace, or use INSERT_AFTER.');
  // `expand` prints a symbol with its doc comment and its first line's indentation, so those can be quoted.
  const printedStart = Math.min(span.start, symbol?.doc?.start ?? Infinity);
  const lineStart = lineStartAt(file.visible, printedStart);
  const isIndented = file.visible.slice(lineStart, printedStart).trim() === "";
  const lineBreak = /^\r?\n/.exec(file.visible.slice(span.end, span.end + 2))?.[0] ?? "";
  const printed = { start: isIndented ? lineStart : printedStart, end: span.end + lineBreak.length };
  const within = old === "" ? [span] : occurrences(file, span, old);
  const found = within.length > 0 ? within : occurrences(file, printed, old);

  const [only] = found;
  if (!only) throw notFound(step, old);
  if (found.length > 1) {
    const lines = [...new Set(found.map(({ start }) => excerpt.source.lines.lineOf(start)))];
    const listed = lines.slice(0, MAX_LISTED).join(", ") + (lines.length > MAX_LISTED ? ", …" : "");
    throw new PleatError(
      "TEXT_NOT_UNIQUE",
      `"old" occurs ${found.length} times in ${spellTarget(excerpt.target)} (line ${listed}). Quote more around it, or target PATH:FIRST-LAST.`,
      { lines },
    );
  }
  return [replacement(only, inFileStyle(file, only, withLineFeeds(patch.new ?? "")))];
}

/** Matches the masked text, so that a right guess at restricted text is as good as a wrong one. */
function occurrences(file: OpenFile, within: Span, wanted: string): Span[] {
  const written = slice(file.visible, within);
  const text = withLineFeeds(written);
  // The offsets in `text` of the line feeds that lost a carriage return.
  const shortened = [...written.matchAll(/\r\n/g)].map(({ index }, count) => index - count);
  let passed = 0;
  const found: Span[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    while ((shortened[passed] ?? Infinity) < at) passed++;
    let inside = passed;
    while ((shortened[inside] ?? Infinity) < at + wanted.length) inside++;
    found.push({ start: within.start + at + passed, end: within.start + at + wanted.length + inside });
  }
  return found.filter((match) => !file.masked.some((mask) => overlaps(mask, match)));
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

function notFound({ file, excerpt }: Step, old: string): PleatError {
  const { source, span, target } = excerpt;
  const [elsewhere] = occurrences(file, { start: 0, end: file.visible.length }, old);
  const near = differingInBlanks(file, span, old);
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
