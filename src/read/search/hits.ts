import { groupBy, uniqueBy } from "../../base/collections.ts";
import { escapeRegExp } from "../../base/text.ts";
import { stemsInText, identifiersIn, stemsOf } from "../../base/words.ts";
import { type IndexedSymbol, isLocal } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { symbolsMatching } from "../symbol-lookup.ts";
import { compileRegex } from "./regex.ts";
import { MAX_MATCHES, type Match, scanFiles } from "./scan.ts";

export interface Hit extends Match {
  /** The symbol that it defines, or else the one that it is in. */
  readonly symbol: IndexedSymbol | undefined;
  readonly isDefinition: boolean;
  /** Lower comes first. */
  readonly rank: number;
}

export interface Hits {
  /** Best first. */
  readonly hits: readonly Hit[];
  /** The text itself is nowhere, so these have its words instead. */
  readonly isByWords: boolean;
  readonly isCapped: boolean;
}

const RANK = { exactName: 0, partOfName: 10, wholeWord: 20, partOfWord: 30 };
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

export function findHits(
  view: IndexView,
  files: readonly StoredFile[],
  query: string,
  isRegex: boolean,
): Hits {
  // Lower case matches any case, as in most editors.
  const literal = (): RegExp =>
    new RegExp(escapeRegExp(query).replace(/\r?\n/g, "\\r?\\n"), /\p{Lu}/u.test(query) ? "g" : "gi");
  const matches = scanFiles(view, files, isRegex ? compileRegex(query) : literal());
  const paths = new Set(files.map(({ path }) => path));
  const named = isRegex ? [] : exactNames(view, query.trim()).filter((symbol) => paths.has(symbol.file.path));
  let hits = [
    ...named.map((symbol) => definitionHit(view, symbol, RANK.exactName)),
    ...[...groupBy(matches, ({ path }) => path)].flatMap(([path, inFile]) =>
      hitsIn(view, path, inFile, query),
    ),
  ];
  const isByWords = !isRegex && hits.length === 0;
  if (isByWords) hits = hitsByWords(view, paths, query);
  const ranked = hits.sort((a, b) => a.rank - b.rank);
  return {
    hits: uniqueBy(ranked, ({ path, line, symbol }) => `${path}:${line}:${symbol?.key}`),
    isByWords,
    isCapped: matches.length >= MAX_MATCHES,
  };
}

function exactNames(view: IndexView, query: string): IndexedSymbol[] {
  const named = view.symbolsNamed(query);
  // A plain name matches nothing but the symbols of that name.
  return /^\w+$/.test(query) ? named : [...new Set([...symbolsMatching(view, query), ...named])];
}

/** Source before tests, and tests before other text. */
function placeRank(view: IndexView, path: string): number {
  const language = view.outline(path)?.language;
  return !language ? 6 : language.isTestFile(path) ? 3 : 0;
}

function definitionHit(view: IndexView, symbol: IndexedSymbol, rank: number): Hit {
  const { path } = symbol.file;
  const isMinor = isLocal(symbol) || hasFlag(symbol, "implicit") || symbol.kind === "test";
  return {
    path,
    symbol,
    line: view.textToScan(view.requireFile(path)).lines.lineOf(symbol.nameStart),
    start: symbol.nameStart,
    end: symbol.nameStart + symbol.name.length,
    isDefinition: true,
    rank: rank + placeRank(view, path) + (isMinor ? 2 : symbol.kind === "field" ? 1 : 0),
  };
}

function hitsIn(view: IndexView, path: string, matches: readonly Match[], query: string): Hit[] {
  const outline = view.outline(path);
  const { text } = view.textToScan(view.requireFile(path));
  const place = placeRank(view, path);
  return matches.map(({ line, start, end }) => {
    const symbol = outline?.atLine(line);
    if (
      symbol &&
      symbol.kind !== "test" &&
      start < symbol.nameStart + symbol.name.length &&
      end > symbol.nameStart
    ) {
      return definitionHit(
        view,
        symbol,
        symbol.name.toLowerCase() === query.toLowerCase() ? RANK.exactName + 5 : RANK.partOfName,
      );
    }
    const isWholeWord = !WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(end));
    const rank = (isWholeWord ? RANK.wholeWord : RANK.partOfWord) + place;
    return { path, line, start, end, symbol, isDefinition: false, rank };
  });
}

/** The symbols, or lines outside any, that hold every word of the query in some form. */
function hitsByWords(view: IndexView, paths: ReadonlySet<string>, query: string): Hit[] {
  const stems = [...new Set(identifiersIn(query).flatMap(partStems))];
  if (stems.length === 0) return [];
  const holders = stems.map((stem) => new Set(view.filesWithStem(stem).map(([file]) => file)));
  const files = [...(holders[0] ?? [])].filter(
    (file) => paths.has(file.path) && holders.every((set) => set.has(file)),
  );
  return files.flatMap((file) => {
    const { lines } = view.textToScan(file);
    const outline = view.outline(file.path);
    const marked = Array.from({ length: lines.count }, (_, index) => {
      const present = stemsInText(lines.textOf(index + 1));
      return { line: index + 1, found: stems.filter((stem) => present.has(stem)) };
    }).filter(({ found }) => found.length > 0);
    return [...groupBy(marked, ({ line }) => outline?.atLine(line) ?? line)].flatMap(
      ([owner, group]): Hit[] => {
        if (new Set(group.flatMap(({ found }) => found)).size < stems.length) return [];
        const symbol = typeof owner === "number" ? undefined : owner;
        const inName = stemsInText(symbol?.qualifiedName ?? "");
        if (symbol && stems.every((stem) => inName.has(stem)))
          return [definitionHit(view, symbol, RANK.partOfName)];
        const [best] = group.sort((a, b) => b.found.length - a.found.length) as [(typeof group)[number]];
        const rank = RANK.wholeWord + 10 * (stems.length - best.found.length) + placeRank(view, file.path);
        const start = lines.startOf(best.line);
        return [{ path: file.path, line: best.line, start, end: start, symbol, isDefinition: false, rank }];
      },
    );
  });
}

/** A compound's parts, without the compound itself. */
function partStems(identifier: string): readonly string[] {
  const stems = stemsOf(identifier);
  return stems.length > 1 ? stems.slice(0, -1) : stems;
}
