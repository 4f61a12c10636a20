import { getOrCreate, groupBy } from "../../base/collections.ts";
import { identifiersIn, stemsOf, wordsOf } from "../../base/words.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import { symbolOf } from "../passages.ts";
import { RARE, scaleToBest } from "./model.ts";
import type { Names } from "./names.ts";
import type { Role } from "./paths.ts";
import {
  type Facets,
  type Mention,
  type Query,
  type QueryTerm,
  addFacets,
  noFacets,
  rarityOf,
  wholeStemOf,
} from "./query.ts";
import type { Scan, Scanned } from "./scan.ts";

/** A passage with what its own text says for it. */
export interface Measured {
  readonly passage: Scanned;
  readonly role: Role;
  readonly signals: ReturnType<ReturnType<typeof signalsAgainst>>;
  /** How strongly the task points at single lines, by their numbers. */
  heat(): Map<number, number>;
}

interface NameMatch {
  readonly found: readonly QueryTerm[];
  readonly sums: Facets;
  readonly mention: Mention | undefined;
  /** The share of its words that the task has, and that the title has. */
  readonly inTask: number;
  readonly inTitle: number;
  /** How surely the mention means this symbol. */
  readonly sureness: number;
}

interface Frame {
  readonly strength: number;
  readonly lines: number[];
}

const SATURATION = 1.2;
const LENGTH_NORMALIZATION = 0.7;
const FRAME_HEAT = 60;
const QUOTE_SCALE = 15;
const CONSTRUCTOR = /^(?:__init__|__new__|[nN]ew|init|initialize|constructor)$/;
const SCALED = ["text", "code", "named", "topical", "inCode", "rarest", "uses", "name", "owner"] as const;

export function measure(query: Query, names: Names, scan: Scan): Measured[] {
  const { passages } = scan;
  const rarities = raritiesAmong(query, passages);
  const frames = framesIn(query, passages);
  const signalsOf = signalsAgainst(query, names, scan, rarities);
  const measured = passages.map((passage): Measured => ({
    passage,
    role: passage.match.role,
    signals: signalsOf(passage, frames.get(passage)),
    heat: () => heatOf(passage, rarities, frames.get(passage)),
  }));
  scaleToBest(measured, SCALED);
  for (const inFile of groupBy(measured, ({ passage }) => passage.match).values()) {
    const best = inFile.reduce((most, { signals }) => Math.max(most, signals.text), 0.05);
    for (const { signals } of inFile) signals.textInFile = signals.text / best;
  }
  return measured;
}

// oxlint-disable-next-line explicit-function-return-type -- The literal below is the list of signals.
function signalsAgainst(
  query: Query,
  { definitions, bases }: Names,
  scan: Scan,
  rarities: ReadonlyMap<QueryTerm, number>,
) {
  const { terms, mentions } = query;
  const { passages } = scan;
  const averageWords = passages.reduce((sum, { words }) => sum + words, 1) / passages.length;
  const namesakes = groupBy(
    passages.flatMap(({ declares }) => declares),
    ({ name }) => name,
  );
  const inherited = new Map([...bases].map(([{ name }, strength]) => [name, strength]));
  const rarity = (term: QueryTerm): number => rarities.get(term) ?? 0;
  const titleTerms = [...terms.values()].filter(({ isInTitle }) => isInTitle);
  const titleWorth = titleTerms.reduce((sum, term) => sum + term.weights.all * rarity(term), 0) || 1;
  const uses = new Map<Scanned, number>();
  for (const [name, { isCode, isInProse }] of mentions) {
    const term = isCode && isInProse ? terms.get(wholeStemOf(name)) : undefined;
    if (!term) continue;
    for (const user of scan.usersOf(name))
      uses.set(user, (uses.get(user) ?? 0) + term.weights.all * rarity(term));
  }

  const nameMatches = new Map<string, NameMatch>();
  const matchName = (name: string): NameMatch => {
    const stems = identifiersIn(name).flatMap(stemsOf);
    const found = stems.flatMap((stem) => terms.get(stem) ?? []);
    const sums = noFacets();
    for (const term of found) addFacets(sums, term, rarity(term) / Math.sqrt(stems.length));
    const words = found.length > 0 ? wordsOf(name).map((word) => terms.get(wholeStemOf(word))) : [];
    const mention = mentions.get(name);
    const count = Math.max(1, definitions.get(name)?.length ?? 0, namesakes.get(name)?.length ?? 0);
    return {
      found,
      sums,
      mention,
      inTask: words.filter(Boolean).length / (words.length || 1),
      inTitle: words.filter((term) => term?.isInTitle).length / (words.length || 1),
      sureness: mention ? (mention.isCode ? 1 : 0.5) / Math.sqrt(count) : 0,
    };
  };
  const nameOf = (name = ""): NameMatch => getOrCreate(nameMatches, name, () => matchName(name));

  return (passage: Scanned, frame: Frame | undefined) => {
    const { counts, codeLines } = passage;
    const symbol = symbolOf(passage);
    const ownerName = symbol && ownerNameOf(symbol);
    const [own, owner, path] = [nameOf(symbol?.name), nameOf(ownerName), nameOf(passage.target.path)];
    const length = 1 - LENGTH_NORMALIZATION + (LENGTH_NORMALIZATION * passage.words) / averageWords;
    const text = noFacets();
    let [inCode, rarest, covered] = [0, 0, 0];
    for (const [term, count] of counts) {
      const score = (rarity(term) * count) / (count + SATURATION * length);
      addFacets(text, term, score);
      if (passage.inCode.has(term)) inCode += score * term.weights.all;
      rarest = Math.max(rarest, rarity(term) * term.weights.all);
    }
    for (const term of titleTerms) {
      const share = (term.weights.all * rarity(term)) / titleWorth;
      if (counts.has(term) || owner.found.includes(term) || path.found.includes(term)) covered += share;
    }
    const isType = symbol !== undefined && isTypeKind(symbol.kind);
    const isConstructor =
      symbol !== undefined && (hasFlag(symbol, "constructor") || CONSTRUCTOR.test(symbol.name));
    const ownerNamed = owner.sureness * (owner.mention?.isInTitle ? 1 : 0.5);
    return {
      /** BM25 of its text, for facets of the task; then without its comments, and against the best of its file. */
      text: text.all,
      code: text.code,
      named: text.named,
      topical: text.topical,
      inCode,
      textInFile: 0,
      /** The worth of its best word, and of the names in it that the task's sentences spell. */
      rarest,
      uses: uses.get(passage) ?? 0,
      /** How much of the title is in its text, its type's name and its path. */
      coverage: covered,
      /** Its code has words that abbreviate or hold the title's. */
      alike: Math.log(1 + passage.alike.size),
      /** The task's words in its name and its type's; the share of those names that the title or the task has. */
      name: own.sums.all,
      owner: (ownerName === undefined ? own : owner).sums.all,
      spelledInTitle: own.inTitle,
      spelledWithOwner: own.inTask * owner.inTask,
      /** The task has its very name: in the title, in a sentence, after its type's. */
      titled: own.mention?.isInTitle ? own.sureness : 0,
      spoken: own.mention?.isInProse ? own.sureness : 0,
      qualified: Number(own.mention?.qualifiers.has(ownerName?.toLowerCase() ?? "") === true),
      /** The task names its type, or one that extends its type. */
      ownerNamed,
      inherits: inherited.get(ownerName ?? symbol?.name ?? "") ?? 0,
      /** A stack frame is in it. */
      frame: frame?.strength ?? 0,
      innermost: Number(frame?.strength === 1),
      /** It has runs of the task's words. */
      quote: passage.quoted / (passage.quoted + QUOTE_SCALE),
      size: Math.log(1 + Math.min(codeLines, 400)),
      branches: Math.log(1 + passage.branches),
      /** Its code is mostly sentences, as a help text is. */
      wordy: Math.min(1, (2 * passage.fillers) / (codeLines + 3)),
      comments: Math.log(1 + passage.commentLines),
      routine: Number(symbol !== undefined && isRoutineKind(symbol.kind)),
      type: Number(isType),
      loose: Number(!symbol),
      member: Number(ownerName !== undefined),
      isConstructor: Number(isConstructor),
      hidden: Number(
        symbol !== undefined &&
          (hasFlag(symbol, "private") || (ownerName === undefined && !hasFlag(symbol, "exported"))),
      ),
      /** It is a test that stands in a source file. */
      inlineTest: Number(passage.match.role !== "test" && (symbol?.kind === "test" || ownerName === "tests")),
      /** It declares types, and the title speaks of those. */
      typeAsked: RARE * Number(query.isAboutTypes && isType && symbol.kind !== "class"),
    };
  };
}

function heatOf(
  { hits, counts }: Scanned,
  rarities: ReadonlyMap<QueryTerm, number>,
  frame: Frame | undefined,
): Map<number, number> {
  const heat = new Map<number, number>();
  for (const [line, { terms, quoted }] of hits) {
    // A word that is all over the passage points at no part of it.
    const spread = [...new Set(terms)].map(
      (term) => (term.weights.all * (rarities.get(term) ?? 0)) / Math.sqrt(counts.get(term) ?? 1),
    );
    heat.set(
      line,
      spread.reduce((sum, each) => sum + each, quoted),
    );
  }
  for (const line of frame?.lines ?? []) heat.set(line, (heat.get(line) ?? 0) + FRAME_HEAT);
  return heat;
}

export function ownerNameOf(symbol: IndexedSymbol): string | undefined {
  return symbol.owner ?? parentOf(symbol)?.name;
}

/** A term must be rare both in the project and among the passages that compete. */
function raritiesAmong({ terms }: Query, passages: readonly Scanned[]): Map<QueryTerm, number> {
  const holders = new Map<QueryTerm, number>();
  for (const { counts } of passages)
    for (const term of counts.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  return new Map(
    [...terms.values()].map((term) => [
      term,
      (term.rarity + rarityOf(holders.get(term) ?? 0, passages.length)) / 2,
    ]),
  );
}

/** A trace may be from another version, so a frame's function counts for more than its line. */
function framesIn({ places }: Query, passages: readonly Scanned[]): Map<Scanned, Frame> {
  const frames = new Map<Scanned, Frame>();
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
