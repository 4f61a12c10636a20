import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { PleatError } from "../base/errors.ts";
import { IndexStore } from "../store/index-store.ts";
import { withLock } from "../store/process-lock.ts";
import { isCorruption } from "../store/sqlite.ts";
import type { Config } from "../workspace/config.ts";
import { type DiskEntry, discoverFiles } from "../workspace/discovery.ts";
import type { StateDirectory } from "../workspace/state-directory.ts";
import type { Watcher } from "../workspace/watcher.ts";
import { factsBasis, indexBasis } from "./basis.ts";
import { DocumentCache } from "./document-cache.ts";
import { FileTable } from "./file-table.ts";
import type { RefreshOptions } from "./progress.ts";
import { StaleFileError } from "./source-text.ts";
import { IndexView } from "./view.ts";

// Versions are milliseconds since this date, so that a rebuilt index never repeats an earlier one's.
const VERSION_EPOCH = Date.UTC(2026, 0, 1);
const MAX_ATTEMPTS = 5;
const BULK_FILES = 200;

/** The paths that may have changed, each with what is on disk now. */
type Suspects = ReadonlyMap<string, DiskEntry | undefined>;

interface OpenIndex {
  readonly store: IndexStore;
  readonly documents: DocumentCache;
  files: FileTable;
  generation?: string | undefined;
}

/** One process's hold on a project's index. Its caller makes one call at a time. */
export class ProjectIndex {
  readonly #root: string;
  readonly #directory: StateDirectory;
  readonly #identity: () => string;
  /** Paths to read again whatever their stamps say. */
  readonly #doubted = new Set<string>();
  readonly #watcher: Watcher | undefined;
  readonly #onRelease: (() => void)[] = [];
  #open: OpenIndex | undefined;
  /** The generation that this process last saw agree with the disk. */
  #reconciled: string | undefined;
  #mustRebuild = false;

  constructor(root: string, directory: StateDirectory, identity: () => string, watcher?: Watcher) {
    this.#watcher = watcher;
    this.#root = root;
    this.#directory = directory;
    this.#identity = identity;
  }

  /** Reconciles the index with the disk. The view holds until the next refresh or `release`. */
  async refresh(config: Config, options: RefreshOptions = {}): Promise<IndexView> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#refresh(config, options);
      } catch (error) {
        this.#watcher?.doubt();
        this.recoverFrom(error, attempt);
      }
    }
  }

  /** The index as it stands, or undefined where there is no usable one. */
  peek(config: Config): IndexView | undefined {
    try {
      const open = this.#snapshot(config);
      return open && this.#view(open, config);
    } catch (error) {
      if (!isCorruption(error)) throw error;
      this.#disconnect();
      return undefined;
    }
  }

  /** Prepares for another attempt after a stale file or a damaged index. Any other error is thrown on. */
  recoverFrom(error: unknown, attempt: number): void {
    if (error instanceof StaleFileError) {
      if (attempt >= MAX_ATTEMPTS)
        throw new PleatError("FILE_CHANGED", `${error.path} keeps changing. Try again when it is at rest.`);
      this.doubt([error.path]);
    } else if (isCorruption(error) && attempt < MAX_ATTEMPTS) this.discard();
    else throw error;
  }

  doubt(paths: Iterable<string>): void {
    for (const path of paths) this.#doubted.add(path);
  }

  /** The next refresh starts from nothing. */
  discard(): void {
    this.#mustRebuild = true;
  }

  release(): void {
    this.#open?.store.database.endTransaction();
    for (const work of this.#onRelease.splice(0)) work();
  }

  close(): void {
    this.#watcher?.close();
    this.#disconnect();
  }

  #disconnect(): void {
    this.#open?.store.database.close();
    this.#open = undefined;
  }

  async #refresh(config: Config, options: RefreshOptions): Promise<IndexView> {
    const touched = await this.#watcher?.touchedFiles(config, this.#open?.files);
    let disk: Map<string, DiskEntry> | undefined;
    const suspectsIn = ({ files, generation }: OpenIndex): Suspects => {
      // Events tell what changed since our last look, so they say nothing of an index that another process has written.
      const isCovered = touched && [...this.#doubted].every((path) => touched.has(path));
      if (isCovered && generation !== undefined && generation === this.#reconciled) return touched;
      disk ??= this.#watcher?.scan(config) ?? discoverFiles(this.#root, config);
      return this.#suspects(files, disk);
    };
    const current = this.#mustRebuild ? undefined : this.#snapshot(config);
    if (current && suspectsIn(current).size === 0 && current.store.unresolvedFiles().length === 0) {
      this.#reconciled = current.generation;
      return this.#view(current, config);
    }
    this.release();
    return withLock(
      join(this.#directory.path, "index.lock"),
      async (hasWaited) => {
        if (hasWaited) disk = undefined;
        const open = (this.#mustRebuild ? undefined : this.#snapshot(config)) ?? (await this.#create(config));
        const suspects = suspectsIn(open);
        const update = (): Promise<void> => this.#update(open, config, suspects, options);
        await (suspects.size < BULK_FILES ? update() : open.store.inBulk(update));
        this.#reconciled = open.generation;
        // Taken under the lock, so that it cannot show another process's half-made update.
        open.store.beginSnapshot();
        return this.#view(open, config);
      },
      options.signal,
    );
  }

  async #update(open: OpenIndex, config: Config, suspects: Suspects, options: RefreshOptions): Promise<void> {
    const { store, documents } = open;
    const meta = store.meta();
    const shared = { ...options, root: this.#root, store, documents };
    this.release();
    open.generation = undefined;
    const [{ updateFiles }, { updateLinks }] = await Promise.all([
      import("./update-files.ts"),
      import("./update-links.ts"),
    ]);
    if (suspects.size > 0) {
      const version = meta.isBuilt
        ? Math.max(Number(meta.version) + 1, Date.now() - VERSION_EPOCH)
        : undefined;
      open.files = await updateFiles({ ...shared, config, before: open.files, suspects, version });
    }
    this.#doubted.clear();
    await updateLinks({ ...shared, files: open.files });
    documents.forgetLinks();
    if (!meta.isBuilt) store.setMeta("isBuilt", "yes");
    if (store.meta().mustScrub) {
      store.scrub();
      store.setMeta("mustScrub", "");
    }
    open.generation = store.meta().generation;
  }

  /** Begins a snapshot, if the index on disk is ours and was made with these settings. */
  #snapshot(config: Config): OpenIndex | undefined {
    if (!this.#open?.store.isInPlace) this.#disconnect();
    if (!this.#open && !IndexStore.exists(this.#directory.path)) return undefined;
    const open = (this.#open ??= this.#connect());
    open.store.beginSnapshot();
    const meta = open.store.meta();
    if (meta.basis !== indexBasis(this.#root, this.#directory, config)) return undefined;
    if (meta.generation !== open.generation) {
      open.files = new FileTable(open.store.files());
      open.generation = meta.generation;
      open.documents.forgetLinks();
    }
    return open;
  }

  #connect(store = new IndexStore(this.#directory.path)): OpenIndex {
    return { store, documents: new DocumentCache(this.#root, store), files: new FileTable([]) };
  }

  async #create(config: Config): Promise<OpenIndex> {
    const { copyOfSiblingIndex } = await import("./sibling-index.ts");
    this.#disconnect();
    IndexStore.remove(this.#directory.path);
    const copy = this.#mustRebuild ? undefined : copyOfSiblingIndex(this.#root, this.#directory, config);
    const open = (this.#open = this.#connect(copy));
    const version = String(Math.max(1, Date.now() - VERSION_EPOCH));
    open.store.start({
      basis: indexBasis(this.#root, this.#directory, config),
      factsBasis: factsBasis(this.#directory, config),
      version,
      oldestVersion: version,
      generation: randomUUID(),
    });
    open.files = new FileTable(open.store.files());
    this.#mustRebuild = false;
    return open;
  }

  #suspects(files: FileTable, disk: ReadonlyMap<string, DiskEntry>): Suspects {
    const suspects = new Map<string, DiskEntry | undefined>();
    for (const [path, entry] of disk) {
      if (files.get(path)?.stamp !== entry.stamp || this.#doubted.has(path)) suspects.set(path, entry);
    }
    for (const { path } of files.all) if (!disk.has(path)) suspects.set(path, undefined);
    return suspects;
  }

  #view({ store, documents, files }: OpenIndex, config: Config): IndexView {
    const onRelease = (work: () => void): void => void this.#onRelease.push(work);
    return new IndexView({
      root: this.#root,
      config,
      store,
      documents,
      files,
      identity: this.#identity,
      onRelease,
    });
  }
}
