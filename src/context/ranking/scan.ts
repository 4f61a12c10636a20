import { getOrCreate } from "../../base/collections.ts";
import { identifiersIn, stemsOf, wordsOf } from "../../base/words.ts";
import type { SourceText } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { type Passage, docLinesOf, passagesOf } from "../passages.ts";
import type { FileMatch } from "./files.ts";
import { type Query, type QueryTerm, wholeStemOf } from "./query.ts";

/** What a passage's text shares with the task. */
export interface Scanned extends Passage {
  readonly match: FileMatch;
  /** A word of a comment counts as half. */
  readonly counts: Map<QueryTerm, number>;
  /** The terms that stand outside comments. */
  readonly inCode: Set<QueryTerm>;
  /** The identifiers outside comments, each once. */
  readonly names: string[];
  /** The title's words that its code has in another form, as `err` is to `error`. */
  readonly alike: Set<string>;
  /** By line number: the terms on it, and the weight of the runs that end on it. */
  readonly hits: Map<number, { terms: QueryTerm[]; quoted: number }>;
  words: number;
  codeLines: number;
  commentLines: number;
  /** Its keywords that decide something. */
  branches: number;
  /** Its words outside comments that only sentences have, as in help texts. */
  fillers: number;
  /** The weight of the runs of words that its code has in common with the task. */
  quoted: number;
}

export interface Scan {
  readonly passages: readonly Scanned[];
  /** The passages whose code has an identifier. */
  usersOf(name: string): readonly Scanned[];
}

interface Word {
  readonly terms: readonly QueryTerm[];
  /** Its number among the task's words, or 0. */
  readonly id: number;
  /** The title's words that it resembles. */
  readonly alike: readonly string[];
  readonly isBranch: boolean;
  readonly isFiller: boolean;
  readonly users: Scanned[];
}

const DOC_WEIGHT = 0.5;
const RUN_BASE = 2 ** 17;
const MIN_RESEMBLANCE = 3;
const BRANCHES = new Set(["if", "elif", "elsif", "unless", "case", "match", "when", "catch", "except"]);

const FILLERS = new Set(["the", "The", "be", "that", "will", "are", "an", "This", "can", "you"]);

export const COMMENT_LINE = /^\s*(?:\/[/*]|\*(?:[ /]|$)|#(?: |$)|-- )/;

/** Reads files against the task. Each distinct identifier is stemmed once. */
export function scanFiles(view: IndexView, query: Query, matches: readonly FileMatch[]): Scan {
  const { ids, runs } = runsOf(query);
  const resemblances = new Map<string, string[]>();
  const alikeOf = (word: string): string[] =>
    getOrCreate(resemblances, word, () => query.titleWords.filter((each) => resembles(word, each)));
  const beginnings = query.titleWords.map((word) => word.slice(0, MIN_RESEMBLANCE));
  const vocabulary = new Map<string, Word>();
  const learn = (identifier: string): Word => {
    const lower = identifier.toLowerCase();
    const terms: QueryTerm[] = [];
    for (const stem of stemsOf(identifier)) {
      const term = query.terms.get(stem);
      if (term) terms.push(term);
    }
    const alike = beginnings.some((each) => lower.includes(each)) ? wordsOf(identifier).flatMap(alikeOf) : [];
    const word = {
      terms,
      id: ids.get(lower) ?? 0,
      alike,
      isBranch: BRANCHES.has(identifier),
      isFiller: FILLERS.has(identifier),
      users: [],
    };
    vocabulary.set(identifier, word);
    return word;
  };

  const read = (passage: Scanned, source: SourceText): Scanned => {
    const [docStart, docEnd] = docLinesOf(passage, source);
    const seenRuns = new Set<number>();
    let [before, last] = [0, 0];
    for (const line of passage.lines) {
      const text = source.lines.textOf(line);
      const identifiers = identifiersIn(text);
      if (identifiers.length === 0) continue;
      const isDoc = (line >= docStart && line <= docEnd) || COMMENT_LINE.test(text);
      const weight = isDoc ? DOC_WEIGHT : 1;
      if (isDoc) passage.commentLines++;
      else passage.codeLines++;
      passage.words += identifiers.length * weight;
      let hit: { terms: QueryTerm[]; quoted: number } | undefined;
      for (const identifier of identifiers) {
        const { terms, id, alike, isBranch, isFiller, users } =
          vocabulary.get(identifier) ?? learn(identifier);
        if (!isDoc && isBranch) passage.branches++;
        if (!isDoc && isFiller) passage.fillers++;
        if (!isDoc && users[users.length - 1] !== passage) {
          users.push(passage);
          passage.names.push(identifier);
          for (const word of alike) passage.alike.add(word);
          for (const term of terms) passage.inCode.add(term);
        }
        if (terms.length > 0) {
          for (const term of terms) passage.counts.set(term, (passage.counts.get(term) ?? 0) + weight);
          (hit ??= { terms: [], quoted: 0 }).terms.push(...terms);
        }
        const run = before && last && id && (before * RUN_BASE + last) * RUN_BASE + id;
        const worth = run && runs.get(run);
        before = last;
        last = id;
        if (!worth) continue;
        (hit ??= { terms: [], quoted: 0 }).quoted += worth;
        if (!isDoc && seenRuns.size < seenRuns.add(run).size) passage.quoted += worth;
      }
      if (hit) passage.hits.set(line, hit);
    }
    return passage;
  };
  const passages = matches.flatMap((match) => {
    const source = view.textToScan(match.file);
    return passagesOf(source, view.outline(source.path)).map((each) => read(unread(each, match), source));
  });
  return { passages, usersOf: (name) => vocabulary.get(name)?.users ?? [] };
}

function unread({ target, lines, declares, isImports }: Passage, match: FileMatch): Scanned {
  return {
    target,
    lines,
    declares,
    isImports,
    match,
    counts: new Map(),
    inCode: new Set(),
    names: [],
    alike: new Set(),
    hits: new Map(),
    words: 0,
    codeLines: 0,
    commentLines: 0,
    branches: 0,
    fillers: 0,
    quoted: 0,
  };
}

/** Numbers the task's words, and weighs each run of three. */
function runsOf({ sentences, terms }: Query): { ids: Map<string, number>; runs: Map<number, number> } {
  const ids = new Map<string, number>();
  const runs = new Map<number, number>();
  for (const sentence of sentences) {
    const numbered = sentence.map((word) => getOrCreate(ids, word, () => ids.size + 1));
    const rarities = sentence.map((word) => terms.get(wholeStemOf(word))?.rarity ?? 0);
    for (let at = 2; at < sentence.length; at++) {
      const key = numbered.slice(at - 2, at + 1).reduce((run, id) => run * RUN_BASE + id);
      runs.set(
        key,
        rarities.slice(at - 2, at + 1).reduce((sum, rarity) => sum + rarity),
      );
    }
  }
  return { ids, runs };
}

/** One abbreviates or holds the other, and stemming has not made them one already. */
function resembles(word: string, titleWord: string): boolean {
  if (word.length < MIN_RESEMBLANCE) return false;
  const overlaps =
    titleWord.startsWith(word) ||
    (titleWord.length > MIN_RESEMBLANCE ? word.includes(titleWord) : word.startsWith(titleWord));
  return overlaps && stemsOf(word)[0] !== stemsOf(titleWord)[0];
}
