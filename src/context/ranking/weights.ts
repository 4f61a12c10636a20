/** A passage's score is the sum of its signals times these. `npm run bench:context -- --fit` prints them. */
export const WEIGHTS = {
  text: 3,
  title: 1.5,
  name: 1.5,
  owner: 1,
  named: 1.5,
  titleNamed: 1.5,
  ownerNamed: 1,
  constructor: 0.5,
  frame: 1.5,
  quote: 1.5,
  docQuote: 0,
  fileText: 2,
  fileBest: 0,
  path: 1.5,
  cited: 1,
  defines: 0.5,
  message: 0.3,
  churn: 0.5,
  likeness: 0.5,
  callee: 1,
  caller: 0.5,
  tested: 0.5,
  testedFile: 0.5,
  size: 0.5,
  routine: 0.5,
  loose: 0,
  crowd: 0,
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
