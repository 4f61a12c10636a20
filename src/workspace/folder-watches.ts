// Two ways to learn which entries of some folders have changed. Each sees every change that was complete
// when it is asked. FSEvents and ReadDirectoryChangesW promise no such thing, even after a marker file.
import { type FSWatcher, lstatSync, readdirSync, statfsSync, watch } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isMissingPath, systemCodeOf } from "../base/errors.ts";
import { childPath } from "../base/paths.ts";
import { isTooRecent, stampOf } from "./disk.ts";

export interface FolderWatch {
  /** Whether it also tells of writes to the files, and not only of entries that come, go or change kind. */
  readonly seesWrites: boolean;
  /** False once it has met a folder that it cannot watch. */
  readonly isUsable: boolean;
  has(folder: string): boolean;
  add(folder: string): void;
  /** The paths that may have changed since the last time, or undefined where it has lost count. */
  take(): Promise<Iterable<string> | undefined>;
  clear(): void;
}

// ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. Others may be changed from another machine, unseen.
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010,
]);
// The kernel drops events once 16,384 are waiting, and Node does not pass the warning on.
const MAX_TRUSTED_EVENTS = 2000;

/** inotify, which queues an event before the write returns. */
export class FolderEvents implements FolderWatch {
  readonly seesWrites = true;
  isUsable = process.platform === "linux";
  readonly #root: string;
  readonly #watchers = new Map<string, FSWatcher>();
  #touched = new Set<string>();
  #events = 0;

  constructor(root: string) {
    this.#root = root;
  }

  has(folder: string): boolean {
    return this.#watchers.has(folder);
  }

  add(folder: string): void {
    if (!this.isUsable || this.has(folder)) return;
    const path = join(this.#root, folder);
    try {
      this.isUsable = LOCAL_FILE_SYSTEMS.has(statfsSync(path).type);
      const watcher = watch(path, { persistent: false }, (_, name) => {
        if (name === null) this.#events = Infinity;
        else if (++this.#events <= MAX_TRUSTED_EVENTS) this.#touched.add(childPath(folder, name));
      });
      this.#watchers.set(
        folder,
        watcher.on("error", () => (this.isUsable = false)),
      );
    } catch (error) {
      // Anything else, such as the system's limit on watches, leaves a part unwatched.
      if (!isMissingPath(error)) this.isUsable = false;
    }
  }

  async take(): Promise<Iterable<string> | undefined> {
    // Two turns put one whole poll of the event queue between the request and this point.
    await nextTurn();
    await nextTurn();
    const touched = this.isUsable && this.#events <= MAX_TRUSTED_EVENTS ? this.#touched : undefined;
    this.#touched = new Set();
    this.#events = 0;
    return touched;
  }

  clear(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }
}

interface Listing {
  /** Undefined where the folder could change again and keep its stamp. */
  readonly stamp: string | undefined;
  /** By name: the kind of each entry, and for a `.gitignore`, which may ignore itself, its stamp. */
  readonly entries: ReadonlyMap<string, string>;
}

/** For any system: it looks at each folder's times, and reads again those that have changed. */
export class FolderListings implements FolderWatch {
  readonly seesWrites = false;
  readonly isUsable = true;
  readonly #root: string;
  readonly #listings = new Map<string, Listing>();

  constructor(root: string) {
    this.#root = root;
  }

  has(folder: string): boolean {
    return this.#listings.has(folder);
  }

  add(folder: string): void {
    if (!this.has(folder)) this.#listings.set(folder, this.#list(folder));
  }

  take(): Promise<string[]> {
    const touched: string[] = [];
    for (const [folder, before] of this.#listings) {
      const now = this.#list(folder, before);
      if (now === before) continue;
      this.#listings.set(folder, now);
      for (const name of new Set([...before.entries.keys(), ...now.entries.keys()]))
        if (before.entries.get(name) !== now.entries.get(name)) touched.push(childPath(folder, name));
    }
    return Promise.resolve(touched);
  }

  clear(): void {
    this.#listings.clear();
  }

  #list(folder: string, before?: Listing): Listing {
    const path = join(this.#root, folder);
    const stampOfRules = (): string => stampOf(lstatSync(join(path, ".gitignore")));
    try {
      const stats = lstatSync(path);
      // File systems with a coarse clock, such as FAT, may leave a folder's times alone.
      const isTrusted = stats.ctimeMs % 10 !== 0 && !isTooRecent(stats, Date.now());
      const stamp = isTrusted ? stampOf(stats) : undefined;
      const rules = before?.entries.get(".gitignore");
      if (before && isTrusted && stamp === before.stamp && (!rules || rules === stampOfRules()))
        return before;
      const entries = readdirSync(path, { withFileTypes: true }).map((entry): [string, string] => [
        entry.name,
        entry.name === ".gitignore" ? stampOfRules() : entry.isDirectory() ? "folder" : "file",
      ]);
      return { stamp, entries: new Map(entries) };
    } catch (error) {
      const code = systemCodeOf(error);
      if (code === undefined) throw error;
      // Under the folder's own name, so that becoming readable is a change too.
      return { stamp: undefined, entries: new Map([["", code]]) };
    }
  }
}
