// A default export gets a name where its new file has a default already, or must itself call it something.
import { groupBy } from "../../base/collections.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { Reading } from "./reading.ts";
import type { Relocation } from "./relocation.ts";

export function nameDefaults(move: Relocation, readings: ReadonlyMap<string, Reading>): void {
  const entries = [...readings.values()].flatMap((reading) => reading.entries);
  const taken = new Set<string>();
  for (const { symbols, to } of move.rules.namedDefault ? move.pieces : []) {
    const symbol = symbols.find(isDefault);
    if (!symbol || move.defaultNames.has(symbol)) continue;
    const taker = readings.get(to);
    const own = taker?.entries.find((entry) => entry.symbol === symbol && entry.role === "binds");
    const isAnonymous = symbol.name === "default";
    const isOccupied = taken.has(to) || taker?.outline.exports.some(({ name }) => name === "default");
    taken.add(to);
    if (!isOccupied && !(isAnonymous && own)) continue;
    const locals = entries.flatMap((entry) =>
      entry.symbol === symbol && entry.local !== "default" ? (entry.local ?? []) : [],
    );
    const [commonest] = [...groupBy(locals, (local) => local).values()].sort((a, b) => b.length - a.length);
    const wanted = commonest?.[0] ?? move.rules.moduleLocal?.({ specifier: symbol.file.path, role: "binds" });
    const isFree = (name: string): boolean =>
      ![...move.defaultNames.values()].includes(name) &&
      !readings.get(symbol.file.path)?.hasWord(name) &&
      (name === own?.local || !taker?.hasWord(name));
    let name = isAnonymous ? `${own?.local ?? wanted}` : symbol.name;
    for (let count = 2; isAnonymous && !isFree(name); count++) name = `${wanted}${count}`;
    for (const twin of symbol.file.named(symbol.name)) if (twin.parent < 0) move.defaultNames.set(twin, name);
  }
}

function isDefault({ file, index }: IndexedSymbol): boolean {
  return file.exports.some(
    ({ name, term }) => name === "default" && term.op === "symbol" && term.index === index,
  );
}
