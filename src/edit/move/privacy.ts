import { uniqueBy } from "../../base/collections.ts";
import { listed } from "../../base/text.ts";
import { type IndexedSymbol, addressOf, isLocal, parentOf } from "../../index/outline.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import { overriddenBy, overridesOf, supertypesOf } from "../../read/refs/hierarchy.ts";
import type { Link } from "../../semantics/links.ts";
import { refusal } from "./needs.ts";
import { type Relocation } from "./relocation.ts";

const MAX_NAMED = 6;

/** Refuses a certain use that would cross a wall, and returns the uses that may. */
export function requireVisible(move: Relocation): Link[] {
  const { view, rules } = move;
  const { packages } = rules;
  if (!packages) return [];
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
    if (visibility === "type") return from !== to && path === symbol.file.path;
    if (move.scopeAt(from) === move.scopeAt(to)) return false;
    const around =
      view
        .outline(path)
        ?.symbols.filter((each) => isTypeKind(each.kind) && each.start <= at && at < each.end) ?? [];
    const type = parentOf(symbol);
    return visibility === "scope" || !around.some((each) => type && supertypesOf(view, each).includes(type));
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
  // A name that may also be inherited from a library is still meant, where the project has no other.
  const isBlocked = (link: Link): boolean =>
    link.target !== undefined &&
    view
      .linksFrom(link.path)
      .flatMap((each) => (each.start === link.start ? (view.targetOf(each) ?? []) : []))
      .every((symbol) => isHidden(symbol, link.path, link.start));
  const broken = [
    ...crossings.flatMap(({ link, symbol }) =>
      isBlocked(link) ? { symbol, by: `${link.path}:${link.line}` } : [],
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
  const hidden = uniqueBy(broken, ({ symbol }) => symbol);
  if (hidden.length === 0) return crossings.map(({ link }) => link);
  const named = hidden.map(({ symbol, by }) => `${addressOf(symbol)} (at ${by})`);
  throw refusal(
    `it would break the use of what is private: ${listed(named, MAX_NAMED, ", ")}. Make those public first, or move the two sides together.`,
    {
      needs: hidden.flatMap(({ symbol }) =>
        move.pieces.length > 0 &&
        !isMoved(symbol.file.path, symbol.nameStart) &&
        (symbol.parent < 0 ? !symbol.owner : hasFlag(symbol, "static"))
          ? addressOf(symbol)
          : [],
      ),
    },
  );
}
