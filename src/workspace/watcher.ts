import { ancestorsOf, directoryOf, fileNameOf } from "../base/paths.ts";
import type { Config } from "./config.ts";
import { type DiskEntry, discoverFiles, inspectPath } from "./discovery.ts";
import { FolderEvents, FolderListings, type FolderWatch } from "./folder-watches.ts";
import { ListingRules } from "./listing-rules.ts";
import { ignoredBy } from "./patterns.ts";
import { walkDirectories } from "./walk.ts";

// A write through a memory map or another hard link raises no event.
const MAX_TRUSTED_MILLISECONDS = 60_000;

/** The files as the index has them. */
export interface KnownFiles {
  readonly all: readonly { readonly path: string; readonly stamp: string }[];
  get(path: string): unknown;
}

/** Spares a process that lasts from listing the whole project on each call. In doubt, it asks for a scan. */
export class Watcher {
  readonly #root: string;
  #folders: FolderWatch;
  #hasCurrentFolders = false;
  #watchedPatterns = "";
  #scanned: { patterns: string; rules: ListingRules } | undefined;
  #comparedAt = 0;
  #shouldCompare = false;

  constructor(root: string, folders: FolderWatch = new FolderEvents(root)) {
    this.#root = root;
    this.#folders = folders;
  }

  /** The known files that were touched since the last call, as they are now; undefined if a scan is needed. */
  async touchedFiles(
    config: Config,
    known: KnownFiles | undefined,
  ): Promise<Map<string, DiskEntry | undefined> | undefined> {
    const reported = await this.#folders.take();
    const touched = [...(reported ?? []), ...this.#restamped(known?.all ?? [])];
    if (!reported || touched.some((path) => this.#reshapesTree(path))) this.#hasCurrentFolders = false;
    const scanned = this.#scanned;
    this.#scanned = undefined;
    if (!this.#hasCurrentFolders || scanned?.patterns !== patternsOf(config) || !scanned.rules.areCurrent())
      return undefined;
    const isIgnored = ignoredBy(config);
    const entries = new Map<string, DiskEntry | undefined>();
    for (const path of touched) {
      const entry = inspectPath(this.#root, path);
      if (known?.get(path) !== undefined && !entry?.skipReason) entries.set(path, entry);
      // Only a scan can say whether git ignores a new file.
      else if (entry && !isIgnored(path)) return undefined;
    }
    this.#scanned = scanned;
    return entries;
  }

  /** Watches first and lists second, so that no change can fall between the two. */
  scan(config: Config): Map<string, DiskEntry> {
    const [patterns, rules] = [patternsOf(config), new ListingRules(this.#root)];
    if (!this.#folders.isUsable) {
      this.close();
      this.#folders = new FolderListings(this.#root);
    }
    const folders = this.#folders;
    if (!this.#hasCurrentFolders || patterns !== this.#watchedPatterns) {
      this.close();
      walkDirectories(this.#root, ignoredBy(config), (folder) => folders.add(folder));
      this.#hasCurrentFolders = true;
      this.#watchedPatterns = patterns;
    }
    this.#comparedAt = performance.now();
    let files = discoverFiles(this.#root, config);
    // Git also lists the tracked files of ignored folders.
    const unwatched = new Set(
      [...files.keys()].flatMap((path) => (folders.has(directoryOf(path)) ? [] : ancestorsOf(path))),
    );
    if (folders.isUsable && unwatched.size > 0) {
      for (const folder of unwatched) folders.add(folder);
      files = discoverFiles(this.#root, config);
    }
    this.#scanned = { patterns, rules };
    return files;
  }

  /** The next call also looks at each file's times, as a new process would. */
  compareStampsOnce(): void {
    this.#shouldCompare = true;
  }

  /** The next call scans, as when a refresh failed after it had taken the events. */
  doubt(): void {
    this.#scanned = undefined;
  }

  close(): void {
    this.#folders.clear();
    this.#hasCurrentFolders = false;
  }

  #restamped(files: KnownFiles["all"]): string[] {
    const isDue =
      !this.#folders.seesWrites ||
      this.#shouldCompare ||
      performance.now() - this.#comparedAt > MAX_TRUSTED_MILLISECONDS;
    this.#shouldCompare = false;
    if (!isDue || !this.#scanned) return [];
    this.#comparedAt = performance.now();
    return files.flatMap(({ path, stamp }) => (inspectPath(this.#root, path)?.stamp === stamp ? [] : path));
  }

  #reshapesTree(path: string): boolean {
    if (this.#folders.has(path) || [".gitignore", ".git", "pyvenv.cfg"].includes(fileNameOf(path)))
      return true;
    return inspectPath(this.#root, path)?.isDirectory === true;
  }
}

function patternsOf({ ignorePatterns }: Config): string {
  return JSON.stringify(ignorePatterns);
}
