import { quickHash } from "../base/hashes.ts";
import type { Database } from "./sqlite.ts";

// A token is a stem's hash and one letter for how often the file has it. That is all BM25 needs,
// and much smaller than positions.
const COUNT_STEPS = [1, 2, 3, 5, 9, 17, 40];

function tokenOf(stem: string, step: number): string {
  return quickHash(stem).toString(36) + String.fromCharCode(97 + step);
}

export function wordTokens(stemCounts: ReadonlyMap<string, number>): string {
  const tokens: string[] = [];
  for (const [stem, count] of stemCounts)
    tokens.push(
      tokenOf(
        stem,
        COUNT_STEPS.findLastIndex((least) => count >= least),
      ),
    );
  return tokens.join(" ");
}

/** The ids of the files that hold a stem, each with about how often. */
export function filesWithStem(database: Database, stem: string): Map<number, number> {
  const counts = new Map<number, number>();
  COUNT_STEPS.forEach((count, step) => {
    const rows = database.all<{ id: number }>(
      "SELECT rowid AS id FROM words WHERE words MATCH ?",
      tokenOf(stem, step),
    );
    for (const { id } of rows) counts.set(id, count);
  });
  return counts;
}
