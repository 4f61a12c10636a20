import { getOrCreate } from "../base/collections.ts";
import type { FileTable } from "../index/file-table.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import type { IndexView } from "../index/view.ts";
import { isTestPath } from "../languages/registry.ts";

export interface Centrality {
  /** 1 is the average. */
  ofFile(path: string): number;
  ofSymbol(symbol: IndexedSymbol): number;
}

const DAMPING = 0.85;
const ROUNDS = 20;
// Tests call everything, so they say little about what matters.
const TEST_WEIGHT = 0.2;
const SAME_FILE_WEIGHT = 0.1;

const known = new WeakMap<FileTable, Centrality>();

/** PageRank over the files' certain edges, shared out among the symbols that those edges reach. */
export function centralityOf(view: IndexView): Centrality {
  let centrality = known.get(view.files);
  if (!centrality) known.set(view.files, (centrality = compute(view)));
  return centrality;
}

interface Edge {
  readonly to: number;
  readonly key: number;
  share: number;
}

function compute(view: IndexView): Centrality {
  const paths = view.files.all.filter((file) => file.status === "parsed").map((file) => file.path);
  const positions = new Map(paths.map((path, index) => [path, index]));
  const edges = paths.map((path) => edgesFrom(view, path, positions));
  const weights = paths.map((path) => (isTestPath(path) ? TEST_WEIGHT : 1));

  let ranks: number[] = weights;
  for (let round = 0; round < ROUNDS; round++) {
    const next = weights.map((weight) => weight * (1 - DAMPING));
    edges.forEach((leaving, from) => {
      for (const { to, share } of leaving)
        if (to !== from) next[to] = (next[to] ?? 0) + DAMPING * share * (ranks[from] ?? 0);
    });
    ranks = next;
  }

  const scores = paths.map(() => new Map<number, number>());
  edges.forEach((leaving, from) => {
    // The root keeps a helper of one central file from outranking what many files use.
    const vote = Math.sqrt(ranks[from] ?? 0);
    for (const { to, key, share } of leaving) {
      scores[to]?.set(
        key,
        (scores[to].get(key) ?? 0) + vote * Math.sqrt(share) * (to === from ? SAME_FILE_WEIGHT : 1),
      );
    }
  });
  const mean = ranks.reduce((sum, rank) => sum + rank, 0) / ranks.length || 1;
  return {
    ofFile: (path) => (ranks[positions.get(path) ?? -1] ?? 0) / mean,
    ofSymbol: ({ file, key }) => scores[positions.get(file.path) ?? -1]?.get(key) ?? 0,
  };
}

function edgesFrom(view: IndexView, path: string, positions: ReadonlyMap<string, number>): Edge[] {
  const edges = new Map<number, Edge>();
  for (const { target, isCertain, kind } of view.linksFrom(path)) {
    const to = target && isCertain && kind !== "import" ? positions.get(target.path) : undefined;
    if (target && to !== undefined)
      getOrCreate(edges, to * 2 ** 32 + target.key, () => ({ to, key: target.key, share: 0 })).share++;
  }
  let total = 0;
  for (const edge of edges.values()) total += edge.share = Math.sqrt(edge.share);
  for (const edge of edges.values()) edge.share /= total;
  return [...edges.values()];
}
