import { hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import { type Term, operandsOf } from "../model/terms.ts";
import { lookupKey } from "./keys.ts";
import type { FileOutline, IndexedSymbol } from "../model/outline.ts";
import type { ResolverHost } from "./host.ts";
import { Members, holdsValue, preferring } from "./members.ts";
import { Memo, type MemoTable } from "./memo.ts";
import { Modules } from "./modules.ts";
import {
  type Evaluation,
  NOTHING_VALUE,
  type SymbolTerms,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  mapAlternatives,
  symbolsValue,
  unionOf,
} from "./values.ts";

/** Evaluates terms across files. It remembers its results, so it serves one state of the project only. */
export class Resolver implements Evaluation {
  readonly memo = new Memo();
  readonly modules: Modules;
  readonly members: Members;
  readonly #terms: MemoTable<Term> = new Map();
  readonly #held: MemoTable<IndexedSymbol> = new Map();
  readonly #returned: MemoTable<IndexedSymbol> = new Map();

  constructor(host: ResolverHost) {
    this.modules = new Modules(host, this.memo, this);
    this.members = new Members(this.memo, this.modules, this);
  }

  evaluate(term: Term, file: FileOutline): Value {
    switch (term.op) {
      case "unknown":
        return UNKNOWN_VALUE;
      case "nothing":
        return NOTHING_VALUE;
      case "builtin":
        return { is: "builtin", name: term.name };
      case "symbol": {
        const symbol = file.symbols[term.index];
        if (!symbol) return UNKNOWN_VALUE;
        this.memo.record(lookupKey(file.scope, symbol.name));
        return symbolsValue([symbol]);
      }
      case "import": {
        // Not remembered: a package that imports its own submodule would put this on a cycle.
        const fact = file.imports[term.index];
        return fact ? this.modules.imported(file, fact) : UNKNOWN_VALUE;
      }
      default:
        return this.memo.remember(this.#terms, term, UNKNOWN_VALUE, () => this.#compute(term, file));
    }
  }

  /** Lets go of a term that will not be evaluated again, such as a reference's once its file is done. */
  forget(term: Term): void {
    if (this.#terms.delete(term)) for (const operand of operandsOf(term)) this.forget(operand);
  }

  member(of: Value, name: string): Value {
    return mapAlternatives(of, (value) => {
      switch (value.is) {
        case "module":
          return this.modules.member(value, name);
        case "symbols":
          return this.members.ofSymbols(value.symbols, name);
        case "instance":
          return this.members.ofInstance(value, name);
        case "intersection": {
          const found = value.items.map((item) => this.member(item, name));
          const known = found.find((each) => alternativesOf(each).some(({ is }) => is === "symbols"));
          return known ?? found.find(({ is }) => is !== "missing") ?? found[0] ?? UNKNOWN_VALUE;
        }
        case "external":
        case "builtin":
          return { is: "external", name: `${value.name}.${name}` };
        case "collection":
          return { is: "external", name: `${value.name ?? "collection"}.${name}` };
        case "promise":
        case "tuple":
          return { is: "external", name: `${value.is}.${name}` };
        default:
          return UNKNOWN_VALUE;
      }
    });
  }

  instance(type: Value): Value {
    return mapAlternatives(type, (value) => {
      if (value.is === "external") return { is: "foreign", name: value.name };
      if (value.is === "nothing") return value;
      if (value.is === "module") return this.instance(this.#wholeValue(value));
      if (value.is !== "symbols") return UNKNOWN_VALUE;
      const types = value.symbols.filter((symbol) => isTypeKind(symbol.kind));
      if (types.length > 0) return { is: "instance", types };
      const holders = value.symbols.filter(holdsValue);
      if (holders.length > 0) return this.instance(this.read(value));
      // A constructor function. What it gives its instances is not all declared.
      return value.symbols.every((symbol) => symbol.kind === "function")
        ? { is: "instance", types: value.symbols }
        : UNKNOWN_VALUE;
    });
  }

  call(callee: Value): Value {
    return mapAlternatives(callee, (value) => {
      if (value.is === "callable") return value.returns;
      if (value.is === "module") return this.call(this.#wholeValue(value));
      if (value.is === "instance") return this.call(this.underlying(value));
      if (value.is !== "symbols") return UNKNOWN_VALUE;
      const callable = preferring(value.symbols, isCallable);
      const hasNamesakes = callable[0]?.file.language.modules.namesakes !== undefined;
      const called = hasNamesakes ? preferring(callable, (symbol) => !holdsValue(symbol)) : callable;
      return unionOf(
        called.map((symbol) => {
          if (holdsValue(symbol)) return this.call(this.held(symbol));
          return isRoutineKind(symbol.kind) ? this.returned(symbol) : this.instance(value);
        }),
      );
    });
  }

  /** Never another variable: chains are followed here, where the memo notices one that loops. */
  held(symbol: IndexedSymbol): Value {
    return this.memo.remember(this.#held, symbol, UNKNOWN_VALUE, () => {
      const term = this.termsOf(symbol)[isRoutineKind(symbol.kind) ? "returns" : "holds"];
      const value = term ? this.read(this.evaluate(term, symbol.file)) : UNKNOWN_VALUE;
      // Something that starts as null is assigned elsewhere.
      return value.is === "nothing" ? UNKNOWN_VALUE : value;
    });
  }

  /** Puts what a variable holds in the variable's place. */
  read(value: Value): Value {
    return mapAlternatives(value, (each) => {
      const holders = each.is === "symbols" ? each.symbols.filter(holdsValue) : [];
      if (each.is !== "symbols" || holders.length === 0) return each;
      // An object literal is known by its members, which hang from the variable.
      const isObject = holders.some((holder) =>
        holder.file.childrenOf(holder).some((child) => child.kind !== "function"),
      );
      const held = unionOf(holders.map((holder) => this.held(holder)));
      return isObject && held.is !== "instance" ? { is: "instance", types: holders } : held;
    });
  }

  returned(symbol: IndexedSymbol): Value {
    return this.memo.remember(this.#returned, symbol, UNKNOWN_VALUE, () => {
      const { returns } = this.termsOf(symbol);
      return returns ? this.evaluate(returns, symbol.file) : UNKNOWN_VALUE;
    });
  }

  termsOf(symbol: IndexedSymbol): SymbolTerms {
    return symbol;
  }

  #compute(
    term: Exclude<Term, { op: "unknown" | "nothing" | "builtin" | "symbol" | "import" }>,
    file: FileOutline,
  ): Value {
    if (term.op === "global") return this.modules.global(file, term.name);
    if (term.op === "object") return UNKNOWN_VALUE;
    if ("items" in term) {
      const items = term.items.map((item) => this.evaluate(item, file));
      if (term.op === "tuple") return { is: "tuple", items };
      return term.op === "union" ? unionOf(items) : firstOf(items);
    }
    const of = this.evaluate(term.of, file);
    switch (term.op) {
      case "member":
        return this.member(of, term.name);
      case "applied":
      case "variable":
      case "narrowed":
        return of;
      case "property":
      case "keyword":
      case "expected":
      case "parameter":
        return UNKNOWN_VALUE;
      case "call":
        return this.call(of);
      case "instance":
        return this.instance(of);
      case "super":
        return mapAlternatives(this.instance(of), (value) =>
          value.is === "instance" ? { ...value, isSuper: true } : UNKNOWN_VALUE,
        );
      case "callable":
        return { is: "callable", returns: of };
      case "promise":
        return { is: "promise", result: of };
      case "collection":
        return {
          is: "collection",
          element: of,
          key: term.key && this.evaluate(term.key, file),
          name: term.name,
        };
      case "awaited":
        return this.unwrapped(of, (value) =>
          value.is === "promise"
            ? value.result
            : value.is === "instance" || value.is === "collection"
              ? value
              : undefined,
        );
      case "item":
        return this.unwrapped(of, (value) =>
          value.is === "tuple" ? value.items[term.index] : partOf(value, "iterated"),
        );
      default:
        return this.unwrapped(of, (value) => partOf(value, term.op));
    }
  }

  /** Looks through variables and aliases for a value that `take` has an answer for. */
  protected unwrapped(wrapped: Value, take: (value: Value) => Value | undefined): Value {
    return mapAlternatives(this.read(wrapped), (value) => {
      const inner = value.is === "instance" ? this.underlying(value) : UNKNOWN_VALUE;
      const isStructural = inner.is === "collection" || inner.is === "promise" || inner.is === "tuple";
      return (isStructural ? take(inner) : take(value)) ?? UNKNOWN_VALUE;
    });
  }

  #wholeValue(module: Extract<Value, { is: "module" }>): Value {
    return this.modules.wholeValue(module) ?? UNKNOWN_VALUE;
  }

  /** The list, function or promise that a named type is at bottom. */
  protected underlying(instance: Extract<Value, { is: "instance" }>): Value {
    const structural = this.members
      .lineage(instance)
      .find(({ value }) => ["collection", "callable", "promise", "tuple"].includes(value.is));
    return structural?.value ?? UNKNOWN_VALUE;
  }
}

function isCallable(symbol: IndexedSymbol): boolean {
  return !["interface", "type", "namespace"].includes(symbol.kind) && !hasFlag(symbol, "setter");
}

function partOf(value: Value, part: "element" | "key" | "iterated"): Value | undefined {
  if (value.is !== "collection")
    return value.is === "tuple" && part !== "key" ? unionOf(value.items) : undefined;
  return part === "element" ? value.element : part === "key" ? value.key : (value.key ?? value.element);
}

/** Of names, the first that exists; of types, their intersection. */
function firstOf(items: readonly Value[]): Value {
  const present = items.filter((item) => item.is !== "missing");
  const named = present.findIndex(({ is }) => is === "symbols" || is === "module");
  if (named >= 0) {
    const found = present[named] ?? UNKNOWN_VALUE;
    return present.slice(0, named).some(({ is }) => is === "unknown")
      ? unionOf([found, UNKNOWN_VALUE])
      : found;
  }
  if (present.length > 1 && present.some(({ is }) => is === "instance"))
    return { is: "intersection", items: present };
  return present.find(({ is }) => is === "unknown") ?? present[0] ?? items.at(-1) ?? UNKNOWN_VALUE;
}
