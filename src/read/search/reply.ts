import { getOrCreate, groupBy, uniqueBy } from "../../base/collections.ts";
import { contains, linesBetween } from "../../base/positions.ts";
import { clip, lineRange, listed, plural } from "../../base/text.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { Answer, Ladder } from "../answer.ts";
import { type Sources, displayText } from "../excerpt.ts";
import type { ExpandedNode } from "../expand.ts";
import { lineText } from "../line-text.ts";
import type { Step } from "./bodies.ts";
import type { Hit, Hits } from "./hits.ts";
import type { Query } from "./regex.ts";

export interface SearchHit {
  path: string;
  line: number;
  /** The line; for a definition, its signature. */
  text: string;
  /** The symbol that the hit defines or is in. */
  name?: string;
  id?: string;
  definition: boolean;
  /** With `context`, the lines above and below. */
  before?: string[];
  after?: string[];
}

export interface SearchResult {
  /** With `files`, the best of each file. */
  hits: SearchHit[];
  total: number;
  /** The search stopped at its limit of matches, so there may be more than `total`. */
  capped?: true;
  /** Files that could hold a match but were not read; `status` says why. */
  not_searched: number;
  suggestions?: string[];
  /** The files whose names match; with `files`, those whose text does too. */
  files?: string[];
  /** With `bodies`, the symbols that are shown whole. */
  bodies?: ExpandedNode[];
}

export interface Findings extends Hits {
  readonly request: Query;
  readonly sources: Sources;
  readonly idOf?: (symbol: IndexedSymbol) => string;
  /** The files whose names match. */
  readonly named: readonly string[];
  readonly unread: number;
  readonly suggestions: readonly string[];
  readonly notes: readonly string[];
}

const MAX_NAMED_FILES = 5;
const SURROUNDING_LINES = 3;
const MAX_CONTEXT_LINE = 240;

export function hitLadder(
  findings: Findings,
  plan: readonly Step[] | undefined,
  context: number,
): Ladder<SearchResult> {
  const { hits, named, sources, isCapped } = findings;
  const steps = plan ?? hits.map((hit): Step => ({ is: "line", hit }));
  const texts = new Map<Hit, string>();
  const textOf = (hit: Hit): string => getOrCreate(texts, hit, () => hitText(sources, hit, !isOneLiner(hit)));
  return {
    steps: steps.length,
    at(count): Answer<SearchResult> {
      const taken = steps.slice(0, count);
      const all = taken.flatMap((step) => (step.is === "body" ? step : []));
      const byPath = groupBy(all, ({ symbol }) => symbol.file.path);
      const holders = (path: string, span: Hit | IndexedSymbol): typeof all =>
        byPath.get(path)?.filter(({ symbol }) => symbol !== span && contains(symbol, span)) ?? [];
      const bodies = all
        .filter(({ symbol }) =>
          holders(symbol.file.path, symbol).every((other) => contains(symbol, other.symbol)),
        )
        .map(({ shown }) => shown());
      const shown = inReadingOrder(taken.flatMap((step) => (step.is === "line" ? step.hit : [])));
      const widened = new Set(taken.flatMap((step) => (step.is === "surroundings" ? step.hit : [])));
      const reachOf = (hit: Hit): number => Math.max(context, widened.has(hit) ? SURROUNDING_LINES : 0);
      const rows = renderHits(
        sources,
        shown.filter((hit) => holders(hit.path, hit).length === 0),
        textOf,
        reachOf,
      );
      const left = steps
        .slice(count)
        .flatMap((step) =>
          step.is === "line" && holders(step.hit.path, step.hit).length === 0 ? step.hit : [],
        );
      const isCut =
        plan !== undefined &&
        shown.some((hit) => hit.symbol && !hit.symbol.isRestricted && holders(hit.path, hit).length === 0);
      const lines = [
        ...bodies.map(({ text }) => `${text}\n`),
        ...rows,
        ...(named.length > 0 && count === steps.length
          ? [`File names: ${listed(named, MAX_NAMED_FILES, " ")}`]
          : []),
        ...(left.length > 0 ? [leftOut(left, isCapped)] : []),
        ...(isCut ? ["The listed symbols are not shown whole; expand gives them."] : []),
      ];
      return answerOf(findings, lines, shown, {
        shown: bodies.flatMap((body) => body.shown ?? []),
        data: () => ({
          hits: shown.map((hit) => describe(findings, hit, context)),
          ...(named.length > 0 && count === steps.length && { files: named.slice(0, MAX_NAMED_FILES) }),
          ...(plan && { bodies: bodies.flatMap(({ data }) => data.nodes) }),
        }),
      });
    },
  };
}

/** Each file once, with its count of matching lines. */
export function fileLadder(findings: Findings): Ladder<SearchResult> {
  const byPath = groupBy(findings.hits, ({ path }) => path);
  const paths = [...new Set([...findings.named, ...byPath.keys()])];
  return {
    steps: paths.length,
    at(count): Answer<SearchResult> {
      const files = paths.slice(0, count);
      const lines = files.map((path) => (byPath.has(path) ? `${path} ${byPath.get(path)?.length}` : path));
      if (count < paths.length)
        lines.push(`… ${plural(paths.length - count, "more file")}. Narrow with "in", or raise the budget.`);
      const hitOf = (path: string): SearchHit => {
        const [best] = byPath.get(path) ?? [];
        return best ? describe(findings, best, 0) : { path, line: 1, text: "", definition: false };
      };
      return answerOf(findings, lines, [], {
        data: () => ({ hits: files.map(hitOf), files, total: paths.length }),
      });
    },
  };
}

function answerOf(
  { hits, named, isByWords, isCapped, request, unread, suggestions, notes, idOf }: Findings,
  lines: readonly string[],
  covered: readonly Hit[],
  { data, shown }: Pick<Answer<unknown>, "shown"> & { data: () => Partial<SearchResult> },
): Answer<SearchResult> {
  const mayBeRegex = !request.isRegex && /[|\\]|\.[*+]/.test(request.query);
  const miss = `No match${named.length > 0 ? " in any text" : mayBeRegex ? " for that literal text; set regex if it is one" : ""}.`;
  const opening =
    hits.length === 0 && request.query !== ""
      ? [miss]
      : isByWords
        ? ["No exact match; these hold its words."]
        : [];
  const similar = suggestions.length > 0 ? [`Similar names: ${suggestions.join(", ")}`] : [];
  return {
    get data(): SearchResult {
      return {
        hits: [],
        total: hits.length,
        ...(isCapped && { capped: true }),
        not_searched: unread,
        ...(suggestions.length > 0 && { suggestions: [...suggestions] }),
        ...data(),
      };
    },
    text: [...opening, ...lines, ...similar, ...notes].join("\n").trimEnd(),
    ...(idOf && { shown, covers: [...new Set(covered.map(({ path }) => path))] }),
    isNegative: hits.length + named.length === 0,
  };
}

function describe({ sources, idOf }: Findings, hit: Hit, context: number): SearchHit {
  const { path, line, symbol } = hit;
  const around = (first: number, last: number): string[] =>
    linesBetween(Math.max(1, first), Math.min(last, sources.source(path).lines.count)).map((each) =>
      wholeLine(sources, path, each),
    );
  return {
    path,
    line,
    text: hitText(sources, hit, true),
    ...(symbol && { name: symbol.qualifiedName, id: idOf?.(symbol) }),
    definition: hit.isDefinition,
    ...(context > 0 && { before: around(line - context, line - 1), after: around(line + 1, line + context) }),
  };
}

function hitText(
  sources: Sources,
  { path, line, start, symbol, isDefinition }: Hit,
  prefersSignature: boolean,
): string {
  return prefersSignature && isDefinition && symbol
    ? clip(symbol.signature, 200)
    : lineText(sources, path, line, start);
}

function wholeLine(sources: Sources, path: string, line: number): string {
  const source = sources.source(path);
  return clip(displayText(sources, source, source.lines.spanOf(line)), MAX_CONTEXT_LINE);
}

/** Its line says more than its signature, which lacks the value, and saves a call to `expand`. */
function isOneLiner({ isDefinition, symbol }: Hit): boolean {
  return isDefinition && symbol !== undefined && symbol.startLine === symbol.endLine && !symbol.isRestricted;
}

/** Files come in the order of their best hit. In each, definitions come first, and then the rest by line. */
function inReadingOrder(hits: readonly Hit[]): Hit[] {
  return [...groupBy(hits, ({ path }) => path).values()].flatMap((inFile) => [
    ...inFile.filter(({ isDefinition }) => isDefinition).sort((a, b) => a.rank - b.rank),
    ...inFile.filter(({ isDefinition }) => !isDefinition).sort((a, b) => a.line - b.line),
  ]);
}

/** A line that reads like an earlier one is given by its place alone. */
function renderHits(
  sources: Sources,
  hits: readonly Hit[],
  textOf: (hit: Hit) => string,
  reachOf: (hit: Hit) => number,
): string[] {
  const twins = groupBy(
    hits.filter((hit) => !hit.isDefinition && reachOf(hit) === 0),
    textOf,
  );
  const twinsOf = (hit: Hit): Hit[] =>
    hit.isDefinition || reachOf(hit) > 0 ? [] : (twins.get(textOf(hit)) ?? []);
  const row = (hit: Hit): string => {
    const places = [...groupBy(twinsOf(hit).slice(1), ({ path }) => path)].map(
      ([path, group]) => `${path === hit.path ? "" : `${path}:`}${group.map(({ line }) => line).join(",")}`,
    );
    return `${hit.symbol ? "  " : " "}${hit.line}: ${textOf(hit)}${places.length > 0 ? `  [same at ${places.join(" ")}]` : ""}`;
  };
  const leading = hits.filter((hit) => (twinsOf(hit)[0] ?? hit) === hit);
  return [...groupBy(leading, ({ path }) => path)].flatMap(([path, inFile]) => {
    const [printed, matching] = [new Set<number>(), new Set(inFile.map(({ line }) => line))];
    const rows = [...groupBy(inFile, ({ symbol }) => symbol)].flatMap(([symbol, group]) => {
      const heading = symbol ? ` ${symbol.label} ${lineRange(symbol.startLine, symbol.endLine)}` : undefined;
      const restricted = symbol?.isRestricted ? " [restricted]" : "";
      if (group.some((hit) => reachOf(hit) > 0) && !restricted) {
        const lines = withSurroundings(sources, group, reachOf, matching, printed);
        return heading && lines.length > 0 ? [heading, ...lines] : lines;
      }
      const definition = group.find(({ isDefinition }) => isDefinition);
      const uses = group.filter((hit) => hit !== definition).map(row);
      return heading
        ? [`${heading}${definition ? `: ${textOf(definition)}${restricted}` : ""}`, ...uses]
        : uses;
    });
    return [path, ...rows];
  });
}

/** As rg prints them, with their indentation, so that a patch can quote them. */
function withSurroundings(
  sources: Sources,
  hits: readonly Hit[],
  reachOf: (hit: Hit) => number,
  matching: ReadonlySet<number>,
  printed: Set<number>,
): string[] {
  const { path } = hits[0] as Hit;
  const { lines } = sources.source(path);
  const wanted = hits.flatMap((hit) =>
    linesBetween(Math.max(1, hit.line - reachOf(hit)), Math.min(lines.count, hit.line + reachOf(hit))),
  );
  const fresh = uniqueBy(wanted, (line) => line).filter((line) => printed.size < printed.add(line).size);
  return fresh
    .sort((a, b) => a - b)
    .map((line) => {
      const long =
        lines.textOf(line).length > MAX_CONTEXT_LINE ? hits.find((hit) => hit.line === line) : undefined;
      return `${line}${matching.has(line) ? ":" : "-"}${long ? hitText(sources, long, false) : wholeLine(sources, path, line)}`;
    });
}

function leftOut(hits: readonly Hit[], isCapped: boolean): string {
  const files = [...groupBy(hits, (hit) => hit.path)];
  const named = files.slice(0, 3).map(([path, inFile]) => `${clip(path, 80)} ${inFile.length}`);
  return `… ${isCapped ? "over " : ""}${hits.length} more in ${plural(files.length, "file")} (${named.join(", ")}${files.length > 3 ? ", …" : ""}). Narrow with "in", or raise the budget.`;
}
