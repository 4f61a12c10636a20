import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CODEGRAPH_VERSION, codegraphCommand, indexWithCodegraph } from "../support/codegraph.ts";
import { CACHE } from "../support/corpora.ts";
import { checkOutEach } from "./checkouts.ts";
import type { Task } from "./tasks.ts";

const REPLIES = join(CACHE, `context-codegraph-${CODEGRAPH_VERSION}-replies`);

/** What `codegraph explore` answers to each task. It takes no budget. Replies are kept for the next run. */
export function peerReplies(tasks: readonly Task[]): Map<Task, string> {
  const fileOf = (task: Task): string => join(REPLIES, `${task.id}.txt`);
  mkdirSync(REPLIES, { recursive: true });
  const unanswered = tasks.filter((task) => !existsSync(fileOf(task)));
  for (const [task, root] of checkOutEach(unanswered, "codegraph")) {
    const { command, env } = codegraphCommand();
    const ask = (...args: string[]): string =>
      execFileSync(command, args, { cwd: root, env, encoding: "utf8", maxBuffer: 2 ** 28 });
    if (existsSync(join(root, ".codegraph"))) ask("sync");
    else indexWithCodegraph(root);
    writeFileSync(fileOf(task), ask("explore", "--", task.text));
  }
  return new Map(tasks.map((task) => [task, readFileSync(fileOf(task), "utf8")]));
}
