import type { IndexView } from "../../index/view.ts";
import type { Passage } from "../passages.ts";
import { type FileMatch, type Role, blankMatch, matchFiles } from "./files.ts";
import { addCalleeSignal } from "./neighbours.ts";
import type { Query } from "./query.ts";
import { createScanner } from "./scan.ts";
import { type Measured, measure } from "./signals.ts";
import { type Signals, WEIGHTS, scoreOf, softmax } from "./weights.ts";

export interface Candidate {
  readonly passage: Passage;
  /** The estimated chance that the task is about this passage. */
  readonly chance: number;
  /** How strongly the task points at single lines, by their numbers. */
  heat(): ReadonlyMap<number, number>;
}

export interface Contender extends Measured {
  /** The part of its score that is set by rule, not by weights. */
  readonly bias: number;
}

const FILES_READ: Readonly<Record<Role, number>> = { source: 24, test: 3, aside: 2, prose: 2 };
const MAX_SCANNED_BYTES = 2_000_000;
const TARGET_FILE_BIAS = 6;
const SUSPECT_BIAS = 4;

/** Likeliest first. */
export function rank(contenders: readonly Contender[], weights: Signals = WEIGHTS): Candidate[] {
  const chances = chancesOf(contenders, weights);
  return contenders
    .map((contender, index) => ({
      passage: contender.passage,
      heat: () => contender.heat(),
      chance: chances[index] ?? 0,
    }))
    .sort((a, b) => b.chance - a.chance);
}

/** Reads the files that the index favours, and `targetFiles`, and measures each passage that has a claim. */
export function findContenders(
  view: IndexView,
  query: Query,
  targetFiles: readonly string[] = [],
  suspects: ReadonlyMap<string, ReadonlySet<number>> = new Map(),
): Contender[] {
  const found = matchFiles(view, query);
  const matchOf = (path: string): FileMatch => found.matches.get(path) ?? blankMatch(view.requireFile(path));
  const targeted = targetFiles.map(matchOf);
  const files = new Set([
    ...targeted,
    ...[...suspects.keys()].map(matchOf),
    ...filesToRead([...found.matches.values()]),
  ]);
  // Where few files match, there is room for those that the matching tests use.
  if (files.size < FILES_READ.source)
    for (const path of usedByTests(view, [...files]).slice(0, FILES_READ.source - files.size))
      files.add(matchOf(path));
  const measured = measure(query, found, [...files].flatMap(createScanner(view, query)));
  const isSuspect = ({ target, lines }: Passage): boolean =>
    suspects.has(target.path) && lines.some((line) => suspects.get(target.path)?.has(line));
  const contenders = measured.map((each) => ({
    ...each,
    bias:
      (targeted.includes(each.passage.match) ? TARGET_FILE_BIAS : biasOf(each.passage.match, query)) +
      (isSuspect(each.passage) ? SUSPECT_BIAS : 0),
  }));
  addCalleeSignal(view, measured, chancesOf(contenders, WEIGHTS));
  return contenders.filter(
    ({ signals, bias }) =>
      bias > 0 ||
      signals.text +
        signals.spelled +
        signals.owner +
        signals.frame +
        signals.callee +
        signals.cited +
        signals.scope +
        signals.path >
        0,
  );
}

function chancesOf(contenders: readonly Contender[], weights: Signals): number[] {
  return softmax(contenders.map(({ signals, bias }) => scoreOf(signals, weights) + bias));
}

/** The weights are fitted to fixes of source code, so they cannot say what other files are worth. */
function biasOf({ role, cited, hasOwnWord }: FileMatch, { isAboutTests, isAboutProse }: Query): number {
  if (hasOwnWord) return 0;
  if (role === "test") return isAboutTests ? -1.5 : -5;
  if (role === "prose") return isAboutProse || cited > 0 ? -1 : -5;
  return role === "aside" ? -3 : 0;
}

function filesToRead(matches: readonly FileMatch[]): FileMatch[] {
  const promise = ({
    text,
    title,
    path,
    cited,
    defines,
    quoted,
    history,
    recent,
    scope,
  }: FileMatch): number => text + cited + 0.4 * (title + path + defines + quoted + history + recent + scope);
  const room = { ...FILES_READ };
  let bytes = 0;
  return matches
    .map((match) => ({ match, promise: promise(match) }))
    .sort((a, b) => b.promise - a.promise)
    .map(({ match }) => match)
    .filter(({ role, file }) => {
      if (room[role] === 0 || (bytes > 0 && bytes + file.bytes > MAX_SCANNED_BYTES)) return false;
      room[role]--;
      bytes += file.bytes;
      return true;
    });
}

function usedByTests(view: IndexView, matches: readonly FileMatch[]): string[] {
  const links = matches.flatMap(({ role, file }) => (role === "test" ? view.linksFrom(file.path) : []));
  const paths = new Set(links.flatMap(({ target }) => target?.path ?? []));
  for (const { file } of matches) paths.delete(file.path);
  return [...paths];
}
