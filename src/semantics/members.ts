import { getOrCreate, uniqueBy } from "../base/collections.ts";
import { hasFlag, isTypeKind } from "../model/facts.ts";
import type { IndexedSymbol } from "../model/outline.ts";
import { SELF } from "../model/terms.ts";
import { resultOf } from "./calls.ts";
import { fit } from "./fits.ts";
import { substitute, termIn, withTypeArguments } from "./generics.ts";
import { childrenKey } from "./keys.ts";
import type { MemoTable } from "./memo.ts";
import type { Resolver } from "./resolver.ts";
import {
  type Bindings,
  type Instance,
  UNKNOWN_VALUE,
  type Value,
  type ValueOf,
  alternativesOf,
  atLeast,
  builtinNameOf,
  constraintOf,
  holdsValue,
  intersectionOf,
  isSameType,
  isUnresolved,
  mapAlternatives,
  preferring,
  symbolsValue,
  unionOf,
} from "./values.ts";

/** One type in the order in which members are looked up, and how many steps of inheritance away it is. */
export interface Ancestor {
  readonly value: Value;
  readonly depth: number;
}

const MAX_ANCESTORS = 200;

/** Finds the members of values, inherited ones included. */
export class Members {
  readonly #resolver: Resolver;
  readonly #found = new WeakMap<object, MemoTable<string>>();
  readonly #parents: MemoTable<IndexedSymbol> = new Map();
  readonly #lineages: MemoTable<IndexedSymbol> = new Map();
  readonly #selves = new WeakMap<Value, Bindings>();

  constructor(resolver: Resolver) {
    this.#resolver = resolver;
  }

  of(owner: Value, name: string): Value {
    if (owner.is === "union") {
      // Code that uses a member of one alternative has made sure that the value is that one.
      const found = owner.items.flatMap((item) => alternativesOf(this.of({ ...item, isOpen: false }, name)));
      const present = found.filter(({ is }) => is !== "missing");
      if (present.length > 0) return unionOf(present);
      return owner.isOpen || owner.items.some(({ isOpen }) => isOpen) ? UNKNOWN_VALUE : unionOf(found);
    }
    const found = this.#own(owner, name);
    if (found.is === "symbols" && owner.isOpen)
      return found.symbols.every(holdsValue) ? atLeast(found) : found;
    if (found.is !== "missing") return found.is === "property" && owner.isOpen ? atLeast(found) : found;
    if (this.#isInRootType(owner, name)) return { is: "external", name };
    return owner.isOpen ? UNKNOWN_VALUE : found;
  }

  /** What a literal's key means, where the literal is expected to be of a type. */
  property(expected: Value, name: string): Value {
    const all = alternativesOf(this.#resolver.unaliased(expected));
    const shapes = preferring(
      all,
      (each) => !builtinNameOf(each) && each.is !== "callable" && each.is !== "collection",
    );
    if (shapes.some((each) => builtinNameOf(each) || each.is === "nothing")) return UNKNOWN_VALUE;
    // An overload or an alternative that takes anything does not stand against one that has the key.
    const found = alternativesOf(this.of(unionOf(shapes), name));
    return unionOf(
      found.some(({ is }) => is === "symbols") ? found.filter((each) => !isUnresolved(each)) : found,
    );
  }

  /** The members that are written in these declarations, or elsewhere in their scope under their name. */
  declared(containers: readonly IndexedSymbol[], name: string): readonly IndexedSymbol[] {
    const membersOf = ({ file, qualifiedName }: IndexedSymbol): readonly IndexedSymbol[] =>
      this.#resolver.modules.ask(file.scope, name).membersOf(qualifiedName)?.get(name) ?? [];
    const [only] = containers;
    if (only && containers.length === 1) return membersOf(only);
    // A global type may be declared in many files, each of which adds members.
    return uniqueBy(containers, ({ file, qualifiedName }) => `${file.scope} ${qualifiedName}`).flatMap(
      membersOf,
    );
  }

  /** All that one declaration holds, on which the asker now depends. */
  childrenOf(type: IndexedSymbol): readonly IndexedSymbol[] {
    this.#resolver.memo.record(childrenKey(type));
    return type.file.childrenOf(type);
  }

  constructorOf(instance: Instance): ValueOf<"symbols"> | undefined {
    for (const { value } of this.lineage(instance)) {
      if (value.is !== "instance") return undefined;
      const symbols = value.types.flatMap((type) =>
        this.childrenOf(type).filter((each) => hasFlag(each, "constructor")),
      );
      if (symbols.length > 0) return { is: "symbols", symbols, bindings: value.bindings };
    }
    return undefined;
  }

  /** The type itself, then all that it inherits from, each with its type arguments. */
  lineage({ types, bindings }: Instance): readonly Ancestor[] {
    const compute = (): Ancestor[] => this.#lineage({ is: "instance", types, bindings });
    const [only] = types;
    return only && types.length === 1 && !bindings
      ? (this.#resolver.memo.remember(this.#lineages, only, undefined, compute) ?? compute())
      : compute();
  }

  /** Values of the types that a type extends, or of the one that it is defined as. */
  parentsOf({ types, bindings }: Instance): Value[] {
    const resolver = this.#resolver;
    const stated = (type: IndexedSymbol): readonly Value[] =>
      resolver.memo.remember(this.#parents, type, [UNKNOWN_VALUE], () => {
        const bases = (type.bases ?? []).map((base) => {
          const named = resolver.evaluate(base, type.file);
          const made = resolver.instance(named);
          // A base may be any value that makes instances.
          return made.is === "unknown" && type.kind === "class" ? atLeast(resultOf(resolver, named)) : made;
        });
        const all = type.holds || holdsValue(type) ? [resolver.held(type), ...bases] : bases;
        return all.filter(({ is }) => is !== "nothing");
      });
    return types.flatMap(stated).map((parent) => substitute(resolver, parent, bindings));
  }

  /** A built-in value as an instance of the type that declares its members. */
  declaredTypeOf(value: Value): Instance | undefined {
    const rules = this.#resolver.around?.rules;
    const name = builtinNameOf(value);
    const type = this.globalType(
      value.is === "callable" ? rules?.rootTypes.function : name && rules?.typeOfBuiltin(name),
    );
    return (
      type &&
      (withTypeArguments(
        this.#resolver,
        type,
        contentsOf(value, type).map((part) => () => part),
      ) as Instance)
    );
  }

  globalType(name: string | undefined): Instance | undefined {
    const types = name
      ? this.#resolver.modules.globalDeclarations(name).filter(({ kind }) => isTypeKind(kind))
      : [];
    return types.length > 0 ? { is: "instance", types } : undefined;
  }

  #own(value: Value, name: string): Value {
    const resolver = this.#resolver;
    switch (value.is) {
      case "module":
        return resolver.modules.member(value, name);
      case "symbols":
        return this.#ofSymbols(value, name);
      case "property":
        return this.of(value.held(), name);
      case "instance":
        return this.#ofInstance(value, name, false);
      case "object":
        return this.#ofObject(value, name);
      case "mapped":
        return this.#ofMapped(value, name);
      case "intersection": {
        const all = value.items.map((item) => this.of({ ...item, isOpen: false }, name));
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
        return this.#ofBuiltin(value, name);
      default:
        return UNKNOWN_VALUE;
    }
  }

  #ofBuiltin(value: Value, name: string): Value {
    const { around } = this.#resolver;
    if (!around)
      return value.is === "callable"
        ? UNKNOWN_VALUE
        : { is: "external", name: `${builtinNameOf(value) ?? value.is}.${name}` };
    const type = this.declaredTypeOf(value);
    const found = type && this.#ofInstance(type, name, false, value);
    if (found && found.is !== "missing") return found;
    const isClosed = found !== undefined || (around.rules.builtinsAreBare && builtinNameOf(value));
    return isClosed ? { is: "missing", name, from: value } : UNKNOWN_VALUE;
  }

  #ofObject(object: ValueOf<"object">, name: string): Value {
    const { term, file, bindings } = object;
    const index = term.names.lastIndexOf(name);
    const item = term.items[index] ?? term.others;
    if (!item) return { is: "missing", name, from: object };
    const symbol = item.op === "symbol" ? file.symbols[item.index] : undefined;
    if (symbol?.name === name && (symbol.kind === "field" || symbol.kind === "method"))
      return substitute(this.#resolver, this.#resolver.evaluate(item, file), bindings);
    const held = (): Value => {
      const value = termIn(this.#resolver, object, item);
      // Something that starts as null is assigned elsewhere.
      return value.is === "nothing" ? UNKNOWN_VALUE : value;
    };
    return { is: "property", held };
  }

  /** A member of `{ [K in keyof T]: V }` is declared where the one of `T` is, and holds a `V`. */
  #ofMapped(mapped: ValueOf<"mapped">, name: string): Value {
    const resolver = this.#resolver;
    const { term, file } = mapped;
    const keys = termIn(resolver, mapped, term.of);
    const key: Value = { is: "builtin", name: keys.is === "builtin" ? keys.name : "", literals: [name] };
    const bindings = new Map(mapped.bindings).set(term.name, () => key);
    const held = resolver.memo.lazy(UNKNOWN_VALUE, () => termIn(resolver, { file, bindings }, term.to));
    const source = keys.is === "builtin" && keys.keyOf ? this.of(keys.keyOf, name) : undefined;
    if (!source) return fit(resolver, key, keys) === "yes" ? { is: "property", held } : UNKNOWN_VALUE;
    return mapAlternatives(source, (each) =>
      each.is === "symbols" || each.is === "property" ? { ...each, held } : each,
    );
  }

  /** A member of a declaration itself: of a namespace, a class or an object, or of what a variable holds. */
  #ofSymbols(from: ValueOf<"symbols">, name: string): Value {
    const resolver = this.#resolver;
    const { symbols, bindings } = from;
    const typed = symbols.find((each) => each.kind === "function" && each.holds);
    const held =
      from.held || symbols.some(holdsValue)
        ? resolver.heldBy(from)
        : typed && resolver.valueOf(typed.holds, typed.file);
    const ofHeld = held && this.of(held, name);
    // A stated type comes before the literal's own members, and those before what it spreads.
    const isSpread = symbols.some(({ holds }) => holds?.op === "all");
    if (ofHeld && (from.held || (ofHeld.is === "symbols" && !isSpread))) return ofHeld;
    // An interface and a variable may share a name; `Name.x` then never means the interface's `x`.
    const isValueOnly = symbols.some((symbol) => symbol.kind !== "interface" && symbol.kind !== "type");
    const types = symbols.filter((symbol) => isTypeKind(symbol.kind));
    const own = this.declared(symbols, name).filter((member) => !isValueOnly || !isInTypeOnly(member));
    if (
      types.length > 0 &&
      !ofHeld &&
      own.every((member) => types.some((type) => type.index === member.parent || member.owner))
    )
      if (own.length > 0 || !isValueOnly || !types.some(({ kind }) => kind === "interface"))
        return this.#ofInstance({ is: "instance", types }, name, true);
    if (own.length > 0)
      return { is: "symbols", symbols: preferring(own, (each) => hasFlag(each, "static")), bindings };
    if (ofHeld) return ofHeld;
    const namespaces = symbols.filter(({ kind }) => kind === "namespace");
    const passedOn = namespaces
      .filter(({ holds }) => holds)
      .map((each) => this.of(resolver.held(each), name));
    if (passedOn.length > 0) return unionOf(passedOn);
    if (types.length > 0) return this.#ofInstance({ is: "instance", types }, name, true);
    // Code can give a function more members. One that is only declared has those of the namespace of its name.
    const isClosed = symbols.every((symbol) =>
      symbol.kind === "function"
        ? hasFlag(symbol, "declaration")
        : symbol.kind === "namespace" && !hasFlag(symbol, "dynamic"),
    );
    return isClosed && namespaces.length > 0 ? { is: "missing", name, from } : UNKNOWN_VALUE;
  }

  /** Remembered, which also ends the search through an alias that holds itself. */
  #ofInstance(instance: Instance, name: string, isStatic: boolean, self: Value = instance): Value {
    const resolver = this.#resolver;
    const { types, bindings, isSuper } = instance;
    const [first] = types;
    if (!first) return UNKNOWN_VALUE;
    const question = `${bindings ? first.key : ""} ${types.length} ${isSuper ? "super" : isStatic} ${name}`;
    let table = this.#found.get(bindings ?? first);
    if (!table) this.#found.set(bindings ?? first, (table = new Map()));
    const found = resolver.memo.remember(table, question, UNKNOWN_VALUE, () => {
      if (!hasFlag(first, "alias"))
        return this.#search({ is: "instance", types, bindings, isSuper }, name, isStatic);
      const meant = this.of(resolver.unaliased({ is: "instance", types, bindings }), name);
      return meant.is === "missing"
        ? { ...meant, from: { is: "instance", types, bindings } as Value }
        : meant;
    });
    if (found.is !== "symbols" || found.bindings?.has(SELF) || found.held) return found;
    const receiver = instance.isSuper ? { ...instance, isSuper: false } : self;
    const bound = (base: Bindings | undefined): Bindings => new Map(base).set(SELF, () => receiver);
    return {
      ...found,
      bindings: found.bindings
        ? bound(found.bindings)
        : getOrCreate(this.#selves, self, () => bound(undefined)),
    };
  }

  #search(instance: Instance, name: string, isStatic: boolean): Value {
    const { inheritance, keepsStaticsApart } = (instance.types[0] as IndexedSymbol).file.language.modules;
    const isSuited = (member: IndexedSymbol): boolean => hasFlag(member, "static") === isStatic;
    const declaredIn = ({ types, bindings }: Instance): Value | undefined => {
      const all = this.declared(types, name);
      const symbols = keepsStaticsApart
        ? all.filter((each) => each.kind !== "method" || isSuited(each))
        : all;
      return symbols.length > 0
        ? { is: "symbols", symbols: preferring(symbols, isSuited), bindings }
        : undefined;
    };
    const own = instance.isSuper ? undefined : declaredIn(instance);
    if (own) return own;

    let isOpen = instance.types.some((type) => hasFlag(type, "dynamic"));
    let opaqueDepth: number | undefined;
    let lastResort: Value | undefined;
    let hidden: Value | undefined;
    for (const { value, depth } of this.lineage(instance).slice(1)) {
      isOpen ||=
        value.isOpen === true ||
        (value.is === "instance" && value.types.some((type) => hasFlag(type, "dynamic")));
      const found = value.is === "instance" ? declaredIn(value) : this.of({ ...value, isOpen: false }, name);
      if (!found) continue;
      if (found.is === "symbols" && found.symbols.every((each) => hasFlag(each, "private"))) hidden ??= found;
      else if (alternativesOf(found).some((each) => each.is === "symbols")) {
        // A base that we cannot see into comes first, and may have a member of this name too.
        const isShadowed = opaqueDepth !== undefined && (inheritance !== "shallowest" || opaqueDepth < depth);
        return isShadowed ? unionOf([found, UNKNOWN_VALUE]) : found;
      } else if (found.is === "external" || found.is === "property") lastResort ??= found;
      else if (!alternativesOf(found).every(({ is }) => is === "missing" || is === "nothing"))
        opaqueDepth ??= depth;
    }
    if (hidden) return opaqueDepth === undefined ? hidden : unionOf([hidden, UNKNOWN_VALUE]);
    if (opaqueDepth !== undefined || (isOpen && lastResort?.is !== "property")) return UNKNOWN_VALUE;
    return lastResort ?? { is: "missing", name, from: isStatic ? symbolsValue(instance.types) : instance };
  }

  #lineage(instance: Instance): Ancestor[] {
    const ancestors: Ancestor[] = [];
    const visit = (value: Value, path: readonly Instance[]): void => {
      if (ancestors.length > MAX_ANCESTORS) return;
      if (value.is === "intersection") {
        for (const item of value.items) visit(value.isOpen ? atLeast(item) : item, path);
        return;
      }
      ancestors.push({ value: constraintOf(value), depth: path.length });
      if (value.is !== "instance") return;
      const extended = [...path, value];
      for (const parent of this.parentsOf(value)) {
        // In `class A(A)`, after an import of that name, the base is the import.
        const others = alternativesOf(this.#resolver.unaliased(parent)).filter(
          (each) => !extended.some((child) => isSameType(child, each)),
        );
        if (others.length > 0) visit(unionOf(others), extended);
      }
    };
    visit(instance, []);
    if (ancestors.length > MAX_ANCESTORS) ancestors.push({ value: UNKNOWN_VALUE, depth: Infinity });
    if (ancestors.length <= 2) return ancestors;
    if (instance.types[0]?.file.language.modules.inheritance === "shallowest")
      return ancestors.sort((a, b) => a.depth - b.depth);
    // A shared base comes after every type that extends it.
    return ancestors.filter(
      ({ value }, index) => !ancestors.some((later, at) => at > index && isSameType(later.value, value)),
    );
  }

  #isInRootType(value: Value, name: string): boolean {
    const rootTypes = this.#resolver.around?.rules.rootTypes;
    if (!rootTypes || value.is === "module") return false;
    const read = value.is === "symbols" ? alternativesOf(this.#resolver.read(value)) : [];
    const isDefinition = read.some(
      (each) => each.is === "symbols" && each.symbols.some(({ kind }) => kind !== "namespace"),
    );
    return [rootTypes.instance, isDefinition ? rootTypes.class : undefined].some((typeName) => {
      const type = this.globalType(typeName);
      return type !== undefined && this.declared(type.types, name).length > 0;
    });
  }
}

function isInTypeOnly(member: IndexedSymbol): boolean {
  const kind = member.file.symbols[member.parent]?.kind;
  return kind === "interface" || kind === "type";
}

/** The type arguments of a built-in value. The element of a map without a `key` is its entry. */
function contentsOf(value: Value, { types }: Instance): readonly Value[] {
  if (value.is === "promise") return [value.result];
  const element =
    value.is === "tuple" ? unionOf(value.items) : value.is === "collection" ? value.element : undefined;
  if (!element) return [];
  if (value.is === "collection" && value.key) return [value.key, element];
  const isMap = element.is === "tuple" && types.some(({ typeParameters }) => typeParameters?.length === 2);
  return isMap
    ? element.items
    : [isUnresolved(element) || element.is !== "nothing" ? element : UNKNOWN_VALUE];
}
