// npm run bench:edit -- [own] [edits] [django] [effect] [three] [go]
import { CORPUS_NAMES, copyOfCorpus } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { replaceWithOwnText, sampleEdits } from "./corpus.ts";

const EDITS_PER_CORPUS = 500;

/** Those of the options that are on the command line, or all where none is. */
function chosen<T extends string>(options: readonly T[]): T[] {
  const isNarrowed = options.some((name) => process.argv.includes(name));
  return options.filter((name) => !isNarrowed || process.argv.includes(name));
}

const parts = chosen(["own", "edits"]);

for (const corpus of chosen(CORPUS_NAMES)) {
  await withView(copyOfCorpus(corpus), async (view) => {
    if (parts.includes("edits")) printTable([{ corpus, ...(await sampleEdits(view, EDITS_PER_CORPUS)) }]);
    if (parts.includes("own")) printTable([{ corpus, ...(await replaceWithOwnText(view)) }]);
  });
}
