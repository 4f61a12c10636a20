import { getOrCreate } from "../base/collections.ts";

/** A remembered result, with every lookup that it rests on. */
interface Entry {
  value: unknown;
  /** Its place on the stack while it is being computed, else -1. */
  depth: number;
  /** The length of the longest chain of results below it. */
  height: number;
  /** The outermost entry of the cycle that it is part of. */
  cycleHead: Entry | undefined;
  /** Keys of lookups, and other results. */
  readonly needs: (number | Entry)[];
  visitedIn: number;
}

export type MemoTable<Key> = Map<Key, Entry>;

export function tableFor<Owner, Key>(
  tables: Pick<Map<Owner, MemoTable<Key>>, "get"> & { set(owner: Owner, table: MemoTable<Key>): unknown },
  owner: Owner,
): MemoTable<Key> {
  return getOrCreate(tables, owner, () => new Map());
}

// Real chains are far shorter. This keeps a generated one, or a type that grows for ever, from overflowing the stack.
const MAX_HEIGHT = 250;
// Types can compute anything, and a name that takes this many steps is better left possible.
const MAX_STEPS = 50_000;
// One such type may be behind thousands of names, so each that gives up leaves less to the next, down to this.
const MIN_STEPS = 2_000;
const TOO_DEEP = new Error("a chain of results is too long");

/**
 * Remembers results, and records which lookups each needed, so that a file that reuses a result also
 * comes to depend on its lookups. An updated index resolves files in another order than a new one, so no
 * result may depend on the order: each on a cycle is the fallback, wherever the cycle was entered, and so is
 * each that rests on too long a chain, however much of that was remembered.
 */
export class Memo {
  readonly #stack: Entry[] = [];
  /** The place on the stack of a result that no other asked for. */
  #base = 0;
  #steps = 0;
  readonly #met = new Map<object, number>();
  #visit = 0;
  #maxSteps = MAX_STEPS;
  readonly #isStored: boolean;

  /** Only results that are stored need their lookups, which keep every step of the way in memory. */
  constructor(isStored: boolean) {
    this.#isStored = isStored;
  }

  record(need: number | Entry): void {
    if (this.#isStored) this.#stack.at(-1)?.needs.push(need);
  }

  remember<Key, T>(table: MemoTable<Key>, key: Key, fallback: T, compute: () => T): T {
    const known = table.get(key);
    if (known) return this.#reuse(known) as T;
    const entry = this.#newEntry(fallback);
    table.set(key, entry);
    try {
      return this.#compute(entry, compute) as T;
    } catch (error) {
      table.delete(key);
      throw error;
    }
  }

  /** A result that is computed when it is first asked for. */
  lazy<T>(fallback: T, compute: () => T): () => T {
    let entry: Entry | undefined;
    return () => {
      if (entry) return this.#reuse(entry) as T;
      try {
        return this.#compute((entry = this.#newEntry(fallback)), compute) as T;
      } catch (error) {
        entry = undefined;
        throw error;
      }
    };
  }

  /** How often it has been met, this time included, for the outermost result. Not for results that are stored. */
  meet(what: object): number {
    const count = (this.#met.get(what) ?? 0) + 1;
    this.#met.set(what, count);
    return count;
  }

  /** Runs `work`, and gives the keys of all the lookups that it relied on. */
  track<T>(work: () => T): { result: T; keys: Set<number> } {
    const top = this.#newEntry(undefined);
    this.#base = this.#stack.push(top);
    try {
      return { result: work(), keys: this.#keysBelow(top) };
    } finally {
      this.#stack.pop();
      this.#base = 0;
    }
  }

  #newEntry(value: unknown): Entry {
    return { value, depth: this.#stack.length, height: 0, cycleHead: undefined, needs: [], visitedIn: 0 };
  }

  #compute(entry: Entry, compute: () => unknown): unknown {
    this.#steps = entry.depth === this.#base ? 0 : this.#steps + 1;
    if (this.#steps === 0 && this.#met.size > 0) this.#met.clear();
    if (entry.depth - this.#base > MAX_HEIGHT || this.#steps > this.#maxSteps) throw TOO_DEEP;
    const asker = this.#stack.at(-1);
    this.record(entry);
    this.#stack.push(entry);
    try {
      const value = compute();
      if (!entry.cycleHead && entry.height <= MAX_HEIGHT) entry.value = value;
    } catch (error) {
      // Only the outermost result is known to rest on too long a chain. The others are forgotten.
      if (error !== TOO_DEEP || entry.depth > this.#base) throw error;
      entry.height = Infinity;
      if (!this.#isStored && this.#steps > this.#maxSteps)
        this.#maxSteps = Math.max(MIN_STEPS, this.#maxSteps * 0.9);
    } finally {
      this.#stack.pop();
      entry.depth = -1;
    }
    if (asker && asker.height <= entry.height) asker.height = entry.height + 1;
    return entry.value;
  }

  #reuse(entry: Entry): unknown {
    const head = entry.depth >= 0 ? entry : outermost(entry);
    if (head.depth >= 0) this.#markCycle(head);
    const asker = this.#stack.at(-1);
    this.record(entry);
    if (asker && asker.height <= entry.height) asker.height = entry.height + 1;
    return entry.value;
  }

  #markCycle(head: Entry): void {
    for (const entry of this.#stack.slice(head.depth)) {
      if (!entry.cycleHead || entry.cycleHead.depth > head.depth) entry.cycleHead = head;
    }
  }

  #keysBelow(top: Entry): Set<number> {
    const visit = ++this.#visit;
    const keys = new Set<number>();
    const pending = [top];
    for (let entry = pending.pop(); entry; entry = pending.pop()) {
      for (const need of entry.needs) {
        if (typeof need === "number") keys.add(need);
        else if (need.visitedIn !== visit) {
          need.visitedIn = visit;
          pending.push(need);
        }
      }
    }
    return keys;
  }
}

function outermost(entry: Entry): Entry {
  let head = entry;
  while (head.depth < 0 && head.cycleHead && head.cycleHead !== head) head = head.cycleHead;
  return head;
}
