import { PleatError } from "../../base/errors.ts";
import { type Span, contains } from "../../base/positions.ts";
import type { FileOutline } from "../../index/outline.ts";
import { type FileFacts, type SymbolFact, hasFlag } from "../../languages/facts.ts";
import type { EditMap } from "../edit-map.ts";

/**
 * New code can parse and still swallow its neighbour: by a comment at its end, by its indentation, or by
 * going on where a semicolon was left out. So the symbols beside each edit must be read as before, but for
 * those that hold one of the `subjects`, which the edits are meant to change.
 */
export function requireNeighboursKept(
  outline: FileOutline,
  map: EditMap,
  subjects: readonly Span[],
  { symbols }: FileFacts,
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
    const hasSameEnd = now !== undefined && now.end - end <= 1;
    if (now && hasSameEnd && now.start <= start && depthOf(symbols, now) === depthOf(outline.symbols, symbol))
      continue;
    throw new PleatError(
      "PARSE_ERROR",
      `The new code would run into ${outline.path}#${symbol.label} and change how that is read. Nothing was written. Check its indentation, its first token and its last line.`,
    );
  }
}

function depthOf(symbols: readonly SymbolFact[], symbol: SymbolFact): number {
  return symbols.filter(
    (other) => contains(other, symbol) && other.start < symbol.start && !hasFlag(other, "implicit"),
  ).length;
}
