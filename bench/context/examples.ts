// A task's signals as numbers, with the rows that its fix changed.
import { matchFiles } from "../../src/context/ranking/files.ts";
import { measureLines } from "../../src/context/ranking/lines.ts";
import { lookUpNames } from "../../src/context/ranking/names.ts";
import { parseQuery } from "../../src/context/ranking/query.ts";
import type { Contender } from "../../src/context/ranking/rank.ts";
import type { Example } from "./fit.ts";
import type { Snapshot } from "./snapshot-view.ts";
import { type Task, hunksOf } from "./tasks.ts";

interface Row {
  readonly path: string;
  readonly signals: readonly Readonly<Record<string, number>>[];
  readonly bias?: number;
  readonly isChanged: boolean;
}

// Reports are more like the tasks that agents get.
const IMPORTANCE: Readonly<Record<Task["kind"], number>> = { report: 1, subject: 0.7 };
// Shorter passages are never folded.
const MIN_FOLDED_LINES = 25;

export function fileExample({ task, view, commits }: Snapshot): Example {
  const query = parseQuery(view, task.text, []);
  const changed = hunksOf(task.patch).map(({ path }) => path);
  const rows = matchFiles(view, query, lookUpNames(view, query), commits, [])
    .filter(({ role }) => role === "source")
    .map(({ file: { path }, signals }) => ({ path, signals: [signals], isChanged: changed.includes(path) }));
  return exampleOf(task, rows);
}

export function passageExample(task: Task, contenders: readonly Contender[]): Example {
  const changedIn = changedLinesOf(task);
  const rows = contenders.map((each) => ({
    path: each.passage.target.path,
    signals: [each.signals, each.neighbours, each.passage.match.signals],
    bias: each.bias,
    // What other files are worth is set by rule.
    isChanged: each.role === "source" && changedIn(each).length > 0,
  }));
  return exampleOf(task, rows);
}

export function lineExamples({ task, view }: Snapshot, contenders: readonly Contender[]): Example[] {
  const changedIn = changedLinesOf(task);
  return contenders
    .filter((each) => each.passage.lines.length >= MIN_FOLDED_LINES && changedIn(each).length > 0)
    .map((contender) => {
      const { passage } = contender;
      const { path } = passage.target;
      const changed = changedIn(contender);
      const rows = measureLines(passage, view.source(path), contender.heat()).map((signals, at) => ({
        path,
        signals: [signals],
        isChanged: changed.some((line) => Math.abs(line - (passage.lines[at] ?? 0)) <= 1),
      }));
      return exampleOf(task, rows);
    });
}

export function changedLinesOf({ patch }: Task): (contender: Pick<Contender, "passage">) => number[] {
  const hunks = hunksOf(patch);
  return ({ passage: { target, lines } }) =>
    hunks.flatMap(({ path, changedLines }) =>
      path === target.path ? changedLines.filter((line) => lines.includes(line)) : [],
    );
}

function exampleOf({ id, repository, kind }: Task, rows: readonly Row[]): Example {
  const signals = rows[0]?.signals.flatMap((group) => Object.keys(group)) ?? [];
  const values = new Float32Array(rows.length * signals.length);
  let at = 0;
  for (const row of rows)
    for (const group of row.signals) for (const name in group) values[at++] = group[name] ?? 0;
  return {
    task: id,
    repository,
    importance: IMPORTANCE[kind],
    signals,
    values,
    biases: Float32Array.from(rows, ({ bias = 0 }) => bias),
    paths: rows.map(({ path }) => path),
    changed: rows.flatMap(({ isChanged }, row) => (isChanged ? row : [])),
  };
}
