// Counts a text's stems without making a string or an object for each identifier, which took a tenth of a build.
import { identifiersIn, splitIntoStems } from "../base/words.ts";
import { stemKey } from "../semantics/keys.ts";

// A run is a stretch of letters, digits, underscores and characters beyond ASCII. An open hash table leads from two
// hashes of its UTF-8 to its record. Records lie side by side, the commonest first, which suits the processor's cache.
const [HASH, CHECK, COUNT, STEM_COUNT, STEMS] = [0, 1, 2, 3, 4];
const SLOTS = 2 ** 17;
const IS_IN_RUN = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte > 127 || /\w/.test(String.fromCharCode(byte))),
);

/** Each holds where a record starts, or 0. */
const slots = new Int32Array(SLOTS);
const records: number[] = [0];
let recordCount = 0;

/** How often each stem occurs, by its `stemKey`. */
export function countStems(text: string): Map<number, number> {
  const bytes = Buffer.from(text);
  const counts = new Map<number, number>();
  for (let at = 0; at < bytes.length;) {
    if (recordCount > SLOTS / 2) forgetRuns();
    const runs: number[] = [];
    at = tallyRuns(bytes, at, runs);
    tallyStems(runs, counts);
  }
  return counts;
}

function forgetRuns(): void {
  slots.fill(0);
  records.length = 1;
  recordCount = 0;
}

/** Adds the records of the runs that it meets to `found`. It stops early if the table fills up, and says where. */
function tallyRuns(bytes: Buffer, from: number, found: number[]): number {
  const [isInRun, { length }] = [IS_IN_RUN, bytes];
  let start = from;
  let hash = 0;
  let check = 0;
  for (let at = from; at <= length; at++) {
    const byte = at < length ? (bytes[at] as number) : 0;
    if (isInRun[byte] === 1) {
      hash = Math.imul(hash ^ byte, 0x01000193);
      check = (Math.imul(check, 0x2c1b3c6d) + byte) | 0;
      continue;
    }
    if (at > start) {
      const record = recordOf(bytes, start, at, hash, check);
      if (record === 0) return start;
      if ((records[record + COUNT] as number)++ === 0) found.push(record);
      hash = check = 0;
    }
    start = at + 1;
  }
  return length;
}

/** 0 where the table is full. */
function recordOf(bytes: Buffer, start: number, end: number, hash: number, check: number): number {
  for (let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1); ; slot = (slot + 1) & (SLOTS - 1)) {
    const record = slots[slot] as number;
    if (record === 0)
      return recordCount > SLOTS / 2
        ? 0
        : (slots[slot] = addRecord(bytes.toString(undefined, start, end), hash, check));
    if (records[record + HASH] === hash && records[record + CHECK] === check) return record;
  }
}

function addRecord(run: string, hash: number, check: number): number {
  const record = records.length;
  records.push(hash, check, 0, 0);
  for (const identifier of identifiersIn(run))
    for (const stem of splitIntoStems(identifier)) records.push(stemKey(stem));
  records[record + STEM_COUNT] = records.length - record - STEMS;
  recordCount++;
  return record;
}

/** Moves the runs' counts to their stems. */
function tallyStems(runs: readonly number[], counts: Map<number, number>): void {
  for (const record of runs) {
    const count = records[record + COUNT] as number;
    records[record + COUNT] = 0;
    for (let at = record + STEMS, end = at + (records[record + STEM_COUNT] as number); at < end; at++) {
      const key = records[at] as number;
      counts.set(key, count + (counts.get(key) ?? 0));
    }
  }
}
