import { distance } from "fastest-levenshtein";
import { compareText } from "./paths.ts";

/** The candidates that `wanted` is most likely a misspelling or a part of, best first. */
export function suggest(wanted: string, candidates: Iterable<string>, limit = 3): string[] {
  const folded = wanted.toLowerCase();
  const tolerance = Math.max(1, Math.ceil(wanted.length / 3));
  const costs = new Map<string, number>();
  for (const candidate of candidates) {
    if (candidate === wanted || costs.has(candidate)) continue;
    const cost = costOf(folded, candidate.toLowerCase(), tolerance);
    if (cost !== undefined) costs.set(candidate, cost);
  }
  return [...costs]
    .sort(
      ([a, costA], [b, costB]) =>
        costA - costB || distance(wanted, a) - distance(wanted, b) || compareText(a, b),
    )
    .slice(0, limit)
    .map(([candidate]) => candidate);
}

function costOf(wanted: string, candidate: string, tolerance: number): number | undefined {
  const gap = Math.abs(wanted.length - candidate.length);
  if (gap <= tolerance) {
    const edits = distance(wanted, candidate);
    // Two swapped letters are one slip of the hand.
    if (edits === 2 && gap === 0 && sortedLetters(wanted) === sortedLetters(candidate)) return 0.9;
    if (edits <= tolerance) return edits;
  }
  const [shorter, longer] = wanted.length < candidate.length ? [wanted, candidate] : [candidate, wanted];
  if (shorter.length < 3 || !longer.includes(shorter)) return undefined;
  return tolerance + gap / longer.length + (longer.startsWith(shorter) ? 0 : 0.5);
}

function sortedLetters(word: string): string {
  return word.split("").sort().join("");
}
