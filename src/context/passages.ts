import { linesBetween } from "../base/positions.ts";
import { groupBy } from "../base/collections.ts";
import { type FileOutline, type IndexedSymbol, isLocal } from "../index/outline.ts";
import type { SourceText } from "../index/source-text.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import { type Target, symbolTarget } from "../read/targets.ts";

/** A part of a file that is ranked as one: a function, a type without its methods, or loose lines. */
export interface Passage {
  readonly target: Target;
  /** Sorted. They hold the comment above a symbol, and lack the members that are passages of their own. */
  readonly lines: readonly number[];
  /** Its own symbol, and the fields and constants that it holds. */
  readonly declares: readonly IndexedSymbol[];
  /** It is a run of imports or re-exports. */
  readonly isImports?: boolean | undefined;
}

const MAX_UNDIVIDED_ROUTINE_LINES = 70;
const MAX_UNDIVIDED_TYPE_LINES = 14;
const MAX_LOOSE_LINES = 30;

/** Each line of the file is in at most one passage. */
export function passagesOf(source: SourceText, outline: FileOutline | undefined): Passage[] {
  const { lines, path } = source;
  const owners = Array<IndexedSymbol | "none" | undefined>(lines.count + 1).fill(undefined);
  for (const span of source.masked) owners.fill("none", lines.lineOf(span.start), lines.lastLineOf(span) + 1);
  const importLines = new Set(
    outline?.imports.flatMap((span) => linesBetween(lines.lineOf(span.start), lines.lastLineOf(span))),
  );
  // Symbols nest by their lines here, since a method's parent need not be the block that it stands in.
  const around: { symbol: IndexedSymbol; isDivided: boolean }[] = [];
  let taken = 0;
  for (const symbol of outline?.symbols ?? []) {
    while (symbol.start >= (around.at(-1)?.symbol.end ?? Infinity))
      taken = Math.max(taken, around.pop()?.symbol.endLine ?? 0);
    const outer = around.at(-1);
    if (outer?.isDivided === false || symbol.startLine <= taken || !standsAlone(symbol, outer?.symbol))
      continue;
    const first = Math.min(symbol.startLine, lines.lineOf(symbol.doc?.start ?? symbol.start));
    owners.fill(symbol, Math.max(taken + 1, first), symbol.endLine + 1);
    taken = symbol.startLine;
    const isContainer = isTypeKind(symbol.kind) || symbol.kind === "namespace";
    const limit = isContainer ? MAX_UNDIVIDED_TYPE_LINES : MAX_UNDIVIDED_ROUTINE_LINES;
    around.push({ symbol, isDivided: lengthOf(symbol) > limit });
  }

  const groups = new Map<IndexedSymbol | number, number[]>();
  const keys: (IndexedSymbol | number)[] = [];
  let looseStart = 0;
  for (let line = 1; line <= lines.count; line++) {
    const owner = owners[line];
    if (owner || line - looseStart >= MAX_LOOSE_LINES) looseStart = 0;
    if (owner === "none") continue;
    if (!owner && lines.textOf(line).trim() === "") continue;
    if (importLines.has(line) !== importLines.has(looseStart)) looseStart = 0;
    const key = (keys[line] = owner ?? (looseStart ||= line));
    const group = groups.get(key);
    if (group) group.push(line);
    else groups.set(key, [line]);
  }
  const declared = groupBy(
    (outline?.symbols ?? []).filter(
      (symbol) => !hasFlag(symbol, "implicit") && (!isLocal(symbol) || groups.has(symbol)),
    ),
    (symbol) => keys[symbol.startLine],
  );
  return [...groups].map(([key, owned]) => {
    const declares = declared.get(key) ?? [];
    if (typeof key !== "number") return { target: symbolTarget(key), lines: owned, declares };
    const lastLine = owned.at(-1) ?? key;
    return {
      target: { is: "lines", path, firstLine: key, lastLine },
      lines: linesBetween(key, lastLine),
      declares,
      isImports: importLines.has(key),
    };
  });
}

/** Short fields and constants are read together with their neighbours. */
function standsAlone(symbol: IndexedSymbol, parent: IndexedSymbol | undefined): boolean {
  if (hasFlag(symbol, "implicit")) return false;
  if (symbol.isRestricted) return true;
  if (isRoutineKind(symbol.kind))
    return !parent || (!hasFlag(symbol, "declaration") && (!isLocal(symbol) || lengthOf(symbol) > 4));
  return isTypeKind(symbol.kind) || lengthOf(symbol) > (parent ? MAX_UNDIVIDED_TYPE_LINES : 2);
}

function lengthOf({ startLine, endLine }: IndexedSymbol): number {
  return endLine - startLine + 1;
}

export function symbolOf({ target }: Pick<Passage, "target">): IndexedSymbol | undefined {
  return target.is === "symbol" ? target.symbol : undefined;
}

/** The first and last line of the passage's doc comment; an empty range where it has none. */
export function docLinesOf(passage: Passage, { lines }: SourceText): [number, number] {
  const doc = symbolOf(passage)?.doc;
  return doc ? [lines.lineOf(doc.start), lines.lastLineOf(doc)] : [0, -1];
}
