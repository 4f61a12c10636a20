// Whether a value is of a type, as far as that tells overloads and the alternatives of a union apart.
import type { IndexedSymbol } from "../model/outline.ts";
import { termIn } from "./generics.ts";
import type { Resolver } from "./resolver.ts";
import { signaturesOf } from "./signatures.ts";
import { type Instance, type Value, type ValueOf, isSameType, isUnresolved } from "./values.ts";

export type Fit = "yes" | "maybe" | "no";

const MAX_DEPTH = 3;
const BUILT_IN: ReadonlySet<Value["is"]> = new Set(["builtin", "collection", "tuple", "promise", "callable"]);

export function worstOf(verdicts: readonly Fit[]): Fit {
  return verdicts.includes("no") ? "no" : verdicts.includes("maybe") ? "maybe" : "yes";
}

function bestOf(verdicts: readonly Fit[]): Fit {
  return verdicts.includes("yes") ? "yes" : verdicts.includes("maybe") ? "maybe" : "no";
}

export function fit(resolver: Resolver, given: Value, wanted: Value, depth = 0): Fit {
  if (wanted.is === "unknown" && wanted.variable !== undefined) return "yes";
  if (depth > MAX_DEPTH) return "maybe";
  const [value, type] = [resolver.unaliased(given), resolver.unaliased(wanted)];
  const inner = (a: Value, b: Value): Fit => fit(resolver, a, b, depth + 1);
  if (isUnresolved(value) || isUnresolved(type) || value.is === "nothing") return "maybe";
  if (value.is === "union") {
    const [first = "maybe", ...others] = value.items.map((item) => inner(item, type));
    return others.every((each) => each === first) ? first : "maybe";
  }
  if (type.is === "union") return bestOf(type.items.map((item) => inner(value, item)));
  if (type.is === "intersection") return worstOf(type.items.map((item) => inner(value, item)));
  // An intersection, or the keys of something, may come to nothing.
  if (type.is === "nothing" && (value.is === "intersection" || (value.is === "builtin" && value.keyOf)))
    return "maybe";
  if (value.is === "intersection") return bestOf(value.items.map((item) => inner(item, type)));
  if (value.is === "object" && type.is === "object" && type.term.others && type.term.names.length === 0)
    return "yes";
  if (value.is === "object" && (type.is === "object" || type.is === "instance"))
    return fitOfLiteral(resolver, value, type, inner);
  switch (type.is) {
    case "nothing":
      return "no";
    case "builtin":
      if (value.is === "builtin") return fitOfBuiltin(resolver, value, type);
      return BUILT_IN.has(value.is) || value.is === "object" || isPlainInstance(resolver, value)
        ? "no"
        : "maybe";
    case "callable": {
      const signatures = signaturesOf(resolver, value);
      if (!signatures) return "maybe";
      return signatures.some(({ term }) => term.guards || !type.term.guards) ? "yes" : "no";
    }
    case "collection":
      if (value.is === "collection")
        return isUnresolved(type.element) || inner(value.element, type.element) === "yes" ? "yes" : "maybe";
      return value.is === "callable" || value.is === "promise" || value.is === "object" ? "no" : "maybe";
    case "promise":
      return value.is === "promise"
        ? "yes"
        : BUILT_IN.has(value.is) || value.is === "object"
          ? "no"
          : "maybe";
    case "tuple":
      return value.is === "builtin" || value.is === "callable" || value.is === "object" ? "no" : "maybe";
    case "instance":
      return fitOfInstance(resolver, value, type);
    case "object": {
      const tags = type.term.names.map((name) =>
        inner(resolver.member(value, name), resolver.member(type, name)),
      );
      return type.term.others || BUILT_IN.has(value.is) ? "maybe" : worstOf(tags);
    }
    case "foreign":
      return value.is === "foreign" && value.name === type.name ? "yes" : "maybe";
    default:
      return "maybe";
  }
}

function fitOfBuiltin(resolver: Resolver, value: ValueOf<"builtin">, type: ValueOf<"builtin">): Fit {
  if (value.name !== type.name) return "no";
  const { literals, keyOf } = type;
  if (!literals && !keyOf) return "yes";
  const verdicts = value.literals?.map((literal): Fit => {
    // An open type is only a guess at a type parameter, such as its default.
    if (!keyOf) return literals?.includes(literal) ? "yes" : type.isOpen ? "maybe" : "no";
    const { is } = resolver.member(keyOf, literal);
    return is === "missing" ? "no" : is === "unknown" ? "maybe" : "yes";
  });
  return verdicts?.every((each) => each === verdicts[0]) ? (verdicts[0] ?? "maybe") : "maybe";
}

/** An object that is written in place is ruled out only by a tag of the wrong value. */
function fitOfLiteral(
  resolver: Resolver,
  value: ValueOf<"object">,
  type: Value,
  inner: (a: Value, b: Value) => Fit,
): Fit {
  const { names, items } = value.term;
  const clashes = names.some((name, index) => {
    const item = items[index];
    return (
      item?.op === "builtin" && inner(termIn(resolver, value, item), resolver.member(type, name)) === "no"
    );
  });
  return clashes ? "no" : "maybe";
}

function fitOfInstance(resolver: Resolver, value: Value, type: Instance): Fit {
  if (ancestorLike(resolver, value, type)) return "yes";
  const [declaration] = type.types;
  if (!declaration || declaration.kind === "enum" || declaration.kind === "type") return "maybe";
  const { namesakes, hasFunctionalInterfaces } = declaration.file.language.modules;
  if (value.is === "callable")
    return hasFunctionalInterfaces && declaration.kind === "class" ? "no" : "maybe";
  if (namesakes && isPlainInstance(resolver, value)) return "no";
  // An empty interface is there for others to add to.
  const isEmpty = (each: IndexedSymbol): boolean =>
    each.kind === "interface" && resolver.members.childrenOf(each).length === 0;
  if (value.is === "instance" && value.types.every(isEmpty)) return "maybe";
  // A type may be met by its shape alone, so only a missing method rules it out.
  const closed = { ...value, isOpen: false };
  const method = resolver.members
    .childrenOf(declaration)
    .find(({ kind, name }) => kind === "method" && name !== "constructor");
  return method && resolver.member(closed, method.name).is === "missing" ? "no" : "maybe";
}

/** Of a class or an interface, all of whose ancestors are such types too. */
function isPlainInstance(resolver: Resolver, value: Value): boolean {
  const isPlain = (each: Value): boolean =>
    each.is === "instance" && each.types.every(({ kind }) => kind !== "enum" && kind !== "type");
  return value.is === "instance" && resolver.members.lineage(value).every((each) => isPlain(each.value));
}

/** The value as an instance of `type`, which it is or extends. */
export function ancestorLike(resolver: Resolver, value: Value, type: Instance): Instance | undefined {
  if (value.is === "instance" && isSameType(value, type)) return value;
  const meant = resolver.unaliased(value);
  for (const part of meant.is === "intersection" ? meant.items : [meant]) {
    const own = part.is === "instance" ? part : resolver.members.declaredTypeOf(part);
    const found = own && resolver.members.lineage(own).find((each) => isSameType(each.value, type))?.value;
    if (found?.is === "instance") return found;
  }
  return undefined;
}
