import {
  type Span,
  contains,
  isFirstOnLine,
  lineEndAt,
  lineStartAt,
  partitionPoint,
  slice,
} from "../base/positions.ts";
import { type FileFacts, type SymbolFact, hasFlag } from "../model/facts.ts";

export type ProtectionKind = "freeze" | "restrict";

/** What one directive covers: its own comment, the symbols that it stands on, and all within them. */
export interface Protection extends Span {
  readonly kind: ProtectionKind;
  /** It stands on no symbol. */
  readonly isWholeFile: boolean;
}

// A quoted directive is prose about directives.
const DIRECTIVES: Readonly<Record<ProtectionKind, RegExp>> = {
  freeze: /(?<![`'"\w])@ai:(?:freeze|read-only)(?![\w-])/i,
  restrict: /(?<![`'"\w])@ai:(?:restrict(?:ed)?|no-read|secret)(?![\w-])/i,
};
const KINDS = ["freeze", "restrict"] as const;
const STRING_OPENER = /(?:^|\s)\w{0,2}(?:"""|''')/g;
const INLINE_CODE = /`[#/* ]*@ai:[\w-]+`/g;
const GROUP_OPENER = /^\w+ \($/;
const LATER_PART_OF_STATEMENT = /^(?:[)\]}]|(?:else|elif|except|finally)\b)/;
const COMMENT_OPENER = /#|\/\/|\/\*|--|;|%|\(\*|^\s*(?:\*|'|rem\b|$)/i;

export function mentionsDirective(text: string): boolean {
  return /@ai:/i.test(text);
}

/** For text without a syntax tree: whether a directive follows anything that could open a comment. */
export function holdsDirectiveComment(text: string, kind: ProtectionKind): boolean {
  const plain = withoutQuoting(text);
  return [...plain.matchAll(new RegExp(DIRECTIVES[kind], "gi"))].some(({ index }) =>
    COMMENT_OPENER.test(plain.slice(lineStartAt(plain, index), index)),
  );
}

/** Drops an example in backticks, and a docstring's quotes, which do not quote the directive after them. */
function withoutQuoting(text: string): string {
  return text.replace(STRING_OPENER, " # ").replace(INLINE_CODE, "");
}

/** For a file that parsed without error. A directive that stands on no symbol covers all around it. */
export function findProtections(text: string, facts: FileFacts): Protection[] {
  if (!mentionsDirective(text)) return [];
  return facts.comments.flatMap((comment, index) => {
    const written = withoutQuoting(slice(text, comment));
    const kinds = KINDS.filter((kind) => DIRECTIVES[kind].test(written));
    if (kinds.length === 0) return [];
    const subjects = subjectsOf(text, facts, index);
    const spans = [comment, ...subjects];
    const isWholeFile = subjects.length === 0;
    const start = isWholeFile ? 0 : spans.reduce((least, span) => Math.min(least, span.start), Infinity);
    const end = isWholeFile ? text.length : spans.reduce((most, span) => Math.max(most, span.end), 0);
    return kinds.map((kind) => ({ kind, start, end, isWholeFile }));
  });
}

/** The code that the comment at `index` speaks of. None means the whole file. */
function subjectsOf(text: string, { symbols, comments }: FileFacts, index: number): Span[] {
  const comment = comments[index] as Span;
  const whole = (symbol: SymbolFact): Span => withItsComments(text, comments, symbol);
  const around = symbols.findLast((symbol) => !hasFlag(symbol, "implicit") && contains(symbol, comment));
  const enclosing = around ? [whole(around)] : [];
  if (around?.doc && contains(around, around.doc) && contains(around.doc, comment)) return enclosing;
  const inside = symbols.filter(
    (symbol) => !around || (!contains(symbol, comment) && contains(around, symbol)),
  );

  const lineStart = lineStartAt(text, comment.start);
  if (!isFirstOnLine(text, comment.start)) {
    const line = { start: lineStart, end: lineEndAt(text, comment.end) };
    const onLine = inside.filter((symbol) => symbol.end > line.start && symbol.start < line.end);
    return onLine.length > 0 && !(around && around.header.end >= lineStart) ? onLine.map(whole) : enclosing;
  }

  const previousCode = previousCodeEnd(text, comments, index);
  const nextCode = nextCodeStart(text, comments, index);
  const isFileHeader =
    previousCode === 0 && (isDocstring(text, comment) || hasBlankLine(text, comments, index, nextCode));
  if (isFileHeader) return [];
  const following = inside.filter((symbol) => symbol.start >= nextCode);
  const statement =
    groupAt(text, nextCode, [...following, ...comments]) ?? statementAt(text, nextCode, following);
  const below = following.filter((symbol) => symbol.start < statement.end);
  // Indented deeper than what follows, it may be the last line of the block before.
  const isDeeper = comment.start - lineStart > nextCode - lineStartAt(text, nextCode);
  const above = isDeeper ? inside.filter((symbol) => symbol.end === previousCode).slice(-1) : [];
  if (below.length > 0) return [...[...above, ...below].map(whole), withoutClosers(text, statement)];
  return around || above.length === 0 ? enclosing : above.map(whole);
}

function isDocstring(text: string, comment: Span): boolean {
  return /^\w{0,2}["']/.test(slice(text, comment));
}

function hasBlankLine(text: string, comments: readonly Span[], index: number, until: number): boolean {
  for (let at = index, comment = comments[at]; comment && comment.start < until; comment = comments[++at]) {
    if (/\n\s*\n/.test(text.slice(comment.end, Math.min(until, comments[at + 1]?.start ?? until))))
      return true;
  }
  return false;
}

function nextCodeStart(text: string, comments: readonly Span[], index: number): number {
  const nonBlank = /\S|$/g;
  for (let at = index; ; at++) {
    nonBlank.lastIndex = comments[at]?.end ?? text.length;
    const start = nonBlank.exec(text)?.index ?? text.length;
    if (comments[at + 1]?.start !== start) return start;
  }
}

function previousCodeEnd(text: string, comments: readonly Span[], index: number): number {
  for (let at = index; ; at--) {
    let end = comments[at]?.start ?? 0;
    while (end > 0 && /\s/.test(text.charAt(end - 1))) end--;
    if (end === 0 || comments[at - 1]?.end !== end) return end;
  }
}

/** Where a group opens at `start`, as `const (` does, all of it. A bracket within `opaque` does not close it. */
function groupAt(text: string, start: number, opaque: readonly Span[]): Span | undefined {
  const opener = { start, end: lineEndAt(text, start) };
  if (!GROUP_OPENER.test(slice(text, opener).trimEnd())) return undefined;
  const closer = `\n${text.slice(lineStartAt(text, start), start)})`;
  for (let end = text.indexOf(closer, opener.end); end >= 0; end = text.indexOf(closer, end + 1))
    if (!opaque.some((span) => span.start < end && end + 1 < span.end)) return { start, end };
  return undefined;
}

/**
 * The line at `start`. Where a symbol begins on it, also the lines that carry its statement on, as the
 * second does in `const a = 1,` and `b = 2`. `symbols` are those from `start` on, in order.
 */
function statementAt(text: string, start: number, symbols: readonly Span[]): Span {
  const indentOf = (offset: number): number => text.slice(lineStartAt(text, offset), offset + 1).search(/\S/);
  const nextLine = /\S[^\r\n]*/g;
  let end = lineEndAt(text, start);
  let symbolsEnd = start;
  let isUnfinished = false;
  for (let at = 0; ; end = nextLine.lastIndex) {
    for (let symbol = symbols[at]; symbol && symbol.start < end; symbol = symbols[++at]) {
      symbolsEnd = Math.max(symbolsEnd, symbol.end);
      end = Math.max(end, lineEndAt(text, symbol.end - 1));
    }
    isUnfinished ||= text.slice(symbolsEnd, end).trim() !== "";
    nextLine.lastIndex = end;
    const next = at > 0 ? nextLine.exec(text) : null;
    if (!next) return { start, end };
    const depth = indentOf(next.index) - indentOf(start);
    const carriesOn =
      depth > 0
        ? isUnfinished || next[0].startsWith(",")
        : depth === 0 && LATER_PART_OF_STATEMENT.test(next[0]);
    if (!carriesOn) return { start, end };
  }
}

/** The punctuation at its end holds no secret, and edits to its neighbours may need it. */
function withoutClosers(text: string, { start, end }: Span): Span {
  let last = end;
  while (last > start && /[\s,;)\]}]/.test(text.charAt(last - 1))) last--;
  return { start, end: last };
}

/** With its doc comment, a comment on its last line, and any that are indented below its last statement. */
function withItsComments(text: string, comments: readonly Span[], symbol: SymbolFact): Span {
  const column = symbol.start - lineStartAt(text, symbol.start);
  let { end } = symbol;
  for (
    let at = partitionPoint(comments, (comment) => comment.start < symbol.end);
    at < comments.length;
    at++
  ) {
    const comment = comments[at] as Span;
    const gap = text.slice(end, comment.start);
    const isOwn = gap.includes("\n") ? comment.start - lineStartAt(text, comment.start) > column : true;
    if (!isOwn || !/^[,;]?\s*$/.test(gap)) break;
    ({ end } = comment);
  }
  return { start: Math.min(symbol.start, symbol.doc?.start ?? Infinity), end };
}
