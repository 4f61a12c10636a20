import { looseKey, targetKey } from "../semantics/keys.ts";
import { isDeferred, linksOf } from "../semantics/links.ts";
import { Resolver } from "../semantics/resolver.ts";
import { type FileLinks, IndexStore, type StoredFile } from "../store/index-store.ts";
import { tokensOf } from "../store/key-tokens.ts";
import { DocumentCache } from "./document-cache.ts";
import { packLinks } from "./documents/links-document.ts";
import { FileTable } from "./file-table.ts";
import { indexHost } from "./index-host.ts";

// A resolver keeps all that it has seen, so a fresh one takes over now and then.
const FILES_PER_RESOLVER = 2000;

/** Resolves the files that have these ids. */
export type Linker = (ids: readonly number[]) => FileLinks[];

export function createLinker(root: string, files: FileTable, documents: DocumentCache): Linker {
  const host = { ...indexHost(root, files, documents), isIndexing: true };
  let resolver: Resolver;
  let count = 0;
  return (ids) =>
    files.withIds(ids).map((file) => {
      if (count++ % FILES_PER_RESOLVER === 0) resolver = new Resolver(host);
      return resolveFile(resolver, documents, file);
    });
}

/** For a worker. It only reads facts, which stay as they are while its pool's thread holds the lock. */
export function openLinker(root: string, directory: string): Linker {
  const store = new IndexStore(directory);
  return createLinker(root, new FileTable(store.files()), new DocumentCache(root, store));
}

function resolveFile(resolver: Resolver, documents: DocumentCache, file: StoredFile): FileLinks {
  const outline = documents.outline(file);
  if (!outline) throw new Error(`the index is corrupt: ${file.path} has no outline`);
  const references = documents.references(file);
  const { result, keys } = resolver.memo.track(() => ({
    importedScopes: [...new Set(outline.imports.flatMap((fact) => resolver.modules.loadedBy(outline, fact)))],
    links: linksOf(resolver, outline, references),
  }));
  resolver.forget(outline);
  const targets = new Set<number>();
  for (const { name, target } of result.links)
    targets.add(target ? targetKey(target.path, target.key) : looseKey(name));
  for (const reference of references) if (isDeferred(reference)) targets.add(looseKey(reference.name));
  return {
    id: file.id,
    links: packLinks(result),
    lookups: tokensOf([...keys]),
    targets: tokensOf([...targets]),
  };
}
