import { availableParallelism } from "node:os";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { builtFile } from "../base/installation.ts";
import type { Assignment } from "./worker.ts";

const MAX_THREADS = 8;
const MAX_HELD = 12;

/** Work in batches, which this thread and some workers do alike. */
export interface SharedWork<Item, Result> {
  readonly assignment: Assignment;
  /** Workers take them from the front and this thread from the back, so that each warms up for less. */
  readonly batches: Item[][];
  readonly workers: number;
  /** Undefined leaves this batch, and all before it, to the workers. */
  readonly runHere: (batch: Item[]) => Result[] | Promise<Result[]> | undefined;
  /** Called on this thread. If it throws, the work ends. */
  readonly onResults: (results: readonly Result[]) => void;
  /** Deals with the batch that a worker died on, or throws. Another worker takes its place if batches are left. */
  readonly onFailure: (batch: Item[], error: unknown) => void | Promise<void>;
}

/** How many threads can be kept busy, where each needs a share of the work to be worth its start. */
export function threadsFor(shares: number): number {
  return Math.min(availableParallelism(), MAX_THREADS, Math.floor(shares));
}

export async function shareWork<Item, Result>(work: SharedWork<Item, Result>): Promise<void> {
  const { batches } = work;
  const runs = [...Array.from({ length: work.workers }, () => drain(work)), helpHere(work)];
  for (const run of runs) run.catch(() => (batches.length = 0));
  for (const outcome of await Promise.allSettled(runs))
    if (outcome.status === "rejected") throw outcome.reason;
}

/** Small batches let the threads end together. */
export function inBatches<Item>(
  items: readonly Item[],
  bytes: number,
  weightOf: (item: Item) => number,
): Item[][] {
  const batches: Item[][] = [];
  let weight = Infinity;
  for (const item of items) {
    if (weight > bytes) {
      batches.push([]);
      weight = 0;
    }
    batches.at(-1)?.push(item);
    weight += weightOf(item);
  }
  return batches;
}

async function helpHere<Item, Result>({
  batches,
  runHere,
  onResults,
}: SharedWork<Item, Result>): Promise<void> {
  for (let batch = batches.at(-1); batch; batch = batches.at(-1)) {
    const results = runHere(batch);
    if (!results) return;
    batches.pop();
    onResults(await results);
    // The workers' results come in here, and a server must go on answering pings and cancellations.
    await yieldToEvents();
  }
}

async function drain<Item, Result>(work: SharedWork<Item, Result>): Promise<void> {
  while (work.batches.length > 0) {
    const held: Item[][] = [];
    const failure = await runWorker(work, held);
    if (!failure) return;
    work.batches.unshift(...held.slice(1));
    await work.onFailure(held[0] ?? [], failure.error);
  }
}

/** `held` keeps the batches that the worker has not answered. */
async function runWorker<Item, Result>(
  { assignment, batches, onResults }: SharedWork<Item, Result>,
  held: Item[][],
): Promise<{ error: unknown } | undefined> {
  // The host's own flags, such as --input-type, may not suit a worker. V8's hold for all threads anyway.
  const workerData = { ...assignment, hostFlags: process.execArgv };
  // Under a low limit, V8 collects before the heap has doubled, and not only when it has grown fourfold.
  const resourceLimits = assignment.job === "resolve" ? { maxOldGenerationSizeMb: 1024 } : {};
  const worker = new Worker(builtFile("worker.cjs"), { workerData, execArgv: [], resourceLimits });
  try {
    return await new Promise((resolve, reject) => {
      // Some to spare, so that the worker is not idle while this thread is busy. Fewer near the end, to end together.
      // Two at a time, or the first worker would get all the large files.
      const feed = (): void => {
        const wanted = Math.min(MAX_HELD, 2 + batches.length / MAX_THREADS);
        for (const batch of batches.splice(0, Math.min(2, wanted - held.length))) {
          held.push(batch);
          worker.postMessage(batch);
        }
        if (held.length === 0) resolve(undefined);
      };
      worker.on("message", (results: Result[]) => {
        held.shift();
        feed();
        try {
          onResults(results);
        } catch (error) {
          reject(error);
        }
      });
      worker.on("error", (error) => resolve({ error }));
      feed();
    });
  } finally {
    worker.removeAllListeners("message");
    const ended = worker.terminate();
    // Only the last connection to close folds the log into the database, and a resolver has one.
    if (assignment.job === "resolve") await ended;
  }
}
