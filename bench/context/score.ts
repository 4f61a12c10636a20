import { loadTokenCounter } from "../../src/base/tokens.ts";
import { percent } from "../support/report.ts";
import type { Task } from "./tasks.ts";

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
export function scoreReply({ hunks }: Task, reply: string, isFile: (path: string) => boolean): Score {
  const named = [...new Set(reply.match(/[\w@.$/[\]+-]+\.\w+/g))].filter(isFile).slice(0, FILES_NAMED);
  const isShown = (lines: readonly string[]): boolean =>
    lines.filter((line) => reply.includes(line)).length * 2 >= lines.length;
  return {
    hasFile: hunks.some(({ path }) => named.includes(path)),
    hasCode: hunks.every(({ oldLines }) => isShown(oldLines)),
    hasWordyCode: hunks.every(({ oldLines }) => isShown(oldLines.filter((line) => /\w/.test(line)))),
    tokens: countTokens(reply),
  };
}

export function summarize(scores: readonly Score[]): Record<string, string | number> {
  const share = (test: (score: Score) => boolean): string =>
    percent(scores.filter(test).length, scores.length, 0);
  return {
    tasks: scores.length,
    file: share(({ hasFile }) => hasFile),
    code: share(({ hasCode }) => hasCode),
    "code, strict": share(({ hasWordyCode }) => hasWordyCode),
    "mean tokens": Math.round(scores.reduce((sum, { tokens }) => sum + tokens, 0) / scores.length),
  };
}
