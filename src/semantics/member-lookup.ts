// Where each kind of value has its members.
import { hasFlag, isTypeKind } from "../model/facts.ts";
import type { IndexedSymbol } from "../model/outline.ts";
import { SELF } from "../model/terms.ts";
import { fit } from "./fits.ts";
import { substitute, termIn } from "./generics.ts";
import type { Resolver } from "./resolver.ts";
import {
  UNKNOWN_VALUE,
  type Value,
  type ValueOf,
  alternativesOf,
  builtinNameOf,
  holdsValue,
  intersectionOf,
  mapAlternatives,
  preferring,
  unionOf,
} from "./values.ts";

export function memberOf(resolver: Resolver, value: Value, name: string): Value {
  switch (value.is) {
    case "module":
      return resolver.modules.member(value, name);
    case "symbols":
      return ofSymbols(resolver, value, name);
    case "property":
      return resolver.member(value.held(), name);
    case "instance":
      return resolver.members.ofInstance(value, name, false);
    case "object":
      return ofObject(resolver, value, name);
    case "mapped":
      return ofMapped(resolver, value, name);
    case "intersection": {
      if (value.without?.includes(name)) return { is: "missing", name, from: value };
      // A type of the project's may be named like a built-in collection.
      const items = value.items.toSorted(
        (a, b) => Number(a.is === "collection") - Number(b.is === "collection"),
      );
      const all = items.map((item) => withSelf(resolver.member({ ...item, isOpen: false }, name), value));
      const present = all.filter((each) =>
        alternativesOf(each).some(({ is }) => is === "symbols" || is === "property"),
      );
      const [first, second] = present;
      const isOpen = value.items.some((item) => item.isOpen);
      if (!first)
        return (
          all.find(({ is }) => is !== "missing") ??
          (isOpen ? UNKNOWN_VALUE : { is: "missing", name, from: value })
        );
      if (!second || first.is === "union") return first;
      // It is named by its first declaration, and has the types of all.
      const held = (): Value => intersectionOf(present.map((each) => resolver.read(each)));
      const named = present.find(({ is }) => is === "symbols");
      return named?.is === "symbols" ? { ...named, held } : { is: "property", held };
    }
    case "external":
      return resolver.around ? UNKNOWN_VALUE : { is: "external", name: `${value.name}.${name}` };
    case "builtin":
    case "collection":
    case "promise":
    case "tuple":
    case "callable":
      return ofBuiltin(resolver, value, name);
    default:
      return UNKNOWN_VALUE;
  }
}

/** A method of one part that returns its receiver returns the whole. */
function withSelf(found: Value, self: Value): Value {
  if (found.is !== "symbols" || !found.bindings?.has(SELF)) return found;
  return { ...found, bindings: new Map(found.bindings).set(SELF, () => self) };
}

function ofBuiltin(resolver: Resolver, value: Value, name: string): Value {
  const { around } = resolver;
  if (!around)
    return value.is === "callable"
      ? UNKNOWN_VALUE
      : { is: "external", name: `${builtinNameOf(value) ?? value.is}.${name}` };
  const type = resolver.members.declaredTypeOf(value);
  const found = type && resolver.members.ofInstance(type, name, false, value);
  if (found && found.is !== "missing") return found;
  const isClosed = found !== undefined || (around.rules.builtinsAreBare && builtinNameOf(value));
  return isClosed ? { is: "missing", name, from: value } : UNKNOWN_VALUE;
}

function ofObject(resolver: Resolver, object: ValueOf<"object">, name: string): Value {
  const { term, file, bindings } = object;
  const index = term.names.lastIndexOf(name);
  const item = term.items[index] ?? term.others;
  if (!item) return { is: "missing", name, from: object };
  const symbol = item.op === "symbol" ? file.symbols[item.index] : undefined;
  if (symbol?.name === name && (symbol.kind === "field" || symbol.kind === "method"))
    return substitute(resolver, resolver.evaluate(item, file), bindings);
  const held = (): Value => {
    const value = termIn(resolver, object, item);
    // Something that starts as null is assigned elsewhere.
    return value.is === "nothing" ? UNKNOWN_VALUE : value;
  };
  return { is: "property", held };
}

/** A member of `{ [K in keyof T]: V }` is declared where the one of `T` is, and holds a `V`. */
function ofMapped(resolver: Resolver, mapped: ValueOf<"mapped">, name: string): Value {
  const { term, file } = mapped;
  const keys = termIn(resolver, mapped, term.of);
  const key: Value = { is: "builtin", name: keys.is === "builtin" ? keys.name : "", literals: [name] };
  const bindings = new Map(mapped.bindings).set(term.name, () => key);
  const held = resolver.memo.lazy(UNKNOWN_VALUE, () => termIn(resolver, { file, bindings }, term.to));
  const source = keys.is === "builtin" && keys.keyOf ? resolver.member(keys.keyOf, name) : undefined;
  if (!source) return fit(resolver, key, keys) === "yes" ? { is: "property", held } : UNKNOWN_VALUE;
  return mapAlternatives(source, (each) =>
    each.is === "symbols" || each.is === "property" ? { ...each, held } : each,
  );
}

/** A member of a declaration itself: of a namespace, a class or an object, or of what a variable holds. */
function ofSymbols(resolver: Resolver, from: ValueOf<"symbols">, name: string): Value {
  const { symbols, bindings } = from;
  const typed = symbols.find((each) => each.kind === "function" && each.holds);
  const held =
    from.held || symbols.some(holdsValue)
      ? resolver.heldBy(from)
      : typed && resolver.valueOf(typed.holds, typed.file);
  const ofHeld = held && resolver.member(held, name);
  // A stated type comes before the literal's own members, and those before what it spreads.
  const isSpread = symbols.some(({ holds }) => holds?.op === "all");
  if (ofHeld && (from.held || (ofHeld.is === "symbols" && !isSpread))) return ofHeld;
  // An interface and a variable may share a name; `Name.x` then never means the interface's `x`.
  const isValueOnly = symbols.some((symbol) => symbol.kind !== "interface" && symbol.kind !== "type");
  const types = symbols.filter((symbol) => isTypeKind(symbol.kind));
  const own = resolver.members
    .declared(symbols, name)
    .filter((member) => !isValueOnly || !isInTypeOnly(member));
  if (
    types.length > 0 &&
    !ofHeld &&
    own.every((member) => types.some((type) => type.index === member.parent || member.owner))
  )
    if (own.length > 0 || !isValueOnly || !types.some(({ kind }) => kind === "interface"))
      return resolver.members.ofInstance({ is: "instance", types }, name, true);
  if (own.length > 0)
    return { is: "symbols", symbols: preferring(own, (each) => hasFlag(each, "static")), bindings };
  if (ofHeld) return ofHeld;
  const namespaces = symbols.filter(({ kind }) => kind === "namespace");
  const passedOn = namespaces
    .filter(({ holds }) => holds)
    .flatMap((each) => passedOnBy(resolver, each, name) ?? []);
  if (passedOn.length > 0) return unionOf(passedOn);
  if (types.length > 0) return resolver.members.ofInstance({ is: "instance", types }, name, true);
  // Code can give a function more members. One that is only declared has those of the namespace of its name.
  const isClosed = symbols.every((symbol) =>
    symbol.kind === "function"
      ? hasFlag(symbol, "declaration")
      : symbol.kind === "namespace" && !hasFlag(symbol, "dynamic"),
  );
  return isClosed && namespaces.length > 0 ? { is: "missing", name, from } : UNKNOWN_VALUE;
}

/** A namespace may stand for another, or list the names that it takes from elsewhere. */
function passedOnBy(resolver: Resolver, namespace: IndexedSymbol, name: string): Value | undefined {
  const { holds, file } = namespace;
  if (holds?.op !== "object") return resolver.member(resolver.held(namespace), name);
  const listed = holds.items.filter((_, index) => holds.names[index] === name);
  if (listed.length === 0) return undefined;
  const found = unionOf(listed.map((term) => resolver.evaluate(term, file)));
  return mapAlternatives(found, (each) => (each.is === "missing" ? UNKNOWN_VALUE : each));
}

export function isInRootType(resolver: Resolver, value: Value, name: string): boolean {
  const rootTypes = resolver.around?.rules.rootTypes;
  if (!rootTypes || value.is === "module") return false;
  const read = value.is === "symbols" ? alternativesOf(resolver.read(value)) : [];
  const isDefinition = read.some(
    (each) => each.is === "symbols" && each.symbols.some(({ kind }) => kind !== "namespace"),
  );
  return [rootTypes.instance, isDefinition ? rootTypes.class : undefined].some((typeName) => {
    const type = resolver.members.globalType(typeName);
    return type !== undefined && resolver.members.declared(type.types, name).length > 0;
  });
}

function isInTypeOnly(member: IndexedSymbol): boolean {
  const kind = member.file.symbols[member.parent]?.kind;
  return kind === "interface" || kind === "type";
}
