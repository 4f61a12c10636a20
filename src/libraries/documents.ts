import { BoundedCache } from "../base/collections.ts";
import { type CachedDocument, LibraryCache } from "../store/library-cache.ts";
import { type StateDirectory, isIntact, openStateDirectory } from "../workspace/state-directory.ts";

declare const PLEAT_INDEXER_FINGERPRINT: string | undefined;

const READER = typeof PLEAT_INDEXER_FINGERPRINT === "string" ? PLEAT_INDEXER_FINGERPRINT : "source";
const CACHED_BYTES = 32 * 1024 * 1024;

const inMemory = new BoundedCache<string, { value: unknown; bytes: number }>(
  CACHED_BYTES,
  ({ bytes }) => bytes + 200,
);
const directories = new Map<string, StateDirectory>();

export interface DocumentKind<T> {
  /** Reads the file. */
  create(): Uint8Array;
  unpack(data: Uint8Array): T;
}

/** What has been made of libraries' files: from memory, else from the project's cache, else anew. */
export class LibraryDocuments {
  readonly #root: string;
  readonly #created: CachedDocument[] = [];
  #cache: LibraryCache | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  /** Without a `stamp`, the file is too fresh to vouch for, and nothing is kept. */
  get<T>(key: string, stamp: string | undefined, kind: DocumentKind<T>): T {
    if (stamp === undefined) return kind.unpack(kind.create());
    return inMemory.get(`${stamp} ${key}`, () => {
      const stored = this.#opened().read(key, stamp);
      try {
        if (stored) return { value: kind.unpack(stored), bytes: stored.length };
      } catch {
        // A damaged row is replaced below.
      }
      const data = kind.create();
      this.#created.push({ key, stamp, data });
      return { value: kind.unpack(data), bytes: data.length };
    }).value as T;
  }

  close(): void {
    try {
      this.#cache?.write(this.#created.splice(0));
    } finally {
      this.#cache?.close();
      this.#cache = undefined;
    }
  }

  #opened(): LibraryCache {
    if (this.#cache) return this.#cache;
    let directory = directories.get(this.#root);
    if (!directory || !isIntact(directory))
      directories.set(this.#root, (directory = openStateDirectory(this.#root)));
    return (this.#cache = new LibraryCache(directory.path, `${READER} ${directory.fingerprint}`));
  }
}
