import { groupBy, uniqueBy } from "../../base/collections.ts";
import { contains } from "../../base/positions.ts";
import { stemsInText, identifiersIn, stemsOf } from "../../base/words.ts";
import { type FileOutline, type IndexedSymbol, isLocal } from "../../index/outline.ts";
import type { SourceText } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { languageOfPath } from "../../languages/registry.ts";
import { isProseOrData } from "../../languages/unparsed.ts";
import { hasFlag } from "../../model/facts.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { isDerived } from "../generated.ts";
import { roleByPlace } from "../graph/roles.ts";
import { symbolsMatching } from "../symbol-lookup.ts";
import { type Query, patternOf } from "./regex.ts";
import { MAX_MATCHES, type Match, scanFiles } from "./scan.ts";

export interface Hit extends Match {
  /** The symbol that it defines, or else the one that it is in. */
  readonly symbol: IndexedSymbol | undefined;
  readonly isDefinition: boolean;
  readonly isImport?: boolean;
  /** It is in a test, an example, a document or generated code. */
  readonly isAside?: boolean;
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
/** What a hit's rank gains by where it is. A use in the source beats a test's name that merely holds the text. */
const PLACE = { test: 14, text: 17, derived: 45, comment: 12, import: 6 };
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
/** Tested on what precedes a match on its line. Ranking can bear a wrong guess. */
const IN_COMMENT = /^\s*(?:\/?\*|--\s|<!--)|(?:^|\s)(?:\/\/|#+\s)/;

export function findHits(
  view: IndexView,
  files: readonly StoredFile[],
  request: Query,
  mayUseWords: boolean,
): Hits {
  const { query, isRegex } = request;
  const matches = scanFiles(view, files, patternOf(request));
  const paths = new Set(files.map(({ path }) => path));
  const named = isRegex ? [] : exactNames(view, query.trim()).filter((symbol) => paths.has(symbol.file.path));
  let hits = [
    ...named.map((symbol) =>
      definitionHit(view.textToScan(view.requireFile(symbol.file.path)), symbol, RANK.exactName),
    ),
    ...hitsIn(matches, query, (path) => [view.textToScan(view.requireFile(path)), view.outline(path)]),
  ];
  const isByWords = mayUseWords && !isRegex && !request.isWord && hits.length === 0;
  if (isByWords) hits = hitsByWords(view, paths, query);
  return { hits: bestOfEachFirst(hits), isByWords, isCapped: matches.length >= MAX_MATCHES };
}

/** Every file's best hit comes before any file's second. Among hits that are as good, the files take turns. */
export function bestOfEachFirst(hits: readonly Hit[]): Hit[] {
  const ranked = uniqueBy(
    hits.toSorted((a, b) => a.rank - b.rank),
    ({ path, line, symbol }) => `${path}:${line}:${symbol?.key}`,
  );
  return [...groupBy(ranked, ({ path }) => path).values()]
    .flatMap((inFile) => inFile.map((hit, turn) => ({ hit, turn })))
    .sort((a, b) => Math.sign(a.turn) - Math.sign(b.turn) || a.hit.rank - b.hit.rank || a.turn - b.turn)
    .map(({ hit }) => hit);
}

function exactNames(view: IndexView, query: string): IndexedSymbol[] {
  const named = view.symbolsNamed(query);
  // A plain name matches nothing but the symbols of that name.
  return /^\w+$/.test(query) ? named : [...new Set([...symbolsMatching(view, query), ...named])];
}

function placeRank({ path, text }: SourceText): number {
  const isText = !languageOfPath(path) || isProseOrData(path);
  if (isDerived(path, text)) return PLACE.derived;
  return isText ? PLACE.text : roleByPlace(path) === "source" ? 0 : PLACE.test;
}

function definitionHit(
  source: SourceText,
  symbol: IndexedSymbol,
  rank: number,
  place = placeRank(source),
): Hit {
  const isMinor = isLocal(symbol) || hasFlag(symbol, "implicit") || symbol.kind === "test";
  return {
    path: source.path,
    symbol,
    line: source.lines.lineOf(symbol.nameStart),
    start: symbol.nameStart,
    end: symbol.nameStart + symbol.name.length,
    isDefinition: true,
    isAside: place > 0,
    rank: rank + place + (isMinor ? 2 : symbol.kind === "field" ? 1 : 0),
  };
}

export function hitsIn(
  matches: readonly Match[],
  query: string,
  read: (path: string) => [SourceText, FileOutline | undefined],
): Hit[] {
  return [...groupBy(matches, ({ path }) => path)].flatMap(([path, inFile]) => {
    const [source, outline] = read(path);
    const { text, lines } = source;
    const place = placeRank(source);
    return inFile.map((match): Hit => {
      const { line, start, end } = match;
      const symbol = outline?.atLine(line);
      if (
        symbol &&
        symbol.kind !== "test" &&
        start < symbol.nameStart + symbol.name.length &&
        end > symbol.nameStart
      ) {
        const isExact = [query, text.slice(start, end)].some(
          (each) => each.toLowerCase() === symbol.name.toLowerCase(),
        );
        return definitionHit(source, symbol, isExact ? RANK.exactName + 5 : RANK.partOfName, place);
      }
      const isWholeWord = !WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(end));
      const before = text.slice(Math.max(lines.startOf(line), start - 200), start + 1);
      const isComment = IN_COMMENT.test(before) || (symbol?.doc !== undefined && contains(symbol.doc, match));
      const isImport = outline?.imports.some((each) => contains(each, match)) ?? false;
      const aside = isComment ? PLACE.comment : isImport ? PLACE.import : 0;
      const rank = (isWholeWord ? RANK.wholeWord : RANK.partOfWord) + place + aside;
      return { ...match, symbol, isDefinition: false, isImport, isAside: place > 0, rank };
    });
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
    const source = view.textToScan(file);
    const { lines } = source;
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
          return [definitionHit(source, symbol, RANK.partOfName)];
        const [best] = group.sort((a, b) => b.found.length - a.found.length) as [(typeof group)[number]];
        const rank = RANK.wholeWord + 10 * (stems.length - best.found.length) + placeRank(source);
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
