import { randomUUID } from "node:crypto";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { IndexStore, StoredFile, SymbolChange } from "../store/index-store.ts";
import { maskedSpans } from "../workspace/analysis.ts";
import type { Config } from "../workspace/config.ts";
import type { DiskEntry } from "../workspace/discovery.ts";
import { restrictedBy } from "../workspace/patterns.ts";
import { FILE_KEY, symbolChanges } from "./change-log.ts";
import type { DocumentCache } from "./document-cache.ts";
import { type ReadResult, type ReadTask, confirmUnchanged, unreadResult } from "./file-entry.ts";
import { FileTable } from "./file-table.ts";
import type { RefreshOptions } from "./progress.ts";
import { changedLookups, changedPathQuestions } from "./invalidation.ts";
import { isReadable, protectionsOf } from "./source-text.ts";
import { readEntries } from "./read-entries.ts";

export interface FileUpdate extends RefreshOptions {
  readonly root: string;
  readonly config: Config;
  readonly store: IndexStore;
  readonly documents: DocumentCache;
  readonly before: FileTable;
  /** The paths that may have changed, each with what is on disk now. */
  readonly suspects: ReadonlyMap<string, DiskEntry | undefined>;
  /** The graph version to log changes under; none for a first build, where everything is new. */
  readonly version: number | undefined;
}

// Results are committed as they come, so that an interrupted build resumes. Fewer commits are faster.
const FILES_PER_COMMIT = 400;

/** Stores the changed files' facts, and marks every file whose links may now differ as unresolved. */
export async function updateFiles(update: FileUpdate): Promise<FileTable> {
  const { root, config, store, before, suspects, onProgress, signal } = update;
  const files = new Map(before.all.map((file) => [file.path, file]));
  const isRestricted = restrictedBy(config);
  const tasks: ReadTask[] = [];
  let pending: ReadResult[] = [];
  for (const [path, disk] of suspects) {
    if (!disk) pending.push({ path, outcome: "gone" });
    else if (isRestricted(path))
      pending.push(unreadResult(path, disk.stamp, "withheld", "restricted by restrictPatterns"));
    else if (disk.skipReason) pending.push(unreadResult(path, disk.stamp, "skipped", disk.skipReason));
    else {
      const same = confirmUnchanged(root, before.get(path), disk);
      if (same) pending.push(same);
      else tasks.push({ path, size: disk.size, stamp: disk.stamp });
      // A server must go on answering pings and cancellations.
      if (same && pending.length % FILES_PER_COMMIT === 0) await yieldToEvents();
    }
  }

  const commit = (): void => {
    store.database.transaction(() => applyResults(update, files, pending));
    pending = [];
  };
  let done = 0;
  await readEntries({
    root,
    config,
    tasks,
    onResults: (results) => {
      pending.push(...results);
      if (pending.length >= FILES_PER_COMMIT) commit();
      done += results.length;
      if (results.length > 0) onProgress?.({ phase: "parsing", done, total: tasks.length });
      signal?.throwIfAborted();
    },
  });
  commit();
  return new FileTable(files.values());
}

function applyResults(
  update: FileUpdate,
  files: Map<string, StoredFile>,
  results: readonly ReadResult[],
): void {
  const { store, documents, before, version } = update;
  const mustInvalidate = store.hasLinks;
  const staleKeys = new Set<number>();
  const changes: SymbolChange[] = [];
  for (const result of results) {
    const { path } = result;
    const old = files.get(path);
    if (result.outcome === "same") {
      if (!old) continue;
      store.setStamp(old.id, result.stamp);
      files.set(path, { ...old, stamp: result.stamp });
      continue;
    }
    const needsOutlines = mustInvalidate || version !== undefined;
    const oldOutline = old && needsOutlines ? documents.outline(old) : undefined;
    if (old) {
      store.removeFile(old.id);
      documents.forget(old);
    }
    const fresh = result.outcome === "changed" ? store.addFile(result.entry) : undefined;
    if (fresh) files.set(path, fresh);
    else files.delete(path);
    const isNewlyHidden = old && fresh && hidesMore(old, fresh);
    if (isNewlyHidden) store.setMeta("mustScrub", "yes");
    if (!needsOutlines || (!old && !fresh)) continue;

    const freshOutline = fresh && documents.outline(fresh);
    const pathKeys = changedPathQuestions(path, !old ? "added" : fresh ? "edited" : "removed", before);
    for (const key of [...changedLookups(oldOutline, freshOutline), ...pathKeys]) staleKeys.add(key);
    if (old?.hash !== fresh?.hash)
      changes.push({ path, key: FILE_KEY, label: "", before: old?.hash ?? null });
    // The log must not name what was inside code that is restricted now.
    if (isNewlyHidden) store.forgetChanges(path);
    for (const change of symbolChanges(path, oldOutline, freshOutline)) {
      if (!isNewlyHidden || freshOutline?.withKey(change.key)) changes.push(change);
    }
  }
  store.markAskersUnresolved(staleKeys);
  if (version !== undefined && changes.length > 0) {
    store.logChanges(version, changes);
    store.setMeta("version", String(version));
  }
  store.setMeta("generation", randomUUID());
}

/** Whether text that was indexed in the open may be restricted now. */
function hidesMore(old: StoredFile, fresh: StoredFile): boolean {
  const maskedLength = (file: StoredFile): number =>
    maskedSpans(protectionsOf(file)).reduce((sum, span) => sum + span.end - span.start, 0);
  return isReadable(old) && (fresh.status === "withheld" || maskedLength(fresh) > maskedLength(old));
}
