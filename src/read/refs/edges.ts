import { contains } from "../../base/positions.ts";
import { type IndexedSymbol, isLocal, parentOf } from "../../index/outline.ts";
import type { Link } from "../../semantics/links.ts";
import { containerNameOf } from "../../semantics/scope-index.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import { languageOfFile } from "../../languages/registry.ts";
import { containerOf, overriddenBy } from "./hierarchy.ts";

/** The places that refer to a symbol, each once. */
export interface Incoming {
  readonly certain: Link[];
  /** A use of its name on an unknown receiver, or of a member that it overrides. */
  readonly possible: Link[];
  /** Why a language server did not help. */
  readonly notes?: readonly string[];
}

export function incomingLinks(view: IndexView, symbol: IndexedSymbol): Incoming {
  const named = linksNaming(view, symbol);
  const dispatched = hasFlag(symbol, "constructor")
    ? []
    : overriddenBy(view, symbol).flatMap((base) => view.linksTo(base));
  const { family } = symbol.file.language;
  const isNameable = !isLocal(symbol) || containerNameOf(symbol) !== undefined;
  const loose = isNameable
    ? view
        .looseLinks(symbol.name)
        .filter((link) => languageOfFile(view.files.get(link.path))?.family === family)
    : [];

  const seen = new Set<string>();
  const isNew = ({ path, start }: Link): boolean => seen.size < seen.add(`${start} ${path}`).size;
  const certain = named.filter((link) => link.isCertain).filter(isNew);
  return { certain, possible: [...named, ...dispatched, ...loose].filter(isNew) };
}

/** The edges that have the symbol as their target. Calling a class counts for its constructor. */
export function linksNaming(view: IndexView, symbol: IndexedSymbol): Link[] {
  const type = hasFlag(symbol, "constructor") ? containerOf(view, symbol) : undefined;
  return [...view.linksTo(symbol), ...(type ? view.linksTo(type).filter((link) => link.isCall) : [])];
}

/** The edges that leave a symbol's text, nested symbols included. */
export function outgoingLinks(view: IndexView, symbol: IndexedSymbol): readonly Link[] {
  return view.linksFrom(symbol.file.path, symbol);
}

/** The symbols outside it that a symbol certainly uses, in the order of first use. */
export function dependenciesOf(
  view: IndexView,
  symbol: IndexedSymbol,
  test: (link: Link) => boolean = () => true,
): IndexedSymbol[] {
  const targets = outgoingLinks(view, symbol).flatMap((link) =>
    link.isCertain && test(link) ? (view.targetOf(link) ?? []) : [],
  );
  return [...new Set(targets)].filter(
    (target) => target.file.path !== symbol.file.path || !contains(symbol, target),
  );
}

/** The symbol whose behaviour a link is part of: a local function counts as the one around it. */
export function ownerOf(view: IndexView, link: Link): IndexedSymbol | undefined {
  let owner = view.originOf(link);
  while (owner && isLocal(owner) && !isTypeKind(owner.kind)) owner = parentOf(owner);
  return owner;
}
