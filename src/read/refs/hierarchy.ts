import { uniqueBy } from "../../base/collections.ts";
import { type IndexedSymbol, addressOf, isLibraryFile, parentOf } from "../../index/outline.ts";
import type { Link } from "../../semantics/links.ts";
import { containerNameOf } from "../../semantics/scope-index.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";

export interface Relative {
  readonly symbol: IndexedSymbol;
  /** False where it rests on method names alone, or on a base that may be another type. */
  readonly isCertain: boolean;
}

/** Reached through a value or a type, rather than by its bare name. */
export function isMember(symbol: IndexedSymbol): boolean {
  const parent = parentOf(symbol);
  return (
    symbol.owner !== undefined ||
    (parent !== undefined && !isRoutineKind(parent.kind) && parent.kind !== "namespace") ||
    symbol.kind === "method" ||
    symbol.kind === "field"
  );
}

/** A member of an object literal, which may stand for a member of whatever type the literal must have. */
export function isKey(symbol: IndexedSymbol): boolean {
  return isMember(symbol) && symbol.owner === undefined && !isTypeKind(parentOf(symbol)?.kind ?? "class");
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
  return lineage
    .slice(1)
    .flatMap(({ value }) => (value.is === "instance" ? value.types : []))
    .filter(({ file }) => !isLibraryFile(file));
}

/** The types that extend or implement a type, directly or not, nearest first. */
export function subtypesOf(view: IndexView, type: IndexedSymbol): Relative[] {
  const found = declaredSubtypesOf(view, type);
  for (const implementer of implicitImplementers(view, type))
    if (!found.has(implementer)) found.set(implementer, false);
  return [...found].map(([symbol, isCertain]) => ({ symbol, isCertain }));
}

/** Each with whether that is certain. */
function declaredSubtypesOf(view: IndexView, type: IndexedSymbol): Map<IndexedSymbol, boolean> {
  const found = new Map<IndexedSymbol, boolean>([[type, true]]);
  for (const [base, isBaseCertain] of found) {
    for (const link of view.linksTo(base)) {
      const subtype = link.kind === "extends" ? extenderAt(view, link) : undefined;
      if (subtype && !found.has(subtype)) found.set(subtype, isBaseCertain && link.isCertain);
    }
  }
  found.delete(type);
  return found;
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
  const inherited = supertypes.flatMap((base) => counterpartsIn(view, base, member));
  const implemented = !implementsImplicitly
    ? []
    : view.symbolsNamed(member.name).filter((other) => {
        const contract = other === member ? undefined : containerOf(view, other);
        return (
          contract?.kind === "interface" &&
          implementersOf(view, type, contract).some((each) => methodOf(view, each, other) === member)
        );
      });
  return uniqueBy([...inherited, ...implemented], addressOf);
}

/** The members that may run when this one is called. */
export function overridesOf(view: IndexView, member: IndexedSymbol): Relative[] {
  const type = containerOf(view, member);
  if (!type || (member.file.language.modules.implementsImplicitly && type.kind !== "interface")) return [];
  const overrides = subtypesOf(view, type).flatMap(({ symbol, isCertain }) => {
    const promoted = isCertain ? undefined : methodOf(view, symbol, member);
    const own =
      typeof promoted === "object" && promoted !== member ? [promoted] : counterpartsIn(view, symbol, member);
    return own.map((override) => ({ symbol: override, isCertain }));
  });
  return uniqueBy(overrides, ({ symbol }) => symbol);
}

/** The members that a type itself declares under this one's name, without other overloads. */
export function counterpartsIn(view: IndexView, type: IndexedSymbol, member: IndexedSymbol): IndexedSymbol[] {
  const declared = view.resolver.members.declared([type], member.name);
  if (!member.file.language.modules.namesakes) return [...declared];
  const isHidden = (symbol: IndexedSymbol): boolean =>
    hasFlag(symbol, "static") && symbol.file.language.modules.namesakes === "overloads";
  const isGeneral = (symbol: IndexedSymbol): boolean =>
    hasFlag(symbol, "declaration") || containerOf(view, symbol)?.kind === "interface";
  const fitting = declared.filter(
    (other) =>
      !isHidden(other) && !isHidden(member) && mayBeOne(other, member, isGeneral(other) || isGeneral(member)),
  );
  const exact = fitting.filter((other) => typesOf(other).join() === typesOf(member).join());
  return exact.length > 0 ? exact : fitting;
}

/**
 * Whether two members of one name can be the same member. `acrossTypes` lets a field stand for a method
 * without parameters, as a record's does; and a type parameter, which has no name here, for any type.
 */
export function mayBeOne(a: IndexedSymbol, b: IndexedSymbol, acrossTypes?: boolean): boolean {
  const { namesakes } = a.file.language.modules;
  if (!namesakes) return true;
  const [own, theirs] = [typesOf(a), typesOf(b)];
  if (isRoutineKind(a.kind) !== isRoutineKind(b.kind))
    return acrossTypes === true && namesakes === "overloads" && own.length + theirs.length === 0;
  if (namesakes === "members") return true;
  const isAny = (type: string | undefined): boolean => type === undefined && acrossTypes !== undefined;
  return (
    own.length === theirs.length &&
    own.every((type, at) => type === theirs[at] || isAny(type) || isAny(theirs[at]))
  );
}

function typesOf({ parameterLists }: IndexedSymbol): (string | undefined)[] {
  return parameterLists?.[0]?.map(({ type }) => type?.replace(/^.*\.(?=\w)/, "")) ?? [];
}

function methodsOf(view: IndexView, contract: IndexedSymbol): IndexedSymbol[] {
  return [contract, ...supertypesOf(view, contract)].flatMap((each) =>
    each.file.childrenOf(each).filter(({ kind }) => kind === "method"),
  );
}

/** A type's own or promoted method that can stand for an interface's. */
function methodOf(
  view: IndexView,
  type: IndexedSymbol,
  wanted: IndexedSymbol,
): IndexedSymbol | "unknown" | undefined {
  const found = view.resolver.member({ is: "instance", types: [type] }, wanted.name);
  if (found.is !== "symbols") return found.is === "missing" ? undefined : "unknown";
  const arity = wanted.parameterLists?.[0]?.length;
  return found.symbols.find(
    (method) =>
      method.kind === "method" &&
      (method.parameterLists?.[0]?.length ?? arity) === arity &&
      (method.isRestricted || wanted.isRestricted || resultCountOf(method) === resultCountOf(wanted)),
  );
}

/** Types are not compared, as one may have several names. A result of unknown type shows only in the signature. */
function resultCountOf({ returns, signature }: IndexedSymbol): number {
  if (returns?.op === "tuple") return returns.items.length;
  return returns && returns.op !== "unknown"
    ? 1
    : Number(!signature.endsWith(")") || /\) \([^()]*\)$/.test(signature));
}

/** Of a type and those that embed it, the ones that have all of an interface's methods. */
function implementersOf(view: IndexView, type: IndexedSymbol, contract: IndexedSymbol): IndexedSymbol[] {
  if (type.file.language.family !== contract.file.language.family) return [];
  const methods = methodsOf(view, contract);
  return [type, ...declaredSubtypesOf(view, type).keys()].filter((each) =>
    methods.every((wanted) => methodOf(view, each, wanted)),
  );
}

function implicitImplementers(view: IndexView, contract: IndexedSymbol): IndexedSymbol[] {
  if (contract.kind !== "interface" || !contract.file.language.modules.implementsImplicitly) return [];
  const methods = methodsOf(view, contract).flatMap(({ name }) => view.symbolsNamed(name));
  const types = new Set(methods.flatMap((method) => containerOf(view, method) ?? []));
  return [...types]
    .flatMap((type) => implementersOf(view, type, contract))
    .filter((type) => type.kind !== "interface");
}
