import { type Span, lineEndAt, lineStartAt } from "../../base/positions.ts";
import type { TextEdit } from "../../model/editor.ts";

export function emptySpanAt(offset: number): Span {
  return { start: offset, end: offset };
}

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

export function replacement({ start, end }: Span, text: string): TextEdit {
  return { start, end, text };
}

/** By position. Insertions at one place keep their order, and come before a replacement that starts there. */
export function sortEdits<Edit extends Span>(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let at = 0;
  for (const edit of sortEdits(edits)) {
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

/** The blanks that begin the line which holds `offset`. */
export function indentAt(text: string, offset: number): string {
  const blanks = /[ \t]*/y;
  blanks.lastIndex = lineStartAt(text, offset);
  return blanks.exec(text)?.[0] ?? "";
}

/** The offset after the line ending of the line that holds `offset`. */
export function nextLineStart(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

/** Puts whole lines after the line that holds `offset`. A file without a final newline stays without one. */
export function linesAfter(text: string, offset: number, lines: string): TextEdit {
  const end = lineEndAt(text, offset);
  if (end < text.length) return insertion(nextLineStart(text, offset), `${lines}\n`);
  return insertion(end, lineStartAt(text, end) === end ? `${lines}\n` : `\n${lines}`);
}

/** Puts whole lines before the line that holds `offset`. */
export function linesBefore(text: string, offset: number, lines: string): TextEdit {
  return insertion(lineStartAt(text, offset), `${lines}\n`);
}

/** The start of the run of blanks, line breaks included, that ends at `offset`. */
export function skipBlanksBack(text: string, offset: number): number {
  let at = offset;
  while (at > 0 && /\s/.test(text.charAt(at - 1))) at--;
  return at;
}

/** The first offset from `offset` on that is neither blank nor in one of the comments. */
export function skipTrivia(text: string, offset: number, comments: readonly Span[] = []): number {
  for (let at = offset; ;) {
    while (/\s/.test(text.charAt(at))) at++;
    const comment = comments.find(({ start, end }) => start === at && end > at);
    if (!comment) return at;
    at = comment.end;
  }
}

/** Indents each line of code but those in a literal. The literals were found with `offset` characters before it. */
export function indentCode(code: string, indent: string, literals: readonly Span[], offset: number): string {
  return code.replace(/(?<=^|\n)(?=[^\n])/g, (_, at: number) =>
    literals.some(({ start, end }) => start < at + offset && at + offset < end) ? "" : indent,
  );
}
