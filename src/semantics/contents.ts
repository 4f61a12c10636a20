// What comes out of a value that is indexed, looped over or awaited.
import type { Protocols } from "../model/language.ts";
import { substitute, termIn } from "./generics.ts";
import type { Resolver } from "./resolver.ts";
import { resultType, signaturesOf } from "./signatures.ts";
import {
  type Instance,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  atLeast,
  isGeneric,
  isUnresolved,
  mapAlternatives,
  unionOf,
} from "./values.ts";

const MAX_PROMISES = 3;

export function elementOf(resolver: Resolver, whole: Value, key?: Value): Value {
  const index = key && resolver.unaliased(key);
  const names = index?.is === "builtin" ? index.literals : undefined;
  return takeFrom(resolver, whole, (value) => {
    if (value.is === "collection") return value.element;
    if (value.is === "tuple") return unionOf(value.items);
    const named = names?.map((name) => resolver.member(value, name));
    if (named && !named.some(isUnresolved)) return resolver.read(unionOf(named));
    if (value.is === "mapped") return termIn(resolver, value, value.term.to);
    if (value.is === "object") {
      // Another part of an intersection may have that key.
      if (named) return named.every(({ is }) => is === "missing") ? undefined : UNKNOWN_VALUE;
      const { others, items } = value.term;
      return others || items.length > 0
        ? unionOf((others ? [others] : items).map((term) => termIn(resolver, value, term)))
        : undefined;
    }
    return value.is === "instance" ? resultOfMethod(resolver, value, "index") : undefined;
  });
}

export function itemOf(resolver: Resolver, whole: Value, index: number): Value {
  return mapAlternatives(resolver.read(whole), (each) => {
    const item = takeFrom(resolver, each, (value) => (value.is === "tuple" ? value.items[index] : undefined));
    const iterated = isUnresolved(item) && !isGeneric(item) ? iteratedOf(resolver, each) : item;
    return isUnresolved(iterated) && !isGeneric(iterated) ? elementOf(resolver, each) : iterated;
  });
}

export function keyOf(resolver: Resolver, whole: Value): Value {
  return takeFrom(resolver, whole, (value) => (value.is === "collection" ? value.key : undefined));
}

export function iteratedOf(resolver: Resolver, whole: Value, isIterator = false): Value {
  return takeFrom(resolver, whole, (value) => {
    if (value.is === "collection") return value.key ?? value.element;
    if (value.is === "tuple") return unionOf(value.items);
    if (value.is !== "instance") return undefined;
    // The term does not say which kind of loop it is.
    const { iterate, iterateLater } = protocolsOf(value) ?? {};
    const has = (name: string | undefined): boolean =>
      name !== undefined && resolver.member(value, name).is === "symbols";
    if (has(iterateLater) && has(iterate)) return UNKNOWN_VALUE;
    const yielded = argumentOf(resolver, value, "iterables");
    const method = !yielded && !isIterator && resultOfMethod(resolver, value, "iterate");
    if (method) return iteratedOf(resolver, method, true);
    return yielded ?? resultOfMethod(resolver, value, "next");
  });
}

export function awaitedOf(resolver: Resolver, whole: Value, depth = 0): Value {
  const isPromised = (result: Value): boolean =>
    !isGeneric(result) && alternativesOf(result).some(({ is }) => is === "promise");
  return mapAlternatives(resolver.read(whole), (each) => {
    const result = takeFrom(
      resolver,
      each,
      (value) => {
        if (value.is === "promise")
          return depth < MAX_PROMISES && isPromised(value.result)
            ? awaitedOf(resolver, value.result, depth + 1)
            : value.result;
        return value.is === "instance" ? argumentOf(resolver, value, "awaitables") : undefined;
      },
      (value) => value,
    );
    // A type that is not read, or has a `then` of its own, decides what awaiting it gives.
    const isThenable = (value: Value): boolean =>
      value.is === "foreign" ||
      value.is === "external" ||
      (value.is === "instance" && resolver.member(value, "then").is === "symbols");
    return alternativesOf(result).some(isThenable) && resolver.unaliased(each).is !== "promise"
      ? UNKNOWN_VALUE
      : result;
  });
}

/** Looks through variables, aliases and bases for something that `take` has an answer for. */
function takeFrom(
  resolver: Resolver,
  whole: Value,
  take: (value: Value) => Value | undefined,
  otherwise: (value: Value) => Value = () => UNKNOWN_VALUE,
): Value {
  return mapAlternatives(resolver.unaliased(whole), (value) => {
    if (value.is === "nothing") return value;
    const bases =
      value.is === "instance" ? resolver.members.lineage(value).map((each) => each.value) : [value];
    const parts = bases.flatMap((each) =>
      each.is === "intersection" ? each.items.map((item) => resolver.unaliased(item)) : each,
    );
    for (const part of [
      ...parts.filter(({ is }) => is !== "instance"),
      ...parts.filter(({ is }) => is === "instance").slice(0, 2),
    ]) {
      const taken = isUnresolved(part) ? undefined : take(part);
      if (taken) return value.isOpen ? atLeast(taken) : taken;
    }
    return otherwise(value);
  });
}

/** The first type argument of the ancestor that the language names for this purpose. */
function argumentOf(
  resolver: Resolver,
  instance: Instance,
  purpose: "iterables" | "awaitables",
): Value | undefined {
  const names = protocolsOf(instance)?.[purpose];
  for (const { value } of names ? resolver.members.lineage(instance) : []) {
    if (value.is === "foreign" && names?.includes(value.name.slice(value.name.lastIndexOf(".") + 1)))
      return value.typeArguments?.[0]?.();
    const type = value.is === "instance" ? value.types.find(({ name }) => names?.includes(name)) : undefined;
    const parameter = type?.typeParameters?.[0];
    if (parameter && value.is === "instance")
      return substitute(resolver, resolver.valueOf(parameter, type.file), value.bindings);
  }
  return undefined;
}

/** By its first overload: an index method's second takes slices. With more, the key decides. */
function resultOfMethod(
  resolver: Resolver,
  instance: Instance,
  purpose: "iterate" | "next" | "index",
): Value | undefined {
  const name = protocolsOf(instance)?.[purpose];
  const method = name === undefined ? undefined : resolver.member(instance, name);
  const [first, ...others] = (method?.is === "symbols" && signaturesOf(resolver, method)) || [];
  if (!first) return undefined;
  return others.length > 1 ? atLeast(resultType(resolver, first)) : resultType(resolver, first);
}

function protocolsOf({ types }: Instance): Protocols | undefined {
  return types[0]?.file.language.modules.protocols;
}
