import { suggest } from "../base/suggestions.ts";
import { type FileOutline, type IndexedSymbol, addressOf, isLocal } from "../index/outline.ts";
import { preferring } from "../semantics/values.ts";
import { areTwins } from "../semantics/values.ts";
import type { IndexView } from "../index/view.ts";
import { hasFlag } from "../model/facts.ts";

const MAX_SUGGESTIONS = 5;

/** `pkg.core.Cart.total`. */
export function moduleQualifiedName(symbol: IndexedSymbol): string {
  const module = symbol.file.language.modules.moduleName(symbol.file.path);
  return module === "" ? symbol.qualifiedName : `${module}.${symbol.qualifiedName}`;
}

/** The symbols that a plain, qualified or module-qualified name can mean, in one file or in all. */
export function symbolsMatching(view: IndexView, name: string, file?: FileOutline): readonly IndexedSymbol[] {
  const labelled = file?.symbols.filter((symbol) => symbol.label === name) ?? [];
  if (labelled.length > 0) return labelled;
  for (const spelling of new Set([
    name,
    name
      .replace(/^@/, "")
      .replace(/\(\)$/, "")
      .replace(/::|(?<=\w)#/g, "."),
  ])) {
    const named = lastParts(spelling.replace(/~\d+$/, "")).flatMap((last) =>
      file ? file.named(last) : view.symbolsNamed(last),
    );
    const matches = named.filter((symbol) =>
      endsWithName(`${moduleQualifiedName(symbol)}${twinSuffix(symbol, spelling)}`, spelling),
    );
    if (matches.length === 0) continue;
    const isQualified = matches.some((symbol) => symbol.name !== spelling);
    const isExact = (symbol: IndexedSymbol): boolean =>
      symbol.qualifiedName === spelling || (isQualified && moduleQualifiedName(symbol) === spelling);
    const narrowed = isQualified || file ? preferring(matches, isExact) : matches;
    // A title or a name inside some function is seldom what a bare name is meant for.
    return preferring(
      withoutPrototypes(narrowed),
      (symbol) => !isLocal(symbol) && !hasFlag(symbol, "implicit") && symbol.kind !== "test",
    );
  }
  return [];
}

/** A prototype in a header and its definition in another file are one function. */
function withoutPrototypes(symbols: readonly IndexedSymbol[]): readonly IndexedSymbol[] {
  const [definition, ...others] = symbols.filter((symbol) => !hasFlag(symbol, "declaration"));
  if (!definition || others.length > 0) return symbols;
  const arity = (symbol: IndexedSymbol): number | undefined => symbol.parameterLists?.[0]?.length;
  const declarations = symbols.filter((symbol) => symbol !== definition);
  const isPrototype = (symbol: IndexedSymbol): boolean =>
    symbol.file !== definition.file && areTwins(symbol, definition) && arity(symbol) === arity(definition);
  return declarations.every(isPrototype) ? [definition] : symbols;
}

/** A symbol's own name may hold dots too, as a test's title does. */
function lastParts(name: string): string[] {
  const parts = name.split(".");
  return parts.slice(-12).map((_, index, kept) => kept.slice(index).join("."));
}

function twinSuffix(symbol: IndexedSymbol, spelling: string): string {
  return /~\d+$/.test(spelling) ? symbol.label.slice(symbol.qualifiedName.length) : "";
}

function endsWithName(full: string, name: string): boolean {
  return full === name || full.endsWith(`.${name}`) || full.endsWith(`/${name}`);
}

/** Targets like one that was not found. Each resolves to one symbol. */
export function similarTargets(view: IndexView, name: string, file?: FileOutline): string[] {
  const plain = name.replace(/^@/, "");
  const last = /\s/.test(plain) ? plain : (plain.replace(/~\d+$/, "").split(".").at(-1) ?? plain);
  const qualifier = plain.slice(0, plain.lastIndexOf(last));
  const near = suggest(last, file ? file.symbols.map((symbol) => symbol.name) : view.symbolNames(), 8);
  const symbols = [
    ...(file?.named(last) ?? []),
    ...near.flatMap((each) => file?.named(each) ?? []),
    ...[last, ...(file ? [] : near)].flatMap((each) => view.symbolsNamed(each)),
  ];
  const inQualifier = (symbol: IndexedSymbol): number =>
    Number(endsWithName(moduleQualifiedName(symbol), qualifier + symbol.name));
  return [...new Set(symbols)]
    .sort((a, b) => inQualifier(b) - inQualifier(a))
    .slice(0, MAX_SUGGESTIONS)
    .map((symbol) => shortestTarget(view, symbol));
}

function shortestTarget(view: IndexView, symbol: IndexedSymbol): string {
  const [only, ...others] = view.files.get(symbol.label) ? [] : symbolsMatching(view, symbol.label);
  return only === symbol && others.length === 0 ? symbol.label : addressOf(symbol);
}
