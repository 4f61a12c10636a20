// Other ways to find the code, on the same tasks. Pleat has the weights that it ships.
import { getOrCreate } from "../../src/base/collections.ts";
import { MODEL } from "../../src/context/ranking/model.ts";
import { printTable } from "../support/report.ts";
import { plainBm25 } from "./baseline.ts";
import { BUDGETS, outcomesOf } from "./measure.ts";
import { peerReplies } from "./peer.ts";
import { type Score, meanTokens, scoreReply, shareOf } from "./score.ts";
import { snapshotsOf } from "./snapshot-view.ts";
import type { Task } from "./tasks.ts";

export async function compareWithOthers(tasks: readonly Task[]): Promise<void> {
  const peer = peerReplies(tasks);
  const scores = new Map<string, Score[]>();
  for await (const snapshot of snapshotsOf(tasks)) {
    const { task, view } = snapshot;
    const [own] = await outcomesOf(snapshot, MODEL, BUDGETS[task.kind].slice(0, 1));
    if (!own) continue;
    const replies = {
      Pleat: own.text,
      "plain BM25": plainBm25(view, task.text, own.budget),
      codegraph: peer.get(task),
    };
    for (const [tool, reply = ""] of Object.entries(replies))
      getOrCreate(scores, `${task.kind}s: ${tool}`, () => []).push(
        scoreReply(task, reply, (path) => view.files.get(path) !== undefined),
      );
  }
  printTable(
    [...scores].map(([tool, group]) => ({
      tool,
      tasks: group.length,
      code: shareOf(group, "hasCode"),
      file: shareOf(group, "hasFile"),
      tokens: meanTokens(group),
    })),
  );
}
