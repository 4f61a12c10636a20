import { contains } from "../../base/positions.ts";
import type { IndexView } from "../../index/view.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import type { Link } from "../../semantics/links.ts";
import { type Incoming, incomingLinks } from "./edges.ts";
import { containerOf, overriddenBy } from "./hierarchy.ts";
import { type Use, usesOf } from "./uses.ts";
import { hasFlag } from "../../model/facts.ts";

/** The places that refer to a symbol, once a language server has had its say on the possible ones. */
export async function exactIncoming(
  view: IndexView,
  symbol: IndexedSymbol,
  signal: AbortSignal | undefined,
): Promise<Incoming> {
  const { certain, possible } = incomingLinks(view, symbol);
  const isConstructor = hasFlag(symbol, "constructor");
  const bases = isConstructor ? [] : overriddenBy(view, symbol);
  const type = isConstructor ? containerOf(view, symbol) : undefined;
  const uses = await usesOf(view, [symbol, ...bases], { signal });
  const keyOf = ({ path, start }: { path: string; start?: number }): string => `${start} ${path}`;
  // A call of what it overrides may run it, and may not.
  const isOfBase = ({ definitions = [] }: Use): boolean =>
    definitions.some(({ path, start }) =>
      bases.some((base) => base.file.path === path && contains(base, { start, end: start })),
    );
  const settled = uses.certain.filter((use) => use.isSettled && !isOfBase(use));
  const isSettled = new Set(settled.map(keyOf));
  const isLeft = new Set([...uses.certain, ...uses.doubts].map(keyOf));
  const stays = (link: Link): boolean =>
    !isSettled.has(keyOf(link)) &&
    (isLeft.has(keyOf(link)) || link.name !== symbol.name || link.name === type?.name);
  return {
    certain: [...certain, ...settled.map(linkOf)],
    possible: possible.filter(stays),
    notes: uses.notes,
  };
}

function linkOf({ path, name, start, line, file, reference }: Use): Link {
  const { kind = "write", within = file.atLine(line)?.index ?? -1 } = reference ?? {};
  return {
    path,
    kind,
    name,
    start,
    line,
    within,
    isCall: kind === "call" || reference?.arguments !== undefined,
    isCertain: true,
  };
}
