import { linesBetween } from "../base/positions.ts";
import type { IndexView } from "../index/view.ts";
import type { Held } from "./held.ts";
import { docLinesOf, symbolOf } from "./passages.ts";
import { lineChances } from "./ranking/lines.ts";
import type { Weights } from "./ranking/model.ts";
import type { Candidate } from "./ranking/rank.ts";

/** Lines of one candidate that are sent together or not at all. */
export interface Piece {
  readonly candidate: Candidate;
  readonly lines: readonly number[];
  /** Its part of the candidate's chance. */
  readonly share: number;
  readonly tokens: number;
}

/** A candidate, cut up. */
export interface Pieces {
  readonly candidate: Candidate;
  /** What the packet lacks, the most promising first. */
  readonly pieces: readonly Piece[];
  /** The share that earlier replies sent. */
  readonly heldShare: number;
  /** The signature, which goes with any other part. */
  readonly header: readonly number[];
}

export interface Cutting {
  readonly view: IndexView;
  readonly held: Held;
  readonly budget: number;
  readonly lineWeights: Weights;
}

const MAX_UNFOLDED_TOKENS = 400;
const PIECE_TOKENS = 160;
const MAX_SHORT_DOC_LINES = 5;
const MAX_HEADER_LINES = 3;

/** Within about a tenth of the true count for source code, at a small part of the cost. */
export function estimateTokens(text: string): number {
  return (
    Math.max(
      text.length / 12,
      text.match(/ ?[A-Z]?[a-z]{1,9}|[A-Z]{1,4}|\d{1,3}| ?[!-/:-@[-`{-~]{1,3}\n?|\s+|[^]/g)?.length ?? 0,
    ) * 0.93
  );
}

/** Short code is one piece. Long code and long comments are cut, so that the lines near the task's words can go first. */
export function cutIntoPieces({ view, held, budget, lineWeights }: Cutting, candidate: Candidate): Pieces {
  const { passage } = candidate;
  const source = view.source(passage.target.path);
  const symbol = symbolOf(passage);
  const [docStart, docEnd] = docLinesOf(passage, source);
  const isLongDoc = (line: number): boolean =>
    line >= docStart && line <= docEnd && docEnd - docStart >= MAX_SHORT_DOC_LINES;
  const isAbove = (line: number): boolean => symbol !== undefined && line < symbol.startLine;
  const isHeld = (line: number): boolean =>
    held.hasLine(source.path, isAbove(line) ? (symbol?.startLine ?? line) : line);
  // A long comment above a symbol is no part of it, and is left to `expand`.
  const all = passage.lines.filter((line) => !(isAbove(line) && isLongDoc(line)));
  const weights = lineChances({ ...passage, lines: all }, source, candidate.heat(), lineWeights);
  const shareOf = (lines: readonly number[]): number =>
    lines.reduce((sum, line) => sum + (weights.get(line) ?? 0), 0);
  const costs = new Map(all.map((line) => [line, estimateTokens(`${source.lines.textOf(line)}\n`)]));
  const costOf = (lines: readonly number[]): number =>
    lines.reduce((sum, line) => sum + (costs.get(line) ?? 0), 0);

  const missing = all.filter((line) => !isHeld(line));
  const cut = (lines: readonly number[]): (readonly number[])[] => {
    if (costOf(lines) <= Math.min(MAX_UNFOLDED_TOKENS, budget / 4)) return lines.length > 0 ? [lines] : [];
    const size = Math.min(PIECE_TOKENS, budget / 8);
    const groups: number[][] = [];
    let room = 0;
    for (const line of lines) {
      const cost = costs.get(line) ?? 0;
      const isBreak = source.lines.textOf(line - 1).trim() === "" || groups.at(-1)?.at(-1) !== line - 1;
      if (room < cost / 2 || (isBreak && room < size / 3)) {
        groups.push([]);
        room = size;
      }
      groups.at(-1)?.push(line);
      room -= cost;
    }
    return groups;
  };
  const groups = [...cut(missing.filter((line) => !isLongDoc(line))), ...cut(missing.filter(isLongDoc))];
  const nameLine = symbol && source.lines.lineOf(symbol.header.start);
  const header =
    symbol && nameLine
      ? linesBetween(
          nameLine,
          Math.min(source.lines.lastLineOf(symbol.header), nameLine + MAX_HEADER_LINES - 1),
        )
      : [];
  return {
    candidate,
    pieces: groups
      .map((lines) => ({ candidate, lines, share: shareOf(lines), tokens: costOf(lines) }))
      .sort((a, b) => b.share / (b.tokens + 20) - a.share / (a.tokens + 20)),
    heldShare: shareOf(all.filter(isHeld)),
    header: header.filter((line) => !isHeld(line)),
  };
}
