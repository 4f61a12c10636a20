import { BoundedCache } from "../base/collections.ts";
import { languageOfFile } from "../languages/registry.ts";
import type { IndexStore, StoredFile } from "../store/index-store.ts";
import { type ResolvedFile, unpackLinks } from "./documents/links-document.ts";
import { unpackOutline } from "./documents/outline-document.ts";
import { unpackReferences } from "./documents/references-document.ts";
import { FileOutline, type LocatedReference, UNREAD_OUTLINE } from "./outline.ts";
import { type SourceText, readSource } from "./source-text.ts";

const CACHED_SYMBOLS = 120_000;
const CACHED_LINKS = 1_500_000;
const CACHED_CHARACTERS = 128 * 1024 * 1024;

const NO_LINKS: ResolvedFile = { links: [], importedScopes: [] };

/** Reads what is stored of each file, and keeps the latest in memory between calls. */
export class DocumentCache {
  readonly #root: string;
  readonly #store: IndexStore;
  readonly #outlines = new BoundedCache<string, FileOutline>(
    CACHED_SYMBOLS,
    (outline) => outline.symbols.length + 10,
  );
  readonly #texts = new BoundedCache<number, SourceText>(CACHED_CHARACTERS, ({ text }) => text.length + 1000);
  #links = linkCache();

  constructor(root: string, store: IndexStore) {
    this.#root = root;
    this.#store = store;
  }

  /** A source file that was not parsed has an outline too: an empty one, from which nothing is missing. */
  outline(file: StoredFile): FileOutline | undefined {
    const language = languageOfFile(file);
    if (!language) return undefined;
    return this.#outlines.get(versionOf(file), () => {
      const record =
        file.status === "parsed" ? unpackOutline(this.#store.document("outlines", file.id)) : UNREAD_OUTLINE;
      return new FileOutline(file.path, language, record);
    });
  }

  references(file: StoredFile): LocatedReference[] {
    return file.status === "parsed" ? unpackReferences(this.#store.document("raw_references", file.id)) : [];
  }

  resolved(file: StoredFile): ResolvedFile {
    if (file.status !== "parsed") return NO_LINKS;
    return this.#links.get(file.id, () => unpackLinks(this.#store.document("links", file.id), file.path));
  }

  /** For a version that is gone, which would otherwise stay until the cache is full. */
  forget(file: StoredFile): void {
    this.#outlines.delete(versionOf(file));
    this.#texts.delete(file.id);
  }

  /** Links change when other files do. */
  forgetLinks(): void {
    this.#links = linkCache();
  }

  text(file: StoredFile): SourceText {
    return this.#texts.get(file.id, () => readSource(this.#root, file));
  }
}

function linkCache(): BoundedCache<number, ResolvedFile> {
  return new BoundedCache(CACHED_LINKS, ({ links }) => links.length + 10);
}

function versionOf(file: StoredFile): string {
  return file.hash + file.path;
}
