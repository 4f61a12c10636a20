import { CORPUS_NAMES, type CorpusName } from "./corpora.ts";

/** The corpora named on the command line, or all of them. */
export function chosenCorpora(): CorpusName[] {
  const named = CORPUS_NAMES.filter((name) => process.argv.includes(name));
  return named.length > 0 ? named : [...CORPUS_NAMES];
}

export function percent(part: number, whole: number, digits = 1): string {
  return whole === 0 ? "n/a" : `${((100 * part) / whole).toFixed(digits)}%`;
}

/** Prints rows as a Markdown table, ready for the docs. */
export function printTable(rows: readonly Record<string, string | number>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  for (const cells of [
    columns,
    columns.map(() => "---"),
    ...rows.map((row) => columns.map((column) => row[column])),
  ]) {
    console.log(`| ${cells.join(" | ")} |`);
  }
}
