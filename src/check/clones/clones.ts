import { groupBy } from "../../base/collections.ts";
import { sha256 } from "../../base/hashes.ts";
import { compareText } from "../../base/paths.ts";
import { overlaps } from "../../base/positions.ts";
import { lineRange, plural } from "../../base/text.ts";
import { type FileOutline, type IndexedSymbol, isLocal } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import { extractFacts } from "../../languages/registry.ts";
import type { Ladder } from "../../read/answer.ts";
import { type Selection, selectionTests, skippedLine, whyIncomplete } from "../dead-code/selection.ts";
import type { Skipped } from "../findings.ts";
import { fingerprintOf, tokensOf } from "./fingerprints.ts";
import { similarSets } from "./similar-sets.ts";

export interface ClonesRequest extends Selection {
  readonly threshold: number;
  readonly minTokens: number;
}

export interface CloneSide {
  readonly name: string;
  readonly path: string;
  readonly start_line: number;
  readonly end_line: number;
}

export interface ClonePair {
  readonly a: CloneSide;
  readonly b: CloneSide;
  readonly similarity: number;
  /** Of the shorter one. */
  readonly tokens: number;
}

export interface ClonesResult {
  /** Those that repeat the most come first. */
  readonly pairs: readonly ClonePair[];
  /** The pairs that were found, of which a budget may have left some out. */
  readonly count: number;
  /** The search stopped at its limit of pairs. */
  readonly truncated: boolean;
  readonly functions: number;
  readonly skipped: readonly Skipped[];
}

interface Candidate {
  readonly symbol: IndexedSymbol;
  readonly tokens: number;
  readonly fingerprint: Uint32Array;
}

const MAX_PAIRS = 50_000;
// Past this, one function stands for its identical copies, since their pairs grow as the square.
const MAX_COPIES_PAIRED = 6;

export async function findClones(view: IndexView, request: ClonesRequest): Promise<Ladder<ClonesResult>> {
  const { isWanted, isIgnored } = selectionTests(view, request);
  const candidates: Candidate[] = [];
  const skipped: Skipped[] = [];
  for (const file of view.files.all.filter(({ path }) => !isIgnored(path))) {
    const outline = file.status === "parsed" ? view.outline(file.path) : undefined;
    if (outline)
      for (const candidate of await candidatesIn(view, outline, request.minTokens))
        candidates.push(candidate);
    const isMasked = outline && view.source(file.path).masked.length > 0;
    const reason = whyIncomplete(file) ?? (isMasked ? "its restricted code was not compared" : undefined);
    if (reason) skipped.push({ path: file.path, reason });
  }

  const pairs: ClonePair[] = [];
  for (const [a, b, similarity] of pairsOf(candidates, request.threshold)) {
    if (!isWanted(a.symbol.file.path) && !isWanted(b.symbol.file.path)) continue;
    const [first, second] = [sideOf(a), sideOf(b)].sort(byPlace) as [CloneSide, CloneSide];
    const pair = {
      a: first,
      b: second,
      similarity: Math.round(similarity * 1000) / 1000,
      tokens: Math.min(a.tokens, b.tokens),
    };
    if (pairs.push(pair) === MAX_PAIRS) break;
  }
  pairs.sort(
    (x, y) => y.tokens * y.similarity - x.tokens * x.similarity || byPlace(x.a, y.a) || byPlace(x.b, y.b),
  );
  const isAllSkipped =
    skipped.length > 0 && !view.files.all.some(({ path, status }) => status === "parsed" && !isIgnored(path));
  return ladderOf(
    {
      pairs,
      count: pairs.length,
      truncated: pairs.length === MAX_PAIRS,
      functions: candidates.length,
      skipped,
    },
    isAllSkipped,
  );
}

async function candidatesIn(view: IndexView, outline: FileOutline, minTokens: number): Promise<Candidate[]> {
  const source = view.source(outline.path);
  const functions = outline.symbols.filter(
    (symbol) =>
      (symbol.kind === "function" || symbol.kind === "method") &&
      !hasFlag(symbol, "declaration") &&
      !isLocal(symbol) &&
      !source.masked.some((mask) => overlaps(mask, symbol)),
  );
  if (functions.length === 0) return [];
  // The index keeps no comments. Blanks parse where the mask's blocks would not.
  const text = source.masked.length > 0 ? source.text.replaceAll("\u2588", " ") : source.text;
  const { comments } = await extractFacts(outline.language, text, outline.path);
  const file = {
    text,
    comments,
    referenceStarts: new Set(view.references(outline.path).map(({ start }) => start)),
  };
  return functions.flatMap((symbol) => {
    const tokens = tokensOf(file, symbol);
    return tokens.length < minTokens
      ? []
      : { symbol, tokens: tokens.length, fingerprint: fingerprintOf(tokens) };
  });
}

function* pairsOf(all: readonly Candidate[], threshold: number): Generator<[Candidate, Candidate, number]> {
  const paired = (copies: readonly Candidate[] = []): readonly Candidate[] =>
    copies.length > MAX_COPIES_PAIRED ? copies.slice(0, 1) : copies;
  for (const family of groupBy(all, ({ symbol }) => symbol.file.language.family).values()) {
    const groups = [
      ...groupBy(family, ({ fingerprint }) => sha256(new Uint8Array(fingerprint.buffer))).values(),
    ];
    for (const copies of groups)
      for (const [at, a] of paired(copies).entries()) for (const b of copies.slice(at + 1)) yield [a, b, 1];
    const sets = groups.map(([first]) => (first as Candidate).fingerprint);
    for (const { first, second, similarity } of similarSets(sets, threshold))
      for (const a of paired(groups[first])) for (const b of paired(groups[second])) yield [a, b, similarity];
  }
}

function sideOf({ symbol }: Candidate): CloneSide {
  return {
    name: symbol.label,
    path: symbol.file.path,
    start_line: symbol.startLine,
    end_line: symbol.endLine,
  };
}

function byPlace(a: CloneSide, b: CloneSide): number {
  return compareText(a.path, b.path) || a.start_line - b.start_line;
}

function ladderOf(whole: ClonesResult, isAllSkipped: boolean): Ladder<ClonesResult> {
  const spell = ({ path, name, start_line, end_line }: CloneSide): string =>
    `${path}:${lineRange(start_line, end_line)} ${name}`;
  return {
    steps: whole.count,
    at(step) {
      const pairs = whole.pairs.slice(0, step);
      const lines = [
        `${plural(whole.count, "similar pair")}${whole.truncated ? " or more" : ""} among ${plural(whole.functions, "function")}.`,
        ...pairs.map(({ a, b, similarity }) => `${Math.floor(similarity * 100)}% ${spell(a)} ~ ${spell(b)}`),
        ...(step < whole.count ? [`… ${whole.count - step} more; name a path, or raise the budget.`] : []),
        ...skippedLine(whole.skipped),
      ];
      return {
        data: { ...whole, pairs },
        text: lines.join("\n"),
        isNegative: whole.count > 0 || isAllSkipped,
      };
    },
  };
}
