import type { Span } from "../base/positions.ts";
import type { CallArguments, Parameter, ReferenceFact, SymbolFact } from "../model/facts.ts";
import { MAX_LITERAL, type TermOver, UNKNOWN } from "../model/terms.ts";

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

export type SignatureDraft = Extract<Draft, { op: "callable" }>;

type TermFields =
  | "parent"
  | "holds"
  | "returns"
  | "receiver"
  | "bases"
  | "decorators"
  | "typeParameters"
  | "signatures";

/** Its fields may be filled in until the facts are built. */
export type SymbolDraft = { -readonly [Field in keyof Omit<SymbolFact, TermFields>]: SymbolFact[Field] } & {
  parent?: SymbolDraft | undefined;
  holds?: Draft | undefined;
  returns?: Draft | undefined;
  bases?: Draft[] | undefined;
  decorators?: Draft[] | undefined;
  typeParameters?: readonly Draft[] | undefined;
  signatures?: Draft[] | undefined;
  receiver?: Draft | undefined;
};

export type ReferenceDraft = Omit<ReferenceFact, "term" | "within" | "args"> & {
  readonly term: Draft;
  /** It may be filled in until the facts are built. */
  readonly args?: readonly Draft[] | undefined;
};

/** Where types and values have separate names, as in TypeScript, which of them is meant. */
export type Space = "value" | "type" | "any";

export interface Binding {
  /** The symbol or import that the name stands for, or what a local variable holds. */
  readonly term: Draft;
  /** In its place where a type is meant. */
  readonly asType?: Draft | undefined;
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

/** A string or number that is written out, without its quotes. */
export function literalValue(name: string, text: string): Draft {
  return { op: "builtin", name, literal: text.length > MAX_LITERAL ? undefined : text };
}

export function applied(of: Draft, args: readonly Draft[]): Draft {
  return args.length === 0 ? of : { op: "applied", of, args };
}

/** What a call expects at `index`, given the arguments that are walked so far. Walk lambdas and literals last. */
export function expectedArgument(
  callee: Draft,
  passed: CallArguments,
  walked: readonly (Draft | undefined)[],
  index: number,
): Draft {
  const args = Array.from(walked, (each, at) => (at === index ? undefined : each) ?? UNKNOWN);
  return { op: "expected", of: { op: "call", of: callee, args, passed }, index };
}

/** Gives a function one more overload. */
export function addSignature(
  symbol: SymbolDraft,
  signature: SignatureDraft & { readonly parameters: readonly Parameter[] },
): void {
  // The lists are this walk's own, and appending in place keeps many overloads linear.
  const count = (symbol.signatures ??= []).push(signature);
  ((symbol.parameterLists ??= []) as (readonly Parameter[])[]).push(signature.parameters);
  if (symbol.returns?.op === "union" && count > 2) (symbol.returns.items as Draft[]).push(signature.of);
  else if (symbol.returns && count > 1)
    symbol.returns = { op: "union", items: [symbol.returns, signature.of] };
  else symbol.returns = signature.of;
}

/** A bare span, so that facts keep no syntax node alive. */
export function spanOf({ start, end }: Span): Span {
  return { start, end };
}
