import { tokensOf } from "./key-tokens.ts";
import type { Database } from "./sqlite.ts";

// A token is a stem's key and one digit for how often the file has it. That is all BM25 needs,
// and much smaller than positions.
export const COUNT_STEPS = [1, 2, 3, 5, 9, 17, 40];

export function wordTokens(stemCounts: ReadonlyMap<number, number>): string {
  return tokensOf([...stemCounts.keys()], (key) => stepOf(stemCounts.get(key) ?? 1));
}

function stepOf(count: number): number {
  let step = 0;
  while (count >= (COUNT_STEPS[step + 1] ?? Infinity)) step++;
  return step;
}

/** The ids of the files that hold a stem, each with about how often. */
export function filesWithStem(database: Database, stemKey: number): Map<number, number> {
  const counts = new Map<number, number>();
  COUNT_STEPS.forEach((count, step) => {
    // One JSON text crosses into JavaScript several times faster than the rows do.
    const row = database.get<{ ids: string }>(
      "SELECT json_group_array(rowid) AS ids FROM words WHERE words MATCH ?",
      tokensOf([stemKey], () => step),
    );
    for (const id of JSON.parse(row?.ids ?? "[]") as number[]) counts.set(id, count);
  });
  return counts;
}
