// Packs each task's packets as `context` does, under cross-validated weights, and sorts the misses by cause.
import { getOrCreate, groupBy } from "../../src/base/collections.ts";
import { compareText } from "../../src/base/paths.ts";
import { qualityRangeOf } from "../../src/context/candidates.ts";
import { pack } from "../../src/context/context.ts";
import type { Model } from "../../src/context/ranking/model.ts";
import { parseQuery } from "../../src/context/ranking/query.ts";
import { type Candidate, findContenders, rank } from "../../src/context/ranking/rank.ts";
import { printTable } from "../support/report.ts";
import { type Score, hasHunk, meanTokens, scoreReply, shareOf } from "./score.ts";
import type { Snapshot } from "./snapshot-view.ts";
import { type Task, type TaskLabel, hunksOf } from "./tasks.ts";

export interface Outcome extends Score {
  readonly budget: number;
  readonly text: string;
  readonly quality: number;
  readonly cause: string | undefined;
}

export const DEFAULT_BUDGET = 2000;
export const BUDGETS: Readonly<Record<Task["kind"], readonly number[]>> = {
  report: [6000, DEFAULT_BUDGET],
  subject: [DEFAULT_BUDGET],
};

export async function outcomesOf(
  { task, view, commits }: Snapshot,
  model: Model,
  budgets = BUDGETS[task.kind],
): Promise<Outcome[]> {
  const query = parseQuery(view, task.text, []);
  const others = rank(findContenders(view, { query, commits }, model.files), model.passages);
  const candidates = { asked: [], others, qualityRange: qualityRangeOf(query) };
  const outcomes: Outcome[] = [];
  for (const budget of budgets) {
    const request = {
      mode: "balanced",
      floor: undefined,
      earlier: undefined,
      budget,
      format: "text",
    } as const;
    const { text } = await pack(view, request, { candidates, evidence: [], lineWeights: model.lines });
    const score = scoreReply(task, text, (path) => view.files.get(path) !== undefined);
    const quality = Number(/quality ([\d.]+)/.exec(text)?.[1]);
    outcomes.push({ ...score, budget, text, quality, cause: causeOf(task, text, others) });
  }
  return outcomes;
}

/** The earliest step at which a hunk was lost. */
function causeOf({ patch }: Task, reply: string, ranked: readonly Candidate[]): string | undefined {
  const hunks = hunksOf(patch);
  const missed = hunks.filter((hunk) => !hasHunk(hunk, reply));
  if (missed.length === 0) return undefined;
  if (missed.some(({ path }) => !ranked.some(({ passage }) => passage.target.path === path)))
    return "a changed file was never read";
  if (missed.length < hunks.length) return "some hunks were shown, but not all";
  return missed.some(({ path }) => reply.includes(`\n${path}:`))
    ? "the file was shown, at other places"
    : "the file was read, and none of it shown";
}

export function printOutcomes(outcomes: ReadonlyMap<TaskLabel, readonly Outcome[]>): void {
  const groups = new Map<string, TaskLabel[]>();
  for (const task of outcomes.keys()) {
    const { language } = task;
    const names = task.kind === "subject" ? ["Subjects"] : ["Issues: all", `Issues: ${language}`];
    if (task.kind === "report" && language !== "python") names.push("Issues: all but Python");
    for (const name of names) getOrCreate(groups, name, () => []).push(task);
  }
  const at = (tasks: readonly TaskLabel[], budget: number): Outcome[] =>
    tasks.flatMap((task) => outcomes.get(task)?.filter((each) => each.budget === budget) ?? []);
  const rows = [...groups]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, tasks]) => {
      const cells = BUDGETS.report.flatMap((budget) => {
        const group = at(tasks, budget);
        return [
          [`code at ${budget}`, shareOf(group, "hasCode")],
          [`strict at ${budget}`, shareOf(group, "hasWordyCode")],
          [`file at ${budget}`, shareOf(group, "hasFile")],
          [`tokens at ${budget}`, meanTokens(group)],
        ];
      });
      return { tasks: name, count: tasks.length, ...(Object.fromEntries(cells) as Record<string, string>) };
    });
  printTable(rows);
  console.log();
  const causes = groupBy(at(groups.get("Issues: all") ?? [], 6000), ({ cause }) => cause ?? "all was shown");
  printTable([...causes].map(([cause, { length }]) => ({ "issues at 6000": cause, count: length })));
  console.log();
  const bands = groupBy(
    [...outcomes.values()].flat(),
    ({ quality }) => Math.min(3, Math.floor(quality * 4)) / 4,
  );
  printTable(
    [...bands]
      .sort(([a], [b]) => a - b)
      .map(([from, group]) => ({
        quality: `${from} to ${from + 0.25}`,
        packets: group.length,
        code: shareOf(group, "hasCode"),
      })),
  );
}
