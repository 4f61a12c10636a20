import { uniqueBy } from "../base/collections.ts";
import type { FileOutline, IndexedSymbol } from "../index/outline.ts";
import { Members, holdsValue } from "../semantics/members.ts";
import { Resolver } from "../semantics/resolver.ts";
import {
  NOTHING_VALUE,
  type TypedSignature,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  mapAlternatives,
  symbolsValue,
  unionOf,
} from "../semantics/values.ts";
import { hasFlag, isTypeKind } from "../model/facts.ts";
import { type Term, isDetailed } from "../model/terms.ts";
import { LibraryModules, type Surroundings } from "./modules.ts";
import { isLibraryFile } from "../model/outline.ts";

export type Instance = Extract<Value, { is: "instance" }>;

/** Resolves one language's code with its libraries and built-in types. `external` means: there, but undeclared. */
export class LibraryResolver extends Resolver {
  override readonly modules: LibraryModules;
  override readonly members: Members;
  readonly around: Surroundings;

  constructor(around: Surroundings) {
    super(around.host);
    this.around = around;
    this.modules = new LibraryModules(around, this.memo, this);
    this.members = new MergingMembers(this.memo, this.modules, this);
  }

  /** What a reference's own name stands for. Only here can it be `missing`. */
  probe(term: Term, file: FileOutline): Value {
    if (term.op === "member") return this.member(this.evaluate(term.of, file), term.name);
    if (isDetailed(term)) return this.evaluate(term, file);
    if (term.op !== "first") return super.evaluate(term, file);
    const values = term.items.map((item) => this.probe(item, file));
    return values.find(({ is }) => is !== "missing") ?? values[0] ?? UNKNOWN_VALUE;
  }

  /** A fault is reported where it is written, and not again wherever its value goes. */
  override evaluate(term: Term, file: FileOutline): Value {
    const value = super.evaluate(term, file);
    if (value.is === "missing") return UNKNOWN_VALUE;
    if (term.op === "first") return this.#allOf(term.items, value, file);
    if (term.op === "member" && value.is === "symbols" && value.symbols.every(holdsValue)) {
      // A subtype may narrow the type of a field.
      const isOfSubtype = alternativesOf(this.read(this.evaluate(term.of, file))).some(mayBeSubtype);
      const held =
        isOfSubtype && !value.symbols.some((each) => each.parameterLists) ? this.read(value) : undefined;
      if (held)
        return mapAlternatives(held, (each) =>
          each.is === "instance" ? { is: "intersection", items: [each, UNKNOWN_VALUE] } : each,
        );
    }
    const symbol = term.op === "symbol" ? file.symbols[term.index] : undefined;
    const { globals } = this.around.libraries;
    if (!symbol || !globals.areMerged || !globals.isGlobal(symbol, file)) return value;
    return symbolsValue([...new Set([...this.modules.globalDeclarations(symbol.name), symbol])]);
  }

  override member(of: Value, name: string): Value {
    return mapAlternatives(of, (value) => {
      const found = this.#ownMember(value, name);
      return found.is === "missing" && this.#isInRootType(value, name) ? { is: "external", name } : found;
    });
  }

  override instance(type: Value): Value {
    return mapAlternatives(type, (value) => {
      const [first] = value.is === "symbols" ? value.symbols : [];
      const role =
        first && isLibraryFile(first.file) && this.around.libraries.roleOf?.(first, first.file.path);
      if (role) return role === "marker" ? NOTHING_VALUE : UNKNOWN_VALUE;
      return value.is === "external" ? UNKNOWN_VALUE : super.instance(value);
    });
  }

  override held(symbol: IndexedSymbol): Value {
    const value = super.held(symbol);
    const { readHook } = this.around.rules;
    if (!readHook || symbol.kind !== "field") return value;
    if (!hasFlag(symbol, "implicit")) {
      const isHooked = (each: Value): boolean =>
        each.is === "instance" && this.members.ofInstance(each, readHook).is === "symbols";
      return alternativesOf(value).some(isHooked) ? UNKNOWN_VALUE : value;
    }
    // What a base's methods assign counts too.
    const types = symbol.file.symbols.slice(symbol.parent, symbol.parent + 1);
    const inherited = this.members.ofInstance({ is: "instance", types, isSuper: true }, symbol.name);
    return inherited.is === "symbols" ? unionOf([value, UNKNOWN_VALUE]) : value;
  }

  /** The signatures that a call of the value must fit one of, where types state them all. */
  signaturesOf(_callee: Value): readonly TypedSignature[] | undefined {
    return undefined;
  }

  /** A built-in value as an instance of the type that declares its members. */
  declaredTypeOf(value: Value): Instance | undefined {
    const name = builtinNameOf(value);
    return this.globalType(
      value.is === "callable"
        ? this.around.rules.rootTypes.function
        : name && this.around.rules.typeOfBuiltin(name),
    );
  }

  globalType(name: string | undefined): Instance | undefined {
    const types = name ? this.modules.globalDeclarations(name).filter(({ kind }) => isTypeKind(kind)) : [];
    return types.length > 0 ? { is: "instance", types } : undefined;
  }

  /** The index takes the first name that exists, but an object that spreads several has the members of all. */
  #allOf(items: readonly Term[], first: Value, file: FileOutline): Value {
    if (first.is !== "symbols" && first.is !== "module" && first.is !== "builtin") return first;
    return { is: "intersection", items: items.map((item) => this.read(this.evaluate(item, file))) };
  }

  #ownMember(value: Value, name: string): Value {
    switch (value.is) {
      case "builtin":
      case "collection":
      case "promise":
      case "tuple":
      case "callable": {
        const type = this.declaredTypeOf(value);
        const found = type && this.members.ofInstance(type, name);
        if (found && found.is !== "missing") return found;
        const isClosed = found !== undefined || (this.around.rules.builtinsAreBare && builtinNameOf(value));
        return isClosed ? { is: "missing", name, from: value } : UNKNOWN_VALUE;
      }
      case "object":
        return value.members.get(name)?.() ?? { is: "missing", name, from: value };
      case "symbols":
        return this.#memberOfSymbols(value.symbols, name);
      case "intersection": {
        // The signatures of all the parts count.
        const found = value.items.map((item) => this.member(item, name));
        const present = found.filter(({ is }) => is !== "missing" && is !== "external");
        // The member of an object type is a value, and no declaration.
        if (
          present.length > 1 &&
          present.some(({ is }) => is !== "symbols" && is !== "unknown" && is !== "union")
        )
          return { is: "intersection", items: present.map((each) => this.read(each)) };
        const symbols = found.flatMap((each) => (each.is === "symbols" ? each.symbols : []));
        return symbols.length > 0 ? symbolsValue([...new Set(symbols)]) : super.member(value, name);
      }
      case "instance": {
        const found = super.member(value, name);
        // In `type A = B | { x: C }`, the `x` that is written in place may not be the only one.
        const isPartial = ({ file, parent }: IndexedSymbol): boolean => {
          const { kind, holds } = file.symbols[parent] ?? {};
          return kind === "type" && holds?.op === "union" && holds.items.some(({ op }) => op !== "builtin");
        };
        return found.is === "symbols" && found.symbols.some(isPartial)
          ? unionOf([found, UNKNOWN_VALUE])
          : found;
      }
      case "external":
        return UNKNOWN_VALUE;
      default:
        return super.member(value, name);
    }
  }

  #memberOfSymbols(symbols: readonly IndexedSymbol[], name: string): Value {
    const found = this.members.ofSymbols(symbols, name);
    if (found.is !== "missing" && found.is !== "unknown") return found;
    const namespaces = symbols.filter(({ kind }) => kind === "namespace");
    const passedOn = namespaces
      .filter(({ holds }) => holds)
      .map((each) => this.member(this.held(each), name));
    if (passedOn.length > 0) return unionOf(passedOn);
    // A declared function has the members of the namespace that shares its name, and no others.
    const isDeclared = symbols.every((symbol) =>
      symbol.kind === "function"
        ? hasFlag(symbol, "declaration")
        : symbol.kind === "namespace" && !hasFlag(symbol, "dynamic"),
    );
    return namespaces.length > 0 && isDeclared ? { is: "missing", name, from: symbolsValue(symbols) } : found;
  }

  #isInRootType(value: Value, name: string): boolean {
    if (value.is === "module") return false;
    const { rootTypes } = this.around.rules;
    const read = value.is === "symbols" ? alternativesOf(this.read(value)) : [];
    const isDefinition = read.some(
      (each) => each.is === "symbols" && each.symbols.some(({ kind }) => kind !== "namespace"),
    );
    return [rootTypes.instance, isDefinition ? rootTypes.class : undefined].some((typeName) => {
      const type = this.globalType(typeName);
      return type !== undefined && this.members.declared(type.types, name).length > 0;
    });
  }
}

function mayBeSubtype(value: Value): boolean {
  return (
    value.is === "intersection" && value.items.some((item) => item.is === "unknown" || mayBeSubtype(item))
  );
}

/** The language's own name for the type of a built-in value. */
export function builtinNameOf(value: Value): string | undefined {
  if (value.is === "promise" || value.is === "tuple") return value.is;
  return value.is === "builtin" || value.is === "collection" ? value.name : undefined;
}

/** A global type may be declared in many files, each of which adds members. */
class MergingMembers extends Members {
  override declared(containers: readonly IndexedSymbol[], name: string): readonly IndexedSymbol[] {
    if (containers.length < 2) return super.declared(containers, name);
    const distinct = uniqueBy(containers, ({ file, qualifiedName }) => `${file.scope} ${qualifiedName}`);
    return distinct.flatMap((container) => super.declared([container], name));
  }

  override parentsOf(type: IndexedSymbol): readonly Value[] {
    return super.parentsOf(type).filter(({ is }) => is !== "nothing");
  }
}
