import type { IndexView } from "../../index/view.ts";
import type { Passage } from "../passages.ts";
import { type FileMatch, matchFiles } from "./files.ts";
import type { Commit } from "./history.ts";
import { type Weights, scorer, softmax } from "./model.ts";
import { lookUpNames } from "./names.ts";
import { type NeighbourSignals, measureNeighbours } from "./neighbours.ts";
import type { Role } from "./paths.ts";
import type { Query } from "./query.ts";
import { scanFiles } from "./scan.ts";
import { type Measured, measure } from "./signals.ts";

export interface Candidate {
  readonly passage: Passage;
  /** The estimated chance that the task is about this passage. */
  readonly chance: number;
  /** How strongly the task points at single lines, by their numbers. */
  heat(): ReadonlyMap<number, number>;
}

export interface Contender extends Measured {
  readonly neighbours: NeighbourSignals;
  /** The part of its score that is set by rule, not by weights. */
  readonly bias: number;
}

export interface Clues {
  readonly query: Query;
  readonly commits: readonly Commit[];
  /** Files in which the caller says to look. */
  readonly targetFiles?: readonly string[];
  /** By path, lines that have just changed. */
  readonly suspects?: ReadonlyMap<string, ReadonlySet<number>> | undefined;
}

const FILES_READ: Readonly<Record<Role, number>> = { source: 24, test: 3, aside: 2, prose: 2 };
const MAX_SCANNED_BYTES = 2_000_000;
const TARGET_FILE_BIAS = 6;
const SUSPECT_BIAS = 4;
// The tasks that the weights are fitted to leave out changes of imports.
const ASKED_IMPORTS_BIAS = 2.5;

/** Likeliest first. */
export function rank(contenders: readonly Contender[], weights: Weights): Candidate[] {
  const score = scorer(weights);
  const chances = softmax(
    contenders.map(
      ({ passage, signals, neighbours, bias }) =>
        score(signals) + score(neighbours) + score(passage.match.signals) + bias,
    ),
  );
  return contenders
    .map((contender, index) => ({
      passage: contender.passage,
      heat: () => contender.heat(),
      chance: chances[index] ?? 0,
    }))
    .sort((a, b) => b.chance - a.chance);
}

/** Reads the files that the index favours, and measures each passage that has a claim. */
export function findContenders(view: IndexView, clues: Clues, fileWeights: Weights): Contender[] {
  const { query, commits, targetFiles = [], suspects = new Map<string, Set<number>>() } = clues;
  const names = lookUpNames(view, query);
  const wanted = [...targetFiles, ...suspects.keys()];
  const matches = matchFiles(view, query, names, commits, wanted);
  const score = scorer(fileWeights);
  const scores = new Map(matches.map((match) => [match, score(match.signals)]));
  const likeliest = matches.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
  const files = new Set([
    ...matches.filter(({ file }) => wanted.includes(file.path)),
    ...filesToRead(likeliest),
  ]);
  const scan = scanFiles(view, query, [...files]);
  const measured = measure(query, names, scan);
  const neighbours = measureNeighbours(
    measured,
    measured.map(({ passage }) => scores.get(passage.match) ?? 0),
  );
  const isSuspect = ({ target, lines }: Passage): boolean =>
    suspects.has(target.path) && lines.some((line) => suspects.get(target.path)?.has(line));
  return measured.flatMap((each, at) => {
    const { passage } = each;
    const bias =
      (targetFiles.includes(passage.target.path) ? TARGET_FILE_BIAS : biasOf(passage.match, query)) +
      (isSuspect(passage) ? SUSPECT_BIAS : 0) +
      (query.isAboutImports && passage.isImports && each.signals.coverage > 0 ? ASKED_IMPORTS_BIAS : 0);
    const contender = neighbours[at] && { ...each, neighbours: neighbours[at], bias };
    return contender && hasClaim(contender) ? contender : [];
  });
}

function hasClaim({ passage, signals, neighbours, bias }: Contender): boolean {
  const { cited, scope, path } = passage.match.signals;
  const { callee, testCallee } = neighbours;
  return (
    bias > 0 || signals.text + signals.owner + signals.frame + callee + testCallee + cited + scope + path > 0
  );
}

/** The weights are fitted to fixes of source code, so they cannot say what other files are worth. */
function biasOf({ role, signals, hasOwnWord }: FileMatch, { isAboutTests, isAboutProse }: Query): number {
  if (hasOwnWord) return 0;
  if (role === "test") return isAboutTests ? -1.5 : -5;
  if (role === "prose") return isAboutProse || signals.cited > 0 ? -1 : -5;
  return role === "aside" ? -3 : 0;
}

function filesToRead(likeliest: readonly FileMatch[]): FileMatch[] {
  const room = { ...FILES_READ };
  let bytes = 0;
  return likeliest.filter(({ role, file }) => {
    if (room[role] === 0 || (bytes > 0 && bytes + file.bytes > MAX_SCANNED_BYTES)) return false;
    room[role]--;
    bytes += file.bytes;
    return true;
  });
}
