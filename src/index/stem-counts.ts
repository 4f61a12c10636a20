// Counts a text's stems without making a string or an object for each identifier, which took a tenth of a build.
import { identifiersIn, splitIntoStems } from "../base/words.ts";
import { stemKey } from "../semantics/keys.ts";

// A run is a stretch of letters, digits, underscores and characters beyond ASCII. It has a slot of four numbers in
// an open hash table: two hashes that stand for its text, its count in this text, and its place in `stemsOfRuns`.
const [HASH, CHECK, COUNT, STEMS, SLOT_LENGTH] = [0, 1, 2, 3, 4];
const SLOTS = 2 ** 17;
const IS_IN_RUN = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

const table = new Int32Array(SLOTS * SLOT_LENGTH);
/** The first is no run's, so that an empty slot has 0. */
const stemsOfRuns: (readonly number[])[] = [[]];

/** How often each stem occurs, by its `stemKey`. */
export function countStems(text: string): Map<number, number> {
  const counts = new Map<number, number>();
  for (let at = 0; at < text.length;) {
    if (stemsOfRuns.length > SLOTS / 2) {
      table.fill(0);
      stemsOfRuns.length = 1;
    }
    const found: number[] = [];
    at = tallyRuns(text, at, found);
    for (const slot of found) {
      const count = table[slot + COUNT] as number;
      for (const key of stemsOfRuns[table[slot + STEMS] as number] ?? [])
        counts.set(key, (counts.get(key) ?? 0) + count);
      table[slot + COUNT] = 0;
    }
  }
  return counts;
}

/** Adds the slots of the runs that it meets to `found`. It stops early if the table fills up, and says where. */
function tallyRuns(text: string, from: number, found: number[]): number {
  const [slots, isInRun, { length }] = [table, IS_IN_RUN, text];
  for (let at = from; at < length; at++) {
    const start = at;
    let hash = 0;
    let check = 0;
    for (; at < length; at++) {
      const code = text.charCodeAt(at);
      if (code < 128 && isInRun[code] === 0) break;
      hash = Math.imul(hash ^ code, 0x01000193);
      check = (Math.imul(check, 0x2c1b3c6d) + code) | 0;
    }
    if (at === start) continue;
    let slot = ((hash ^ (hash >>> 15)) & (SLOTS - 1)) * SLOT_LENGTH;
    while (slots[slot + STEMS] !== 0 && (slots[slot + HASH] !== hash || slots[slot + CHECK] !== check))
      slot = (slot + SLOT_LENGTH) % slots.length;
    if (slots[slot + STEMS] === 0) {
      if (stemsOfRuns.length > SLOTS / 2) return start;
      slots[slot + HASH] = hash;
      slots[slot + CHECK] = check;
      slots[slot + STEMS] = stemsOfRuns.push(stemKeysOf(text.slice(start, at))) - 1;
    }
    if ((slots[slot + COUNT] as number)++ === 0) found.push(slot);
  }
  return length;
}

function stemKeysOf(run: string): number[] {
  const keys: number[] = [];
  for (const identifier of identifiersIn(run))
    for (const stem of splitIntoStems(identifier)) keys.push(stemKey(stem));
  return keys;
}
