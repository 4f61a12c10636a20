import { getOrCreate } from "../../base/collections.ts";
import { isWithin } from "../../base/paths.ts";
import { type IndexedSymbol, isLocal, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { centralityOf } from "../centrality.ts";
import { dependenciesOf, linksNaming, ownerOf } from "../refs/edges.ts";
import { overridesOf, subtypesOf } from "../refs/hierarchy.ts";
import type { Target } from "../targets.ts";
import { type EntryPoint, publicSymbolsOf } from "./entry-points.ts";
import { type Role, roleOf } from "./roles.ts";

/** One thing that the map can show: a symbol, or just a file's name. */
export interface Item {
  readonly file: StoredFile;
  readonly symbol?: IndexedSymbol;
}

/** Level 1 has the names that other modules see; higher levels have all but what is inside functions. */
function isOnLevel(symbol: IndexedSymbol, level: number): boolean {
  if (level === 0 || isLocal(symbol) || hasFlag(symbol, "implicit")) return false;
  if (level > 1) return true;
  const parent = parentOf(symbol);
  return (
    hasFlag(symbol, "exported") &&
    symbol.owner === undefined &&
    (!parent || (parent.kind === "namespace" && isOnLevel(parent, level)))
  );
}

export function itemsOf(view: IndexView, file: StoredFile, level: number): Item[] {
  const symbols = level > 0 && file.symbols > 0 ? (view.outline(file.path)?.symbols ?? []) : [];
  const items = symbols.filter((symbol) => isOnLevel(symbol, level)).map((symbol) => ({ file, symbol }));
  return items.length > 0 ? items : [{ file }];
}

export function itemsInScope(view: IndexView, scope: string, level: number): Item[] {
  return view.files.all
    .filter((file) => isWithin(scope, file.path))
    .flatMap((file) => itemsOf(view, file, level));
}

/** The target, then its members, what it uses, what uses it, and its subtypes. */
export function itemsAround(view: IndexView, target: Target, scope: string): Item[] {
  const file = view.requireFile(target.path);
  const centres =
    target.is === "symbol" ? [target.symbol] : itemsOf(view, file, 2).flatMap(({ symbol }) => symbol ?? []);
  const neighbours = centres.flatMap((centre) => [
    ...centre.file.childrenOf(centre).filter((child) => isOnLevel(child, 2)),
    ...dependenciesOf(view, centre),
    ...linksNaming(view, centre).flatMap((link) => (link.isCertain ? (ownerOf(view, link) ?? []) : [])),
    ...[...subtypesOf(view, centre), ...overridesOf(view, centre)].map(({ symbol }) => symbol),
  ]);
  const symbols = new Set([...centres, ...neighbours.filter((symbol) => isWithin(scope, symbol.file.path))]);
  return symbols.size === 0
    ? [{ file }]
    : [...symbols].map((symbol) => ({ file: view.requireFile(symbol.file.path), symbol }));
}

const KIND_WEIGHTS: Partial<Record<IndexedSymbol["kind"], number>> = {
  field: 0.15,
  variable: 0.5,
  constant: 0.4,
  test: 0.05,
  method: 0.7,
};
// Each further symbol of one file is worth less, so that the map has breadth.
const CROWDING = 0.15;

const ROLE_WEIGHTS: Record<Role, number> = { source: 1, test: 0.1, side: 1e-9, derived: 1e-12 };
/** A project of many scripts should not show those alone. */
const MAX_LEADING_ENTRIES = 8;
const PUBLIC_WEIGHT = 3;

/** Entry points first, then by centrality, in which the public API counts for more. */
export function byImportance(
  view: IndexView,
  items: readonly Item[],
  entries: readonly EntryPoint[],
  handlers: readonly IndexedSymbol[],
): Item[] {
  const centrality = centralityOf(view);
  const api = new Set(
    entries.flatMap(({ kind, path }) => (kind === "api" ? publicSymbolsOf(view, path) : [])),
  );
  for (const handler of handlers) api.add(handler);
  const weights = new Map<StoredFile, number>();
  const scoreOf = ({ file, symbol }: Item): number => {
    const ofFile = centrality.ofFile(file.path);
    const weight = getOrCreate(weights, file, () => ROLE_WEIGHTS[roleOf(view, file.path)]);
    if (!symbol) return weight * 1e-4 * (ofFile + 1 / file.path.split("/").length);
    const prior =
      0.05 * Math.sqrt(ofFile) * (hasFlag(symbol, "exported") ? 1 : 0.3) * (symbol.parent < 0 ? 1 : 0.3);
    const own = centrality.ofSymbol(symbol) + prior;
    return weight * (KIND_WEIGHTS[symbol.kind] ?? 1) * (api.has(symbol) ? PUBLIC_WEIGHT * (own + 1) : own);
  };
  const scored = items.map((item) => ({ item, score: scoreOf(item) })).sort((a, b) => b.score - a.score);
  const taken = new Map<StoredFile, number>();
  for (const entry of scored) {
    const earlier = taken.get(entry.item.file) ?? 0;
    taken.set(entry.item.file, earlier + 1);
    entry.score /= 1 + CROWDING * earlier;
  }
  const ranked = scored.sort((a, b) => b.score - a.score).map(({ item }) => item);
  const leading = entries.slice(0, MAX_LEADING_ENTRIES).flatMap(({ path, symbol }) => {
    const inFile = ranked.filter(({ file }) => file.path === path);
    return inFile.find((item) => item.symbol === symbol) ?? inFile[0] ?? [];
  });
  return [...new Set([...leading, ...ranked])];
}
