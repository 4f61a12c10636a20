// Fits the weights under which the changed rows are likeliest: a ridge-penalized softmax, by Newton's method.
import type { Weights } from "../../src/context/ranking/model.ts";

/** The files, passages or lines that compete in one task. */
export interface Example {
  readonly task: string;
  readonly repository: string;
  /** How much it counts in a fit. */
  readonly importance: number;
  readonly signals: readonly string[];
  /** Row after row, each in the order of `signals`. */
  readonly values: Float32Array;
  readonly biases: Float32Array;
  readonly paths: readonly string[];
  /** The rows that the fix changed. */
  readonly changed: readonly number[];
}

export interface FitOptions {
  /** Only saves rounds: the problem has one optimum. */
  readonly start?: Weights;
  readonly without?: readonly string[];
  readonly shrinkage?: number;
}

const SHRINKAGE = 3;
const MAX_ROUNDS = 20;
const SETTLED = 0.02;
// The curvature only sets the length of a step, so this many rows, drawn by their chances, stand for all.
const CURVATURE_ROWS = 30;

export function fitWeights(all: readonly Example[], options: FitOptions = {}): Weights {
  const { start = {}, without = [], shrinkage = SHRINKAGE } = options;
  const examples = all.filter(({ changed }) => changed.length > 0);
  const signals = examples[0]?.signals ?? [];
  const used = signals.flatMap((signal, at) => (without.includes(signal) ? [] : at));
  const weights = Float64Array.from(signals, (signal, at) => (used.includes(at) ? (start[signal] ?? 0) : 0));
  for (let round = 0, longest = Infinity; round < MAX_ROUNDS && longest > SETTLED; round++) {
    const gradient = weights.map((weight) => -shrinkage * weight);
    const hessian = signals.map(() => new Float64Array(signals.length));
    for (const example of examples) addDerivatives(example, weights, gradient, hessian);
    const entry = (row: number, column: number): number =>
      (hessian[Math.max(row, column)]?.[Math.min(row, column)] ?? 0) + (row === column ? shrinkage : 0);
    const step = solve(used.map((row) => [...used.map((column) => entry(row, column)), gradient[row] ?? 0]));
    longest = Math.max(...step.map(Math.abs));
    // Far from the optimum a full step overshoots.
    used.forEach((at, index) => (weights[at]! += Math.min(1, 1 / longest) * step[index]!));
  }
  return Object.fromEntries(used.map((at) => [signals[at], Number(weights[at]!.toFixed(2))]));
}

export function chancesOf(example: Example, weights: Weights): Float64Array {
  return chancesUnder(
    example,
    Float64Array.from(example.signals, (signal) => weights[signal] ?? 0),
  );
}

function chancesUnder({ values, biases }: Example, weights: Float64Array): Float64Array {
  const chances = new Float64Array(biases.length);
  let total = 0;
  for (let row = 0, at = 0; row < chances.length; row++) {
    let score = biases[row]!;
    for (let column = 0; column < weights.length; column++) score += values[at++]! * weights[column]!;
    total += chances[row] = Math.exp(score);
  }
  for (let row = 0; row < chances.length; row++) chances[row]! /= total;
  return chances;
}

/** Of the Hessian, only the lower half. */
function addDerivatives(
  example: Example,
  weights: Float64Array,
  gradient: Float64Array,
  hessian: readonly Float64Array[],
): void {
  const { values, changed, importance } = example;
  const width = weights.length;
  const chances = chancesUnder(example, weights);
  const addRow = (sum: Float64Array, row: number, times: number): void => {
    for (let column = 0; column < width; column++) sum[column]! += times * values[row * width + column]!;
  };
  const mean = new Float64Array(width);
  chances.forEach((chance, row) => addRow(mean, row, chance));
  mean.forEach((value, column) => (gradient[column]! -= importance * value));
  for (const row of changed) addRow(gradient, row, importance / changed.length);
  let owed = 0;
  for (let row = 0; row < chances.length; row++) {
    owed += chances[row]!;
    if (owed < 1 / CURVATURE_ROWS) continue;
    const centred = mean.map((value) => -value);
    addRow(centred, row, 1);
    for (let first = 0; first < width; first++) {
      const [sums, times] = [hessian[first]!, importance * owed * centred[first]!];
      for (let second = 0; second <= first; second++) sums[second]! += times * centred[second]!;
    }
    owed = 0;
  }
}

/** Gauss-Jordan elimination, with the right-hand side as the last column. A positive definite matrix needs no pivoting. */
function solve(rows: number[][]): number[] {
  rows.forEach((pivot, at) => {
    for (const row of rows.filter((other) => other !== pivot)) {
      const times = row[at]! / pivot[at]!;
      pivot.forEach((value, column) => (row[column]! -= times * value));
    }
  });
  return rows.map((row, at) => row.at(-1)! / row[at]!);
}
