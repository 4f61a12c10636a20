import { extensionOf } from "../../base/paths.ts";
import type { IndexView } from "../../index/view.ts";
import { isTypeKind } from "../../model/facts.ts";
import type { NamingRules } from "../../model/naming.ts";
import { type IndexedSymbol, isLibraryFile } from "../../model/outline.ts";
import { areTwins } from "../../semantics/values.ts";
import { fixturesOf } from "./fixtures.ts";
import {
  containerOf,
  counterpartsIn,
  isKey,
  isMember,
  mayBeOne,
  overriddenBy,
  overridesOf,
  subtypesOf,
  supertypesOf,
} from "./hierarchy.ts";

/**
 * The symbols that must keep one name and signature: twins, stubs, what they override or implement,
 * fields that embed them, and fixtures that take their place. Other overloads are not among them.
 */
export function familyOf(view: IndexView, symbol: IndexedSymbol, rules?: NamingRules): Set<IndexedSymbol> {
  const namesakes = view.symbolsNamed(symbol.name).filter((other) => other.kind !== "test");
  const family = new Set([symbol]);
  for (const member of namesakes.length > 1 ? family : []) {
    const twins = namesakes.filter(
      (other) =>
        (areTwins(other, member) && mayBeOne(other, member)) || isStubPair(other, member, rules?.stubEnding),
    );
    const embedding = (isTypeKind(member.kind) ? view.linksTo(member) : [])
      .filter((link) => link.kind === "extends" && link.isCertain)
      .flatMap((link) =>
        namesakes.filter((other) => other.file.path === link.path && other.nameStart === link.start),
      );
    const keyed = (isKey(member) ? view.linksFrom(member.file.path) : [])
      .filter(({ start, isCertain }) => start === member.nameStart && isCertain)
      .flatMap((link) => view.targetOf(link) ?? [])
      .filter((other) => isMember(other) && other.name === member.name);
    const keys = (isMember(member) ? view.linksTo(member) : []).flatMap((link) =>
      namesakes.filter(
        (other) =>
          link.isCertain && isKey(other) && other.file.path === link.path && other.nameStart === link.start,
      ),
    );
    const overridden = overriddenBy(view, member);
    // What overrides this member overrides those too, so one walk down from each root finds all.
    const isRoot = overridden.length === 0 || containerOf(view, member)?.kind === "interface";
    const below = isRoot
      ? [...overridesOf(view, member).map((relative) => relative.symbol), ...metInSubtypes(view, member)]
      : [];
    for (const relative of [
      ...twins,
      ...embedding,
      ...keyed,
      ...keys,
      ...overridden,
      ...below,
      ...fixturesOf(view).namesakesOf(member),
    ])
      if (!isLibraryFile(relative.file)) family.add(relative);
  }
  return family;
}

/** In `class C extends B implements I`, B's method is I's too, though B knows nothing of I. */
function metInSubtypes(view: IndexView, member: IndexedSymbol): IndexedSymbol[] {
  const type = containerOf(view, member);
  if (!type || member.file.language.modules.implementsImplicitly) return [];
  const others = new Set(subtypesOf(view, type).flatMap(({ symbol }) => supertypesOf(view, symbol)));
  others.delete(type);
  return [...others].flatMap((other) => counterpartsIn(view, other, member));
}

function isStubPair(a: IndexedSymbol, b: IndexedSymbol, ending: RegExp | undefined): boolean {
  if (!ending || a.qualifiedName !== b.qualifiedName) return false;
  const describes = (stub: string, source: string): boolean =>
    ending.test(stub) && stub.replace(ending, "") + extensionOf(source) === source;
  return describes(a.file.path, b.file.path) || describes(b.file.path, a.file.path);
}
