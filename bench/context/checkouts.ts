import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../src/base/collections.ts";
import { cached, run } from "../support/corpora.ts";
import type { Task } from "./tasks.ts";

/**
 * Moves one private checkout of each repository through its tasks, oldest first, so that an index only
 * has to catch up. Each tool has its own, and the given clones are never changed.
 */
export function* checkOutEach(tasks: readonly Task[], tool: string): Generator<[Task, string]> {
  for (const [origin, group] of groupBy(tasks, (task) => task.origin)) {
    const root = cached(`context-${tool}-${group[0]?.repository}`, (folder) => {
      run("git", ["clone", "--quiet", "--shared", "--no-checkout", origin, folder]);
      appendFileSync(join(folder, ".git/info/exclude"), "\n.codegraph\n");
    });
    const dated = group.map((task) => ({
      task,
      time: Number(run("git", ["log", "-1", "--format=%ct", task.base], root)),
    }));
    for (const { task } of dated.sort((a, b) => a.time - b.time)) {
      run("git", ["checkout", "--quiet", "--force", "--detach", task.base], root);
      yield [task, root];
    }
  }
}
