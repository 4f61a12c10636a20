import type { Contender } from "../../src/context/ranking/rank.ts";
import { SIGNALS, type Signal, type Signals, WEIGHTS, softmax } from "../../src/context/ranking/weights.ts";
import type { Task } from "./tasks.ts";

/** One task's contenders as numbers, in the order of `SIGNALS`. */
export interface Example {
  readonly repository: string;
  /** How much it counts in a fit. */
  readonly weight: number;
  readonly changedPaths: readonly string[];
  readonly rows: readonly { path: string; values: readonly number[]; bias: number; isChanged: boolean }[];
}

const SHRINKAGE = 1;
const ROUNDS = 4;
// Reports are fewer than commits, and more like the tasks that agents get.
const REPORT_WEIGHT = 2.5;
// Rows below this barely change the curvature, which only sets the length of a step.
const NEGLIGIBLE_CHANCE = 5e-4;

export function exampleOf({ repository, text, hunks }: Task, contenders: readonly Contender[]): Example {
  const rows = contenders.map(({ passage: { target, lines }, signals, bias }) => ({
    path: target.path,
    values: SIGNALS.map((signal) => signals[signal]),
    bias,
    isChanged: hunks.some(
      ({ path, changedLines }) => path === target.path && changedLines.some((line) => lines.includes(line)),
    ),
  }));
  const weight = text.includes("\n") ? REPORT_WEIGHT : 1;
  return { repository, weight, changedPaths: hunks.map(({ path }) => path), rows };
}

/** The weights under which the changed passages are likeliest: a ridge-penalized softmax, by Newton's method. */
export function fitWeights(examples: readonly Example[], without: readonly Signal[] = []): Signals {
  const used = SIGNALS.flatMap((signal, index) => (without.includes(signal) ? [] : index));
  const solvable = examples
    .filter(({ rows }) => rows.some(({ isChanged }) => isChanged))
    .map(({ rows, weight }) => ({
      importance: weight,
      rows: rows.map((row) => ({ ...row, values: used.map((index) => row.values[index] ?? 0) })),
    }));
  let weights = used.map((index) => Object.values(WEIGHTS)[index] ?? 0);
  for (let round = 0; round < ROUNDS; round++) {
    const gradient = weights.map((weight) => -SHRINKAGE * weight);
    const hessian = used.map((_, row) => used.map((_, column) => (row === column ? SHRINKAGE : 0)));
    for (const { rows, importance } of solvable) {
      const chances = softmax(rows.map(({ values, bias }) => dot(values, weights) + bias));
      const changed = rows.filter(({ isChanged }) => isChanged);
      const mean = used.map(() => 0);
      rows.forEach(({ values }, index) => addScaled(mean, values, chances[index] ?? 0));
      addScaled(gradient, mean, -importance);
      for (const { values } of changed) addScaled(gradient, values, importance / changed.length);
      rows.forEach(({ values }, index) => {
        const chance = chances[index] ?? 0;
        if (chance < NEGLIGIBLE_CHANCE) return;
        const centred = values.map((value, at) => value - (mean[at] ?? 0));
        hessian.forEach((row, at) => addScaled(row, centred, importance * chance * (centred[at] ?? 0)));
      });
    }
    // Far from the optimum a full step overshoots.
    const step = solve(hessian, gradient);
    const scale = Math.min(1, 1.5 / Math.max(...step.map(Math.abs)));
    weights = weights.map((weight, index) => weight + scale * (step[index] ?? 0));
  }
  const rounded = SIGNALS.map((signal, index) => [
    signal,
    Number((weights[used.indexOf(index)] ?? 0).toFixed(2)),
  ]);
  return Object.fromEntries(rounded) as Signals;
}

/** How a ranking does before any packing. */
export interface Judgement {
  /** A changed file is among the first five. */
  readonly hasFile: boolean;
  /** What it gives to the changed passages together. */
  readonly chance: number;
  /** In bits, the mean over the changed passages; undefined where none was read. */
  readonly surprise: number | undefined;
}

export function judgeRanking({ rows, changedPaths }: Example, weights: Signals): Judgement {
  const vector = SIGNALS.map((signal) => weights[signal]);
  const chances = softmax(rows.map(({ values, bias }) => dot(values, vector) + bias));
  const files = new Map<string, number>();
  rows.forEach(({ path }, index) => files.set(path, (files.get(path) ?? 0) + (chances[index] ?? 0)));
  const ofChanged = chances.filter((_, index) => rows[index]?.isChanged);
  return {
    hasFile: [...files]
      .sort((a, b) => b[1] - a[1])
      .slice(0, 5)
      .some(([path]) => changedPaths.includes(path)),
    chance: ofChanged.reduce((sum, chance) => sum + chance, 0),
    surprise:
      ofChanged.length > 0
        ? ofChanged.reduce((sum, chance) => sum - Math.log2(chance), 0) / ofChanged.length
        : undefined,
  };
}

function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

function addScaled(sum: number[], values: readonly number[], scale: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] ?? 0) + scale * (values[at] ?? 0);
}

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: readonly number[][], vector: readonly number[]): number[] {
  const rows = matrix.map((row, index) => [...row, vector[index] ?? 0]);
  rows.forEach((pivot, at) => {
    for (const row of rows) if (row !== pivot) addScaled(row, pivot, -(row[at] ?? 0) / (pivot[at] ?? 1));
  });
  return rows.map((row, at) => (row.at(-1) ?? 0) / (row[at] ?? 1));
}
