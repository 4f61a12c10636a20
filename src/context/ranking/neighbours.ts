import { getOrCreate, groupBy } from "../../base/collections.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { Link } from "../../index/resolve/links.ts";
import type { IndexView } from "../../index/view.ts";
import type { Passage } from "../passages.ts";
import type { Measured } from "./signals.ts";

const SEEDS = 10;
const TEST_SEEDS = 6;

/** Lets the likeliest passages, and the tests that read most like the task, speak for the code that they use. */
export function addNeighbourSignals(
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
  const seedChances = new Map(seeds.map(({ seed, chance }) => [seed, Math.sqrt(chance / top)]));
  const seedPaths = new Set(seeds.map(({ seed }) => seed.passage.target.path));
  for (const each of measured.filter(({ passage }) => seedPaths.has(passage.target.path))) {
    for (const [used, sureness] of usedBy(each.passage))
      if (used !== each)
        each.signals.caller = Math.max(each.signals.caller, sureness * (seedChances.get(used) ?? 0));
  }

  const tests = measured
    .filter(({ passage }) => passage.match.role === "test")
    .sort((a, b) => b.signals.text - a.signals.text)
    .slice(0, TEST_SEEDS);
  const files = new Map<string, number>();
  for (const test of tests) {
    const used = usedBy(test.passage);
    for (const [each, sureness] of used) each.signals.tested += (sureness * test.signals.text) / TEST_SEEDS;
    for (const path of new Set(
      [...used].flatMap(([each, sureness]) => (sureness === 1 ? each.passage.target.path : [])),
    ))
      files.set(path, (files.get(path) ?? 0) + test.signals.text / TEST_SEEDS);
  }
  for (const { passage, signals } of measured) signals.testedFile = files.get(passage.target.path) ?? 0;
}
