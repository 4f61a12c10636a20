import FITTED from "./weights.json" with { type: "json" };

/** A weight for each signal. A score is the sum of the signals times these. */
export type Weights = Readonly<Record<string, number>>;

/** docs/context.md says how these are fitted. */
export interface Model {
  /** Which files to read. */
  readonly files: Weights;
  readonly passages: Weights;
  /** Where in a long passage the change is. */
  readonly lines: Weights;
}

export const MODEL: Model = FITTED;

/** The fit shrinks weights, most of all those of signals that few tasks have. Such a signal is scaled up by this. */
export const RARE = 2;

export function scorer(weights: Weights): (signals: Readonly<Record<string, number>>) => number {
  const entries = Object.entries(weights);
  return (signals) => {
    let score = 0;
    for (const entry of entries) score += (signals[entry[0]] ?? 0) * entry[1];
    return score;
  };
}

/** Turns scores into chances that add up to 1. */
export function softmax(scores: readonly number[]): number[] {
  const top = scores.reduce((most, score) => Math.max(most, score), -Infinity);
  const odds = scores.map((score) => Math.exp(score - top));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}

/** Makes each signal a share of the best that source code has. A test that repeats the task must not set the scale. */
export function scaleToBest<Signal extends string>(
  items: readonly { readonly role: string; readonly signals: Record<Signal, number> }[],
  names: readonly Signal[],
): void {
  for (const name of names) {
    let scale = 0;
    for (const { role, signals } of items)
      scale = Math.max(scale, signals[name] / (role === "source" ? 1 : 1.5));
    if (scale > 0) for (const { signals } of items) signals[name] /= scale;
  }
}
