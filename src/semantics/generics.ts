// Type parameters: binding them, and putting their arguments in their place.
import { isTypeKind } from "../model/facts.ts";
import type { FileOutline, IndexedSymbol } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import type { Resolver } from "./resolver.ts";
import {
  type Bindings,
  type Lazy,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  atLeast,
  constraintOf,
  intersectionOf,
  isGeneric,
  isUnresolved,
  mapAlternatives,
  unionOf,
  withoutMembers,
} from "./values.ts";

export function substitute(resolver: Resolver, value: Value, bindings: Bindings | undefined): Value {
  if (!bindings) return value;
  const inner = (part: Value): Value => substitute(resolver, part, bindings);
  const keepingOpen = (made: Value): Value => (value.isOpen ? atLeast(made) : made);
  if (value.variable !== undefined) return bindings.get(value.variable)?.() ?? value;
  if (value.pending) return computed(value.pending.on.map(inner), value.pending.compute);
  const later = (part: Lazy): Lazy => resolver.memo.lazy(UNKNOWN_VALUE, () => inner(part()));
  const composed = (own: Bindings | undefined, outer: Bindings | undefined): Bindings | undefined => {
    if (!own) return outer;
    const all = new Map(outer);
    for (const [name, bound] of own) all.set(name, later(bound));
    return all;
  };
  switch (value.is) {
    case "instance":
      // A type that is written in place sees the parameters around it. A named one has only its own.
      if (!value.types.every(({ kind }) => isTypeKind(kind)))
        return { ...value, bindings: composed(value.bindings, bindings) };
      return value.bindings ? { ...value, bindings: composed(value.bindings, undefined) } : value;
    case "symbols":
      return {
        ...value,
        bindings: composed(value.bindings, bindings),
        held: value.held && later(value.held),
      };
    case "callable":
    case "object":
    case "mapped":
      return { ...value, bindings: composed(value.bindings, bindings) };
    case "property":
      return { ...value, held: later(value.held) };
    case "foreign":
      return value.typeArguments ? { ...value, typeArguments: value.typeArguments.map(later) } : value;
    case "collection":
      return { ...value, element: inner(value.element), key: value.key && inner(value.key) };
    case "promise":
      return { ...value, result: inner(value.result) };
    case "tuple":
      return { ...value, items: value.items.map(inner) };
    case "intersection":
      return keepingOpen(withoutMembers(intersectionOf(value.items.map(inner)), value.without));
    case "union":
      return unionOf(value.items.map(inner));
    default:
      return value;
  }
}

/** What `compute` makes of the operands now, and will make of them once their type parameters are bound. */
export function computed(operands: readonly Value[], compute: (operands: readonly Value[]) => Value): Value {
  if (!operands.some((operand) => isGeneric(operand) || alternativesOf(operand).some(isGeneric)))
    return compute(operands);
  const meanwhile = compute(operands.map((operand) => mapAlternatives(operand, constraintOf)));
  return { ...atLeast(meanwhile), variable: undefined, pending: { on: operands, compute } };
}

export interface TypeParameter {
  readonly name: string;
  readonly value: Lazy;
  readonly fallback?: Term | undefined;
}

export function typeParametersOf(resolver: Resolver, type: IndexedSymbol | undefined): TypeParameter[] {
  const found: TypeParameter[] = [];
  for (const term of type?.typeParameters ?? []) {
    const value = (): Value => resolver.valueOf(term, (type as IndexedSymbol).file);
    const name = term.op === "variable" ? term.name : value().variable;
    const fallback = term.op === "variable" ? term.fallback : undefined;
    if (name !== undefined && found.every((each) => each.name !== name))
      found.push({ name, value, fallback });
  }
  return found;
}

/** A parameter that gets no argument has its default. */
export function withTypeArguments(resolver: Resolver, generic: Value, given: readonly Lazy[]): Value {
  if (isGeneric(generic)) return generic;
  return mapAlternatives(generic, (value) => {
    if (value.is !== "instance")
      return isUnresolved(value) ? UNKNOWN_VALUE : { ...value, typeArguments: given };
    const type = value.types.find(({ typeParameters }) => typeParameters);
    if (!type) return value;
    const bindings = new Map<string, Lazy>();
    for (const [position, { name, fallback }] of typeParametersOf(resolver, type).entries()) {
      const earlier = fallback && !given[position] ? new Map(bindings) : undefined;
      const byDefault =
        earlier && (() => substitute(resolver, resolver.valueOf(fallback, type.file), earlier));
      const bound = given[position] ?? byDefault;
      if (bound) bindings.set(name, bound);
    }
    return bindings.size > 0 ? { ...value, bindings } : value;
  });
}

/** The value of a term that stands inside a signature or an object. */
export function termIn(
  resolver: Resolver,
  { file, bindings }: { readonly file: FileOutline; readonly bindings?: Bindings | undefined },
  term: Term | undefined,
): Value {
  return substitute(resolver, resolver.valueOf(term, file), bindings);
}
