import { fileNameOf } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import type { Ladder } from "../answer.ts";
import { filesMatching } from "../file-selection.ts";
import { similarTargets } from "../symbol-lookup.ts";
import { planBodies } from "./bodies.ts";
import { findHits } from "./hits.ts";
import { type Query, patternOf, withinTimeLimit } from "./regex.ts";
import { type Findings, type SearchResult, fileLadder, hitLadder } from "./reply.ts";

export type { SearchHit, SearchResult } from "./reply.ts";

export interface SearchRequest extends Query {
  /** Globs, folders and files; those that begin with `!` are left out. */
  readonly within: readonly string[];
  readonly cwd?: string | undefined;
  /** Lines on each side of a hit. */
  readonly context: number;
  readonly shows: "lines" | "bodies" | "files";
  readonly budget: number | undefined;
}

export function search(view: IndexView, request: SearchRequest): Ladder<SearchResult> {
  const { query, isRegex, within, cwd, shows, context, budget } = request;
  const files = filesMatching(view, within, cwd);
  const named = pathsNamedBy(
    request,
    files.map(({ path }) => path),
  );
  const found =
    query === ""
      ? { hits: [], isByWords: false, isCapped: false }
      : findHits(view, files.filter(isReadable), request, named.length === 0);
  const unread = files.filter(
    (file) => query !== "" && !isReadable(file) && !/^binary|^a symlink to/.test(file.reason ?? ""),
  ).length;
  const isMiss = !isRegex && named.length === 0 && (found.hits.length === 0 || found.isByWords);
  const suggestions = isMiss && /^[\w.$]+$/.test(query) ? similarTargets(view, query) : [];
  const findings: Findings = {
    ...found,
    request,
    sources: view,
    idOf: (symbol) => view.idOf(symbol),
    named,
    unread,
    suggestions,
    notes: unread > 0 ? [`${plural(unread, "skipped or restricted file")} not searched; see status.`] : [],
  };
  if (shows === "files") return fileLadder(findings);
  return hitLadder(findings, shows === "bodies" ? planBodies(view, found.hits, budget) : undefined, context);
}

/** Those whose own name matches; or whose path does, for a query that has a slash. All, for no query. */
export function pathsNamedBy(query: Query, paths: readonly string[]): string[] {
  if (query.query === "") return [...paths];
  const pattern = patternOf(query);
  const nameOf = query.query.includes("/") ? (path: string): string => path : fileNameOf;
  return withinTimeLimit(() =>
    paths.filter((path) =>
      nameOf(path)
        .match(pattern)
        ?.some((match) => match.length > 2),
    ),
  ).sort((a, b) => a.length - b.length);
}
