import { deflateSync, inflateSync } from "node:zlib";
import { messageOf } from "../../base/errors.ts";

/** zlib's checksum also shows damage that SQLite would not notice. */
export function pack(document: unknown): Uint8Array {
  // A copy, as zlib's result is a view of a larger buffer, all of which would be sent between threads.
  return new Uint8Array(deflateSync(JSON.stringify(document), { level: 1 }));
}

export function unpack(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(inflateSync(bytes).toString());
  } catch (error) {
    throw new Error(`the index is corrupt: ${messageOf(error)}`, { cause: error });
  }
}

/** Gives each distinct value a number, in the order of first use. */
export class Numbering<T> {
  readonly values: T[] = [];
  readonly #numbers = new Map<T, number>();

  of(value: T): number {
    let number = this.#numbers.get(value);
    if (number === undefined) this.#numbers.set(value, (number = this.values.push(value) - 1));
    return number;
  }
}
