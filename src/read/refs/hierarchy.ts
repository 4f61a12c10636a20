import { uniqueBy } from "../../base/collections.ts";
import { type IndexedSymbol, addressOf } from "../../index/outline.ts";
import type { Link } from "../../semantics/links.ts";
import { containerNameOf } from "../../semantics/scope-index.ts";
import type { IndexView } from "../../index/view.ts";
import { isTypeKind } from "../../model/facts.ts";

export interface Relative {
  readonly symbol: IndexedSymbol;
  /** False where it rests on method names alone, or on a base that may be another type. */
  readonly isCertain: boolean;
}

/** The type that a symbol is a member of, wherever that is declared. */
export function containerOf(view: IndexView, member: IndexedSymbol): IndexedSymbol | undefined {
  const parent = member.file.symbols[member.parent];
  if (member.owner === undefined) return parent && isTypeKind(parent.kind) ? parent : undefined;
  const name = containerNameOf(member);
  return view
    .symbolsNamed(member.owner.split(".").at(-1) ?? "")
    .find((symbol) => symbol.file.scope === member.file.scope && symbol.qualifiedName === name);
}

/** All the project's types that a type extends or embeds, nearest first. */
export function supertypesOf(view: IndexView, type: IndexedSymbol): IndexedSymbol[] {
  const lineage = view.resolver.members.lineage({ is: "instance", types: [type] });
  return lineage.slice(1).flatMap(({ value }) => (value.is === "instance" ? value.types : []));
}

/** The types that extend or implement a type, directly or not, nearest first. */
export function subtypesOf(view: IndexView, type: IndexedSymbol): Relative[] {
  const found = new Map<IndexedSymbol, boolean>([[type, true]]);
  for (const [base, isBaseCertain] of found) {
    for (const link of view.linksTo(base)) {
      const subtype = link.kind === "extends" ? extenderAt(view, link) : undefined;
      if (subtype && !found.has(subtype)) found.set(subtype, isBaseCertain && link.isCertain);
    }
  }
  for (const implementer of implicitImplementers(view, type))
    if (!found.has(implementer)) found.set(implementer, false);
  found.delete(type);
  return [...found].map(([symbol, isCertain]) => ({ symbol, isCertain }));
}

function extenderAt(view: IndexView, link: Link): IndexedSymbol | undefined {
  const origin = view.originOf(link);
  // An embedded type stands in a field of its own.
  return origin && (isTypeKind(origin.kind) ? origin : containerOf(view, origin));
}

/** The members that a call may name when this one runs: those of its supertypes and interfaces. */
export function overriddenBy(view: IndexView, member: IndexedSymbol): IndexedSymbol[] {
  const type = containerOf(view, member);
  if (!type) return [];
  const { implementsImplicitly } = member.file.language.modules;
  // Where types embed rather than extend, a call through the embedded type never reaches the outer one.
  const supertypes = supertypesOf(view, type).filter(
    (base) => !implementsImplicitly || base.kind === "interface",
  );
  const inherited = supertypes.flatMap((base) => view.resolver.members.declared([base], member.name));
  const implemented = !implementsImplicitly
    ? []
    : view.symbolsNamed(member.name).filter((other) => {
        const contract = other === member ? undefined : containerOf(view, other);
        return contract?.kind === "interface" && hasMethodsOf(view, type, contract);
      });
  return uniqueBy([...inherited, ...implemented], addressOf);
}

/** The members that may run when this one is called. */
export function overridesOf(view: IndexView, member: IndexedSymbol): Relative[] {
  const type = containerOf(view, member);
  if (!type || (member.file.language.modules.implementsImplicitly && type.kind !== "interface")) return [];
  return subtypesOf(view, type).flatMap(({ symbol, isCertain }) =>
    view.resolver.members
      .declared([symbol], member.name)
      .map((override) => ({ symbol: override, isCertain })),
  );
}

function methodsOf(view: IndexView, contract: IndexedSymbol): IndexedSymbol[] {
  return [contract, ...supertypesOf(view, contract)].flatMap((each) =>
    each.file.childrenOf(each).filter(({ kind }) => kind === "method"),
  );
}

/** By names and numbers of parameters; their types are not compared. */
function hasMethodsOf(view: IndexView, type: IndexedSymbol, contract: IndexedSymbol): boolean {
  if (type.file.language.family !== contract.file.language.family) return false;
  return methodsOf(view, contract).every((wanted) => {
    const found = view.resolver.member({ is: "instance", types: [type] }, wanted.name);
    const arity = wanted.parameterLists?.[0]?.length;
    if (found.is !== "symbols") return found.is !== "missing";
    return found.symbols.some(
      (method) => method.kind === "method" && (method.parameterLists?.[0]?.length ?? arity) === arity,
    );
  });
}

function implicitImplementers(view: IndexView, contract: IndexedSymbol): IndexedSymbol[] {
  if (contract.kind !== "interface" || !contract.file.language.modules.implementsImplicitly) return [];
  const methods = methodsOf(view, contract).flatMap(({ name }) => view.symbolsNamed(name));
  const types = new Set(methods.flatMap((method) => containerOf(view, method) ?? []));
  return [...types].filter((type) => type.kind !== "interface" && hasMethodsOf(view, type, contract));
}
