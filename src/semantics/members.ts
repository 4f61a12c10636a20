import { hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import type { IndexedSymbol } from "../model/outline.ts";
import { type Memo, type MemoTable, tableFor } from "./memo.ts";
import type { Modules } from "./modules.ts";
import {
  type Evaluation,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  areTwins,
  symbolsValue,
  unionOf,
} from "./values.ts";

type Instance = Extract<Value, { is: "instance" }>;

/** One type in the order in which members are looked up, and how many steps of inheritance away it is. */
export interface Ancestor {
  readonly value: Value;
  readonly depth: number;
}

const MAX_ANCESTORS = 200;

/** Finds the members of types, namespaces and objects, inherited ones included. */
export class Members {
  readonly #memo: Memo;
  readonly #modules: Modules;
  readonly #evaluation: Evaluation;
  readonly #found = new Map<IndexedSymbol, MemoTable<string>>();
  readonly #parents: MemoTable<IndexedSymbol> = new Map();

  constructor(memo: Memo, modules: Modules, evaluation: Evaluation) {
    this.#memo = memo;
    this.#modules = modules;
    this.#evaluation = evaluation;
  }

  /** A member of a declaration itself: of a namespace, a class or an object, or of what a variable holds. */
  ofSymbols(symbols: readonly IndexedSymbol[], name: string): Value {
    const from = symbolsValue(symbols);
    const holders = symbols.filter(holdsValue);
    const ofHeld =
      holders.length > 0
        ? this.#evaluation.member(unionOf(holders.map((each) => this.#evaluation.held(each))), name)
        : undefined;
    if (ofHeld?.is === "symbols") return ofHeld;
    // An interface and a variable may share a name; `Name.x` then never means the interface's `x`.
    const isValueOnly = symbols.some((symbol) => symbol.kind !== "interface" && symbol.kind !== "type");
    const own = this.declared(symbols, name).filter((member) => !isValueOnly || !isInTypeOnly(member));
    if (own.length > 0) return symbolsValue(preferring(own, (member) => hasFlag(member, "static")));
    if (ofHeld) return ofHeld;
    const types = symbols.filter((symbol) => isTypeKind(symbol.kind));
    if (types.length > 0) return this.#inherited({ is: "instance", types }, name, true);
    // Functions have the language's own members, and code can give them more.
    const isOpen = symbols.some((symbol) => symbol.kind !== "namespace" || hasFlag(symbol, "dynamic"));
    return isOpen ? UNKNOWN_VALUE : { is: "missing", name, from };
  }

  ofInstance(instance: Instance, name: string): Value {
    return this.#inherited(instance, name, false);
  }

  /** The members that are written in these declarations, or elsewhere in their scope under their name. */
  declared(containers: readonly IndexedSymbol[], name: string): readonly IndexedSymbol[] {
    const [first] = containers;
    if (!first) return [];
    return this.#modules.ask(first.file.scope, name).membersOf(first.qualifiedName)?.get(name) ?? [];
  }

  /** The type itself, then all that it inherits from. */
  lineage(instance: Instance): Ancestor[] {
    const ancestors: Ancestor[] = [];
    const visit = (value: Value, path: readonly Instance[]): void => {
      if (ancestors.length > MAX_ANCESTORS) return;
      ancestors.push({ value, depth: path.length });
      if (value.is !== "instance") return;
      const extended = [...path, value];
      for (const parent of value.types.flatMap((type) => this.parentsOf(type))) {
        // In `class A(A)`, after an import of that name, the base is the import.
        const others = alternativesOf(parent).filter(
          (each) => !extended.some((child) => isSameType(child, each)),
        );
        if (others.length > 0) visit(unionOf(others), extended);
      }
    };
    visit({ is: "instance", types: instance.types }, []);
    if (ancestors.length > MAX_ANCESTORS) ancestors.push({ value: UNKNOWN_VALUE, depth: Infinity });
    if (ancestors.length <= 2) return ancestors;
    if (instance.types[0]?.file.language.modules.inheritance === "shallowest")
      return ancestors.sort((a, b) => a.depth - b.depth);
    // A shared base comes after every type that extends it.
    return ancestors.filter(
      ({ value }, index) => !ancestors.some((later, at) => at > index && isSameType(later.value, value)),
    );
  }

  /** Values of the types that a type extends, or of the one that an alias stands for. */
  parentsOf(type: IndexedSymbol): readonly Value[] {
    return this.#memo.remember(this.#parents, type, [UNKNOWN_VALUE], () => {
      const bases = (this.#evaluation.termsOf(type).bases ?? []).map((base) =>
        this.#evaluation.instance(this.#evaluation.evaluate(base, type.file)),
      );
      return type.holds || holdsValue(type) ? [...bases, this.#evaluation.held(type)] : bases;
    });
  }

  /** Remembered, which also ends the search through an alias that holds itself. */
  #inherited(instance: Instance, name: string, isStatic: boolean): Value {
    const [first] = instance.types;
    if (!first) return UNKNOWN_VALUE;
    const question = `${instance.types.length} ${instance.isSuper ? "super" : isStatic} ${name}`;
    return this.#memo.remember(tableFor(this.#found, first), question, UNKNOWN_VALUE, () =>
      this.#search(instance, name, isStatic),
    );
  }

  #search(instance: Instance, name: string, isStatic: boolean): Value {
    const pick = (members: readonly IndexedSymbol[]): Value =>
      symbolsValue(preferring(members, (member) => hasFlag(member, "static") === isStatic));
    const own = instance.isSuper ? [] : this.declared(instance.types, name);
    if (own.length > 0) return pick(own);

    const byDepth = instance.types[0]?.file.language.modules.inheritance === "shallowest";
    let isOpen = instance.types.some((type) => hasFlag(type, "dynamic"));
    let opaqueDepth: number | undefined;
    let external: Value | undefined;
    for (const { value, depth } of this.lineage(instance).slice(1)) {
      let found: Value;
      if (value.is === "instance") {
        isOpen ||= value.types.some((type) => hasFlag(type, "dynamic"));
        const members = this.declared(value.types, name);
        if (members.length === 0) continue;
        found = pick(members);
      } else found = this.#evaluation.member(value, name);

      if (alternativesOf(found).some((each) => each.is === "symbols")) {
        // A base that we cannot see into comes first, and may have a member of this name too.
        const isShadowed = opaqueDepth !== undefined && (!byDepth || opaqueDepth < depth);
        return isShadowed ? unionOf([found, UNKNOWN_VALUE]) : found;
      }
      if (found.is === "external") external ??= found;
      else if (found.is !== "missing" && found.is !== "nothing") opaqueDepth ??= depth;
    }
    if (isOpen || opaqueDepth !== undefined) return UNKNOWN_VALUE;
    return external ?? { is: "missing", name, from: isStatic ? symbolsValue(instance.types) : instance };
  }
}

/** Whether reading the symbol gives some other value, rather than the declaration itself. */
export function holdsValue(symbol: IndexedSymbol): boolean {
  if (isRoutineKind(symbol.kind)) return hasFlag(symbol, "getter");
  return symbol.kind === "variable" || symbol.kind === "constant" || symbol.kind === "field";
}

/** Those that pass the test, or all if none does. */
export function preferring<T>(items: readonly T[], test: (item: T) => boolean): readonly T[] {
  if (items.length === 1) return items;
  const preferred = items.filter(test);
  return preferred.length > 0 ? preferred : items;
}

function isInTypeOnly(member: IndexedSymbol): boolean {
  const kind = member.file.symbols[member.parent]?.kind;
  return kind === "interface" || kind === "type";
}

function isSameType(a: Value, b: Value): boolean {
  if (a.is === "foreign" && b.is === "foreign") return a.name === b.name;
  return a.is === "instance" && b.is === "instance" && areTwins(a.types[0], b.types[0]);
}
