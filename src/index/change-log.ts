import { contentHash } from "../base/hashes.ts";
import type { SymbolChange } from "../store/index-store.ts";
import type { FileOutline, IndexedSymbol } from "./outline.ts";

/** In the log of changes, this key stands for the file itself. */
export const FILE_KEY = -1;

/** Differs whenever the map would show the symbol differently, its position aside. */
export function fingerprintOf(symbol: IndexedSymbol): string {
  return contentHash(`${symbol.contentHash} ${symbol.isFrozen} ${symbol.signature} ${symbol.summary ?? ""}`);
}

export function symbolChanges(
  path: string,
  before: FileOutline | undefined,
  after: FileOutline | undefined,
): SymbolChange[] {
  const changed = (before?.symbols ?? []).filter((symbol) => {
    const now = after?.withKey(symbol.key);
    return !now || fingerprintOf(now) !== fingerprintOf(symbol);
  });
  const added = (after?.symbols ?? []).filter((symbol) => !before?.withKey(symbol.key));
  return [
    ...changed.map((symbol) => ({
      path,
      key: symbol.key,
      label: symbol.label,
      before: fingerprintOf(symbol),
    })),
    ...added.map(({ key, label }) => ({ path, key, label, before: null })),
  ];
}
