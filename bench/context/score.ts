import { loadTokenCounter } from "../../src/base/tokens.ts";
import { percent } from "../support/report.ts";
import { type Hunk, type Task, hunksOf } from "./tasks.ts";

export interface Score {
  /** A changed file is among the first five files that the reply names. */
  readonly hasFile: boolean;
  /** Of each hunk, at least half of the old lines are in the reply. */
  readonly hasCode: boolean;
  /** The same, counting only lines with a word: a lone bracket is in every reply. */
  readonly hasWordyCode: boolean;
  readonly tokens: number;
}

const FILES_NAMED = 5;
const countTokens = await loadTokenCounter();

/** Judges any tool's reply by its text alone. `isFile` knows the checkout's paths. */
export function scoreReply({ patch }: Task, reply: string, isFile: (path: string) => boolean): Score {
  const hunks = hunksOf(patch);
  const named = [...new Set(reply.match(/[\w@.$/[\]+-]+\.\w+/g))].filter(isFile).slice(0, FILES_NAMED);
  return {
    hasFile: hunks.some(({ path }) => named.includes(path)),
    hasCode: hunks.every((hunk) => hasHunk(hunk, reply)),
    hasWordyCode: hunks.every(({ oldLines }) =>
      hasHunk({ oldLines: oldLines.filter((line) => /\w/.test(line)) }, reply),
    ),
    tokens: countTokens(reply),
  };
}

export function hasHunk({ oldLines }: Pick<Hunk, "oldLines">, reply: string): boolean {
  return oldLines.filter((line) => reply.includes(line)).length * 2 >= oldLines.length;
}

export function shareOf(scores: readonly Score[], mark: Exclude<keyof Score, "tokens">): string {
  return percent(scores.filter((score) => score[mark]).length, scores.length, 0);
}

export function meanTokens(scores: readonly Score[]): number | string {
  return Math.round(scores.reduce((sum, { tokens }) => sum + tokens, 0) / scores.length) || "n/a";
}
