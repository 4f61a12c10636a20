import { parentPort, workerData } from "node:worker_threads";
import type { Config } from "../workspace/config.ts";

/** What a worker is started for. */
export type Assignment =
  | { readonly job: "read"; readonly root: string; readonly config: Config }
  | { readonly job: "resolve"; readonly root: string; readonly directory: string };

export async function serveBatches(): Promise<void> {
  const run = await runnerFor(workerData as Assignment);
  // Replies must keep the order of the batches. A failure goes unhandled, which the pool sees as an error.
  let queue = Promise.resolve();
  parentPort?.on("message", (batch: unknown) => {
    queue = queue.then(async () => parentPort?.postMessage(await run(batch as never)));
  });
}

async function runnerFor(assignment: Assignment): Promise<(batch: never) => unknown> {
  const { root } = assignment;
  if (assignment.job === "resolve")
    return (await import("./file-links.ts")).openLinker(root, assignment.directory);
  const { readBatch } = await import("./file-entry.ts");
  return (batch) => readBatch(root, assignment.config, batch, true);
}
