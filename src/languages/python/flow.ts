import type { Draft } from "../../syntax/drafts.ts";
import { capped, union } from "./values.ts";

interface Known {
  readonly value: Draft;
  /** The number of loops around the place where it was assigned. */
  readonly loops: number;
}

/** What one path through a statement changed; `undefined` stands for a value that is no longer known. */
export type Changes = ReadonlyMap<string, Known | undefined>;

const NO_CHANGES: Changes = new Map();

/**
 * What local names and tested attributes hold at the point that the walk has reached. Where it knows
 * nothing, a name stands for all of its assignments, so forgetting is always safe.
 */
export class Flow {
  readonly #known = new Map<string, Known | undefined>();
  readonly #undo: [key: string, before: Known | undefined][] = [];
  #loops = 0;
  /** Spares the look-up of every attribute's text in the usual case. */
  knowsAttributes = false;

  valueOf(key: string): Draft | undefined {
    const known = this.#known.get(key);
    // A value from before a loop may be replaced further down in that loop.
    return known && known.loops >= this.#loops ? known.value : undefined;
  }

  assign(key: string, value: Draft): void {
    this.#set(key, { value, loops: this.#loops });
  }

  /** Records the outcome of a type test, which is taken to hold in loops too. */
  narrow(key: string, value: Draft): void {
    this.knowsAttributes ||= key.includes(".");
    this.#set(key, { value: capped(value), loops: Infinity });
  }

  forget(keys: Iterable<string>): void {
    for (const key of keys) if (this.#known.get(key)) this.#set(key, undefined);
  }

  /** Walks code that may not run, then takes back what it changed. */
  branch(walk: () => void): Changes {
    const mark = this.#undo.length;
    walk();
    if (this.#undo.length === mark) return NO_CHANGES;
    const changes = new Map<string, Known | undefined>();
    for (const [key, before] of this.#undo.splice(mark).reverse()) {
      if (!changes.has(key)) changes.set(key, this.#known.get(key));
      this.#known.set(key, before);
    }
    return changes;
  }

  loop(walk: () => void): void {
    this.#loops++;
    const changes = this.branch(walk);
    this.#loops--;
    this.forget(changes.keys());
  }

  /** Goes on from the point where these paths meet. */
  join(paths: readonly Changes[]): void {
    const outcomes = new Map<string, (Known | undefined)[]>();
    for (const path of paths) {
      for (const [key, known] of path) {
        const list = outcomes.get(key);
        if (list) list.push(known);
        else outcomes.set(key, [known]);
      }
    }
    for (const [key, list] of outcomes) {
      if (list.length < paths.length) list.push(this.#known.get(key));
      const values = list.flatMap((known) => (known && known.loops >= this.#loops ? [known.value] : []));
      if (list.length === 1) this.#set(key, list[0]);
      else if (values.length < list.length) this.#set(key, undefined);
      else this.assign(key, capped(union(values)));
    }
  }

  /** Notes names that a path changed before it left, so that an enclosing loop or `try` learns of them. */
  touch(changes: Changes): void {
    for (const key of changes.keys()) this.#set(key, this.#known.get(key));
  }

  #set(key: string, known: Known | undefined): void {
    this.#undo.push([key, this.#known.get(key)]);
    this.#known.set(key, known);
  }
}
