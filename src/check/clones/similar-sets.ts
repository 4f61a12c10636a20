import { getOrCreate } from "../../base/collections.ts";

export interface SimilarPair {
  readonly first: number;
  readonly second: number;
  readonly similarity: number;
}

// Keeps a pair that lies exactly on the threshold, whatever the rounding.
const TOLERANCE = 1e-9;

/**
 * Every pair of sorted sets whose Dice coefficient reaches the threshold, by their indexes. Two such
 * sets must share one of their rarest few items, so only those are indexed, and few pairs are compared.
 */
export function* similarSets(sets: readonly Uint32Array[], threshold: number): Generator<SimilarPair> {
  const frequency = new Map<number, number>();
  for (const set of sets) for (const item of set) frequency.set(item, (frequency.get(item) ?? 0) + 1);
  const leastShare = threshold / (2 - threshold);
  const holders = new Map<number, number[]>();
  const bySize = sets.map((set, index) => ({ set, index })).sort((a, b) => a.set.length - b.set.length);
  for (const { set, index } of bySize) {
    const rarest = [...set].sort((a, b) => (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0) || a - b);
    const prefix = (share: number): number[] =>
      rarest.slice(0, set.length - Math.ceil(share * set.length - TOLERANCE) + 1);
    for (const earlier of new Set(prefix(leastShare).flatMap((item) => holders.get(item) ?? []))) {
      const other = sets[earlier] as Uint32Array;
      if (other.length < leastShare * set.length - TOLERANCE) continue;
      const similarity = (2 * sharedCount(set, other)) / (set.length + other.length);
      if (similarity >= threshold - TOLERANCE) yield { first: earlier, second: index, similarity };
    }
    // Later sets are no smaller, so they must share more of this one.
    for (const item of prefix(threshold)) getOrCreate(holders, item, () => []).push(index);
  }
}

function sharedCount(a: Uint32Array, b: Uint32Array): number {
  let count = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const [x, y] = [a[i] as number, b[j] as number];
    if (x === y) count++;
    if (x <= y) i++;
    if (y <= x) j++;
  }
  return count;
}
