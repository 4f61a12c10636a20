import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { systemCodeOf } from "../base/errors.ts";
import { builtFile } from "../base/installation.ts";
import { LIMITS } from "../base/limits.ts";
import { extensionOf, compareText } from "../base/paths.ts";
import type { Config } from "../workspace/config.ts";
import { type ReadResult, type ReadTask, readEntry, unreadResult } from "./file-entry.ts";

// Below this, starting a thread costs more than it saves.
const BYTES_PER_WORKER = 256 * 1024;
const BATCH_BYTES = 192 * 1024;
const FILE_OVERHEAD_BYTES = 1024;
const MAX_WORKERS = 8;

export interface ReadJob {
  readonly root: string;
  readonly config: Config;
  readonly tasks: readonly ReadTask[];
  /** Called on this thread, as results arrive. If it throws, the job ends. */
  readonly onResults: (results: readonly ReadResult[]) => void;
}

/** Workers start from both ends of the batches, so that few of them have to warm up for each language. */
type End = "pop" | "shift";

export async function readEntries(job: ReadJob): Promise<void> {
  const bytes = job.tasks.reduce((sum, task) => sum + weightOf(task), 0);
  const workers = Math.min(availableParallelism(), MAX_WORKERS, Math.floor(bytes / BYTES_PER_WORKER));
  if (workers === 0) {
    const results: ReadResult[] = [];
    for (const task of job.tasks) results.push(await readEntry(job.root, job.config, task));
    job.onResults(results);
    return;
  }
  const batches = inBatches(job.tasks);
  const outcomes = await Promise.allSettled(
    Array.from({ length: workers }, (_, index) => drain(job, batches, index % 2 === 0 ? "pop" : "shift")),
  );
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

function weightOf(task: ReadTask): number {
  return (task.size > LIMITS.fileBytes ? 0 : task.size) + FILE_OVERHEAD_BYTES;
}

function inBatches(tasks: readonly ReadTask[]): ReadTask[][] {
  const batches: ReadTask[][] = [];
  let weight = Infinity;
  // Files of one kind go together, so that a rare grammar loads in one worker only.
  for (const task of tasks.toSorted((a, b) => compareText(extensionOf(a.path), extensionOf(b.path)))) {
    if (weight > BATCH_BYTES) {
      batches.push([]);
      weight = 0;
    }
    batches.at(-1)?.push(task);
    weight += weightOf(task);
  }
  return batches;
}

/** Runs one worker after another until no batch is left. */
async function drain(job: ReadJob, batches: ReadTask[][], take: End): Promise<void> {
  try {
    while (batches.length > 0) {
      const [failed = [], ...waiting] = await runWorker(job, batches, take);
      batches.push(...waiting);
      // Find the file that was too much for the worker by trying each alone.
      if (failed.length > 1) batches.push(...failed.map((task) => [task]));
      else
        job.onResults(
          failed.map(({ path, stamp }) => unreadResult(path, stamp, "skipped", "parsing ran out of memory")),
        );
    }
  } catch (error) {
    batches.length = 0;
    throw error;
  }
}

/** Resolves to the batches that the worker held when it ran out of memory; normally none. */
async function runWorker(
  { root, config, onResults }: ReadJob,
  batches: ReadTask[][],
  take: End,
): Promise<ReadTask[][]> {
  // The host's own flags, such as --input-type, may not suit a worker.
  const worker = new Worker(builtFile("worker.js"), { workerData: { root, config }, execArgv: [] });
  const held: ReadTask[][] = [];
  try {
    return await new Promise((resolve, reject) => {
      // Two at a time, so that the worker is not idle while this thread writes.
      const feed = (): void => {
        while (held.length < 2 && batches.length > 0) {
          const batch = batches[take]() ?? [];
          held.push(batch);
          worker.postMessage(batch);
        }
        if (held.length === 0) resolve(held);
      };
      worker.on("message", (results: ReadResult[]) => {
        held.shift();
        feed();
        try {
          onResults(results);
        } catch (error) {
          reject(error);
        }
      });
      worker.on("error", (error) =>
        systemCodeOf(error) === "ERR_WORKER_OUT_OF_MEMORY" ? resolve(held) : reject(error),
      );
      feed();
    });
  } finally {
    worker.removeAllListeners("message");
    await worker.terminate();
  }
}
