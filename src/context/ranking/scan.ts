import { getOrCreate } from "../../base/collections.ts";
import { identifiersIn, stemsOf, wordsOf } from "../../base/words.ts";
import type { IndexView } from "../../index/view.ts";
import { type Passage, docLinesOf, passagesOf } from "../passages.ts";
import type { FileMatch } from "./files.ts";
import type { Query, QueryTerm } from "./query.ts";

/** What a passage's text shares with the task. */
export interface Scanned extends Passage {
  readonly match: FileMatch;
  readonly counts: ReadonlyMap<QueryTerm, number>;
  readonly words: number;
  readonly codeLines: number;
  /** The weight of the runs of words that its code has in common with the task. */
  readonly quoted: number;
  /** How many of the title's words its code has in another form, as `err` is to `error`. */
  readonly alike: number;
  /** By line number: the terms on it, and the weight of the runs that end on it. */
  readonly hits: ReadonlyMap<number, { terms: QueryTerm[]; quoted: number }>;
}

interface Word {
  readonly terms: readonly QueryTerm[];
  /** Its number among the task's words, or 0. */
  readonly id: number;
  /** The title's words that it resembles. */
  readonly alike: readonly string[];
}

const DOC_WEIGHT = 0.5;
const RUN_BASE = 2 ** 17;

/** Returns a function that reads one file against the task. Each distinct identifier is stemmed once. */
export function createScanner(view: IndexView, query: Query): (match: FileMatch) => Scanned[] {
  const ids = new Map<string, number>();
  const runs = new Map<number, number>();
  for (const sentence of query.sentences) {
    const numbered = sentence.map((word) => getOrCreate(ids, word, () => ids.size + 1));
    const rarities = sentence.map((word) => query.terms.get(stemsOf(word).at(-1) ?? "")?.rarity ?? 0);
    for (let at = 2; at < sentence.length; at++) {
      const key = numbered.slice(at - 2, at + 1).reduce((run, id) => run * RUN_BASE + id);
      runs.set(
        key,
        rarities.slice(at - 2, at + 1).reduce((sum, rarity) => sum + rarity),
      );
    }
  }

  const resemblances = new Map<string, string[]>();
  const alikeOf = (word: string): string[] =>
    getOrCreate(resemblances, word, () => query.titleWords.filter((each) => resembles(word, each)));
  const vocabulary = new Map<string, Word>();
  const learn = (identifier: string): Word => {
    const terms = stemsOf(identifier).flatMap((stem) => query.terms.get(stem) ?? []);
    const word = {
      terms,
      id: ids.get(identifier.toLowerCase()) ?? 0,
      alike: wordsOf(identifier).flatMap(alikeOf),
    };
    vocabulary.set(identifier, word);
    return word;
  };

  return (match) => {
    const source = view.textToScan(match.file);
    return passagesOf(source, view.outline(source.path)).map((passage) => {
      const [docStart, docEnd] = docLinesOf(passage, source);
      const counts = new Map<QueryTerm, number>();
      const hits = new Map<number, { terms: QueryTerm[]; quoted: number }>();
      const seenRuns = new Set<number>();
      const resembled = new Set<string>();
      let [words, codeLines, quoted, before, last] = [0, 0, 0, 0, 0];
      for (const line of passage.lines) {
        const isDoc = line >= docStart && line <= docEnd;
        const identifiers = identifiersIn(source.lines.textOf(line));
        if (!isDoc && identifiers.length > 0) codeLines++;
        words += identifiers.length * (isDoc ? DOC_WEIGHT : 1);
        let hit: { terms: QueryTerm[]; quoted: number } | undefined;
        for (const identifier of identifiers) {
          const { terms, id, alike } = vocabulary.get(identifier) ?? learn(identifier);
          if (!isDoc) for (const word of alike) resembled.add(word);
          for (const term of terms) {
            counts.set(term, (counts.get(term) ?? 0) + (isDoc ? DOC_WEIGHT : 1));
            (hit ??= { terms: [], quoted: 0 }).terms.push(term);
          }
          const run = before && last && id && (before * RUN_BASE + last) * RUN_BASE + id;
          const weight = run && runs.get(run);
          before = last;
          last = id;
          if (!weight) continue;
          (hit ??= { terms: [], quoted: 0 }).quoted += weight;
          if (seenRuns.has(run)) continue;
          seenRuns.add(run);
          if (!isDoc) quoted += weight;
        }
        if (hit) hits.set(line, hit);
      }
      return { ...passage, match, counts, words, codeLines, quoted, hits, alike: resembled.size };
    });
  };
}

/** One abbreviates or holds the other, and stemming has not made them one already. */
function resembles(word: string, titleWord: string): boolean {
  if (word.length < 3) return false;
  const overlaps =
    titleWord.startsWith(word) ||
    (titleWord.length > 3 ? word.includes(titleWord) : word.startsWith(titleWord));
  return overlaps && stemsOf(word)[0] !== stemsOf(titleWord)[0];
}
