import { getOrCreate } from "../../base/collections.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { CERTAIN } from "../../model/liveness.ts";
import { containerOf } from "../../read/refs/hierarchy.ts";
import { UseNode } from "./graph.ts";

/** What can be dead by itself: a top-level symbol or a method, with its overloads and all that it encloses. */
export class Unit extends UseNode {
  readonly symbols: IndexedSymbol[] = [];
  readonly members: Unit[] = [];
  readonly symbol: IndexedSymbol;

  constructor(symbol: IndexedSymbol) {
    super();
    this.symbol = symbol;
  }

  get isMember(): boolean {
    return this.needs !== undefined;
  }
}

/** The project as a graph of uses. */
export class Units {
  /** Whatever runs or is used from outside. */
  readonly root = new UseNode();
  readonly #view: IndexView;
  readonly #byName = new Map<string, Unit>();
  readonly #bySymbol = new Map<IndexedSymbol, Unit>();
  readonly #junctions = new Map<string, UseNode>();

  constructor(view: IndexView) {
    this.#view = view;
    for (const outline of view.outlines()) for (const symbol of outline.symbols) this.of(symbol);
  }

  get all(): Iterable<Unit> {
    return this.#byName.values();
  }

  of(symbol: IndexedSymbol): Unit {
    return getOrCreate(this.#bySymbol, symbol, () => {
      const parent = parentOf(symbol);
      // A block that only gathers a type's methods is part of that type.
      const extended =
        symbol.kind === "namespace" && symbol.owner !== undefined && containerOf(this.#view, symbol);
      if (extended) return this.of(extended);
      const type = symbol.kind === "method" ? containerOf(this.#view, symbol) : undefined;
      const isMethod = type !== undefined && type.parent < 0 && (type.kind === "class" || !parent);
      if (parent && !isMethod) return this.of(parent);
      const unit = getOrCreate(this.#byName, `${symbol.file.scope}\0${symbol.qualifiedName}`, () =>
        this.#create(symbol, isMethod ? type : undefined),
      );
      unit.symbols.push(symbol);
      return unit;
    });
  }

  /** Every unit that a use of this bare name may mean, in any language. */
  named(name: string, kind: "any" | "member"): UseNode | undefined {
    return this.#junctions.get(`${kind} ${name}`);
  }

  /** The public exports of a scope, with their public members. */
  exportsOf(scope: string): UseNode {
    return this.#junction(`exports ${scope}`);
  }

  #junction(key: string): UseNode {
    return getOrCreate(this.#junctions, key, () => new UseNode());
  }

  #create(symbol: IndexedSymbol, type: IndexedSymbol | undefined): Unit {
    const unit = new Unit(symbol);
    this.#junction(`any ${symbol.name}`).add(unit, CERTAIN);
    if (type) {
      const owner = this.of(type);
      unit.needs = owner;
      owner.members.push(unit);
      // No use of an extension names the type that holds it.
      if (symbol.receiver) this.#junction(`any ${symbol.name}`).add(owner, CERTAIN);
      this.#junction(`member ${symbol.name}`).add(unit, CERTAIN);
    } else if (symbol.owner !== undefined || symbol.kind === "test") {
      // It adds to something that we do not follow, as `Array.prototype.last = …` does.
      this.root.add(unit, CERTAIN);
    }
    return unit;
  }
}
