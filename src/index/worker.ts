import { parentPort, workerData } from "node:worker_threads";
import type { Config } from "../workspace/config.ts";
import { type ReadResult, type ReadTask, readEntry } from "./file-entry.ts";

export function serveBatches(): void {
  // Replies must keep the order of the batches. A failure goes unhandled, which the pool sees as an error.
  let queue = Promise.resolve();
  parentPort?.on("message", (tasks: ReadTask[]) => {
    queue = queue.then(() => readBatch(tasks));
  });
}

async function readBatch(tasks: readonly ReadTask[]): Promise<void> {
  const { root, config } = workerData as { root: string; config: Config };
  const results: ReadResult[] = [];
  for (const task of tasks) results.push(await readEntry(root, config, task));
  parentPort?.postMessage(results);
}
