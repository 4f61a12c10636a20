import { groupBy, uniqueBy } from "../../base/collections.ts";
import { slice } from "../../base/positions.ts";
import { listed } from "../../base/text.ts";
import { wordPattern } from "../../base/words.ts";
import { type IndexedSymbol, addressOf, isLocal, parentOf } from "../../index/outline.ts";
import type { TextEdit } from "../../model/editor.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import { overriddenBy, overridesOf, subtypesOf, supertypesOf } from "../../read/refs/hierarchy.ts";
import type { Link } from "../../semantics/links.ts";
import { refusal } from "./needs.ts";
import type { Reading } from "./reading.ts";
import { type Relocation } from "./relocation.ts";

const MAX_NAMED = 6;

interface Access {
  /** The uses that may cross a wall. */
  readonly unsure: Link[];
  /** The private members that their package must now reach. */
  readonly widened: Map<IndexedSymbol, TextEdit>;
}

/** Refuses a certain use that would cross a wall which has to stay. */
export function requireVisible(move: Relocation, readings: ReadonlyMap<string, Reading>): Access {
  const { view, rules } = move;
  const { packages } = rules;
  const widened = new Map<IndexedSymbol, TextEdit>();
  if (!packages) return { unsure: [], widened };
  const movers = [
    ...new Set([...move.origins.values(), ...move.pieces.flatMap(({ file }) => file.outline ?? [])]),
  ];
  const isMoved = (path: string, at: number): boolean =>
    move.files.has(path) || move.pieceAt(path, at) !== undefined;
  const isHidden = (symbol: IndexedSymbol, path: string, at: number): boolean => {
    const [visibility, from, to] = [
      packages.visibilityOf(symbol),
      move.pathAfter(path, at),
      move.pathOf(symbol),
    ];
    if (visibility === "public" || isLocal(symbol) || view.outline(path)?.scope !== symbol.file.scope)
      return false;
    // A member that becomes a type of its own is open to its package.
    const isFreed = symbol.parent >= 0 && move.holdersOf(symbol).length === 0;
    if (visibility === "type" && !isFreed) return from !== to && path === symbol.file.path;
    if (move.scopeAt(from) === move.scopeAt(to)) return false;
    const around =
      view
        .outline(path)
        ?.symbols.filter((each) => isTypeKind(each.kind) && each.start <= at && at < each.end) ?? [];
    const type = parentOf(symbol);
    return (
      visibility !== "subtypes" || !around.some((each) => type && supertypesOf(view, each).includes(type))
    );
  };
  const symbols = movers
    .flatMap((outline) => outline.symbols)
    .filter(({ file, nameStart }) => isMoved(file.path, nameStart));
  const links = [
    ...movers.flatMap(({ path }) => view.linksFrom(path).filter(({ start }) => isMoved(path, start))),
    ...symbols
      .filter((symbol) => packages.visibilityOf(symbol) !== "public")
      .flatMap((symbol) => [...view.linksTo(symbol), ...view.looseLinks(symbol.name)]),
  ];
  const crossings = links.flatMap((link) => {
    const target = view.targetOf(link);
    const candidates = target
      ? [target]
      : view.symbolsNamed(link.name).filter((each) => each.parent >= 0 || each.owner);
    return candidates
      .filter((each) => isHidden(each, link.path, link.start))
      .map((symbol) => ({ link, symbol }));
  });
  // A name that may also be inherited from a library is still meant, where the project has no other. And where
  // overloads cannot be told apart, the private one may well be meant.
  const isBlocked = (link: Link, symbol: IndexedSymbol): boolean =>
    link.target !== undefined &&
    view
      .linksFrom(link.path)
      .flatMap((each) =>
        each.start === link.start && each.kind === link.kind ? (view.targetOf(each) ?? []) : [],
      )
      .every((each) => isHidden(each, link.path, link.start) || parentOf(each) === parentOf(symbol));
  const broken = [
    ...crossings.flatMap(({ link, symbol }) =>
      isBlocked(link, symbol) ? { symbol, by: `${link.path}:${link.line}` } : [],
    ),
    ...symbols
      .filter(({ kind }) => kind === "method")
      .flatMap((method) => [
        ...overriddenBy(view, method).map((base) => [base, method] as const),
        ...overridesOf(view, method).map(({ symbol }) => [method, symbol] as const),
      ])
      .filter(([base, override]) => isHidden(base, override.file.path, override.nameStart))
      .map(([symbol, override]) => ({ symbol, by: `${override.file.path}:${override.startLine}` })),
  ];
  for (const [symbol, inner] of groupBy(crossings, (each) => each.symbol)) {
    const source = readings.get(symbol.file.path)?.source;
    const scope = move.scopeAt(move.pathOf(symbol));
    const isInPackage = inner.every(
      ({ link }) => move.scopeAt(move.pathAfter(link.path, link.start)) === scope,
    );
    const mayWiden = isInPackage && packages.visibilityOf(symbol) === "type" && !hasRival(move, symbol);
    const edit = mayWiden && source && packages.widen?.(source, symbol);
    if (edit) widened.set(symbol, edit);
  }
  const hidden = uniqueBy(broken, ({ symbol }) => symbol).filter(({ symbol }) => !widened.has(symbol));
  if (hidden.length === 0)
    return { unsure: crossings.flatMap(({ link, symbol }) => (widened.has(symbol) ? [] : link)), widened };
  const named = hidden.map(({ symbol, by }) => `${addressOf(symbol)} (at ${by})`);
  const behind = hidden.flatMap(({ symbol }) => (canFollow(move, symbol) ? symbol : []));
  throw refusal(
    `it would break the use of what is private: ${listed(named, MAX_NAMED, ", ")}. Make those public first, or move the two sides together.`,
    { needs: behind.map(addressOf) },
  );
}

function canFollow(move: Relocation, symbol: IndexedSymbol): boolean {
  return (
    move.pieces.length > 0 &&
    move.pathOf(symbol) === symbol.file.path &&
    (symbol.parent < 0 ? !symbol.owner : hasFlag(symbol, "static") && parentOf(symbol)?.parent === -1)
  );
}

/** Whether other code could come to mean the member once it sees it: as a closer overload, or by inheriting it. */
function hasRival({ view }: Relocation, symbol: IndexedSymbol): boolean {
  const type = parentOf(symbol);
  if (!type) return true;
  const arity = symbol.parameterLists?.[0]?.length;
  const isOverload = (other: IndexedSymbol): boolean =>
    other !== symbol && !hasFlag(other, "private") && other.parameterLists?.[0]?.length === arity;
  // The resolver weighs a private constructor too, so it knows each call that this one may fit.
  if (hasFlag(symbol, "constructor"))
    return view
      .linksTo(symbol)
      .some(({ path }) => path !== symbol.file.path && view.outline(path)?.scope === symbol.file.scope);
  const lineage = [type, ...supertypesOf(view, type)];
  if (lineage.some((each) => view.resolver.members.declared([each], symbol.name).some(isOverload)))
    return true;
  return subtypesOf(view, type).some(
    ({ symbol: heir }) =>
      heir.file.scope === symbol.file.scope &&
      wordPattern(symbol.name).test(slice(view.source(heir.file.path).text, heir)),
  );
}
