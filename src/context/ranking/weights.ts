/** A passage's score is the sum of its signals times these. docs/context.md says how they are fitted. */
export const WEIGHTS = {
  /** BM25 of its text against the task. */
  text: 1.88,
  /** How much of the title is in its text, its type's name and its path. */
  coverage: 3.11,
  /** Its code has words that abbreviate or hold the title's. */
  alike: 0.32,
  /** The share of its name's words that the task has, and the task's words in its type's name. */
  spelled: 0.64,
  owner: 0.81,
  /** The title spells its name as code; the task spells it after its type's. */
  titled: 1.09,
  qualified: 0.72,
  /** The task spells its type's name, or that of a type which extends its own. */
  ownerNamed: 1.48,
  inherits: 0.98,
  /** Its file defines something that the task spells. */
  defines: 0.58,
  /** A stack frame is in it; the task has its file's path. */
  frame: 1.12,
  cited: 1.52,
  /** Its code has runs of the task's words; its file has the words of an error message. */
  quote: 1.8,
  message: 2.07,
  /** BM25 of its file, and the task's words in its path. */
  fileText: 1.26,
  path: 1.09,
  /** Its path has the scope that the title begins with. */
  scope: 2.52,
  /** Its file was changed by a commit that reads like the task, or by one of the latest. */
  history: 1.17,
  recent: 0.41,
  /** A likely passage uses it. */
  callee: 1.21,
  /** Fixes land in long code, in functions more than types, and behind the public surface. */
  size: 0.68,
  routine: 0.29,
  type: -1.44,
  member: 0.33,
  hidden: 0.39,
  /** It declares types or imports, and the title speaks of those. */
  kindAsked: 2.61,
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
