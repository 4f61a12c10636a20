import { uniqueBy } from "../base/collections.ts";
import { hasFlag, isRoutineKind } from "../model/facts.ts";
import type { Language } from "../model/language.ts";
import type { FileOutline, IndexedSymbol } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";

/** What a term turns out to be, once other files are taken into account. */
export type Value = PlainValue & {
  /** It has at least the members that it shows, so a miss proves nothing. */
  readonly isOpen?: boolean | undefined;
  /** It is open as it is also of a type that could not be read, and not just for its subtypes. */
  readonly hasUnreadPart?: boolean | undefined;
  /** The type parameter that it stands for. Until that is bound, the rest is its constraint. */
  readonly variable?: string | undefined;
  /** The default of that parameter. */
  readonly fallback?: Lazy | undefined;
  /** It is computed from type parameters, and must be computed again once they are bound. */
  readonly pending?:
    | { readonly on: readonly Value[]; readonly compute: (operands: readonly Value[]) => Value }
    | undefined;
  /** Written after a function or a type that is not ours to look into. */
  readonly typeArguments?: readonly Lazy[] | undefined;
};

/** Types are recursive, so their parts are worked out when they are asked for. */
export type Lazy = () => Value;

/** What stands in the place of each type parameter. */
export type Bindings = ReadonlyMap<string, Lazy>;

/** A term, with what its type parameters are where it is used. */
interface Closure<Op extends Term["op"]> {
  readonly term: Extract<Term, { op: Op }>;
  readonly file: FileOutline;
  readonly bindings?: Bindings | undefined;
}

type PlainValue =
  | { readonly is: "unknown" }
  | { readonly is: "nothing" }
  /** A name that was looked up in all the places where it could be, and is not there. */
  | { readonly is: "missing"; readonly name: string; readonly from?: Value }
  /** Something of a library's or the language's that was not read, by its dotted name: `os.path.join`. */
  | { readonly is: "external"; readonly name: string }
  /** A value whose type is external. It may be a project's subtype at run time. */
  | { readonly is: "foreign"; readonly name: string }
  | {
      readonly is: "builtin";
      readonly name: string;
      /** It is one of these. */
      readonly literals?: readonly string[] | undefined;
      /** It is the name of a member of this. */
      readonly keyOf?: Value | undefined;
    }
  | { readonly is: "module"; readonly scope: string; readonly language: Language }
  /** The declarations of one thing: overloads, accessors, twins under `if`, or merged declarations. */
  | {
      readonly is: "symbols";
      readonly symbols: readonly IndexedSymbol[];
      readonly bindings?: Bindings | undefined;
      /** What they hold here, where a mapped type has changed that. */
      readonly held?: Lazy | undefined;
    }
  /** A member or a parameter that is there, and is no symbol. */
  | { readonly is: "property"; readonly held: Lazy }
  | {
      readonly is: "instance";
      readonly types: readonly IndexedSymbol[];
      readonly isSuper?: boolean;
      readonly bindings?: Bindings | undefined;
    }
  | ({ readonly is: "callable" } & Closure<"callable">)
  | ({ readonly is: "object" } & Closure<"object">)
  | ({ readonly is: "mapped" } & Closure<"mapped">)
  | {
      readonly is: "collection";
      readonly element: Value;
      readonly key?: Value | undefined;
      readonly name?: string | undefined;
    }
  | { readonly is: "promise"; readonly result: Value }
  | { readonly is: "tuple"; readonly items: readonly Value[] }
  | {
      readonly is: "intersection";
      readonly items: readonly Value[];
      /** Members of the items that it lacks. With these, one item may stand alone. */
      readonly without?: readonly string[] | undefined;
    }
  /** At least two different items, none of them a union. */
  | { readonly is: "union"; readonly items: readonly Value[] };

export type ValueOf<Kind extends Value["is"]> = Extract<Value, { is: Kind }>;
export type Instance = ValueOf<"instance">;
export type Module = ValueOf<"module">;

export const UNKNOWN_VALUE: Value = { is: "unknown" };
export const NOTHING_VALUE: Value = { is: "nothing" };

const MAX_UNION = 64;

export function symbolsValue(symbols: readonly IndexedSymbol[]): ValueOf<"symbols"> {
  return { is: "symbols", symbols };
}

export function alternativesOf(value: Value): readonly Value[] {
  return value.is === "union" ? value.items : [value];
}

export function unionOf(values: readonly Value[]): Value {
  if (values.length === 1) return values[0] ?? UNKNOWN_VALUE;
  const items: Value[] = [];
  for (const value of values.flatMap((each) => (isGeneric(each) ? each : alternativesOf(each)))) {
    if (value.is === "nothing" && !isGeneric(value)) continue;
    const twin = items.findIndex((item) => isSame(item, value));
    const earlier = items[twin];
    if (earlier) items[twin] = merge(earlier, value);
    else if (items.push(value) > MAX_UNION) return UNKNOWN_VALUE;
  }
  return items.length > 1 ? { is: "union", items } : (items[0] ?? NOTHING_VALUE);
}

export function intersectionOf(values: readonly Value[]): Value {
  const isKnown = (value: Value): boolean => isGeneric(value) || !isUnresolved(value);
  const items = values.filter((value) => isKnown(value) && value.is !== "nothing");
  const whole: Value = items.length > 1 ? { is: "intersection", items } : (items[0] ?? UNKNOWN_VALUE);
  if (values.every(isKnown)) return whole;
  return items.length === 0 ? UNKNOWN_VALUE : { ...atLeast(whole), hasUnreadPart: true };
}

export function withoutMembers(whole: Value, names: readonly string[] | undefined): Value {
  if (!names || (isUnresolved(whole) && !isGeneric(whole))) return whole;
  return {
    is: "intersection",
    items: [whole],
    without: names,
    isOpen: whole.isOpen,
    hasUnreadPart: whole.hasUnreadPart,
  };
}

/** Applies `step` to each thing that a value may be. */
export function mapAlternatives(value: Value, step: (value: Value) => Value): Value {
  if (value.is !== "union") return step(value);
  return unionOf(value.items.map((item) => mapAlternatives(item, step)));
}

/** A value that has the members of `known`, and may have more. */
export function atLeast(known: Value): Value {
  if (known.is === "union" && !isGeneric(known)) return { is: "union", items: known.items.map(atLeast) };
  if (known.isOpen || known.is === "nothing") return known;
  return (isUnresolved(known) || known.is === "external") && !isGeneric(known)
    ? UNKNOWN_VALUE
    : { ...known, isOpen: true };
}

/** What `atLeast` was given, where only a subtype could have more; undefined for any other value. */
export function knownPartOf(value: Value): Value | undefined {
  return value.isOpen && !value.hasUnreadPart ? { ...value, isOpen: false } : undefined;
}

export function isUnresolved({ is }: Value): boolean {
  return is === "unknown" || is === "missing";
}

export function isGeneric(value: Value): boolean {
  return value.variable !== undefined || value.pending !== undefined;
}

/** What is known of a value while its type parameters are not bound. */
export function constraintOf(value: Value): Value {
  return isGeneric(value)
    ? { ...value, variable: undefined, fallback: undefined, pending: undefined }
    : value;
}

/** The language's own name for the type of a built-in value. */
export function builtinNameOf(value: Value): string | undefined {
  if (value.is === "promise" || value.is === "tuple") return value.is;
  return value.is === "builtin" || value.is === "collection" ? value.name : undefined;
}

/** Whether reading the symbol gives some other value, rather than the declaration itself. */
export function holdsValue(symbol: IndexedSymbol): boolean {
  if (isRoutineKind(symbol.kind)) return hasFlag(symbol, "getter");
  return symbol.kind === "variable" || symbol.kind === "constant" || symbol.kind === "field";
}

/** Where types and values have separate names, a call means a global of this name. */
export function isOnlyType(value: Value): boolean {
  const isApart = ({ kind, file }: IndexedSymbol): boolean =>
    (kind === "interface" || kind === "type") && file.language.modules.keepsNamesApart === true;
  return value.is === "symbols" && value.symbols.every(isApart);
}

/** Those that pass the test, or all if none does. */
export function preferring<T>(items: readonly T[], test: (item: T) => boolean): readonly T[] {
  if (items.length === 1) return items;
  const preferred = items.filter(test);
  return preferred.length > 0 ? preferred : items;
}

/** Declarations of one name in one scope are one thing. */
export function areTwins(a: IndexedSymbol | undefined, b: IndexedSymbol | undefined): boolean {
  return a?.qualifiedName === b?.qualifiedName && a?.file.scope === b?.file.scope;
}

export function isSameType(a: Value, b: Value): boolean {
  if (a.is === "foreign" && b.is === "foreign") return a.name === b.name;
  if (a.is !== "instance" || b.is !== "instance") return false;
  const [one, other] = [a.types[0], b.types[0]];
  // Where names are overloaded, `Base` and `Base<T>` can be two types.
  const isOverloaded = one?.file.language.modules.namesakes === "overloads";
  return (
    areTwins(one, other) && (!isOverloaded || one.typeParameters?.length === other?.typeParameters?.length)
  );
}

function isSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.is !== b.is || a.variable !== b.variable || a.pending || b.pending) return false;
  if (a.is === "unknown" || a.is === "property" || a.is === "promise" || a.variable !== undefined)
    return true;
  if (a.is === "symbols" && b.is === "symbols") return areTwins(a.symbols[0], b.symbols[0]);
  if (a.is === "instance" && b.is === "instance") return isSameType(a, b) && a.isSuper === b.isSuper;
  if (a.is === "module" && b.is === "module") return a.scope === b.scope;
  if (a.is === "collection" && b.is === "collection") return a.name === b.name && !a.key === !b.key;
  return "name" in a && "name" in b && a.name === b.name;
}

function merge(a: Value, b: Value): Value {
  if (a === b || a.variable !== undefined) return a;
  const isOpen = a.isOpen || b.isOpen;
  const joined = (...symbols: IndexedSymbol[]): IndexedSymbol[] =>
    uniqueBy(symbols, (symbol) => `${symbol.key} ${symbol.file.path}`);
  if (a.is === "symbols" && b.is === "symbols")
    return { ...a, isOpen, symbols: joined(...a.symbols, ...b.symbols), bindings: either(a, b) };
  if (a.is === "instance" && b.is === "instance")
    return { ...a, isOpen, types: joined(...a.types, ...b.types), bindings: either(a, b) };
  if (a.is === "property" && b.is === "property")
    return { ...a, isOpen, held: () => unionOf([a.held(), b.held()]) };
  if (a.is === "promise" && b.is === "promise")
    return { ...a, isOpen, result: unionOf([a.result, b.result]) };
  if (a.is === "collection" && b.is === "collection")
    return {
      ...a,
      isOpen,
      element: unionOf([a.element, b.element]),
      key: a.key && b.key && unionOf([a.key, b.key]),
    };
  if (a.is !== "builtin" || b.is !== "builtin") return a;
  const literals = a.literals && b.literals && [...new Set([...a.literals, ...b.literals])];
  return { is: "builtin", name: a.name, isOpen, literals };
}

function either(
  { bindings: a }: { bindings?: Bindings | undefined },
  { bindings: b }: { bindings?: Bindings | undefined },
): Bindings | undefined {
  if (a === b || !a || !b) return a ?? b;
  const both = new Map(b);
  for (const [name, first] of a) {
    const second = b.get(name);
    both.set(name, second && second !== first ? () => unionOf([first(), second()]) : first);
  }
  return both;
}
