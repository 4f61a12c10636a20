// Cross-validation: a task is always ranked with weights that were fitted without its repository.
import { groupBy } from "../../src/base/collections.ts";
import type { Model, Weights } from "../../src/context/ranking/model.ts";
import { parseQuery } from "../../src/context/ranking/query.ts";
import { findContenders } from "../../src/context/ranking/rank.ts";
import { fileExample, lineExamples, passageExample } from "./examples.ts";
import { type Example, type FitOptions, fitWeights } from "./fit.ts";
import { stage } from "./stages.ts";
import type { TaskLabel } from "./tasks.ts";

export interface Fitted<T> {
  /** Fitted on every task. */
  readonly whole: T;
  without(repository: string): T;
}

const FOLDS = 8;

export async function train(tasks: readonly TaskLabel[]): Promise<Fitted<Model>> {
  const folds = foldsOf(tasks);
  const files = crossFit(await stage("files", tasks, fileExample), folds);
  const measured = await stage("passages", tasks, (snapshot) => {
    const { task, view, commits } = snapshot;
    const clues = { query: parseQuery(view, task.text, []), commits };
    const contenders = findContenders(view, clues, files.without(task.repository));
    return { passages: passageExample(task, contenders), lines: lineExamples(snapshot, contenders) };
  });
  const examples = measured.map((each) => each.passages);
  const passages = crossFit(examples, folds);
  const lines = crossFit(
    measured.flatMap((each) => each.lines),
    folds,
  );
  return {
    whole: { files: files.whole, passages: passages.whole, lines: lines.whole },
    without: (name) => ({
      files: files.without(name),
      passages: passages.without(name),
      lines: lines.without(name),
    }),
  };
}

/** The repositories, dealt out from the largest down, each to the fold that has the fewest tasks. */
export function foldsOf(tasks: readonly TaskLabel[]): string[][] {
  const folds = Array.from({ length: FOLDS }, () => ({ repositories: [] as string[], size: 0 }));
  const groups = [...groupBy(tasks, (task) => task.repository)].sort((a, b) => b[1].length - a[1].length);
  for (const [repository, { length }] of groups) {
    const smallest = folds.reduce((least, fold) => (fold.size < least.size ? fold : least));
    smallest.repositories.push(repository);
    smallest.size += length;
  }
  return folds.map(({ repositories }) => repositories);
}

export function crossFit(
  examples: readonly Example[],
  folds: readonly string[][],
  options: FitOptions = {},
): Fitted<Weights> {
  const whole = fitWeights(examples, options);
  const byRepository = new Map(
    folds.flatMap((fold) => {
      const others = examples.filter(({ repository }) => !fold.includes(repository));
      const weights = fitWeights(others, { ...options, start: whole });
      return fold.map((repository) => [repository, weights] as const);
    }),
  );
  return {
    whole,
    without(repository) {
      const weights = byRepository.get(repository);
      if (!weights) throw new Error(`${repository} is in no fold.`);
      return weights;
    },
  };
}
