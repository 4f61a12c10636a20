import { getOrCreate } from "../base/collections.ts";

/** A remembered result, with every lookup that it rests on. */
interface Entry {
  value: unknown;
  /** Its place on the stack while it is being computed, else -1. */
  depth: number;
  /** The outermost entry of the cycle that it is part of. */
  cycleHead: Entry | undefined;
  readonly keys: number[];
  readonly uses: Entry[];
  visitedIn: number;
}

export type MemoTable<Key> = Map<Key, Entry>;

export function tableFor<Owner, Key>(tables: Map<Owner, MemoTable<Key>>, owner: Owner): MemoTable<Key> {
  return getOrCreate(tables, owner, () => new Map());
}

// Real chains of aliases are far shorter. This keeps a generated one from overflowing the stack.
const MAX_DEPTH = 120;

/**
 * Remembers results, and records which lookups each needed, so that a file that reuses a result also
 * comes to depend on its lookups. Every result on a cycle is the fallback, wherever the cycle was
 * entered: otherwise an updated index, which resolves files in another order, would differ from a new one.
 */
export class Memo {
  readonly #stack: Entry[] = [];
  #visit = 0;

  record(key: number): void {
    this.#stack.at(-1)?.keys.push(key);
  }

  remember<Key, T>(table: MemoTable<Key>, key: Key, fallback: T, compute: () => T): T {
    let entry = table.get(key);
    if (entry) {
      const head = entry.depth >= 0 ? entry : outermost(entry);
      if (head.depth >= 0) this.#markCycle(head);
    } else {
      if (this.#stack.length > MAX_DEPTH) return fallback;
      entry = this.#push(fallback);
      table.set(key, entry);
      try {
        const value = compute();
        if (!entry.cycleHead) entry.value = value;
      } catch (error) {
        table.delete(key);
        throw error;
      } finally {
        this.#pop();
      }
    }
    this.#stack.at(-1)?.uses.push(entry);
    return entry.value as T;
  }

  /** Runs `work`, and gives the keys of all the lookups that it relied on. */
  track<T>(work: () => T): { result: T; keys: Set<number> } {
    const top = this.#push(undefined);
    try {
      return { result: work(), keys: this.#keysBelow(top) };
    } finally {
      this.#pop();
    }
  }

  #push(value: unknown): Entry {
    const entry: Entry = {
      value,
      depth: this.#stack.length,
      cycleHead: undefined,
      keys: [],
      uses: [],
      visitedIn: 0,
    };
    this.#stack.push(entry);
    return entry;
  }

  #pop(): void {
    const entry = this.#stack.pop();
    if (entry) entry.depth = -1;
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
      for (const key of entry.keys) keys.add(key);
      for (const used of entry.uses) {
        if (used.visitedIn !== visit) pending.push(used);
        used.visitedIn = visit;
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
