// Writes the table in docs/languages.md from the registry. Usage: npx tsx scripts/language-table.ts
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { DOCUMENTS, LANGUAGES } from "../src/languages/registry.ts";
import type { Language } from "../src/model/language.ts";
import { SEPARATE_FILES } from "../src/syntax/walker/language.ts";

export const PAGE = fileURLToPath(new URL("../docs/languages.md", import.meta.url));
export const TABLE = /^\| Id .*\n(?:\|.*\n)+/m;

const HEADINGS = [
  "Id",
  "Extensions",
  "Across files",
  "`RENAME`",
  "`MOVE`",
  "`CHANGE_SIGNATURE`",
  "`check`",
  "`dead-code`",
  "`--validate`",
  "Grammar gaps",
];

async function rowOf(language: Language): Promise<string[]> {
  const editor = await language.loadEditor?.();
  const has = (rules: unknown): string => (rules ? "yes" : "");
  const holdsCode = language.loadHeldCode !== undefined;
  return [
    language.modules === SEPARATE_FILES ? "by name" : "resolved",
    has(language.loadNaming !== undefined),
    editor?.moving && holdsCode ? "files" : has(editor?.moving),
    has(editor?.loadSignatureRules !== undefined),
    has(language.loadCheckRules !== undefined),
    has(language.loadLivenessRules !== undefined),
    has(language.loadToolchain !== undefined),
    has(language.hasGrammarGaps),
  ];
}

export async function languageRows(): Promise<string[][]> {
  const named = ({ id, extensions }: Pick<Language, "id" | "extensions">): string[] => [
    `\`${id}\``,
    extensions.map((extension) => `\`${extension}\``).join(" "),
  ];
  const code = await Promise.all(
    LANGUAGES.map(async (language) => [...named(language), ...(await rowOf(language))]),
  );
  const documents = DOCUMENTS.map((format) => [
    ...named(format),
    `${format.parts} only`,
    ...HEADINGS.slice(3).map(() => ""),
  ]);
  return [HEADINGS, ...code, ...documents];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const rows = await languageRows();
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const lines = rows
    .toSpliced(
      1,
      0,
      widths.map((width) => "-".repeat(width)),
    )
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |\n`);
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(TABLE, () => lines.join("")),
  );
}
