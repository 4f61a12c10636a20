import { groupBy } from "../../base/collections.ts";
import { identifiersIn, stemsOf, wordsOf } from "../../base/words.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import { symbolOf } from "../passages.ts";
import type { FileMatches } from "./files.ts";
import { type Query, type QueryTerm, rarityOf } from "./query.ts";
import type { Scanned } from "./scan.ts";
import type { Signals } from "./weights.ts";

/** A passage with all that speaks for it. */
export interface Measured {
  readonly passage: Scanned;
  readonly signals: Signals;
  /** How strongly the task points at single lines, by their numbers. */
  heat(): Map<number, number>;
}

const SATURATION = 1.2;
const LENGTH_NORMALIZATION = 0.7;
const FRAME_HEAT = 60;
const QUOTE_SCALE = 15;

/** The signals that a passage's own text and file give. Those from its neighbours start at 0. */
export function measure(
  query: Query,
  { definitions, inherited }: FileMatches,
  passages: readonly Scanned[],
): Measured[] {
  const worth = termWorths(query, passages);
  const averageWords = passages.reduce((sum, { words }) => sum + words, 1) / passages.length;
  const frames = framesIn(query, passages);
  const namesakes = groupBy(
    passages.flatMap(({ declares }) => declares),
    ({ name }) => name,
  );
  const titleWorth = [...worth].reduce((sum, [term, each]) => sum + (term.isInTitle ? each : 0), 0) || 1;

  const nameScore = (name: string | undefined): number => {
    const stems = stemsOf(name ?? "");
    const found = stems.flatMap((stem) => query.terms.get(stem) ?? []);
    return found.reduce((sum, term) => sum + (worth.get(term) ?? 0), 0) / Math.sqrt(stems.length || 1);
  };
  const namedScore = (name: string | undefined): number => {
    const mention = query.mentions.get(name ?? "");
    if (name === undefined || !mention) return 0;
    const count = Math.max(1, definitions.get(name)?.length ?? 0, namesakes.get(name)?.length ?? 0);
    return ((mention.isCode ? 1 : 0.5) * (mention.isInTitle ? 1 : 0.5)) / Math.sqrt(count);
  };

  const measured = passages.map((passage): Measured => {
    const { match, counts } = passage;
    const symbol = symbolOf(passage);
    const owner = symbol && ownerNameOf(symbol);
    const length = 1 - LENGTH_NORMALIZATION + (LENGTH_NORMALIZATION * passage.words) / averageWords;
    let text = 0;
    for (const [term, count] of counts)
      text += ((worth.get(term) ?? 0) * count) / (count + SATURATION * length);
    const known = new Set([
      ...counts.keys(),
      ...[owner ?? "", ...identifiersIn(passage.target.path)]
        .flatMap(stemsOf)
        .flatMap((stem) => query.terms.get(stem) ?? []),
    ]);
    const nameStems = wordsOf(symbol?.name ?? "").flatMap(stemsOf);
    const mention = symbol && query.mentions.get(symbol.name);
    const signals: Signals = {
      text,
      coverage:
        [...known].reduce((sum, term) => sum + (term.isInTitle ? (worth.get(term) ?? 0) : 0), 0) / titleWorth,
      alike: Math.log(1 + passage.alike),
      spelled: nameStems.filter((stem) => query.terms.has(stem)).length / (nameStems.length || 1),
      owner: nameScore(owner ?? symbol?.name),
      titled: Number(mention?.isInTitle === true && mention.isCode),
      qualified: Number(mention?.qualifiers.has(owner?.toLowerCase() ?? "") === true),
      ownerNamed: namedScore(owner),
      inherits: inherited.get(owner ?? symbol?.name ?? "") ?? 0,
      defines: match.defines,
      frame: frames.get(passage)?.strength ?? 0,
      cited: match.cited,
      quote: passage.quoted / (passage.quoted + QUOTE_SCALE),
      message: match.quoted,
      fileText: match.text,
      path: match.path,
      scope: match.scope,
      history: match.history,
      recent: match.recent,
      callee: 0,
      size: Math.log(1 + Math.min(passage.codeLines, 200)),
      ...kindSignals(query, passage),
    };
    const heat = (): Map<number, number> => {
      const byLine = new Map<number, number>();
      for (const [line, { terms, quoted }] of passage.hits) {
        // A word that is all over the passage points at no part of it.
        const spread = [...new Set(terms)].map(
          (term) => (worth.get(term) ?? 0) / Math.sqrt(counts.get(term) ?? 1),
        );
        byLine.set(
          line,
          spread.reduce((sum, each) => sum + each, quoted),
        );
      }
      for (const line of frames.get(passage)?.lines ?? [])
        byLine.set(line, (byLine.get(line) ?? 0) + FRAME_HEAT);
      return byLine;
    };
    return { passage, signals, heat };
  });

  const sources = measured.filter(({ passage }) => passage.match.role === "source");
  for (const signal of ["text", "owner"] as const) {
    const best = (group: readonly Measured[]): number =>
      group.reduce((most, { signals }) => Math.max(most, signals[signal]), 0);
    const scale = Math.max(best(sources), best(measured) / 1.5) || 1;
    for (const { signals } of measured) signals[signal] /= scale;
  }
  return measured;
}

function kindSignals(
  { isAboutImports, isAboutTypes }: Query,
  passage: Scanned,
): Pick<Signals, "routine" | "type" | "member" | "hidden" | "kindAsked"> {
  const symbol = symbolOf(passage);
  if (!symbol) {
    const kindAsked = Number(passage.isImports === true && isAboutImports);
    return { routine: 0, type: 0, member: 0, hidden: 0, kindAsked };
  }
  const isMember = ownerNameOf(symbol) !== undefined;
  return {
    routine: Number(isRoutineKind(symbol.kind)),
    type: Number(isTypeKind(symbol.kind)),
    member: Number(isMember),
    hidden: Number(hasFlag(symbol, "private") || (!isMember && !hasFlag(symbol, "exported"))),
    kindAsked: Number(isAboutTypes && isTypeKind(symbol.kind) && symbol.kind !== "class"),
  };
}

function ownerNameOf(symbol: IndexedSymbol): string | undefined {
  return symbol.owner ?? parentOf(symbol)?.name;
}

/** A term must be rare both in the project and among the passages that compete. */
function termWorths({ terms }: Query, passages: readonly Scanned[]): Map<QueryTerm, number> {
  const holders = new Map<QueryTerm, number>();
  for (const { counts } of passages)
    for (const term of counts.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  return new Map(
    [...terms.values()].map((term) => [
      term,
      (term.weight * (term.rarity + rarityOf(holders.get(term) ?? 0, passages.length))) / 2,
    ]),
  );
}

/** A trace may be from another version, so a frame's function counts for more than its line. */
function framesIn(
  { places }: Query,
  passages: readonly Scanned[],
): Map<Scanned, { strength: number; lines: number[] }> {
  const frames = new Map<Scanned, { strength: number; lines: number[] }>();
  const byPath = groupBy(passages, ({ target }) => target.path);
  for (const { paths, line, name } of places) {
    if (line === undefined) continue;
    const inFile = paths.flatMap((path) => byPath.get(path) ?? []);
    const distance = ({ lines }: Scanned): number =>
      lines.includes(line) ? 0 : Math.abs((lines[0] ?? 0) - line);
    const named = inFile.filter(({ declares }) => declares.some((symbol) => symbol.name === name));
    const passage =
      named.sort((a, b) => distance(a) - distance(b))[0] ?? inFile.find(({ lines }) => lines.includes(line));
    if (!passage) continue;
    const frame = frames.get(passage) ?? { strength: 0.5 + 0.5 / (1 + frames.size), lines: [] };
    if (distance(passage) === 0) frame.lines.push(line);
    frames.set(passage, frame);
  }
  return frames;
}
