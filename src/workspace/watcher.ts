import { type FSWatcher, existsSync, lstatSync, statfsSync, watch } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isMissingPath } from "../base/errors.ts";
import { ancestorsOf, childPath, directoryOf, fileNameOf } from "../base/paths.ts";
import type { Config } from "./config.ts";
import { type DiskEntry, discoverFiles, inspectPath } from "./discovery.ts";
import { stampOf } from "./disk.ts";
import { ignoredBy } from "./patterns.ts";
import { enclosingWorkTree } from "./root.ts";
import { walkDirectories } from "./walk.ts";

// ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. Others may be changed from another machine, unseen.
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010,
]);
// The kernel drops events once 16,384 are waiting, and Node does not pass the warning on.
const MAX_TRUSTED_EVENTS = 2000;
// A write through a memory map or another hard link raises no event.
const MAX_TRUSTED_MILLISECONDS = 60_000;

/**
 * Spares a server from listing the whole project on each call. It works only where events are known
 * to be queued before a write returns, which is inotify; whenever it is in doubt, it asks for a scan.
 */
export class Watcher {
  readonly #root: string;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #touched = new Set<string>();
  #events = 0;
  #isUsable: boolean;
  #hasCurrentDirectories = false;
  #watchedPatterns = "";
  #scanned: { at: number; rules: string } | undefined;

  constructor(root: string) {
    this.#root = root;
    this.#isUsable = process.platform === "linux";
  }

  /** The known files that were touched since the last call, as they are now; undefined if a scan is needed. */
  async touchedFiles(
    config: Config,
    isKnown: (path: string) => boolean,
  ): Promise<Map<string, DiskEntry | undefined> | undefined> {
    // Two turns put one whole poll of the event queue between the request and this point.
    await nextTurn();
    await nextTurn();
    const { touched, isComplete } = this.#takeEvents();
    const scanned = this.#scanned;
    this.#scanned = undefined;
    if (
      !this.#isUsable ||
      !scanned ||
      !isComplete ||
      performance.now() - scanned.at > MAX_TRUSTED_MILLISECONDS
    )
      return undefined;
    if (scanned.rules !== this.#rulesOf(config)) return undefined;
    const isIgnored = ignoredBy(config);
    const entries = new Map<string, DiskEntry | undefined>();
    for (const path of touched) {
      const entry = inspectPath(this.#root, path);
      if (isKnown(path) && !entry?.skipReason) entries.set(path, entry);
      // Only a scan can say whether git ignores a new file.
      else if (entry && !isIgnored(path)) return undefined;
    }
    this.#scanned = scanned;
    return entries;
  }

  /** Watches first and lists second, so that no change can fall between the two. */
  scan(config: Config): Map<string, DiskEntry> {
    const rules = this.#rulesOf(config);
    const patterns = JSON.stringify(config.ignorePatterns);
    if (this.#isUsable && (!this.#hasCurrentDirectories || patterns !== this.#watchedPatterns)) {
      this.close();
      this.#hasCurrentDirectories = true;
      this.#watchedPatterns = patterns;
      walkDirectories(this.#root, ignoredBy(config), (directory) => this.#watch(directory));
    }
    let files = discoverFiles(this.#root, config);
    // Git also lists the tracked files of ignored folders.
    const unwatched = new Set(
      [...files.keys()].flatMap((path) => (this.#watchers.has(directoryOf(path)) ? [] : ancestorsOf(path))),
    );
    if (this.#isUsable && unwatched.size > 0) {
      for (const directory of unwatched) this.#watch(directory);
      files = discoverFiles(this.#root, config);
    }
    if (!this.#isUsable) this.close();
    this.#scanned = { at: performance.now(), rules };
    return files;
  }

  /** The next call scans, as when a refresh failed after it had taken the events. */
  doubt(): void {
    this.#scanned = undefined;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
    this.#hasCurrentDirectories = false;
  }

  #takeEvents(): { touched: string[]; isComplete: boolean } {
    const touched = [...this.#touched];
    if (this.#events > MAX_TRUSTED_EVENTS || touched.some((path) => this.#reshapesTree(path)))
      this.#hasCurrentDirectories = false;
    this.#touched.clear();
    this.#events = 0;
    return { touched, isComplete: this.#hasCurrentDirectories };
  }

  #reshapesTree(path: string): boolean {
    if (this.#watchers.has(path) || [".gitignore", ".git", "pyvenv.cfg"].includes(fileNameOf(path)))
      return true;
    return inspectPath(this.#root, path)?.isDirectory === true;
  }

  #watch(directory: string): void {
    if (!this.#isUsable || this.#watchers.has(directory)) return;
    const path = join(this.#root, directory);
    try {
      this.#isUsable = LOCAL_FILE_SYSTEMS.has(statfsSync(path).type);
      const watcher = watch(path, { persistent: false }, (_, name) => {
        if (name === null) this.#events = Infinity;
        else if (++this.#events <= MAX_TRUSTED_EVENTS) this.#touched.add(childPath(directory, name));
      });
      this.#watchers.set(
        directory,
        watcher.on("error", () => (this.#isUsable = false)),
      );
    } catch (error) {
      // Anything else, such as the system's limit on watches, leaves a part unwatched.
      if (!isMissingPath(error)) this.#isUsable = false;
    }
  }

  /** What decides which files belong to the project, and lies outside the watched folders. */
  #rulesOf({ ignorePatterns }: Config): string {
    const workTree = enclosingWorkTree(this.#root);
    const stamps = (workTree === undefined ? [] : [".git/index", ".git/info/exclude", ".gitignore"]).map(
      (name) => {
        const path = join(workTree ?? "", name);
        return existsSync(path) ? stampOf(lstatSync(path)) : "";
      },
    );
    return JSON.stringify([ignorePatterns, workTree, stamps]);
  }
}
