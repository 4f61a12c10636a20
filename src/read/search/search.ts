import { groupBy } from "../../base/collections.ts";
import { clip, lineRange, plural } from "../../base/text.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import type { Answer, Ladder } from "../answer.ts";
import { lineText } from "../line-text.ts";
import { filesMatching } from "../file-selection.ts";
import { similarTargets } from "../symbol-lookup.ts";
import { type Hit, findHits } from "./hits.ts";

export interface SearchHit {
  path: string;
  line: number;
  /** The line; for a definition, its signature. */
  text: string;
  /** The symbol that the hit defines or is in. */
  name?: string;
  id?: string;
  definition: boolean;
}

export interface SearchResult {
  hits: SearchHit[];
  total: number;
  /** The search stopped at its limit of matches, so there may be more than `total`. */
  capped?: true;
  /** Files that could hold a match but were not read; `status` says why. */
  not_searched: number;
  suggestions?: string[];
}

export interface SearchRequest {
  readonly query: string;
  readonly isRegex: boolean;
  /** A glob, a folder or a file. */
  readonly within?: string | undefined;
  readonly cwd?: string | undefined;
}

export function search(
  view: IndexView,
  { query, isRegex, within, cwd }: SearchRequest,
): Ladder<SearchResult> {
  const files = within === undefined ? view.files.all : filesMatching(view, within, cwd);
  const { hits, isByWords, isCapped } = findHits(view, files.filter(isReadable), query, isRegex);
  const unread = files.filter(
    (file) => !isReadable(file) && !/^binary|^a symlink to/.test(file.reason ?? ""),
  ).length;
  const suggestions =
    !isRegex && (hits.length === 0 || isByWords) && /^[\w.$]+$/.test(query)
      ? similarTargets(view, query)
      : [];
  const texts = new Map<Hit, string>();
  const textOf = (hit: Hit): string => {
    const text =
      texts.get(hit) ??
      (hit.isDefinition && hit.symbol
        ? clip(hit.symbol.signature, 200)
        : lineText(view, hit.path, hit.line, hit.start));
    texts.set(hit, text);
    return text;
  };

  return {
    steps: hits.length,
    at(count): Answer<SearchResult> {
      const shown = hits.slice(0, count);
      const lines = renderHits(shown, (hit) =>
        isOneLiner(hit) ? lineText(view, hit.path, hit.line, hit.start) : textOf(hit),
      );
      if (hits.length === 0)
        lines.push(
          `No match${!isRegex && /[|\\]|\.[*+]/.test(query) ? " for that literal text; set regex if it is one" : ""}.`,
        );
      else if (isByWords) lines.unshift("No exact match; these hold its words.");
      if (suggestions.length > 0) lines.push(`Similar names: ${suggestions.join(", ")}`);
      if (count < hits.length) lines.push(leftOut(hits.slice(count), isCapped));
      if (unread > 0) lines.push(`${plural(unread, "skipped or restricted file")} not searched; see status.`);
      return {
        get data(): SearchResult {
          const described = shown.map((hit): SearchHit => ({
            path: hit.path,
            line: hit.line,
            text: textOf(hit),
            ...(hit.symbol && { name: hit.symbol.qualifiedName, id: view.idOf(hit.symbol) }),
            definition: hit.isDefinition,
          }));
          return {
            hits: described,
            total: hits.length,
            ...(isCapped && { capped: true }),
            not_searched: unread,
            ...(suggestions.length > 0 && { suggestions }),
          };
        },
        text: lines.join("\n"),
        covers: [...new Set(shown.map(({ path }) => path))],
        isNegative: hits.length === 0,
      };
    },
  };
}

/** Its line says more than its signature, which lacks the value, and saves a call to `expand`. */
function isOneLiner({ isDefinition, symbol }: Hit): boolean {
  return isDefinition && symbol !== undefined && symbol.startLine === symbol.endLine && !symbol.isRestricted;
}

/** Files and symbols come in the order of their best hit, and a symbol's lines in their own. */
function renderHits(hits: readonly Hit[], textOf: (hit: Hit) => string): string[] {
  return [...groupBy(hits, (hit) => hit.path)].flatMap(([path, inFile]) => [
    path,
    ...[...groupBy(inFile, (hit) => hit.symbol)].flatMap(([symbol, group]) => {
      const definition = group.find((hit) => hit.isDefinition);
      const uses = group.filter((hit) => hit !== definition).sort((a, b) => a.line - b.line);
      const rows = uses.map((hit) => `${symbol ? "  " : " "}${hit.line}: ${textOf(hit)}`);
      if (!symbol) return rows;
      const signature = definition
        ? `: ${textOf(definition)}${symbol.isRestricted ? " [restricted]" : ""}`
        : "";
      return [` ${symbol.label} ${lineRange(symbol.startLine, symbol.endLine)}${signature}`, ...rows];
    }),
  ]);
}

function leftOut(hits: readonly Hit[], isCapped: boolean): string {
  const files = [...groupBy(hits, (hit) => hit.path)];
  const named = files.slice(0, 3).map(([path, inFile]) => `${clip(path, 80)} ${inFile.length}`);
  return `… ${isCapped ? "over " : ""}${hits.length} more in ${plural(files.length, "file")} (${named.join(", ")}${files.length > 3 ? ", …" : ""}). Narrow with "in", or raise the budget.`;
}
