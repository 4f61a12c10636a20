import { type Span, lineEndAt, lineStartAt } from "../../../base/positions.ts";

/** A statement or a header, from its first token to its last, over however many lines it runs. */
export interface LogicalLine extends Span {
  readonly column: number;
  /** It leaves a bracket or a string open. */
  readonly isUnclosed: boolean;
}

export interface ScannedText {
  /** Of the same length, with no comments, no line breaks inside brackets and no backslashes that join lines. */
  readonly flattened: string;
  readonly lines: LogicalLine[];
  readonly comments: Span[];
  readonly strings: Span[];
}

// No expression can go on with one of these, so a bracket that is open here was never closed.
const STATEMENT_AHEAD =
  /[ \t]*(?:(?:async[ \t]+)?def|class|return|import|raise|try|except|finally|while|with|elif|pass|assert|del)\b|[ \t]*@[\w.]+(?:\(.*)?\r?\n[ \t]*(?:@|def |async |class )/y;

/** Splits text into logical lines without the grammar, and so in spite of errors. */
export function scanLogicalLines(text: string): ScannedText {
  const lines: LogicalLine[] = [];
  const comments: Span[] = [];
  const strings: Span[] = [];
  const blanks: Span[] = [];
  let breaks: Span[] = [];
  let start = -1;
  let end = 0;
  let depth = 0;
  let hasOpenString = false;

  function finishLine(): void {
    if (start >= 0)
      lines.push({ start, end, column: columnAt(text, start), isUnclosed: depth > 0 || hasOpenString });
    for (const lineBreak of breaks) if (lineBreak.start < end) blanks.push(lineBreak);
    [start, depth, hasOpenString, breaks] = [-1, 0, false, []];
  }

  for (let at = 0; at < text.length;) {
    const character = text[at] ?? "";
    let next = at + 1;
    if (character === "#") {
      next = lineEndAt(text, at);
      comments.push({ start: at, end: at + text.slice(at, next).trimEnd().length });
      blanks.push({ start: at, end: next });
    } else if (character === "\n") {
      STATEMENT_AHEAD.lastIndex = next;
      if (depth === 0 || hasOpenString || STATEMENT_AHEAD.test(text)) finishLine();
      else breaks.push({ start: text[at - 1] === "\r" ? at - 1 : at, end: next });
    } else if (character === "\\" && /^\r?\n/.test(text.slice(next, next + 2))) {
      next = text.indexOf("\n", at) + 1;
      breaks.push({ start: at, end: next });
    } else if (!" \t\r\f".includes(character)) {
      if (character === '"' || character === "'") {
        const close = endOfString(text, at, 0);
        hasOpenString ||= close === undefined;
        next = close ?? lineEndAt(text, at);
        strings.push({ start: at, end: next });
      } else if ("([{".includes(character)) depth++;
      else if (")]}".includes(character)) depth = Math.max(0, depth - 1);
      if (start < 0) start = at;
      end = next;
    }
    at = next;
  }
  finishLine();
  const edits = blanks.map((blank) => ({ start: blank.start, text: " ".repeat(blank.end - blank.start) }));
  return { flattened: overwrite(text, edits), lines, comments, strings };
}

export interface Overwrite {
  readonly start: number;
  readonly text: string;
}

/** Writes over parts of a text, which keeps every offset. */
export function overwrite(text: string, edits: readonly Overwrite[]): string {
  let result = "";
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start >= result.length) result += text.slice(result.length, edit.start) + edit.text;
  }
  return result + text.slice(result.length);
}

/** A form feed starts the count anew. */
function columnAt(text: string, offset: number): number {
  const indentation = text.slice(lineStartAt(text, offset), offset);
  return indentation.length - indentation.lastIndexOf("\f") - 1;
}

const MAX_NESTED_STRINGS = 8;

/** The offset after the string whose quote is at `start`, unless it is never closed. */
function endOfString(text: string, start: number, nesting: number): number | undefined {
  const mark = text[start] ?? "";
  const quote = text.startsWith(mark.repeat(3), start) ? mark.repeat(3) : mark;
  const isFormatted = /(?:^|\W)(?:r?[ft]|[ft]r)$/i.test(text.slice(Math.max(0, start - 3), start));
  let braces = 0;
  for (let at = start + quote.length; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") {
      if (text[at + 1] !== "{" && text[at + 1] !== "}") at += text.startsWith("\r\n", at + 1) ? 2 : 1;
    } else if (
      braces > 0 &&
      (character === '"' || character === "'") &&
      /[\s\w{(,[=+]/.test(text[at - 1] ?? "")
    ) {
      const close = nesting < MAX_NESTED_STRINGS ? endOfString(text, at, nesting + 1) : undefined;
      if (close === undefined) return undefined;
      at = close - 1;
    } else if (character === mark && text.startsWith(quote, at)) return at + quote.length;
    else if (character === "\n" && quote === mark && braces === 0) return undefined;
    else if (isFormatted && character === "{") {
      if (braces === 0 && text[at + 1] === "{") at++;
      else braces++;
    } else if (character === "}" && braces > 0) braces--;
  }
  return undefined;
}
