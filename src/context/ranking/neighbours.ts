import { getOrCreate, groupBy } from "../../base/collections.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { Link } from "../../semantics/links.ts";
import type { IndexView } from "../../index/view.ts";
import type { Passage } from "../passages.ts";
import type { Measured } from "./signals.ts";

const SEEDS = 10;

/** Lets the likeliest passages, which may be tests, speak for the code that they use. */
export function addCalleeSignal(
  view: IndexView,
  measured: readonly Measured[],
  chances: readonly number[],
): void {
  const holders = new Map<IndexedSymbol, Measured>();
  for (const each of measured) for (const symbol of each.passage.declares) holders.set(symbol, each);
  const byName = groupBy(holders.keys(), ({ name }) => name);
  const scannedPaths = new Set(measured.map(({ passage }) => passage.target.path));
  const linksByLine = new Map<string, Map<number, Link[]>>();
  const usedBy = ({ target: { path }, lines }: Passage): Map<Measured, number> => {
    const links = getOrCreate(linksByLine, path, () => groupBy(view.linksFrom(path), ({ line }) => line));
    const used = new Map<Measured, number>();
    for (const link of lines.flatMap((line) => links.get(line) ?? [])) {
      if (link.target && !scannedPaths.has(link.target.path)) continue;
      const target = view.targetOf(link);
      const symbols = target ? [target] : (byName.get(link.name) ?? []);
      for (const holder of symbols.flatMap((symbol) => holders.get(symbol) ?? []))
        used.set(holder, Math.max(used.get(holder) ?? 0, 1 / symbols.length));
    }
    return used;
  };

  const seeds = measured
    .map((seed, index) => ({ seed, chance: chances[index] ?? 0 }))
    .sort((a, b) => b.chance - a.chance)
    .slice(0, SEEDS);
  const top = seeds[0]?.chance ?? 1;
  for (const { seed, chance } of seeds) {
    for (const [used, sureness] of usedBy(seed.passage))
      if (used !== seed)
        used.signals.callee = Math.max(used.signals.callee, sureness * Math.sqrt(chance / top));
  }
}
