import { PleatError } from "../../base/errors.ts";
import { LineMap, type Span, contains } from "../../base/positions.ts";
import type { FileOutline } from "../../index/outline.ts";
import type { TextEdit } from "../../model/editor.ts";
import { type FileFacts, type SymbolFact, hasFlag } from "../../model/facts.ts";
import { skipTrivia } from "../../syntax/editing/text-edits.ts";
import type { EditMap } from "../edit-map.ts";
import type { Edited } from "./syntax.ts";

/** An edit with the symbol whose inside it changes, or else with its own place. */
type AimedEdit = TextEdit & { readonly subject?: Span | undefined };

/**
 * New code can parse and still swallow its neighbour: by a comment at its end, by its indentation, or by
 * going on where a semicolon was left out. So the symbols beside each edit must be read as before, but for
 * those that hold one of the `subjects`, which the edits are meant to change.
 */
export function requireNeighboursKept(
  outline: FileOutline,
  map: EditMap,
  subjects: readonly Span[],
  { raw }: Edited,
  { symbols, comments }: FileFacts,
): void {
  const written = outline.symbols.filter((symbol) => !hasFlag(symbol, "implicit"));
  const neighbours = map.edits.flatMap((edit) => {
    const previous = written.findLast((symbol) => symbol.end <= edit.start);
    const before = written.filter(
      (symbol) => previous && contains(symbol, previous) && symbol.end <= edit.start,
    );
    return [...before, ...written.filter((symbol) => symbol.start >= edit.end).slice(0, 1)];
  });
  for (const symbol of new Set(neighbours)) {
    if (map.touches(symbol) || subjects.some((subject) => contains(symbol, subject))) continue;
    const { start, end } = map.span(symbol);
    const nameStart = map.start(symbol.nameStart);
    const now = symbols.find((each) => each.nameStart === nameStart && each.name === symbol.name);
    // It may have gained an overload, or become one.
    if (
      now
        ? now.parameterLists?.length !== symbol.parameterLists?.length
        : symbols.some((each) => each.name === symbol.name && each.nameStart < nameStart && each.end >= end)
    )
      continue;
    const hasSameEnd = now !== undefined && (now.end - end <= 1 || now.end <= nextCodeAt(raw, end, comments));
    if (now && hasSameEnd && now.start <= start && depthOf(symbols, now) === depthOf(outline.symbols, symbol))
      continue;
    throw runsInto(`${outline.path}#${symbol.label}`);
  }
}

/** What follows an edit need not be a symbol. No symbol or comment that an edit ends may reach into it. */
export function requireEndsKept(
  map: EditMap<AimedEdit>,
  { path, raw }: Edited,
  { symbols, comments }: FileFacts,
): void {
  for (const edit of map.edits) {
    const written = map.written(edit);
    const whole = edit.subject && contains(edit.subject, edit) ? map.span(edit.subject) : written;
    const end = Math.max(whole.end, written.end);
    const next = nextCodeAt(raw, end, comments);
    const overruns = (symbol: SymbolFact): boolean =>
      whole.start <= symbol.nameStart &&
      symbol.nameStart < end &&
      symbol.end > next &&
      // Overloads are one symbol, and a namespace may last to the end of its file.
      (symbol.parameterLists?.length ?? 0) <= 1 &&
      symbol.kind !== "namespace" &&
      !hasFlag(symbol, "implicit") &&
      !hasFlag(symbol, "sharesStatement");
    const hidesCode = (comment: Span): boolean =>
      written.start <= comment.start &&
      comment.start < written.end &&
      !/^[\s;,]*(?:$|\/[/*]|#)/.test(raw.slice(written.end, comment.end));
    const at = comments.some(hidesCode)
      ? written.end
      : symbols.some(overruns) && !isWritten(map, next)
        ? next
        : undefined;
    if (at !== undefined) throw runsInto(`the code at ${path}:${new LineMap(raw).lineOf(at)}`);
  }
}

function isWritten(map: EditMap, offset: number): boolean {
  return map.edits.some((edit) => contains(map.written(edit), { start: offset, end: offset + 1 }));
}

/** Past blanks, comments and separators. */
function nextCodeAt(text: string, offset: number, comments: readonly Span[]): number {
  let at = skipTrivia(text, offset, comments);
  while (text[at] === ";" || text[at] === ",") at = skipTrivia(text, at + 1, comments);
  return at;
}

function runsInto(what: string): PleatError {
  return new PleatError(
    "PARSE_ERROR",
    `The new code would run into ${what} and change how that is read. Nothing was written. Check its indentation, its first token and its last line.`,
  );
}

function depthOf(symbols: readonly SymbolFact[], symbol: SymbolFact): number {
  return symbols.filter(
    (other) => contains(other, symbol) && other.start < symbol.start && !hasFlag(other, "implicit"),
  ).length;
}
