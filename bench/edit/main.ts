// npm run bench:edit -- [own] [edits] [django] [effect] [three] [go]
// npm run bench:edit -- [moves] [signatures] FOLDER...
import { existsSync } from "node:fs";
import { CORPUS_NAMES, copyOfCorpus } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { replaceWithOwnText, sampleEdits } from "./corpus.ts";
import { sampleRefactors } from "./refactors.ts";

const EDITS_PER_CORPUS = 500;

/** Those of the options that are on the command line, or all where none is. */
function chosen<T extends string>(options: readonly T[]): T[] {
  const isNarrowed = options.some((name) => process.argv.includes(name));
  return options.filter((name) => !isNarrowed || process.argv.includes(name));
}

const parts = chosen(["own", "edits"]);

const folders = process.argv.slice(2).filter((each) => /[\\/]/.test(each) && existsSync(each));

for (const folder of folders)
  for (const kind of chosen(["moves", "signatures"])) printTable([await sampleRefactors(folder, kind)]);

for (const corpus of folders.length > 0 ? [] : chosen(CORPUS_NAMES)) {
  await withView(copyOfCorpus(corpus), async (view) => {
    if (parts.includes("edits")) printTable([{ corpus, ...(await sampleEdits(view, EDITS_PER_CORPUS)) }]);
    if (parts.includes("own")) printTable([{ corpus, ...(await replaceWithOwnText(view)) }]);
  });
}
