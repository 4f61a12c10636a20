// Counts a text's stems without making a string or an object for each identifier, which took a tenth of a build.
import { identifiersIn, splitIntoStems } from "../base/words.ts";
import { stemKey } from "../semantics/keys.ts";

// A run is a stretch of letters, digits, underscores and characters beyond ASCII. An open hash table leads from two
// hashes of its text to its record. Records lie side by side, the commonest first, which suits the processor's cache.
const [HASH, CHECK, COUNT, STEM_COUNT, STEMS] = [0, 1, 2, 3, 4];
const SLOTS = 2 ** 17;
const IS_IN_RUN = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** Each holds where a record starts, or 0. */
const slots = new Int32Array(SLOTS);
const records: number[] = [0];
let recordCount = 0;
/** Records name stems by their place in these lists. */
const stemKeys: number[] = [];
const stemCounts: number[] = [];
const stemPlaces = new Map<number, number>();

/** How often each stem occurs, by its `stemKey`. */
export function countStems(text: string): Map<number, number> {
  const counts = new Map<number, number>();
  for (let at = 0; at < text.length;) {
    if (recordCount > SLOTS / 2) forgetRuns();
    const runs: number[] = [];
    const isFirstPart = at === 0;
    at = tallyRuns(text, at, runs);
    for (const stem of tallyStems(runs)) {
      const key = stemKeys[stem] as number;
      counts.set(key, (stemCounts[stem] as number) + (isFirstPart ? 0 : (counts.get(key) ?? 0)));
      stemCounts[stem] = 0;
    }
  }
  return counts;
}

function forgetRuns(): void {
  slots.fill(0);
  records.length = 1;
  recordCount = stemKeys.length = stemCounts.length = 0;
  stemPlaces.clear();
}

/** Adds the records of the runs that it meets to `found`. It stops early if the table fills up, and says where. */
function tallyRuns(text: string, from: number, found: number[]): number {
  const [table, known, isInRun, { length }] = [slots, records, IS_IN_RUN, text];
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
    let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
    let record = table[slot] as number;
    while (record !== 0 && (known[record + HASH] !== hash || known[record + CHECK] !== check))
      record = table[(slot = (slot + 1) & (SLOTS - 1))] as number;
    if (record === 0) {
      if (recordCount > SLOTS / 2) return start;
      record = table[slot] = addRecord(text.slice(start, at), hash, check);
    }
    if ((known[record + COUNT] as number)++ === 0) found.push(record);
  }
  return length;
}

function addRecord(run: string, hash: number, check: number): number {
  const record = records.length;
  records.push(hash, check, 0, 0);
  for (const identifier of identifiersIn(run))
    for (const stem of splitIntoStems(identifier)) records.push(placeOf(stemKey(stem)));
  records[record + STEM_COUNT] = records.length - record - STEMS;
  recordCount++;
  return record;
}

function placeOf(key: number): number {
  let place = stemPlaces.get(key);
  if (place === undefined) {
    stemPlaces.set(key, (place = stemKeys.push(key) - 1));
    stemCounts.push(0);
  }
  return place;
}

/** Moves the runs' counts to their stems, and lists those. */
function tallyStems(runs: readonly number[]): number[] {
  const found: number[] = [];
  for (const record of runs) {
    const count = records[record + COUNT] as number;
    records[record + COUNT] = 0;
    for (let at = record + STEMS, end = at + (records[record + STEM_COUNT] as number); at < end; at++) {
      const stem = records[at] as number;
      if (stemCounts[stem] === 0) found.push(stem);
      (stemCounts[stem] as number) += count;
    }
  }
  return found;
}
