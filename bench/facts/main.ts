// Compares Pleat's definitions with each language's own parser, and every expansion with the file's bytes.
// Usage: npm run bench:facts -- [corpus...] [--differences]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../src/base/collections.ts";
import { addressOf } from "../../src/index/outline.ts";
import type { IndexView } from "../../src/index/view.ts";
import { expand } from "../../src/read/expand.ts";
import { resolveTarget } from "../../src/read/targets.ts";
import { type CorpusName, copyOfCorpus } from "../support/corpora.ts";
import { chosenCorpora, percent, printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { goDefinitions } from "./go.ts";
import type { Definition, DefinitionOracle } from "./oracle.ts";
import { pythonDefinitions } from "./python.ts";
import { typescriptDefinitions } from "./typescript.ts";

const ORACLES: Record<CorpusName, [family: string, DefinitionOracle]> = {
  django: ["python", pythonDefinitions],
  effect: ["javascript", typescriptDefinitions],
  three: ["javascript", typescriptDefinitions],
  go: ["go", goDefinitions],
};

/** Each symbol is asked for by the name that Pleat prints, and must come back as a slice of its lines. */
function countWrongExpansions(view: IndexView, path: string): number {
  const lines = readFileSync(join(view.root, path), "utf8").split("\n");
  return (view.outline(path)?.symbols ?? []).filter((symbol) => {
    const ladder = expand(view, [resolveTarget(view, addressOf(symbol))], undefined);
    const [node] = ladder.at(ladder.steps).data.nodes;
    if (node?.id !== view.idOf(symbol)) return true;
    const own = lines.slice(node.start_line - 1, node.end_line);
    return !own.join("\n").includes(node.source) || node.source.split("\n").length !== own.length;
  }).length;
}

function lackingFrom(others: Definition[], definitions: Definition[]): Definition[] {
  const keyOf = ({ path, name, startLine, endLine }: Definition) => `${path} ${name} ${startLine} ${endLine}`;
  const keys = new Set(others.map(keyOf));
  return definitions.filter((definition) => !keys.has(keyOf(definition)));
}

function printDifferences(title: string, definitions: Definition[]) {
  for (const [kind, group] of groupBy(definitions, (definition) => definition.kind)) {
    console.log(`${title}: ${group.length} of kind ${kind}`);
    for (const { path, startLine, endLine, name } of group.slice(
      0,
      process.argv.includes("--differences") ? 30 : 3,
    )) {
      console.log(`  ${path}:${startLine}-${endLine} ${name}`);
    }
  }
}

async function measure(corpus: CorpusName, view: IndexView) {
  const [family, oracle] = ORACLES[corpus];
  const files = view.files.all.filter(({ path }) => view.outline(path)?.language.family === family);
  const { definitions, invalid } = await oracle(
    view.root,
    files.map(({ path }) => path),
  );
  const valid = files.filter(({ path }) => !invalid.includes(path));
  const broken = valid.filter(({ reason }) => reason !== null);
  const ours = valid.flatMap(({ path }) =>
    (view.outline(path)?.symbols ?? []).map(({ name, kind, startLine, endLine }) => ({
      path,
      name,
      kind,
      startLine,
      endLine,
    })),
  );
  const [missed, extra] = [lackingFrom(ours, definitions), lackingFrom(definitions, ours)];
  for (const { path, reason } of broken) console.log(`${corpus}, called broken: ${path}: ${reason}`);
  printDifferences(`${corpus}, only the oracle`, missed);
  printDifferences(`${corpus}, only Pleat`, extra);
  return {
    Corpus: corpus,
    "Valid files": valid.length,
    "Called broken": broken.length,
    Symbols: ours.length,
    "Wrong expansions": valid.reduce(
      (sum, { path, status }) => sum + (status === "parsed" ? countWrongExpansions(view, path) : 0),
      0,
    ),
    "Oracle's that we have": percent(definitions.length - missed.length, definitions.length, 2),
    "Ours that it has": percent(ours.length - extra.length, ours.length, 2),
  };
}

const rows = [];
for (const corpus of chosenCorpora())
  rows.push(await withView(copyOfCorpus(corpus), (view) => measure(corpus, view)));
printTable(rows);
