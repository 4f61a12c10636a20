// The o200k vocabulary as a hash table that is ready as soon as it is read. The tokenizer's own
// package takes a quarter of a second and 60 MB to load, which nearly every CLI call would pay.
//
// The file holds 32-bit words, then bytes: the number of tokens; SLOTS slots, each a rank + 1 or 0;
// where each token's bytes start, and where the last ends; the bytes.

const SLOTS = 2 ** 19;

function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return (hash ^ (hash >>> 19)) & (SLOTS - 1);
}

/** `tokens` are in the order of their ranks. The build calls this. */
export function packVocabulary(tokens: readonly Uint8Array[]): Buffer {
  const words = new Uint32Array(1 + SLOTS + tokens.length + 1);
  words[0] = tokens.length;
  let offset = 0;
  tokens.forEach((token, rank) => {
    let slot = slotOf(token, 0, token.length);
    while (words[1 + slot] !== 0) slot = (slot + 1) & (SLOTS - 1);
    words[1 + slot] = rank + 1;
    words[1 + SLOTS + rank + 1] = offset += token.length;
  });
  return Buffer.concat([new Uint8Array(words.buffer), ...tokens]);
}

export class Vocabulary {
  readonly #slots: Uint32Array;
  readonly #starts: Uint32Array;
  readonly #bytes: Uint8Array;

  constructor(packed: Buffer) {
    const count = packed.readUInt32LE();
    const words = new Uint32Array(packed.buffer, packed.byteOffset, 1 + SLOTS + count + 1);
    this.#slots = words.subarray(1, 1 + SLOTS);
    this.#starts = words.subarray(1 + SLOTS);
    this.#bytes = packed.subarray(words.byteLength);
  }

  /** Infinity where those bytes are no token. */
  rankOf(bytes: Uint8Array, start: number, end: number): number {
    for (let slot = slotOf(bytes, start, end); ; slot = (slot + 1) & (SLOTS - 1)) {
      const rank = (this.#slots[slot] as number) - 1;
      if (rank < 0) return Infinity;
      const from = this.#starts[rank] as number;
      if ((this.#starts[rank + 1] as number) - from !== end - start) continue;
      let at = start;
      while (at < end && bytes[at] === this.#bytes[from + at - start]) at++;
      if (at === end) return rank;
    }
  }
}
