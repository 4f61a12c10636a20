import { BoundedCache } from "../../src/base/collections.ts";
import { slice } from "../../src/base/positions.ts";
import { loadTokenCounter } from "../../src/base/tokens.ts";
import { identifiersIn } from "../../src/base/words.ts";
import { rarityOf } from "../../src/context/ranking/query.ts";
import { isLocal } from "../../src/index/outline.ts";
import type { IndexView } from "../../src/index/view.ts";
import { isTestPath } from "../../src/languages/registry.ts";

interface Document {
  readonly text: string;
  readonly counts: ReadonlyMap<string, number>;
  readonly length: number;
}

const [SATURATION, LENGTH_NORMALIZATION] = [1.2, 0.75];
const MAX_TRIED = 100;
const countTokens = await loadTokenCounter();
const documentsByFile = new BoundedCache<string, Document[]>(120_000, (documents) => documents.length + 1);

/** Plain BM25 over the functions outside tests: whole identifiers, and whole functions until the budget is spent. */
export function plainBm25(view: IndexView, task: string, budget: number): string {
  const documents = view.files.all.flatMap((file) =>
    documentsByFile.get(file.hash + file.path, () =>
      file.status === "parsed" ? functionsOf(view, file.path) : [],
    ),
  );
  const averageLength = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;
  const words = new Set(identifiersIn(task.toLowerCase()));
  const holders = new Map<string, number>();
  const matches = documents.map((document) => {
    const shared = [...document.counts.keys()].filter((word) => words.has(word));
    for (const word of shared) holders.set(word, (holders.get(word) ?? 0) + 1);
    return { document, shared };
  });
  const ranked = matches.map(({ document: { text, counts, length }, shared }) => {
    const damping = SATURATION * (1 - LENGTH_NORMALIZATION + (LENGTH_NORMALIZATION * length) / averageLength);
    const scores = shared.map((word) => {
      const count = counts.get(word) ?? 0;
      return (rarityOf(holders.get(word) ?? 0, documents.length) * count) / (count + damping);
    });
    return { text, score: scores.reduce((sum, score) => sum + score, 0) };
  });
  let reply = "";
  let room = budget;
  for (const { text, score } of ranked.sort((a, b) => b.score - a.score).slice(0, MAX_TRIED)) {
    const cost = countTokens(text);
    if (score === 0 || cost > room) continue;
    reply += text;
    room -= cost;
  }
  return reply;
}

function functionsOf(view: IndexView, path: string): Document[] {
  const outline = isTestPath(path) ? undefined : view.outline(path);
  if (!outline) return [];
  return outline.symbols
    .filter((symbol) => (symbol.kind === "function" || symbol.kind === "method") && !isLocal(symbol))
    .map((symbol) => {
      const source = slice(view.source(path).text, symbol);
      const words = identifiersIn(source.toLowerCase());
      const counts = new Map<string, number>();
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
      return { text: `${path}\n${source}\n\n`, counts, length: words.length };
    });
}
