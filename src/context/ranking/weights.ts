/** A passage's score is the sum of its signals times these. `npm run bench:context -- --fit` prints them. */
export const WEIGHTS = {
  /** BM25 of its text against the task. */
  text: 1.76,
  /** How much of the title is in its text, its type's name and its path. */
  coverage: 3.63,
  /** The task's words in its name, and in its type's. */
  name: 0.69,
  owner: 0.75,
  /** The task spells its name, its type's, or that of a type which extends its own. */
  named: 0.31,
  ownerNamed: 1.36,
  inherits: 0.72,
  /** Its file defines something that the task spells. */
  defines: 0.27,
  /** A stack frame is in it; the task has its file's path. */
  frame: 1.29,
  cited: 1.38,
  /** Its code has runs of the task's words; its file has the words of an error message. */
  quote: 2.25,
  message: 0.98,
  /** BM25 of its file, and the task's words in its path. */
  fileText: 1.29,
  path: 1.11,
  /** Its file was changed by a commit that reads like the task. */
  history: 1.46,
  /** A likely passage uses it. */
  callee: 0.96,
  /** Fixes land in long code, and in functions. */
  size: 0.6,
  routine: 0.95,
};

export type Signal = keyof typeof WEIGHTS;
export type Signals = Record<Signal, number>;

export const SIGNALS = Object.keys(WEIGHTS) as Signal[];

export function scoreOf(signals: Signals, weights: Signals): number {
  let score = 0;
  for (const signal of SIGNALS) score += signals[signal] * weights[signal];
  return score;
}

/** Turns scores into chances that add up to 1. */
export function softmax(scores: readonly number[]): number[] {
  const top = scores.reduce((most, score) => Math.max(most, score), -Infinity);
  const odds = scores.map((score) => Math.exp(score - top));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}
