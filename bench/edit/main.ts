// npm run bench:edit -- [own] [edits] [django] [effect] [three] [go]
// npm run bench:edit -- [moves] [signatures] [renames] FOLDER... [--count 30] [--seed 1]
// npm run bench:edit -- wide FOLDER...
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { CORPUS_NAMES, copyOfCorpus } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { replaceWithOwnText, sampleEdits } from "./corpus.ts";
import { sampleRefactors } from "./refactors.ts";
import { sampleRenames } from "./renames.ts";
import { timeWideRename } from "./wide.ts";

const EDITS_PER_CORPUS = 500;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: { type: "string", default: "30" }, seed: { type: "string", default: "1" } },
});
const [count, seed] = [Number(values.count), Number(values.seed)];

/** Those of the options that are on the command line, or all where none is. */
function chosen<T extends string>(options: readonly T[]): T[] {
  const isNarrowed = options.some((name) => positionals.includes(name));
  return options.filter((name) => !isNarrowed || positionals.includes(name));
}

const parts = chosen(["own", "edits"]);

const folders = positionals.filter((each) => /[\\/]/.test(each)).map((each) => resolve(each));

const kinds = positionals.includes("wide") ? (["wide"] as const) : chosen(["moves", "signatures", "renames"]);

for (const folder of folders)
  for (const kind of kinds) {
    const row =
      kind === "wide"
        ? await timeWideRename(folder)
        : kind === "renames"
          ? await sampleRenames(folder, count, seed)
          : await sampleRefactors(folder, kind, count, seed);
    if (row) printTable([row]);
  }

for (const corpus of folders.length > 0 ? [] : chosen(CORPUS_NAMES)) {
  await withView(copyOfCorpus(corpus), async (view) => {
    if (parts.includes("edits")) printTable([{ corpus, ...(await sampleEdits(view, EDITS_PER_CORPUS)) }]);
    if (parts.includes("own")) printTable([{ corpus, ...(await replaceWithOwnText(view)) }]);
  });
}
