// What the type parameters of a type must be, for a value to be of that type.
import { awaitedOf, elementOf, itemOf, iteratedOf, keyOf } from "./contents.ts";
import { ancestorLike, fit } from "./fits.ts";
import { termIn } from "./generics.ts";
import type { Resolver } from "./resolver.ts";
import { parameterType, resultType, signaturesOf } from "./signatures.ts";
import {
  type Lazy,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  isGeneric,
  isSameType,
  isUnresolved,
  unionOf,
} from "./values.ts";

/** How far into nested types inference looks. */
const MAX_DEPTH = 4;

/** The type parameters that a type mentions, near enough to its surface to be inferred. */
export function variablesIn(
  resolver: Resolver,
  type: Value,
  found = new Map<string, Value>(),
  depth = 0,
): Map<string, Value> {
  if (type.variable !== undefined) return found.set(type.variable, type);
  if (depth < MAX_DEPTH)
    for (const part of partsOf(resolver, type)) variablesIn(resolver, part, found, depth + 1);
  return found;
}

function partsOf(resolver: Resolver, type: Value): readonly Value[] {
  if (type.pending) return type.pending.on;
  switch (type.is) {
    case "instance":
      return [...(type.bindings?.values() ?? [])].map((bound) => bound());
    case "foreign":
      return type.typeArguments?.map((each) => each()) ?? [];
    case "collection":
      return type.key ? [type.element, type.key] : [type.element];
    case "promise":
      return [type.result];
    case "callable":
      return [type.term.of, type.term.guards ?? [], type.term.args ?? []]
        .flat()
        .map((term) => termIn(resolver, type, term));
    case "object":
      return [type.term.items, type.term.others ?? []].flat().map((term) => termIn(resolver, type, term));
    case "mapped":
      return [type.term.of, type.term.to].map((term) => termIn(resolver, type, term));
    default:
      return "items" in type ? type.items : [];
  }
}

/** The parts of `given` that stand where `type` has the variable. */
export function infer(resolver: Resolver, name: string, type: Value, given: Lazy, depth = 0): Value[] {
  if (type.variable !== undefined) return type.variable === name ? [given()] : [];
  if (type.pending || depth > MAX_DEPTH || !variablesIn(resolver, type).has(name)) return [];
  const within = (part: Value | undefined, take: Lazy): Value[] =>
    part ? infer(resolver, name, part, take, depth + 1) : [];
  const value = given();
  if (value.is === "nothing" || (isUnresolved(value) && !isGeneric(value))) return [value];
  if (type.is === "union") return inferInUnion(resolver, name, type.items, value, depth);
  if (type.is === "intersection") return type.items.flatMap((item) => within(item, given));
  if (value.is === "union" && !isGeneric(value))
    return [unionOf(value.items.flatMap((item) => infer(resolver, name, type, () => item, depth)))];
  switch (type.is) {
    case "collection":
      return type.key
        ? [
            ...within(type.key, () => keyOf(resolver, value)),
            ...within(type.element, () => elementOf(resolver, value)),
          ]
        : within(type.element, () => iteratedOf(resolver, value));
    case "promise":
      return within(type.result, () => awaitedOf(resolver, value));
    case "tuple":
      return type.items.flatMap((item, index) => within(item, () => itemOf(resolver, value, index)));
    case "foreign":
      return (type.typeArguments ?? []).flatMap((each, index) =>
        within(each(), (isSameType(type, value) && value.typeArguments?.[index]) || (() => UNKNOWN_VALUE)),
      );
    case "instance": {
      const twin = ancestorLike(resolver, value, type);
      if (twin)
        return [...(type.bindings ?? [])].flatMap(([key, bound]) =>
          within(bound(), twin.bindings?.get(key) ?? (() => UNKNOWN_VALUE)),
        );
      const meant = resolver.unaliased(type);
      if (meant !== type) return infer(resolver, name, meant, given, depth + 1);
      break;
    }
    default:
  }
  return inferByShape(resolver, type, resolver.unaliased(value), within);
}

/** From a function's signature, from a method, or from the members of an object that is written in place. */
function inferByShape(
  resolver: Resolver,
  type: Value,
  value: Value,
  within: (part: Value | undefined, take: Lazy) => Value[],
): Value[] {
  const wanted = signaturesOf(resolver, type)?.at(-1);
  const actual = wanted && signaturesOf(resolver, value)?.at(-1);
  if (wanted && actual) {
    const { guards, args = [] } = wanted.term;
    const results = [
      ...within(resultType(resolver, wanted), () => resultType(resolver, actual)),
      ...within(guards && termIn(resolver, wanted, guards), () =>
        termIn(resolver, actual, actual.term.guards),
      ),
    ];
    if (results.length > 0) return results;
    return args.flatMap((_, at) =>
      within(parameterType(resolver, wanted, at), () => parameterType(resolver, actual, at)),
    );
  }
  if (type.is === "instance" && value.is === "instance") {
    // A type may be met by its methods alone.
    const methods = type.types
      .flatMap((each) => resolver.members.childrenOf(each))
      .filter(({ kind }) => kind === "method");
    const resultOn = (owner: Value, name: string): Value => {
      const [signature] = signaturesOf(resolver, resolver.member(owner, name)) ?? [];
      return signature ? resultType(resolver, signature) : UNKNOWN_VALUE;
    };
    const [first] = methods;
    return first ? within(resultOn(type, first.name), () => resultOn(value, first.name)) : [];
  }
  const others = type.is === "object" && type.term.others;
  if (others) return within(termIn(resolver, type, others), () => elementOf(resolver, value));
  const names = value.is === "object" ? value.term.names : type.is === "object" ? type.term.names : [];
  const memberOf = (whole: Value, key: string): Value => resolver.read(resolver.member(whole, key));
  return names.flatMap((key) => within(memberOf(type, key), () => memberOf(value, key)));
}

/** In `T | Promise<T>`, each thing that the value may be goes to the alternative of its own shape, or else to `T`. */
function inferInUnion(
  resolver: Resolver,
  name: string,
  items: readonly Value[],
  value: Value,
  depth: number,
): Value[] {
  const shaped = items.filter((item) => item.variable === undefined);
  const isBare = items.some((item) => item.variable === name);
  const inferred = (isGeneric(value) ? [value] : alternativesOf(value)).flatMap((each) => {
    const suited = shaped.filter((item) => {
      const verdict = fit(resolver, each, item);
      return isBare ? verdict === "yes" || (item.is === each.is && item.is !== "instance") : verdict !== "no";
    });
    if (suited.length === 0) return isBare ? [each] : [];
    const found = suited.flatMap((item) => infer(resolver, name, item, () => each, depth + 1));
    return found.find((part) => !isUnresolved(part)) ?? found;
  });
  return inferred.length > 0 ? [unionOf(inferred)] : [];
}
