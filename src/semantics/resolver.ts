import { getOrCreate } from "../base/collections.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import { type FileOutline, type IndexedSymbol, isLibraryFile, parentOf } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import { expectedArgument, keywordOf, parameterOf, resultOf } from "./calls.ts";
import { awaitedOf, elementOf, itemOf, iteratedOf, keyOf } from "./contents.ts";
import { conditionalOf, narrowedOf } from "./narrowing.ts";
import { computed, substitute, withTypeArguments } from "./generics.ts";
import type { ResolverHost, Surroundings } from "./host.ts";
import { lookupKey } from "./keys.ts";
import { Members } from "./members.ts";
import { Memo, type MemoTable, tableFor } from "./memo.ts";
import { Modules } from "./modules.ts";
import { extensionOf, mayYieldTo, passesOver } from "./namesakes.ts";
import {
  type Bindings,
  NOTHING_VALUE,
  UNKNOWN_VALUE,
  type Value,
  type ValueOf,
  alternativesOf,
  atLeast,
  holdsValue,
  intersectionOf,
  isGeneric,
  isUnresolved,
  mapAlternatives,
  symbolsValue,
  unionOf,
  withoutMembers,
} from "./values.ts";

/** A resolver that reads the libraries of one part of the project. */
export type DeepResolver = Resolver<Surroundings>;

const MAX_ALIASES = 8;
const NEEDS_A_CLOSER_LOOK: ReadonlySet<Term["op"]> = new Set(["expected", "property", "conditional"]);

/**
 * Evaluates terms across files. Without libraries around it, it stops at their names. It remembers its
 * results, so it serves one state of the project only.
 */
export class Resolver<Around extends Surroundings | undefined = Surroundings | undefined> {
  readonly memo: Memo;
  readonly modules: Modules;
  readonly members: Members;
  readonly around: Around;
  /** It leaves possible what only inference, or the type that a place expects, can settle. */
  readonly isShallow: boolean;
  readonly #host: ResolverHost;
  readonly #terms = new Map<FileOutline, MemoTable<Term>>();
  readonly #held: MemoTable<IndexedSymbol> = new Map();
  readonly #expansions = new WeakMap<Bindings, MemoTable<IndexedSymbol>>();
  readonly #deeper = new Map<Surroundings, DeepResolver>();

  constructor(host: ResolverHost, around?: Around) {
    this.isShallow = host.isIndexing === true;
    this.memo = new Memo(this.isShallow);
    this.#host = host;
    this.around = around as Around;
    this.modules = new Modules(host, this);
    this.members = new Members(this);
  }

  /** The same project with the libraries that a file sees, where the host has them open. */
  deeperFor(file: FileOutline): DeepResolver | undefined {
    const around = this.around ? undefined : this.#host.surroundingsOf?.(file);
    return around && getOrCreate(this.#deeper, around, () => new Resolver(this.#host, around));
  }

  evaluate(term: Term, file: FileOutline): Value {
    switch (term.op) {
      case "unknown":
        return UNKNOWN_VALUE;
      case "nothing":
        return NOTHING_VALUE;
      case "builtin":
        return {
          is: "builtin",
          name: term.name,
          literals: term.literal === undefined ? undefined : [term.literal],
        };
      case "callable":
        return { is: "callable", term, file };
      case "object":
        return { is: "object", term, file };
      case "mapped":
        return { is: "mapped", term, file };
      case "symbol":
        return this.#symbol(file.symbols[term.index]);
      case "import": {
        // Not remembered: a package that imports its own submodule would put this on a cycle.
        const fact = file.imports[term.index];
        const value = fact ? this.modules.imported(file, fact) : UNKNOWN_VALUE;
        if (term.typeName === undefined || !isNoType(value)) return value;
        // In untyped code a function may be a class.
        const rules = this.around?.rules;
        if (
          rules &&
          value.is === "symbols" &&
          !value.symbols.every((each) => rules.isStaticallyTyped(each.file.path))
        )
          return value;
        const global = this.around ? this.modules.global(file, term.typeName) : UNKNOWN_VALUE;
        return global.is === "missing" ? value : global;
      }
      default: {
        let table = this.#terms.get(file);
        if (!table) this.#terms.set(file, (table = new Map()));
        return this.memo.remember(table, term, UNKNOWN_VALUE, () => this.#compute(term, file));
      }
    }
  }

  /** The value of a term, with what a variable holds in the variable's place. */
  valueOf(term: Term | undefined, file: FileOutline): Value {
    return term ? this.read(this.evaluate(term, file)) : UNKNOWN_VALUE;
  }

  /** Lets go of a file's terms, most of which are its references' and will not be evaluated again. */
  forget(file: FileOutline): void {
    this.#terms.delete(file);
  }

  /** Found, `missing` or, where the value is open, `unknown`. */
  member(of: Value, name: string): Value {
    return this.members.of(of, name);
  }

  /** A value of the type. */
  instance(type: Value): Value {
    if (isGeneric(type)) return type;
    return mapAlternatives(type, (value) => {
      switch (value.is) {
        case "external":
          return { is: "foreign", name: value.name, typeArguments: value.typeArguments };
        case "nothing":
        case "builtin":
          return value;
        case "module":
          return this.instance(this.modules.wholeValue(value) ?? UNKNOWN_VALUE);
        case "symbols":
          return value.isOpen ? atLeast(this.#instanceOfSymbols(value)) : this.#instanceOfSymbols(value);
        case "property":
          return this.instance(this.read(value));
        default:
          return isGeneric(value) ? value : UNKNOWN_VALUE;
      }
    });
  }

  /** Never another variable: chains are followed here, where the memo notices one that loops. */
  held(symbol: IndexedSymbol): Value {
    return this.memo.remember(this.#held, symbol, UNKNOWN_VALUE, () => {
      const value = this.valueOf(isRoutineKind(symbol.kind) ? symbol.returns : symbol.holds, symbol.file);
      // Something that starts as null is assigned elsewhere.
      if (value.is === "nothing" && !isGeneric(value) && !hasFlag(symbol, "alias")) return UNKNOWN_VALUE;
      return symbol.kind === "field" ? this.#throughHook(symbol, value) : value;
    });
  }

  /** What the variables, fields or getters among some symbols give when they are read. */
  heldBy({ symbols, bindings, held, isOpen }: ValueOf<"symbols">): Value {
    const stated = (): Value => unionOf(symbols.filter(holdsValue).map((holder) => this.held(holder)));
    const value = held ? held() : substitute(this, stated(), bindings);
    return heldByOpen(value, isOpen);
  }

  /** Puts what a variable holds in the variable's place. A fault is reported where it is written, and goes no further. */
  read(value: Value): Value {
    if (isGeneric(value)) return value;
    if (value.is === "union") return unionOf(value.items.map((each) => this.read(each)));
    if (value.is === "missing") return UNKNOWN_VALUE;
    if (value.is === "property") return heldByOpen(value.held(), value.isOpen);
    if (value.is !== "symbols" || !(value.held || value.symbols.some(holdsValue))) return value;
    const held = this.heldBy(value);
    // An object literal is known by its members, which hang from the variable.
    const types = held.is === "instance" || value.held ? [] : value.symbols.filter(holdsLiteral);
    return types.length > 0
      ? { is: "instance", types, bindings: value.bindings, isOpen: value.isOpen }
      : held;
  }

  /** Reads a value, and puts what an alias stands for in the alias's place. */
  unaliased(value: Value, depth = 0): Value {
    return mapAlternatives(this.read(value), (each) => {
      const alias = each.is === "instance" ? each.types.find((type) => hasFlag(type, "alias")) : undefined;
      if (!alias || each.is !== "instance") return each;
      if (depth > MAX_ALIASES) return UNKNOWN_VALUE;
      const meant = this.unaliased(this.#expansionOf(alias, each.bindings), depth + 1);
      return each.isOpen ? atLeast(meant) : meant;
    });
  }

  /** Remembered, as each expansion makes new types, of which nothing has been worked out yet. */
  #expansionOf(alias: IndexedSymbol, bindings: Bindings | undefined): Value {
    if (!bindings) return this.held(alias);
    return this.memo.remember(tableFor(this.#expansions, bindings), alias, UNKNOWN_VALUE, () =>
      substitute(this, this.held(alias), bindings),
    );
  }

  #symbol(symbol: IndexedSymbol | undefined): Value {
    if (!symbol) return UNKNOWN_VALUE;
    this.memo.record(lookupKey(symbol.file.scope, symbol.name));
    const globals = this.around?.libraries.globals;
    if (!globals?.areMerged) return symbolsValue([symbol]);
    const declarationsOf = (each: IndexedSymbol): readonly IndexedSymbol[] => {
      if (globals.isGlobal(each, each.file)) return this.modules.globalDeclarations(each.name);
      const parent = parentOf(each);
      return parent?.kind === "namespace" ? this.members.declared(declarationsOf(parent), each.name) : [];
    };
    return symbolsValue([...new Set([...declarationsOf(symbol), symbol])]);
  }

  #instanceOfSymbols(value: ValueOf<"symbols">): Value {
    const { symbols, typeArguments } = value;
    const [first] = symbols;
    const role =
      first &&
      this.around &&
      isLibraryFile(first.file) &&
      this.around.libraries.roleOf?.(first, first.file.path);
    if (role) return role === "marker" ? NOTHING_VALUE : UNKNOWN_VALUE;
    // A type parameter may be declared on its own, for many types to share.
    if (first?.holds?.op === "variable" && !first.typeParameters) return this.held(first);
    const types = symbols.filter((symbol) => isTypeKind(symbol.kind));
    if (types.length > 0)
      return withTypeArguments(this, { is: "instance", types: this.#withMerged(types) }, typeArguments ?? []);
    if (symbols.some(holdsValue)) return this.instance(this.read(value));
    // A constructor function. What it gives its instances is not all declared.
    return symbols.every(({ kind }) => kind === "function")
      ? { is: "instance", types: symbols }
      : UNKNOWN_VALUE;
  }

  /** A value's name means the class alone, but its instances have what an interface of that name adds. */
  #withMerged(types: readonly IndexedSymbol[]): readonly IndexedSymbol[] {
    const [only] = types;
    if (only?.kind !== "class" || types.length > 1 || only.file.language.modules.namesakes) return types;
    const added = only.file
      .named(only.name)
      .filter((each) => each.kind === "interface" && each.parent === only.parent);
    return added.length > 0 ? [only, ...added] : types;
  }

  #throughHook(field: IndexedSymbol, value: Value): Value {
    const hook = field.file.language.modules.protocols?.read;
    if (!hook) return value;
    if (hasFlag(field, "implicit")) {
      // A base's declaration of the field counts too.
      const types = field.file.symbols.slice(field.parent, field.parent + 1);
      const inherited = this.member({ is: "instance", types, isSuper: true }, field.name);
      return inherited.is === "symbols" ? unionOf([atLeast(value), this.read(inherited)]) : value;
    }
    return mapAlternatives(value, (each) => {
      const reader = each.is === "instance" ? this.member(each, hook) : undefined;
      return reader?.is === "symbols" ? atLeast(resultOf(this, reader)) : each;
    });
  }

  #compute(term: Term, file: FileOutline): Value {
    if (term.op === "global") return this.modules.global(file, term.name);
    if ("items" in term) {
      if (term.op === "first") return this.#first(term.items, file);
      if (term.op === "union") return unionOf(term.items.map((item) => this.evaluate(item, file)));
      const items = term.items.map((item) => this.valueOf(item, file));
      return term.op === "tuple" ? { is: "tuple", items } : intersectionOf(items);
    }
    if (!("of" in term)) return UNKNOWN_VALUE;
    if (this.isShallow && NEEDS_A_CLOSER_LOOK.has(term.op)) return UNKNOWN_VALUE;
    if (term.op === "expected") return expectedArgument(this, term, file);
    const of = this.evaluate(term.of, file);
    switch (term.op) {
      case "member": {
        const found = this.member(of, term.name);
        return term.extensions ? extensionOf(this, found, of, this.evaluate(term.extensions, file)) : found;
      }
      case "property":
        return this.members.property(of, term.name);
      case "keyword":
        return keywordOf(this, of, term.name);
      case "call":
        if (!term.passed) return computed([of], ([callee = of]) => resultOf(this, callee));
        if (passesOver(of, term.passed)) return UNKNOWN_VALUE;
        if (term.of.op === "member" && term.of.extensions)
          if (mayYieldTo(this.evaluate(term.of.extensions, file), of, term.passed)) return UNKNOWN_VALUE;
        return resultOf(this, of, { passed: term.passed, args: term.args ?? [], file });
      case "parameter":
        return parameterOf(this, of, term.index);
      case "instance":
        return this.instance(of);
      case "super":
        return mapAlternatives(this.instance(of), (value) =>
          value.is === "instance" ? { ...value, isSuper: true } : UNKNOWN_VALUE,
        );
      case "applied":
        return withTypeArguments(
          this,
          of,
          term.args.map((each) => () => this.valueOf(each, file)),
        );
      case "variable": {
        const fallback = term.fallback && ((): Value => this.valueOf(term.fallback, file));
        return { ...this.read(of), variable: term.name, fallback, pending: undefined };
      }
      case "narrowed":
        return narrowedOf(this, of, term, this.evaluate(term.to, file));
      case "conditional":
        return conditionalOf(this, of, term, file);
      case "promise":
        return { is: "promise", result: this.read(of) };
      case "collection":
        return {
          is: "collection",
          element: this.read(of),
          key: term.key && this.valueOf(term.key, file),
          name: term.name,
        };
      case "element": {
        const operands = [this.read(of), this.valueOf(term.key, file)];
        return computed(operands, ([whole = of, key]) => elementOf(this, whole, key));
      }
      case "without": {
        const lacking = ([whole = of, key = of]: readonly Value[]): Value => {
          const names = this.unaliased(key);
          return withoutMembers(whole, names.is === "builtin" && !names.isOpen ? names.literals : undefined);
        };
        const operands = [this.read(of), this.valueOf(term.key, file)];
        // A type parameter is replaced within it, and can still be inferred.
        return isGeneric(operands[1] ?? of) ? computed(operands, lacking) : lacking(operands);
      }
      case "keys":
        return computed([this.read(of)], ([whole]) => ({ is: "builtin", name: term.name, keyOf: whole }));
      case "item":
        return computed([of], ([whole = of]) => itemOf(this, whole, term.index));
      default: {
        const take = term.op === "awaited" ? awaitedOf : term.op === "key" ? keyOf : iteratedOf;
        return computed([this.read(of)], ([whole = of]) => take(this, whole));
      }
    }
  }

  /** Of names, the first that exists; of types, their intersection. */
  #first(terms: readonly Term[], file: FileOutline): Value {
    const items = terms.map((item) => this.evaluate(item, file));
    if (terms.length === 2 && terms[1]?.op === "unknown") return atLeast(items[0] ?? UNKNOWN_VALUE);
    const present = items.filter((item) => item.is !== "missing");
    const named = present.findIndex(({ is }) => is === "symbols" || is === "module");
    const found = present[named];
    if (found) return present.slice(0, named).some(isUnresolved) ? unionOf([found, UNKNOWN_VALUE]) : found;
    if (present.some((each) => alternativesOf(each).some(({ is }) => is === "instance")))
      return intersectionOf(present);
    return present.find(isUnresolved) ?? present[0] ?? items[0] ?? UNKNOWN_VALUE;
  }
}

/** A subtype may narrow the type of a field. */
function heldByOpen(held: Value, isOpen: boolean | undefined): Value {
  return isOpen ? mapAlternatives(held, (each) => (each.is === "builtin" ? each : atLeast(each))) : held;
}

function isNoType(value: Value): boolean {
  return (
    value.is === "symbols" && value.symbols.every((each) => each.kind === "function" || holdsValue(each))
  );
}

function holdsLiteral(symbol: IndexedSymbol): boolean {
  return holdsValue(symbol) && symbol.file.childrenOf(symbol).some(({ kind }) => kind !== "function");
}
