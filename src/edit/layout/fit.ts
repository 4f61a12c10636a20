import { type Span, slice } from "../../base/positions.ts";
import type { OpenFile } from "../open-file.ts";
import { type CodeLine, leadingBlanks, ownIndent, shiftLines } from "./indentation.ts";

export function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** The line ending in use at an offset: that of its line, or else of the line before. */
export function lineEndingAt(text: string, offset: number): string {
  const next = text.indexOf("\n", offset);
  return text[(next < 0 ? text.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
}

/** Without the blank lines before it and the blanks after it. */
export function trimCode(code: string): string {
  return withLineFeeds(code)
    .replace(/^\uFEFF?(?:[ \t]*\n)*/, "")
    .trimEnd();
}

/** Code's lines, with those in strings marked. It is read in its place, as a fragment may not parse alone. */
export function codeLines(file: OpenFile, place: Span, code: string, frame = ["", ""]): CodeLine[] {
  const lines = code.split("\n");
  const before = file.raw.slice(0, place.start) + frame[0];
  const whole = before + code + frame[1] + file.raw.slice(place.end);
  const literals = (lines.length > 1 ? (file.editor?.literalSpans(whole, file.path) ?? []) : []).filter(
    ({ start, end }) => end > before.length && start < before.length + code.length,
  );
  let next = before.length;
  return lines.map((text) => {
    const offset = next;
    next += text.length + 1;
    return { text, isLiteral: literals.some(({ start, end }) => start < offset && offset < end) };
  });
}

/** Code re-indented to stand at `indent`, without that indentation on its first line. */
export function fitCode(
  file: OpenFile,
  place: Span,
  value: string,
  indent: string,
  frame?: [before: string, after: string],
): string {
  const lines = codeLines(file, place, trimCode(value), frame);
  const [, oldSecond = ""] = withLineFeeds(slice(file.visible, place)).split("\n", 2);
  const [first, second] = lines;
  const continuesAsBefore =
    leadingBlanks(first?.text ?? "") === "" &&
    oldSecond.startsWith(indent) &&
    oldSecond.trim() !== "" &&
    second?.text === oldSecond &&
    !second.isLiteral;
  const from = continuesAsBefore ? indent : ownIndent(lines, indent, true);
  // Without knowing where its strings are, it is not safe to move a line.
  if (!file.editor && from !== indent && lines.some(({ text }) => /"""|`|<<[-~<]?['"]?\w/.test(text)))
    return trimCode(value).trimStart();
  return shiftLines(lines, from, indent, file.indentUnit).join("\n").trimStart();
}
