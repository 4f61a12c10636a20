// The code outside a change that uses what it changed.
import { getOrCreate, uniqueBy } from "../base/collections.ts";
import { contains } from "../base/positions.ts";
import { type IndexedSymbol, addressOf } from "../index/outline.ts";
import type { IndexView } from "../index/view.ts";
import type { ProjectState } from "../libraries/project-state.ts";
import { incomingLinks, ownerOf } from "../read/refs/edges.ts";
import { mentionsOf } from "../read/unread.ts";
import { type Link, linksOf } from "../semantics/links.ts";
import { Resolver } from "../semantics/resolver.ts";
import type { SymbolChange } from "./symbols.ts";

export interface Use {
  readonly path: string;
  readonly line: number;
  /** Undefined at the top level of a file, and in one that was not parsed. */
  readonly user: IndexedSymbol | undefined;
  readonly of: SymbolChange;
  readonly isCertain: boolean;
  /** It named a symbol that is gone from its place, and now names nothing in the project. */
  readonly isDangling?: boolean;
  readonly isImport?: boolean;
}

/** A common name has possible uses everywhere, which say nothing of this change. */
const MAX_POSSIBLE = 10;

/** The uses of changed symbols that still exist, from symbols that did not change. */
export function unchangedUses(view: IndexView, changes: readonly SymbolChange[]): Use[] {
  const changed = new Set(changes.flatMap(({ fresh }) => fresh ?? []));
  return changes.flatMap((of): Use[] => {
    const { fresh, change } = of;
    if (!fresh || change === "added" || fresh.kind === "test") return [];
    const { certain, possible } = incomingLinks(view, fresh);
    const doubtful = change === "body" && possible.length > MAX_POSSIBLE ? [] : possible;
    const uses = [...certain, ...doubtful].flatMap((link): Use | [] => {
      const user = ownerOf(view, link);
      const isInside =
        link.path === fresh.file.path && contains(fresh, { start: link.start, end: link.start });
      if (link.kind === "import" || isInside || (user && changed.has(user))) return [];
      return {
        path: link.path,
        line: link.line,
        user,
        of,
        isCertain: link.isCertain && !doubtful.includes(link),
      };
    });
    return [...uses, ...unparsedUses(view, fresh, of)];
  });
}

/** The places that referred to a symbol which has been removed, renamed or moved, and still have its old name. */
export function formerUses(before: ProjectState, changes: readonly SymbolChange[]): Use[] {
  const { view } = before;
  const lost = changes.filter(
    ({ change, old }) => old && old.kind !== "test" && change !== "body" && change !== "signature",
  );
  const byAddress = new Map(lost.map((change) => [`${change.old?.key} ${change.old?.file.path}`, change]));
  const namesByFile = new Map<string, Set<string>>();
  for (const name of new Set(lost.map(({ old }) => old?.name ?? "")))
    for (const { path, status } of view.filesThatMayHold(name))
      if (status === "parsed") getOrCreate(namesByFile, path, () => new Set()).add(name);

  const resolver = new Resolver(before.host);
  const parsed = [...namesByFile].flatMap(([path, names]) => {
    const outline = before.outline(path);
    const named = outline ? before.references(path).filter(({ name }) => names.has(name)) : [];
    if (!outline || named.length === 0) return [];
    const ownerName = (index: number): string | undefined => outline.symbols[index]?.qualifiedName;
    const earlier = new Map<string, { of: SymbolChange; isCertain: boolean }>();
    for (const { name, within, target, isCertain } of linksOf(resolver, outline, named)) {
      const of = target && byAddress.get(`${target.key} ${target.path}`);
      if (of) earlier.set(`${name} ${ownerName(within)}`, { of, isCertain });
    }
    const now = new Map(
      view.linksFrom(path).flatMap((link): [number, Link][] => (link.target ? [[link.start, link]] : [])),
    );
    return view.references(path).flatMap(({ name, within, start, line, kind }): Use | [] => {
      const user = names.has(name) ? view.outline(path)?.symbols[within] : undefined;
      const was = names.has(name) && earlier.get(`${name} ${user?.qualifiedName}`);
      const link = now.get(start);
      // A use that has followed a moved symbol is among that symbol's own.
      if (!was || (link && view.targetOf(link) === was.of.fresh)) return [];
      return { path, line, user, ...was, isDangling: !link, isImport: kind === "import" };
    });
  });
  const unparsed = lost.flatMap((of) =>
    of.old && of.old.name !== of.fresh?.name ? unparsedUses(view, of.old, of) : [],
  );
  return uniqueBy(
    [...parsed, ...unparsed],
    ({ path, line, of }) => `${line} ${path} ${of.old && addressOf(of.old)}`,
  );
}

function unparsedUses(view: IndexView, symbol: IndexedSymbol, of: SymbolChange): Use[] {
  return mentionsOf(view, symbol).map(({ path, line }) => ({
    path,
    line,
    user: undefined,
    of,
    isCertain: false,
  }));
}
