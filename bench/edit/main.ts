// npm run bench:edit -- [own] [edits] [rename] [django] [effect] [three] [go] [zod] [mod]
import { CORPUS_NAMES, copyOfCorpus } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { replaceWithOwnText, sampleEdits } from "./corpus.ts";
import { RENAME_PROJECTS, sampleRenames } from "./rename.ts";

const EDITS_PER_CORPUS = 500;

/** Those of the options that are on the command line, or all where none of `among` is. */
function chosen<T extends string>(options: readonly T[], among: readonly string[] = options): T[] {
  const isNarrowed = among.some((name) => process.argv.includes(name));
  return options.filter((name) => !isNarrowed || process.argv.includes(name));
}

const parts = chosen(["own", "edits", "rename"]);
const names = [...CORPUS_NAMES, ...RENAME_PROJECTS];

for (const corpus of parts.some((part) => part !== "rename") ? chosen(CORPUS_NAMES, names) : []) {
  await withView(copyOfCorpus(corpus), async (view) => {
    if (parts.includes("edits")) printTable([{ corpus, ...(await sampleEdits(view, EDITS_PER_CORPUS)) }]);
    if (parts.includes("own")) printTable([{ corpus, ...(await replaceWithOwnText(view)) }]);
  });
}
for (const project of parts.includes("rename") ? chosen(RENAME_PROJECTS, names) : [])
  printTable([await sampleRenames(project)]);
