import type { Span } from "../base/positions.ts";
import type { ReferenceFact, SymbolFact } from "../model/facts.ts";
import type { TermOver } from "../model/terms.ts";

/** A term while its file is being walked. Names are looked up at the end, once every scope is complete. */
export type Draft = TermOver<NameDraft | { readonly op: "declared"; readonly symbol: SymbolDraft }>;

export interface NameDraft {
  readonly op: "name";
  readonly name: string;
  readonly scope: Scope;
  /** Where the name is used. */
  readonly at: number;
  readonly space: Space;
}

type TermFields = "parent" | "holds" | "returns" | "bases" | "decorators";

/** Its fields may be filled in until the facts are built. */
export type SymbolDraft = { -readonly [Field in keyof Omit<SymbolFact, TermFields>]: SymbolFact[Field] } & {
  parent?: SymbolDraft | undefined;
  holds?: Draft | undefined;
  returns?: Draft | undefined;
  bases?: Draft[] | undefined;
  decorators?: Draft[] | undefined;
};

export type ReferenceDraft = Omit<ReferenceFact, "term" | "within"> & { readonly term: Draft };

/** Where types and values have separate names, as in TypeScript, which of them is meant. */
export type Space = "value" | "type" | "any";

export interface Binding {
  /** The symbol or import that the name stands for, or what a local variable holds. */
  readonly term: Draft;
  /** A parameter, local variable or type parameter. Its uses are no references. */
  readonly isLocal?: boolean;
  /** It states a local variable's type, so the values of its other bindings do not matter. */
  readonly isAnnotated?: boolean;
  /** Uses before this offset see the outer scope. By default a binding holds in all of its scope. */
  readonly visibleFrom?: number;
  readonly space?: Space;
}

export class Scope {
  readonly parent: Scope | undefined;
  #bindings: Map<string, Binding[]> | undefined;

  constructor(parent?: Scope) {
    this.parent = parent;
  }

  /** A name that is bound several times in one scope stands for any of its bindings. */
  bind(name: string, binding: Binding): void {
    this.#bindings ??= new Map();
    const earlier = this.#bindings.get(name);
    if (earlier) earlier.push(binding);
    else this.#bindings.set(name, [binding]);
  }

  /** The bindings made in this very scope so far. */
  own(name: string): readonly Binding[] | undefined {
    return this.#bindings?.get(name);
  }

  entries(): Iterable<[string, readonly Binding[]]> {
    return this.#bindings ?? [];
  }

  /** A use of a name in this scope. */
  use(name: string, at: number, space: Space = "any"): NameDraft {
    return { op: "name", name, scope: this, at, space };
  }
}

/** The bindings that a use of a name sees; none where the file does not bind it. */
export function bindingsOf({ name, scope, at, space }: NameDraft): readonly Binding[] {
  for (let current: Scope | undefined = scope; current; current = current.parent) {
    const bindings = current.own(name);
    if (!bindings) continue;
    let count = 0;
    for (const binding of bindings) if (isVisible(binding, at, space)) count++;
    if (count === bindings.length) return bindings;
    if (count > 0) return bindings.filter((binding) => isVisible(binding, at, space));
  }
  return NO_BINDINGS;
}

const NO_BINDINGS: readonly Binding[] = [];

export function isVisible(binding: Binding, at: number, space: Space): boolean {
  return (
    (binding.visibleFrom ?? 0) <= at &&
    (space === "any" || (binding.space ?? "any") === "any" || binding.space === space)
  );
}

export function declared(symbol: SymbolDraft): Draft {
  return { op: "declared", symbol };
}

export function member(of: Draft, name: string): Draft {
  return { op: "member", of, name };
}

export function instance(of: Draft): Draft {
  return { op: "instance", of };
}

export function builtinValue(name: string): Draft {
  return { op: "builtin", name };
}

/** A bare span, so that facts keep no syntax node alive. */
export function spanOf({ start, end }: Span): Span {
  return { start, end };
}
