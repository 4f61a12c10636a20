import { type Span, contains, isFirstOnLine, lineEndAt, lineStartAt, slice } from "../../base/positions.ts";
import type { EditSource } from "../../model/editor.ts";
import { type SymbolFact, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import { indentAt, skipBlanksBack } from "../../syntax/editing/text-edits.ts";
import type { OpenFile } from "../open-file.ts";

/** Comments that speak of the file, though they may stand right above its first symbol. */
const FILE_COMMENT = /^#!|^#.*coding[:=]|^\/\/\/\s*<|copyright|licen[cs]e|@(?:file|ts-nocheck|flow|jsx)/i;
const DOCSTRING = /^\w{0,2}["']/;

/** Where a span begins once the comments directly above it, and its directive, are counted in. */
export function startWithComments(file: OpenFile, { facts }: EditSource, span: Span, doc?: Span): number {
  const text = file.visible;
  const own = file.protections.filter(
    (protection) =>
      contains(protection, span) &&
      !facts.symbols.some((other) => contains(protection, other) && other.start < span.start),
  );
  const isAbove = (comment: Span): boolean =>
    !DOCSTRING.test(slice(text, comment)) &&
    !(FILE_COMMENT.test(slice(text, comment)) && isAtTop(text, facts.comments, comment));
  let start = Math.min(span.start, ...own.map((each) => each.start));
  if (doc && doc.start < start && isAbove(doc)) ({ start } = doc);
  for (const comment of facts.comments.filter(({ end }) => end <= start).reverse()) {
    const isAdjacent = /^[ \t]*\r?\n?[ \t]*$/.test(text.slice(comment.end, start));
    if (!isAdjacent || !isFirstOnLine(text, comment.start) || !isAbove(comment)) break;
    ({ start } = comment);
  }
  return start;
}

function isAtTop(text: string, comments: readonly Span[], comment: Span): boolean {
  let before = skipBlanksBack(text, comment.start);
  for (const earlier of comments.filter(({ end }) => end <= comment.start).reverse()) {
    if (earlier.end < before) break;
    before = skipBlanksBack(text, earlier.start);
  }
  return before === 0;
}

/**
 * The end of the last line of a span, with a comment on that line and any that are indented below it.
 * Undefined where other code follows on the line.
 */
export function endOfLastLine(file: OpenFile, { facts }: EditSource, span: Span): number | undefined {
  const text = file.visible;
  const depth = indentAt(text, span.start).length;
  let { end } = span;
  for (const comment of facts.comments.filter(({ start }) => start >= span.end)) {
    const gap = text.slice(end, comment.start);
    const isOwn = !gap.includes("\n") || indentAt(text, comment.start).length > depth;
    if (!isOwn || !/^[,;]?\s*$/.test(gap)) break;
    ({ end } = comment);
  }
  const lineEnd = lineEndAt(text, end);
  return /^\s*[,;]?\s*$/.test(text.slice(end, lineEnd)) ? lineEnd : undefined;
}

export function endOfCodeBefore(file: OpenFile, { facts }: EditSource, offset: number): number {
  let end = skipBlanksBack(file.visible, offset);
  for (const comment of facts.comments.toReversed())
    if (contains(comment, { start: end - 1, end })) end = skipBlanksBack(file.visible, comment.start);
  return end;
}

/**
 * Code without semicolons guards a line with one, as in `;[a, b].map(f)`. To a parser that ends the
 * statement above, but it must stay with the line that it guards.
 */
export async function withoutFarSemicolon(file: OpenFile, { start, end }: Span): Promise<Span> {
  const text = file.visible;
  const isFar =
    isFirstOnLine(text, end - 1) && /^;[ \t]*[^\s\w]/.test(text.slice(end - 1, lineEndAt(text, end)));
  return { start, end: isFar ? Math.max(start, endOfCodeBefore(file, await file.source(), end - 1)) : end };
}

export function isDefinition({ kind }: SymbolFact): boolean {
  return isRoutineKind(kind) || isTypeKind(kind) || kind === "namespace";
}

export function hasBraces(text: string, body: Span): boolean {
  return text[body.start] === "{" && text[body.end - 1] === "}";
}

/** A body that indentation or a keyword delimits may still begin and end with a brace of its own. */
export function isBracedBlock(file: OpenFile, body: Span): boolean {
  return file.editor?.emptyBlock === undefined && hasBraces(file.visible, body);
}

/** The indentation of what stands in a body. */
export function indentWithin(file: OpenFile, symbol: SymbolFact, body: Span): string {
  const text = file.visible;
  const outer = indentAt(text, symbol.start);
  if (!isBracedBlock(file, body))
    return isFirstOnLine(text, body.start) ? indentAt(text, body.start) : outer + file.indentUnit;
  const inner = /\n([ \t]*)[^\s\u2588]/.exec(text.slice(body.start, lineStartAt(text, body.end)))?.[1];
  return inner !== undefined && inner.length > outer.length ? inner : outer + file.indentUnit;
}

export function isBlankLineAt(text: string, offset: number): boolean {
  return text.slice(lineStartAt(text, offset), lineEndAt(text, offset)).trim() === "";
}
