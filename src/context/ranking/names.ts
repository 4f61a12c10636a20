// What the names that a task spells stand for in the project.
import { stemsOf } from "../../base/words.ts";
import { type IndexedSymbol, isLocal } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import { supertypesOf } from "../../read/refs/hierarchy.ts";
import type { Query } from "./query.ts";

export interface Names {
  /** The project's definitions of each name that was looked up. */
  readonly definitions: ReadonlyMap<string, readonly IndexedSymbol[]>;
  /** The types that a named type extends, each with how much that counts. */
  readonly bases: ReadonlyMap<IndexedSymbol, number>;
}

const MAX_LOOKED_UP_NAMES = 30;
const MAX_BASES = 4;

export function lookUpNames(view: IndexView, query: Query): Names {
  const definitions = lookUpMentions(view, query);
  const bases = new Map<IndexedSymbol, number>();
  for (const [name, symbols] of definitions) {
    const types = symbols.length > 2 ? [] : symbols.filter(({ kind }) => isTypeKind(kind));
    const strength = query.mentions.get(name)?.isInTitle ? 1 : 0.5;
    for (const base of types.flatMap((type) => supertypesOf(view, type).slice(0, MAX_BASES)))
      bases.set(base, Math.max(strength, bases.get(base) ?? 0));
  }
  return { definitions, bases };
}

function lookUpMentions(view: IndexView, { mentions, terms }: Query): Map<string, IndexedSymbol[]> {
  const rarityOf = (name: string): number => terms.get(stemsOf(name).at(-1) ?? "")?.rarity ?? 0;
  const names = [...mentions]
    // A common word in lower case has too many definitions to be worth reading them all.
    .filter(
      ([name, { isCode, isInTitle }]) =>
        (isCode || isInTitle) && rarityOf(name) > (/\p{Lu}/u.test(name) ? 0 : 1.5),
    )
    .sort(
      ([a, first], [b, second]) =>
        Number(second.isInTitle) - Number(first.isInTitle) || rarityOf(b) - rarityOf(a),
    )
    .slice(0, MAX_LOOKED_UP_NAMES);
  const isDefinition = (symbol: IndexedSymbol): boolean =>
    !isLocal(symbol) && !hasFlag(symbol, "implicit") && !symbol.file.language.isTestFile(symbol.file.path);
  return new Map(names.map(([name]) => [name, view.symbolsNamed(name).filter(isDefinition)]));
}
