// The shortest ways in which one symbol's code comes to run another's.
import { getOrCreate, uniqueBy } from "../../base/collections.ts";
import { contains } from "../../base/positions.ts";
import { listed, plural } from "../../base/text.ts";
import { type IndexedSymbol, addressOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { isRoutineKind, isTypeKind } from "../../model/facts.ts";
import type { Link } from "../../semantics/links.ts";
import type { Answer, Ladder } from "../answer.ts";
import {
  listMentions,
  listUnread,
  mentionsOf,
  unreadMentions,
  unsearchedFiles,
  unsearchedFor,
} from "../unread.ts";
import type { Goal } from "./goals.ts";
import { escapeLabel } from "./mermaid.ts";
import { Doubt, type Step, Steps } from "./steps.ts";

export interface PathPlace {
  name: string;
  path: string;
  line: number;
  /** Whether the step that leads here is certain. */
  certain: boolean;
  /** Why it is not. */
  via?: string;
  /** The line of its call of the next place. */
  calls_at?: number;
}

export interface CallPaths {
  paths: PathPlace[][];
  notes: string[];
  mermaid?: string;
}

type Path = readonly (Pick<Step, "to"> & Partial<Step>)[];

interface Search {
  readonly paths: readonly Path[];
  readonly reached: readonly IndexedSymbol[];
  readonly unfollowed: readonly Link[];
  readonly isCut: boolean;
}

const MAX_PATHS = 20;
const MAX_REACHED = 20_000;
/** A closer look at a file reads libraries, so it is taken only where it can change the answer. */
const MAX_SETTLED_FILES = 40;
const MAX_NAMED = 5;

/** `openLibraries` makes the view settle what the index leaves possible. */
export async function callPaths(
  view: IndexView,
  from: IndexedSymbol,
  goal: Goal,
  format: "text" | "mermaid",
  openLibraries: () => Promise<unknown>,
): Promise<Ladder<CallPaths>> {
  const steps = new Steps(view, goal.endsAt);
  const members = isTypeKind(from.kind)
    ? view.host.outlinesIn(from.file.scope).flatMap(({ symbols }) => symbols)
    : [];
  const starts = [
    from,
    ...members.filter(
      (each) =>
        (each.owner === from.name || (each.file === from.file && contains(from, each))) &&
        isRoutineKind(each.kind),
    ),
  ];
  const direct = starts.filter((start) => goal.calls?.has(start));
  if (direct.length > 0)
    return ladderOf(
      direct.map((to) => [{ to }]),
      goal,
      [],
      format,
    );
  const settled = new Set<string>();
  for (;;) {
    const search = surestSearch(steps, starts, goal.endsAt);
    const inDoubt =
      search.paths.length > 0
        ? search.paths.flatMap((path) =>
            path.filter((_, at) => path[at + 1]?.doubt).map((step) => step.to.file.path),
          )
        : search.unfollowed.map(({ path }) => path);
    const open = [...new Set(inDoubt)]
      .filter((path) => !settled.has(path))
      .slice(0, MAX_SETTLED_FILES - settled.size);
    if (open.length === 0)
      return ladderOf(
        search.paths,
        goal,
        search.paths.length > 0 ? [] : whyNone(view, from, goal, search),
        format,
      );
    await openLibraries();
    for (const path of open) {
      settled.add(path);
      steps.forget(path);
    }
  }
}

/** A longer path that is certain says more than a shorter guess. */
function surestSearch(
  steps: Steps,
  starts: readonly IndexedSymbol[],
  isGoal: (symbol: IndexedSymbol) => boolean,
): Search {
  for (let doubt: number = Doubt.none; ; doubt++) {
    const search = shortest(steps, starts, isGoal, doubt);
    if (search.paths.length > 0 || doubt === Doubt.name) return search;
  }
}

function shortest(
  steps: Steps,
  starts: readonly IndexedSymbol[],
  isGoal: (symbol: IndexedSymbol) => boolean,
  maxDoubt: number,
): Search {
  /** The surest few of the shortest paths to each symbol of the front. */
  let front = new Map(starts.map((to): [IndexedSymbol, Path[]] => [to, [[{ to }]]]));
  const reached = new Set(starts);
  const unfollowed: Link[] = [];
  const doubtOf = (path: Path): number => path.reduce((sum, { doubt = 0 }) => sum + doubt, 0);
  const surest = (paths: Path[]): Path[] =>
    paths.sort((a, b) => doubtOf(a) - doubtOf(b)).slice(0, MAX_PATHS + 1);
  while (front.size > 0 && reached.size < MAX_REACHED) {
    const next = new Map<IndexedSymbol, Path[]>();
    for (const [symbol, paths] of front) {
      const exits = steps.from(symbol);
      unfollowed.push(...exits.unfollowed);
      // The goal may be the start, as when asking whether something is recursive.
      const open = exits.steps.filter(
        ({ to, doubt }) => doubt <= maxDoubt && (!reached.has(to) || isGoal(to)),
      );
      for (const step of uniqueBy(
        open.sort((a, b) => a.doubt - b.doubt),
        ({ to }) => to,
      ))
        getOrCreate(next, step.to, () => []).push(...paths.map((path) => [...path, step]));
    }
    const found = [...next].flatMap(([symbol, paths]) => (isGoal(symbol) ? paths : []));
    if (found.length > 0) return { paths: surest(found), reached: [...reached], unfollowed, isCut: false };
    for (const symbol of next.keys()) reached.add(symbol);
    front = new Map([...next].map(([symbol, paths]) => [symbol, surest(paths)]));
  }
  return { paths: [], reached: [...reached], unfollowed, isCut: front.size > 0 };
}

function whyNone(
  view: IndexView,
  from: IndexedSymbol,
  { label, symbol: to }: Goal,
  { reached, unfollowed, isCut }: Search,
): string[] {
  const named = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${title}: ${listed(items, MAX_NAMED, ", ")}.`] : [];
  const [mentions, unsearched] = to
    ? [mentionsOf(view, to), unsearchedFor(view, to)]
    : [unreadMentions(view, label), unsearchedFiles(view)];
  const broken = new Set(reached.flatMap(({ file }) => (file.syntaxErrors.length > 0 ? file.path : [])));
  return [
    `No path found from ${from.label} to ${label}, among the ${plural(reached.length - 1, "symbol")} that it reaches${isCut ? " first; the search stopped there" : ""}.`,
    ...named(
      "Not followed, as the receiver is unknown and the name common",
      unfollowed.map(({ name, path, line }) => `${name} ${path}:${line}`),
    ),
    ...named(
      "Not followed, as they are restricted",
      reached.filter(({ isRestricted }) => isRestricted).map(addressOf),
    ),
    ...named("Parsed only in part", [...broken]),
    ...(mentions.length > 0
      ? [`${to?.name ?? label} stands in code that was not parsed: ${listMentions(mentions)}.`]
      : []),
    ...(unsearched.length > 0 ? [`Not searched: ${listUnread(unsearched)}.`] : []),
    "Calls by a computed name, and of callbacks that other code stored, are not seen.",
  ];
}

function ladderOf(
  paths: readonly Path[],
  goal: Goal,
  caveats: readonly string[],
  format: "text" | "mermaid",
): Ladder<CallPaths> {
  const all = paths.slice(0, MAX_PATHS).map((path) =>
    path.flatMap(({ to, doubt, via }, at): PathPlace[] => {
      const next = path[at + 1];
      const outsideCall = next ? undefined : goal.calls?.get(to);
      const callsAt = next?.line ?? outsideCall;
      const place = {
        name: to.qualifiedName,
        path: to.file.path,
        line: to.startLine,
        certain: !doubt,
        ...(via && { via }),
        ...(callsAt !== undefined && { calls_at: callsAt }),
      };
      return outsideCall === undefined
        ? [place]
        : [place, { name: goal.label, path: to.file.path, line: outsideCall, certain: true }];
    }),
  );
  const total =
    paths.length > MAX_PATHS ? `over ${MAX_PATHS} shortest paths` : plural(paths.length, "shortest path");
  return {
    steps: all.length,
    at(count): Answer<CallPaths> {
      const shown = all.slice(0, count);
      const notes = [
        ...caveats,
        ...(count < all.length ? [`${all.length - count} left out; raise the budget.`] : []),
        ...(paths.length > MAX_PATHS
          ? [`Only ${MAX_PATHS} are kept. For others, ask from a symbol on the way.`]
          : []),
      ];
      const mermaid =
        format === "mermaid"
          ? [...flowchart(shown), ...notes.map((note) => `  %% ${note}`)].join("\n")
          : undefined;
      const heading = all[0]
        ? [`${total}, of ${plural(all[0].length - 1, "step")}; each line number is that of the next call`]
        : [];
      return {
        data: { paths: shown, notes, ...(mermaid && { mermaid }) },
        text: mermaid ?? [...heading, ...shown.flatMap((path) => path.map(rowOf)), ...notes].join("\n"),
        covers: [...new Set(shown.flat().map(({ path }) => path))],
        isNegative: all.length === 0,
      };
    },
  };
}

function rowOf({ name, path, line, via, calls_at }: PathPlace, at: number): string {
  return `${at === 0 ? "" : " -> "}${name} ${path}:${calls_at ?? line}${via ? ` (possible: ${via})` : ""}`;
}

function flowchart(paths: readonly PathPlace[][]): string[] {
  const ids = new Map<string, string>();
  const node = ({ path, name }: PathPlace): string =>
    getOrCreate(ids, `${path}#${name}`, () => `n${ids.size}`);
  const edges = paths.flatMap((path) =>
    path.flatMap((place, at) => {
      const next = path[at + 1];
      return next ? `  ${node(place)} ${next.certain ? "-->" : "-.->"} ${node(next)}` : [];
    }),
  );
  return [
    "flowchart LR",
    ...[...ids].map(([label, id]) => `  ${id}["${escapeLabel(label)}"]`),
    ...new Set(edges),
  ];
}
