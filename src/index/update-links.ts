import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { FileLinks, IndexStore, StoredFile } from "../store/index-store.ts";
import type { DocumentCache } from "./document-cache.ts";
import { packLinks } from "./documents/links-document.ts";
import type { FileTable } from "./file-table.ts";
import { looseKey, targetKey } from "../semantics/keys.ts";
import type { RefreshOptions } from "./progress.ts";
import { indexHost } from "./index-host.ts";
import { isDeferred, linksOf } from "../semantics/links.ts";
import { Resolver } from "../semantics/resolver.ts";

export interface LinkUpdate extends RefreshOptions {
  readonly root: string;
  readonly store: IndexStore;
  readonly documents: DocumentCache;
  readonly files: FileTable;
}

const FILES_PER_COMMIT = 250;
// A resolver keeps all that it has seen, so a fresh one takes over now and then.
const FILES_PER_RESOLVER = 2000;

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
  const host = { ...indexHost(root, files, documents), isIndexing: true };
  let resolver = new Resolver(host);
  for (let done = 0; done < unresolved.length;) {
    const batch = unresolved.slice(done, done + FILES_PER_COMMIT);
    store.database.transaction(() => {
      for (const file of batch) store.setLinks(file.id, resolveFile(resolver, documents, file));
    });
    done += batch.length;
    if (done % FILES_PER_RESOLVER === 0) resolver = new Resolver(host);
    onProgress?.({ phase: "resolving", done, total: unresolved.length });
    // A server must go on answering pings and cancellations.
    await yieldToEvents();
    signal?.throwIfAborted();
  }
}

function resolveFile(resolver: Resolver, documents: DocumentCache, file: StoredFile): FileLinks {
  const outline = documents.outline(file);
  if (!outline) throw new Error(`the index is corrupt: ${file.path} has no outline`);
  const references = documents.references(file);
  const { result, keys } = resolver.memo.track(() => {
    const modules = outline.imports.map(({ specifier }) => resolver.modules.moduleOf(outline, specifier));
    return {
      links: linksOf(resolver, outline, references),
      importedScopes: [...new Set(modules.flatMap((module) => (module.is === "module" ? module.scope : [])))],
    };
  });
  resolver.forget(outline);
  const targetKeys = result.links.map(({ name, target }) =>
    target ? targetKey(target.path, target.key) : looseKey(name),
  );
  for (const reference of references) if (isDeferred(reference)) targetKeys.push(looseKey(reference.name));
  return { links: packLinks(result), lookupKeys: keys, targetKeys: new Set(targetKeys) };
}
