import type { FileLinks, IndexStore } from "../store/index-store.ts";
import type { DocumentCache } from "./document-cache.ts";
import { createLinker } from "./file-links.ts";
import type { FileTable } from "./file-table.ts";
import type { RefreshOptions } from "./progress.ts";
import { inBatches, shareWork, threadsFor } from "./worker-pool.ts";

export interface LinkUpdate extends RefreshOptions {
  readonly root: string;
  readonly store: IndexStore;
  readonly documents: DocumentCache;
  readonly files: FileTable;
}

const BATCH_BYTES = 64 * 1024;
const FILES_PER_COMMIT = 400;
// Each thread has to read the outlines that it meets, and to warm up.
const SYMBOLS_PER_THREAD = 5000;
// In a very large project, each holds some hundreds of megabytes.
const MAX_THREADS = 4;

/** Resolves every file that is marked as unresolved. */
export async function updateLinks({
  root,
  store,
  documents,
  files,
  onProgress,
  signal,
}: LinkUpdate): Promise<void> {
  const unresolved = files.withIds(store.unresolvedFiles());
  const batches = inBatches(unresolved, BATCH_BYTES, ({ bytes }) => bytes).map((batch) =>
    batch.map(({ id }) => id),
  );
  const link = createLinker(root, files, documents);
  const pending: FileLinks[] = [];
  let done = 0;
  const onResults = (results: readonly FileLinks[]): void => {
    done += results.length;
    if (pending.push(...results) >= FILES_PER_COMMIT || done === unresolved.length) {
      // FTS5 writes a new segment whenever an id is lower than the one before.
      const inOrder = pending.splice(0).sort((a, b) => a.id - b.id);
      store.database.transaction(() => inOrder.forEach((links) => store.setLinks(links)));
      onProgress?.({ phase: "resolving", done, total: unresolved.length });
    }
    signal?.throwIfAborted();
  };
  const symbols = unresolved.reduce((sum, file) => sum + file.symbols, 0);
  await shareWork({
    assignment: { job: "resolve", root, directory: store.directory },
    batches,
    workers: Math.max(0, threadsFor(Math.min(MAX_THREADS, symbols / SYMBOLS_PER_THREAD)) - 1),
    runHere: link,
    onResults,
    // An error loses its class between threads, so this one meets a stale file or a damaged index for itself.
    onFailure: (batch) => onResults(link(batch)),
  });
}
