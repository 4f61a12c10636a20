import { lstatIfPresent } from "../base/files.ts";
import { ProjectIndex } from "../index/project-index.ts";
import { repositoryIdentity } from "../store/identity.ts";
import { StateDatabase } from "../store/state-database.ts";
import { isTooRecent, stampOf } from "../workspace/disk.ts";
import { firstCommit } from "../workspace/git.ts";
import { handToOwner } from "../workspace/owner.ts";
import { type StateDirectory, isIntact, openStateDirectory } from "../workspace/state-directory.ts";
import { Watcher } from "../workspace/watcher.ts";

export interface OpenStorage {
  readonly directory: StateDirectory;
  readonly state: StateDatabase;
  readonly index: ProjectIndex;
  readonly watcher: Watcher | undefined;
}

interface StorageOptions {
  readonly repositoryId?: string | undefined;
  /** It pays only in a process that lasts. */
  readonly watches: boolean;
}

let kept: Storage | undefined;

/** From now on, all engines of this process that open `root` share its storage, and leave it open. */
export function keepOpen(root: string): Storage {
  return (kept = new Storage(root, { watches: true }));
}

export function storageOf(root: string, options: StorageOptions): Storage {
  return kept?.root === root && options.repositoryId === undefined ? kept : new Storage(root, options);
}

/** A project's open databases and caches, which one piece of work uses at a time. Nothing in it is a caller's. */
export class Storage {
  readonly root: string;
  readonly #options: StorageOptions;
  #open: OpenStorage | undefined;
  /** Of the state directory, when it was last found fit. */
  #stamp: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(root: string, options: StorageOptions) {
    this.root = root;
    this.#options = options;
  }

  get current(): OpenStorage | undefined {
    return this.#open;
  }

  enqueue<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    // The caller gets the failure; the queue only needs to know that the work is over.
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** As a new process would find it: the user, or a checkout, may have changed `.pleat` since the last call. */
  open(): OpenStorage {
    if (this.#open && !(isIntact(this.#open.directory) && this.#open.state.isInPlace)) this.close();
    const held = this.#open;
    const stamp = held && stampIfLocal(held.directory);
    if (held && stamp !== undefined && stamp === this.#stamp) return held;
    const directory = openStateDirectory(this.root);
    this.#stamp = stamp;
    if (held?.directory.path === directory.path) return held;
    this.close();
    const state = new StateDatabase(directory.path);
    const identity = (): string =>
      this.#options.repositoryId ?? repositoryIdentity(state, () => firstCommit(this.root));
    const watcher = this.#options.watches ? new Watcher(this.root) : undefined;
    const index = new ProjectIndex(this.root, directory, identity, watcher);
    return (this.#open = { directory, state, index, watcher });
  }

  endCall(): void {
    this.#open?.index.release();
    this.#handOver();
  }

  /** For an engine that is done with it. */
  leave(): void {
    if (this !== kept) this.close();
  }

  close(): void {
    this.#open?.index.close();
    this.#open?.state.close();
    this.#handOver();
    this.#open = undefined;
  }

  #handOver(): void {
    const directory = this.#open?.directory;
    if (directory && directory.displacedBecause === undefined) handToOwner(directory.path);
  }
}

/** Where the state is in the user's cache, each caller's environment says anew which folder that is. */
function stampIfLocal({ path, displacedBecause }: StateDirectory): string | undefined {
  const stats = displacedBecause === undefined ? lstatIfPresent(path) : undefined;
  return stats && !isTooRecent(stats, Date.now()) ? stampOf(stats) : undefined;
}
