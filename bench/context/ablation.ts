import { getOrCreate } from "../../src/base/collections.ts";
import type { Signal, Signals } from "../../src/context/ranking/weights.ts";
import { percent, printTable } from "../support/report.ts";
import { type Example, fitWeights, judgeRanking } from "./fit.ts";

// Signals that stand in for each other are taken out together.
const GROUPS: Readonly<Record<string, readonly Signal[]>> = {
  "words in the passage": ["text", "coverage", "alike"],
  "words in its name and its type's": ["spelled", "owner"],
  "named symbols, their members and bases": ["titled", "qualified", "ownerNamed", "inherits", "defines"],
  "stack frames and cited paths": ["frame", "cited"],
  "quoted code and messages": ["quote", "message"],
  "words in the file and its path": ["fileText", "path"],
  "the title's scope": ["scope"],
  history: ["history", "recent"],
  callees: ["callee"],
  length: ["size"],
  "kind of code": ["routine", "type", "member", "hidden", "kindAsked"],
};

/** Fits the weights to all examples, then without each repository, then without each group of signals. */
export function printAblation(suites: ReadonlyMap<string, readonly Example[]>): void {
  const examples = [...suites.values()].flat();
  const fitted = fitWeights(examples);
  console.log(`\nFitted weights: ${JSON.stringify(fitted)}\n`);
  const unseen = new Map<string, Signals>();
  const row = (ranking: string, weightsFor: (example: Example) => Signals): Record<string, string> => {
    const cells: Record<string, string> = { ranking };
    const surprises: number[] = [];
    for (const [name, group] of suites) {
      const results = group.map((example) => judgeRanking(example, weightsFor(example)));
      surprises.push(...results.flatMap(({ surprise }) => surprise ?? []));
      cells[`${name}: file`] = percent(results.filter(({ hasFile }) => hasFile).length, results.length, 0);
      cells[`${name}: chance`] = percent(
        results.reduce((sum, { chance }) => sum + chance, 0),
        results.length,
      );
    }
    cells.surprise = (surprises.reduce((sum, bits) => sum + bits, 0) / surprises.length).toFixed(3);
    return cells;
  };
  printTable([
    row("all signals", () => fitted),
    row("fitted without the task's repository", ({ repository }) =>
      getOrCreate(unseen, repository, () =>
        fitWeights(examples.filter((each) => each.repository !== repository)),
      ),
    ),
    ...Object.entries(GROUPS).map(([name, signals]) => {
      const weights = fitWeights(examples, signals);
      return row(`without ${name}`, () => weights);
    }),
  ]);
}
