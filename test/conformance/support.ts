import { existsSync } from "node:fs";
import { describe, test } from "vitest";
import { LANGUAGES, languageOfPath } from "../../src/languages/registry.ts";
import type { Fixture } from "./fixture.ts";

const languages = await Promise.all(
  // The text of a notebook is not what its file stores, so test/languages/notebooks.test.ts stands in.
  LANGUAGES.filter(({ extensions, unpack }) => extensions.length > 0 && !unpack).map(async ({ id }) => {
    const file = new URL(`fixtures/${id}.ts`, import.meta.url);
    return { id, fixture: existsSync(file) ? ((await import(file.href)).fixture as Fixture) : undefined };
  }),
);

/** Runs the tests for every language in the registry. One without a fixture fails. */
export function describeEachLanguage(tests: (fixture: Fixture) => void) {
  describe.each(languages)("$id", ({ id, fixture }) => {
    if (fixture && languageOfPath(fixture.path)?.id === id) return tests(fixture);
    test("has a fixture", ({ expect }) => {
      expect.fail(`test/conformance/fixtures/${id}.ts must export a fixture in this language.`);
    });
  });
}

export const ENCODINGS = [
  { name: "LF", encode: (text: string) => text },
  {
    name: "CRLF, a BOM and no final newline",
    encode: (text: string) => `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n")}`,
  },
];

/** The source with a comment on a line of its own, directly above the subject. */
export function withDirective(
  { source, subjectSource, lineComment, commentEnd = "" }: Fixture,
  words: string,
) {
  const start = source.indexOf(subjectSource);
  const indent = source.slice(source.lastIndexOf("\n", start) + 1, start);
  return `${source.slice(0, start)}${lineComment} ${words}${commentEnd}\n${indent}${source.slice(start)}`;
}

/** A path in the same folder and language. */
export const beside = (path: string) => path.replace(/[^/]*$/, (name) => `second_${name}`);

/** The fixture's second file, or else a copy of its first without the subject. */
export function otherFileOf({ other, path, source, subjectSource, caller }: Fixture) {
  return other ?? { path: beside(path), source: source.replace(subjectSource, ""), caller };
}
