// What a plan comes to: the new nodes with their hashes, and the symbols that changed.
import { uniqueBy } from "../base/collections.ts";
import { contentHash, sha256 } from "../base/hashes.ts";
import { LineMap, type Span, contains, overlaps, slice } from "../base/positions.ts";
import { type IndexedSymbol, addressOf, isLocal } from "../index/outline.ts";
import { hasFlag } from "../model/facts.ts";
import type { Shown } from "../store/grounding.ts";
import type { Aimed } from "./aim.ts";
import type { FileChange, FileResult } from "./file-change.ts";
import { hashOf } from "./commit/commit.ts";
import type { Plan } from "./plan.ts";

/** What a patch wrote, as a target for the next one. */
export interface WrittenNode {
  /** A symbol's id; for lines or a file, the target that names them. */
  id: string;
  name: string;
  path: string;
  start_line: number;
  end_line: number;
  content_hash: string;
}

export interface ChangedSymbol {
  name: string;
  path: string;
  change: "added" | "changed" | "removed";
}

export interface ChangedFile {
  path: string;
  change: "created" | "modified" | "deleted";
  /** Of the file's bytes; of its masked text where it holds restricted code. Null where there is no file. */
  sha256_before: string | null;
  sha256_after: string | null;
  /** A private copy of the file as it was. */
  backup_path?: string;
}

export interface Written {
  readonly node: Omit<WrittenNode, "id">;
  readonly symbol: IndexedSymbol | undefined;
  readonly target: string;
  readonly shown: Shown;
}

export function changedFile({ path, before, after, file, result }: FileChange): ChangedFile {
  // A hash of restricted text would let a guess at it be tested.
  const visibleAfter = result && "text" in result.analysis ? result.analysis.text : "";
  return {
    path,
    change: before ? (after ? "modified" : "deleted") : "created",
    sha256_before: file?.masked.length ? sha256(file.visible) : hashOf(before),
    sha256_after: result?.masked.length ? sha256(visibleAfter) : hashOf(after),
  };
}

export function writtenNodes({ aimed, changes }: Plan, knowsResult: readonly boolean[]): Written[] {
  const written = aimed.flatMap((each, index) => {
    const change = changes.find(({ path }) => path === each.path);
    return change?.result ? writtenBy(each, index, change, change.result, knowsResult[index] ?? false) : [];
  });
  return uniqueBy(
    written.toSorted((a, b) => Number(b.shown.isWhole) - Number(a.shown.isWhole)),
    ({ target }) => target,
  ).sort((a, b) => written.indexOf(a) - written.indexOf(b));
}

function writtenBy(
  { patch, path, excerpt }: Aimed,
  index: number,
  { map }: FileChange,
  result: FileResult,
  isKnown: boolean,
): Written[] {
  if (!("text" in result.analysis) || patch.action === "DELETE_NODE") return [];
  const { text } = result.analysis;
  const lines = new LineMap(text);
  const describe = (span: Span, target: string, symbol?: IndexedSymbol): Written => {
    const hash = contentHash(slice(text, span));
    const [start_line, end_line] = [lines.lineOf(span.start), lines.lastLineOf(span)];
    return {
      node: { name: symbol?.label ?? target, path, start_line, end_line, content_hash: hash },
      symbol,
      target,
      shown: {
        path,
        contentHash: hash,
        isWhole: isKnown && !result.masked.some((mask) => overlaps(mask, span)),
      },
    };
  };
  const describeSymbols = (symbols: readonly IndexedSymbol[]): Written[] =>
    symbols
      .filter((symbol) => !symbol.isRestricted)
      .map((symbol) => describe(symbol, addressOf(symbol), symbol));
  const own = map.edits.filter((edit) => edit.patch === index).map((edit) => map.written(edit));
  const isInsertion = patch.action === "INSERT_BEFORE" || patch.action === "INSERT_AFTER";
  const target = excerpt?.target;
  if (!excerpt || target?.is === "file") return [describe({ start: 0, end: text.length }, path)];

  const symbols = result.outline?.symbols ?? [];
  const outermostIn = (spans: readonly Span[]): IndexedSymbol[] => {
    const inside = symbols.filter((symbol) => spans.some((span) => contains(span, symbol)));
    return inside.filter(
      (symbol) => !inside.some((other) => contains(other, symbol) && other.start < symbol.start),
    );
  };
  if (target?.is === "symbol") {
    if (isInsertion) return describeSymbols(outermostIn(own));
    const place = map.span(target.symbol);
    const replaced = patch.action === "REPLACE_NODE" ? outermostIn(own) : [];
    const name = map.start(target.symbol.nameStart);
    const same =
      symbols.find((symbol) => symbol.key === target.symbol.key && overlaps(symbol, place)) ??
      symbols.find((symbol) => symbol.nameStart >= name && symbol.nameStart < place.end);
    const added = patch.action === "INSERT_INTO" ? outermostIn(own) : [];
    const known = describeSymbols(added).map((each) => ({
      ...each,
      shown: { ...each.shown, isWhole: true },
    }));
    return [...describeSymbols(replaced.length > 0 ? replaced : same ? [same] : []), ...known];
  }
  const spans = isInsertion ? own : [...own, map.span(excerpt.span)];
  const start = Math.min(...spans.map((span) => span.start));
  const end = Math.max(...spans.map((span) => span.end));
  if (start >= end) return [];
  const first = lines.lineOf(
    isInsertion && /^\r?\n/.test(text.slice(start, start + 2)) && text[start - 1] !== "\n" && start > 0
      ? text.indexOf("\n", start) + 1
      : start,
  );
  const last = Math.max(first, lines.lastLineOf({ start, end }));
  return [describe(lines.spanOf(first, last), `${path}:${first}-${last}`)];
}

export function changedSymbols({ path, file, result }: FileChange): ChangedSymbol[] {
  const isListed = (symbol: IndexedSymbol): boolean => !isLocal(symbol) && !hasFlag(symbol, "implicit");
  const [before, after] = [file?.outline, result?.outline];
  const entry = (symbol: IndexedSymbol, change: ChangedSymbol["change"]): ChangedSymbol => ({
    name: symbol.qualifiedName,
    path,
    change,
  });
  const removed = (result && !after ? [] : (before?.symbols ?? [])).filter(
    (symbol) => isListed(symbol) && !after?.withKey(symbol.key),
  );
  return [
    ...removed.map((symbol) => entry(symbol, "removed")),
    ...(after?.symbols ?? []).filter(isListed).flatMap((symbol) => {
      const old = before?.withKey(symbol.key);
      return old?.contentHash === symbol.contentHash ? [] : entry(symbol, old ? "changed" : "added");
    }),
  ];
}
