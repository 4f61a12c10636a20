import { systemCodeOf } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { extensionOf } from "../base/paths.ts";
import { groupBy } from "../base/collections.ts";
import type { Config } from "../workspace/config.ts";
import { type ReadResult, type ReadTask, readBatch, unreadResult } from "./file-entry.ts";
import { inBatches, shareWork, threadsFor } from "./worker-pool.ts";

// Below this, starting a thread costs more than it saves.
const BYTES_PER_THREAD = 256 * 1024;
const BATCH_BYTES = 32 * 1024;
const FILE_OVERHEAD_BYTES = 1024;

export interface ReadJob {
  readonly root: string;
  readonly config: Config;
  readonly tasks: readonly ReadTask[];
  /** Called on this thread, as results arrive. If it throws, the job ends. */
  readonly onResults: (results: readonly ReadResult[]) => void;
}

export async function readEntries(job: ReadJob): Promise<void> {
  const { root, config, tasks } = job;
  const threads = threadsFor(tasks.reduce((sum, task) => sum + weightOf(task), 0) / BYTES_PER_THREAD);
  const tooDeep: ReadTask[] = [];
  const readHere = async (batch: readonly ReadTask[]): Promise<ReadResult[]> =>
    (await readBatch(root, config, batch, threads > 1)).filter(
      (result, index) => !ranOutOfStack(result) || !tooDeep.push(batch[index] as ReadTask),
    );
  // A large file could take all of a thread's memory, which only a worker survives.
  await share(job, tasks, threads > 1 ? threads - 1 : threads, (batch) =>
    threads === 1 || batch.some(isLarge) ? undefined : readHere(batch),
  );
  // A worker has more stack, and an entry must not depend on the thread that made it.
  await share(job, tooDeep, 1, () => undefined);
}

function share(
  { root, config, onResults }: ReadJob,
  tasks: readonly ReadTask[],
  workers: number,
  runHere: (batch: ReadTask[]) => Promise<ReadResult[]> | undefined,
): Promise<void> {
  const batches = inBatches(inOrder(tasks), BATCH_BYTES, weightOf);
  const onFailure = (batch: ReadTask[], error: unknown): void => {
    if (systemCodeOf(error) !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    // Find the file that was too much for the worker by trying each alone.
    if (batch.length > 1) batches.unshift(...batch.map((task) => [task]));
    else
      onResults(
        batch.map(({ path, stamp }) => unreadResult(path, stamp, "skipped", "parsing ran out of memory")),
      );
  };
  return shareWork({
    assignment: { job: "read", root, config },
    batches,
    workers,
    runHere,
    onResults,
    onFailure,
  });
}

function ranOutOfStack(result: ReadResult): boolean {
  const row = result.outcome === "changed" ? result.entry.row : undefined;
  return row?.status === "skipped" && /nested deeper|call stack|parser failed/.test(row.reason ?? "");
}

function weightOf(task: ReadTask): number {
  return (task.size > LIMITS.fileBytes ? 0 : task.size) + FILE_OVERHEAD_BYTES;
}

function isLarge(task: ReadTask): boolean {
  return weightOf(task) >= BYTES_PER_THREAD;
}

/** Large files come first. The others go by kind, the commonest last, so that a rare parser loads in one thread only. */
function inOrder(tasks: readonly ReadTask[]): ReadTask[] {
  const kinds = groupBy(
    tasks.filter((task) => !isLarge(task)),
    ({ path }) => extensionOf(path),
  );
  return [tasks.filter(isLarge), ...[...kinds.values()].sort((a, b) => a.length - b.length)].flat();
}
