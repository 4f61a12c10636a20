import { uniqueBy } from "../base/collections.ts";
import type { Parameter, SymbolFact } from "../model/facts.ts";
import type { Language } from "../model/language.ts";
import type { Term } from "../model/terms.ts";
import type { FileOutline, IndexedSymbol } from "../model/outline.ts";

/** What a term turns out to be, once other files are taken into account. */
export type Value = PlainValue & {
  /** The key of the type parameter that it stands for, of which it is the constraint. */
  readonly variable?: string | undefined;
};

/** What to put in the place of a type parameter; undefined leaves it. Only `check` follows these. */
export type Bindings = (variable: Value) => Value | undefined;

/** Its types are worked out when they are asked for. */
export interface TypedSignature {
  readonly variables: readonly string[];
  readonly parameters: readonly Parameter[];
  typeAt(position: number): Value;
  /** Whether a type argument may have made the parameter one that needs no argument. */
  mayBeVoid(position: number): boolean;
  returns(): Value;
}

type PlainValue =
  | { readonly is: "unknown" }
  | { readonly is: "nothing" }
  /** A name that was looked up in all the places where it could be, and is not there. */
  | { readonly is: "missing"; readonly name: string; readonly from?: Value }
  /** Something of a library's or the language's, by its dotted name: `os.path.join`. */
  | { readonly is: "external"; readonly name: string }
  /** A value whose type is external. It may be a project's subtype at run time. */
  | { readonly is: "foreign"; readonly name: string }
  | { readonly is: "builtin"; readonly name: string }
  | { readonly is: "module"; readonly scope: string; readonly language: Language }
  /** The declarations of one thing: overloads, accessors, twins under `if`, or merged declarations. */
  | {
      readonly is: "symbols";
      readonly symbols: readonly IndexedSymbol[];
      readonly bindings?: Bindings | undefined;
    }
  | {
      readonly is: "instance";
      readonly types: readonly IndexedSymbol[];
      readonly isSuper?: boolean;
      readonly bindings?: Bindings | undefined;
    }
  | { readonly is: "callable"; readonly returns: Value; readonly signature?: TypedSignature }
  | { readonly is: "object"; readonly members: ReadonlyMap<string, () => Value> }
  | { readonly is: "collection"; readonly element: Value; readonly key?: Value; readonly name?: string }
  | { readonly is: "promise"; readonly result: Value }
  | { readonly is: "tuple"; readonly items: readonly Value[] }
  | { readonly is: "intersection"; readonly items: readonly Value[] }
  /** At least two different items, none of them a union. */
  | { readonly is: "union"; readonly items: readonly Value[] };

export type SymbolTerms = Pick<SymbolFact, "holds" | "returns" | "bases">;

/** The resolver, as its parts call back into it. */
export interface Evaluation {
  evaluate(term: Term, file: FileOutline): Value;
  member(of: Value, name: string): Value;
  instance(type: Value): Value;
  /** What a variable, field or getter gives when it is read, or what a value of an alias is. */
  held(symbol: IndexedSymbol): Value;
  read(value: Value): Value;
  termsOf(symbol: IndexedSymbol): SymbolTerms;
}

export const UNKNOWN_VALUE: Value = { is: "unknown" };
export const NOTHING_VALUE: Value = { is: "nothing" };

const MAX_UNION = 24;

export function symbolsValue(symbols: readonly IndexedSymbol[]): Value {
  return { is: "symbols", symbols };
}

export function alternativesOf(value: Value): readonly Value[] {
  return value.is === "union" ? value.items : [value];
}

export function unionOf(values: readonly Value[]): Value {
  if (values.length === 1) return values[0] ?? UNKNOWN_VALUE;
  const items: Value[] = [];
  for (const value of values.flatMap(alternativesOf)) {
    if (value.is === "nothing") continue;
    const twin = items.findIndex((item) => isSame(item, value));
    const earlier = items[twin];
    if (earlier) items[twin] = merge(earlier, value);
    else items.push(value);
  }
  if (items.length > MAX_UNION) return UNKNOWN_VALUE;
  return items.length > 1 ? { is: "union", items } : (items[0] ?? NOTHING_VALUE);
}

/** Applies `step` to each thing that a value may be. */
export function mapAlternatives(value: Value, step: (value: Value) => Value): Value {
  return value.is === "union" ? unionOf(value.items.map(step)) : step(value);
}

/** Declarations of one name in one scope are one thing. */
export function areTwins(a: IndexedSymbol | undefined, b: IndexedSymbol | undefined): boolean {
  return a?.qualifiedName === b?.qualifiedName && a?.file.scope === b?.file.scope;
}

function isSame(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.is !== b.is || a.variable !== b.variable) return false;
  if (a.is === "symbols" && b.is === "symbols") return areTwins(a.symbols[0], b.symbols[0]);
  if (a.is === "instance" && b.is === "instance")
    return areTwins(a.types[0], b.types[0]) && a.isSuper === b.isSuper;
  if (a.is === "module" && b.is === "module") return a.scope === b.scope;
  return a.is !== "collection" && "name" in a && "name" in b && a.name === b.name;
}

function merge(a: Value, b: Value): Value {
  const joined = (...symbols: IndexedSymbol[]): IndexedSymbol[] =>
    uniqueBy(symbols, (symbol) => `${symbol.key} ${symbol.file.path}`);
  if (a.is === "symbols" && b.is === "symbols")
    return { ...a, symbols: joined(...a.symbols, ...b.symbols), bindings: either(a.bindings, b.bindings) };
  return a.is === "instance" && b.is === "instance"
    ? { ...a, types: joined(...a.types, ...b.types), bindings: either(a.bindings, b.bindings) }
    : a;
}

function either(a: Bindings | undefined, b: Bindings | undefined): Bindings | undefined {
  if (a === b) return a;
  return (variable) => {
    const [first, second] = [a?.(variable), b?.(variable)];
    return (first ?? second) && unionOf([first ?? UNKNOWN_VALUE, second ?? UNKNOWN_VALUE]);
  };
}
