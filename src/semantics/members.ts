import { getOrCreate, uniqueBy } from "../base/collections.ts";
import { hasFlag, isTypeKind } from "../model/facts.ts";
import { type IndexedSymbol, parentOf } from "../model/outline.ts";
import { SELF } from "../model/terms.ts";
import { resultOf } from "./calls.ts";
import { substitute, withTypeArguments } from "./generics.ts";
import { childrenKey } from "./keys.ts";
import { isInRootType, memberOf } from "./member-lookup.ts";
import { type MemoTable, tableFor } from "./memo.ts";
import { withInherited } from "./namesakes.ts";
import type { Resolver } from "./resolver.ts";
import {
  type Bindings,
  type Instance,
  UNKNOWN_VALUE,
  type Value,
  type ValueOf,
  alternativesOf,
  areTwins,
  atLeast,
  builtinNameOf,
  constraintOf,
  holdsValue,
  isSameType,
  isUnresolved,
  preferring,
  symbolsValue,
  unionOf,
} from "./values.ts";

/** One type in the order in which members are looked up, and how many steps of inheritance away it is. */
export interface Ancestor {
  readonly value: Value;
  readonly depth: number;
  /** Its members that are not inherited. */
  readonly without?: readonly string[] | undefined;
}

const MAX_ANCESTORS = 200;

/** Finds the members of values, inherited ones included. */
export class Members {
  readonly #resolver: Resolver;
  readonly #found = new WeakMap<object, MemoTable<string>>();
  readonly #parents: MemoTable<IndexedSymbol> = new Map();
  readonly #lineages = new WeakMap<object, MemoTable<IndexedSymbol>>();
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
    const found = memberOf(this.#resolver, owner, name);
    if (found.is === "symbols" && owner.isOpen)
      return found.symbols.every(holdsValue) ? atLeast(found) : found;
    // The project may give a built-in type more members, through a trait or an extension.
    if (found.is === "external" && owner.isOpen) return UNKNOWN_VALUE;
    if (found.is !== "missing") return found.is === "property" && owner.isOpen ? atLeast(found) : found;
    if (isInRootType(this.#resolver, owner, name)) return { is: "external", name };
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
    // A literal can pass for a list, as `{ length: 3 }` does.
    const isListLike = (each: Value): boolean =>
      each.is === "collection" && this.of(each, name).is !== "missing";
    if (found.every(({ is }) => is === "missing") && all.some(isListLike)) return UNKNOWN_VALUE;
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
    if (!only || types.length > 1) return compute();
    const table = tableFor(this.#lineages, bindings ?? this);
    return this.#resolver.memo.remember(table, only, undefined, compute) ?? compute();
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

  /** Remembered, which also ends the search through an alias that holds itself. */
  ofInstance(instance: Instance, name: string, isStatic: boolean, self: Value = instance): Value {
    const resolver = this.#resolver;
    const { types, bindings, isSuper } = instance;
    const [first] = types;
    if (!first) return UNKNOWN_VALUE;
    // Most questions are plain, and building a key would cost more than the answer.
    const isPlain = !bindings && !isSuper && !isStatic && types.length === 1 && !name.includes(" ");
    const question = isPlain
      ? name
      : `${bindings ? first.key : ""} ${types.length} ${isSuper ? "super" : isStatic} ${name}`;
    const table = tableFor(this.#found, bindings ?? first);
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
    const { inheritance, keepsNamesApart, namesakes } = (instance.types[0] as IndexedSymbol).file.language
      .modules;
    const isSuited = (member: IndexedSymbol): boolean => hasFlag(member, "static") === isStatic;
    const declaredIn = ({ types, bindings }: Instance): Value | undefined => {
      const symbols = this.declared(types, name).filter((each) => isStatic || !isOfNamesake(each, types));
      if (namesakes === "members") symbols.push(...this.#addedElsewhere(types, name));
      if (symbols.length === 0) return undefined;
      if (namesakes !== "overloads")
        return { is: "symbols", symbols: preferring(symbols, isSuited), bindings };
      return withInherited(this.#resolver, instance, { is: "symbols", symbols, bindings });
    };
    const own = instance.isSuper ? undefined : declaredIn(instance);
    if (own?.is === "symbols" && own.symbols.every((each) => hasFlag(each, "implicit"))) {
      // Assigning a field that a base declares makes no second one.
      const base = this.#search({ ...instance, isSuper: true }, name, isStatic);
      const isDeclared = (each: IndexedSymbol): boolean =>
        each.kind === "field" && !hasFlag(each, "implicit");
      if (base.is === "symbols" && base.symbols.every(isDeclared))
        return { ...base, symbols: [...own.symbols, ...base.symbols] };
    }
    if (own?.is === "symbols" && keepsNamesApart && !own.symbols.some(isSuited)) {
      const base = this.#search({ ...instance, isSuper: true }, name, isStatic);
      if (base.is === "symbols" && base.symbols.some(isSuited)) return base;
    }
    if (own) return own;

    let isOpen = instance.types.some((type) => hasFlag(type, "dynamic"));
    let opaqueDepth: number | undefined;
    let lastResort: Value | undefined;
    let hidden: Value | undefined;
    for (const { value, depth, without } of this.lineage(instance).slice(1)) {
      if (without?.includes(name)) continue;
      isOpen ||=
        value.isOpen === true ||
        (value.is === "instance" && value.types.some((type) => hasFlag(type, "dynamic")));
      const found = value.is === "instance" ? declaredIn(value) : this.of({ ...value, isOpen: false }, name);
      if (!found) continue;
      const isHidden = (each: IndexedSymbol): boolean =>
        hasFlag(each, "private") || (keepsNamesApart === true && hasFlag(each, "static") && !isStatic);
      if (found.is === "symbols" && found.symbols.every(isHidden)) hidden ??= found;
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

  /** The members that other files declare for a type which they import. Only a closer look searches the whole project. */
  #addedElsewhere([type]: readonly IndexedSymbol[], name: string): IndexedSymbol[] {
    const { around, modules } = this.#resolver;
    if (!around || !type) return [];
    return around.symbolsNamed(name).filter(({ owner, file, parent }) => {
      if (owner !== type.name || parent >= 0 || file.scope === type.file.scope) return false;
      const meant = modules.member({ is: "module", scope: file.scope, language: file.language }, owner);
      return meant.is === "symbols" && meant.symbols.some((each) => areTwins(each, type));
    });
  }

  #lineage(instance: Instance): Ancestor[] {
    const ancestors: Ancestor[] = [];
    const visit = (value: Value, path: readonly Instance[], without?: readonly string[]): void => {
      if (ancestors.length > MAX_ANCESTORS) return;
      if (value.is === "intersection") {
        const lacking = value.without ? [...value.without, ...(without ?? [])] : without;
        for (const item of value.items) visit(value.isOpen ? atLeast(item) : item, path, lacking);
        return;
      }
      ancestors.push({ value: constraintOf(value), depth: path.length, without });
      if (value.is !== "instance") return;
      const extended = [...path, value];
      for (const parent of this.parentsOf(value)) {
        // In `class A(A)`, after an import of that name, the base is the import.
        const others = alternativesOf(this.#resolver.unaliased(parent)).filter(
          (each) => !extended.some((child) => isSameType(child, each)),
        );
        if (others.length > 0) visit(unionOf(others), extended, without);
      }
    };
    visit(instance, []);
    if (ancestors.length > MAX_ANCESTORS) ancestors.push({ value: UNKNOWN_VALUE, depth: Infinity });
    if (ancestors.length <= 2) return ancestors;
    if (instance.types[0]?.file.language.modules.inheritance === "shallowest")
      return ancestors.sort((a, b) => a.depth - b.depth);
    // A shared base comes after every type that extends it.
    return ancestors.filter(
      ({ value }, index) =>
        !ancestors.some((later, at) => at > index && !later.without && isSameType(later.value, value)),
    );
  }
}

/** A variable or a namespace may share a type's name, and gives its instances nothing. */
function isOfNamesake(member: IndexedSymbol, types: readonly IndexedSymbol[]): boolean {
  const parent = parentOf(member);
  if (
    !parent ||
    types.includes(parent) ||
    !types.every(({ kind }) => kind === "interface" || kind === "class")
  )
    return false;
  return (
    holdsValue(parent) ||
    (parent.kind === "namespace" && parent.file.language.modules.keepsNamesApart === true)
  );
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
