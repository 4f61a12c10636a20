import { getOrCreate, groupBy } from "../../src/base/collections.ts";
import { sha256 } from "../../src/base/hashes.ts";
import { compareText } from "../../src/base/paths.ts";
import { type ContextRequest, buildPacket } from "../../src/context/context.ts";
import { parseQuery } from "../../src/context/ranking/query.ts";
import { findContenders } from "../../src/context/ranking/rank.ts";
import type { IndexView } from "../../src/index/view.ts";
import { printTable } from "../support/report.ts";
import { printAblation } from "./ablation.ts";
import { plainBm25 } from "./baseline.ts";
import { type Example, exampleOf } from "./fit.ts";
import { peerReplies } from "./peer.ts";
import { type Score, scoreReply, summarize } from "./score.ts";
import type { Task } from "./tasks.ts";

export interface Suite {
  readonly name: string;
  readonly budget: number;
  readonly tasks: readonly Task[];
}

/** Calls `visit` for each task, with the index of its checkout. */
export type Walk = (
  tasks: readonly Task[],
  visit: (task: Task, view: IndexView) => Promise<void>,
) => Promise<void>;

/** By what was tried, then by task. */
type Scores = Map<string, Map<Task, Score>>;

export async function compare(
  suites: readonly Suite[],
  walk: Walk,
  options: { peerTasks: number; fit: boolean },
): Promise<void> {
  const scores: Scores = new Map();
  const examples = new Map<string, Example[]>();
  const estimates = new Map<Task, number>();
  const rows: Record<string, string | number>[] = [];
  for (const { name, budget, tasks } of suites) {
    const sample = tasks
      .toSorted((a, b) => compareText(sha256(a.id), sha256(b.id)))
      .slice(0, options.peerTasks);
    const peer = peerReplies(sample);
    await walk(tasks, async (task, view) => {
      const { text, data } = await buildPacket(view, requestFor(task, budget));
      estimates.set(task, data.quality.estimate);
      const replies = {
        Pleat: text,
        "plain BM25": plainBm25(view, task.text, budget),
        codegraph: peer.get(task),
      };
      for (const [tool, reply] of Object.entries(replies))
        if (reply !== undefined) record(scores, tool, task, view, reply);
      if (options.fit)
        getOrCreate(examples, name, () => []).push(
          exampleOf(task, findContenders(view, parseQuery(view, task.text, []))),
        );
    });
    const addRows = (label: string, group: readonly Task[], tools: readonly string[]): void => {
      rows.push(...tools.map((tool) => ({ set: label, tool, ...summarize(scoresOf(scores, tool, group)) })));
    };
    const isWhole = sample.length === tasks.length;
    addRows(name, tasks, ["Pleat", "plain BM25", ...(isWhole ? ["codegraph"] : [])]);
    if (!isWhole && sample.length > 0)
      addRows(`${name}, sample`, sample, ["Pleat", "plain BM25", "codegraph"]);
    for (const [repository, group] of groupBy(tasks, (task) => task.repository))
      addRows(repository, group, ["Pleat"]);
  }
  printTable(rows);
  console.log();
  const bands = groupBy(
    estimates.keys(),
    (task) => Math.min(3, Math.floor((estimates.get(task) ?? 0) * 4)) / 4,
  );
  printTable(
    [...bands]
      .sort(([a], [b]) => a - b)
      .map(([from, group]) => ({
        quality: `${from} to ${from + 0.25}`,
        ...summarize(scoresOf(scores, "Pleat", group)),
      })),
  );
  if (options.fit) printAblation(examples);
}

function requestFor({ text }: Task, budget: number): ContextRequest {
  return {
    task: text,
    targets: [],
    evidence: [],
    mode: "balanced",
    floor: undefined,
    earlier: undefined,
    budget,
    format: "text",
  };
}

function record(scores: Scores, name: string, task: Task, view: IndexView, reply: string): void {
  const score = scoreReply(task, reply, (path) => view.files.get(path) !== undefined);
  getOrCreate(scores, name, () => new Map()).set(task, score);
}

function scoresOf(scores: Scores, name: string, tasks: readonly Task[]): Score[] {
  return tasks.flatMap((task) => scores.get(name)?.get(task) ?? []);
}
