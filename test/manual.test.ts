import { existsSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { PAGES, comparable, replayed, written } from "../scripts/transcripts.ts";
import { markdownHeadings } from "../src/languages/documents/markdown.ts";

const ROOT = new URL("../", import.meta.url);
const docs = readdirSync(new URL("docs/", ROOT))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

/** As GitHub spells them. */
const anchorsOf = (page: string) =>
  markdownHeadings(written(page)).map(({ names }) =>
    names
      .at(-1)!
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );

function linksOf(page: string) {
  const prose = written(page).replace(/^ *```[^]*?^ *```|`[^`\n]+`/gm, "");
  return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, to, anchor]) => ({
    path: to ? posix.join(posix.dirname(page), to) : page,
    anchor,
  }));
}

test.each(["README.md", "CONTRIBUTING.md", ...docs])("every link in %s leads somewhere", (page) => {
  const broken = linksOf(page).filter(
    ({ path, anchor }) => !existsSync(new URL(path, ROOT)) || (anchor && !anchorsOf(path).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("the README links to every page", () => {
  expect(linksOf("README.md").map(({ path }) => path)).toEqual(expect.arrayContaining(docs));
});

test.each(PAGES)("the examples in %s print what it shows", (page) => {
  expect(written(page)).toContain("```console\n$ pleat ");
  expect(comparable(written(page)), "Run: npm run docs").toBe(comparable(replayed(page)));
});
