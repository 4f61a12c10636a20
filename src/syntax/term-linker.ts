import { type Term, NOTHING, UNKNOWN } from "../model/terms.ts";
import { type Binding, type Draft, type NameDraft, type SymbolDraft, bindingsOf } from "./drafts.ts";

// Longer chains and wider unions than these are never resolved with certainty, and would only cost time.
const MAX_DEPTH = 128;
const MAX_UNION = 64;

// No member has such a name.
const STEP_NAMES = {
  call: " call",
  instance: " instance",
  super: " super",
  element: " element",
  key: " key",
  iterated: " iterated",
  awaited: " awaited",
};

/** Turns drafts into terms: looks names up, and puts a local variable's value in the variable's place. */
export class TermLinker {
  readonly #symbolTerms = new Map<SymbolDraft, Term>();
  readonly #globals = new Map<string, Term>();
  readonly #steps = new Map<Term, Map<string, Term>>();
  readonly #linked = new Map<Draft | readonly Binding[], Term>();

  constructor(symbols: readonly SymbolDraft[]) {
    symbols.forEach((symbol, index) => this.#symbolTerms.set(symbol, { op: "symbol", index }));
  }

  link(draft: Draft, depth = 0): Term {
    switch (draft.op) {
      case "unknown":
      case "nothing":
      case "builtin":
      case "import":
      case "global":
        return draft;
      case "declared":
        return this.#symbolTerms.get(draft.symbol) ?? UNKNOWN;
      case "name":
        return this.linkName(draft, bindingsOf(draft), depth);
      default:
        return this.#begin(draft, depth) ?? this.#end(draft, this.#linkCompound(draft, depth + 1));
    }
  }

  /** For a caller that has looked the name up. */
  linkName({ name, space }: NameDraft, bindings: readonly Binding[], depth = 0): Term {
    if (bindings.length === 0) return this.#global(name);
    const asType = space === "type" && bindings.length === 1 && bindings[0]?.asType;
    if (asType) return this.link(asType);
    const known = this.#begin(bindings, depth);
    if (known) return known;
    const isAnnotated = bindings.some((binding) => binding.isAnnotated);
    const terms: Term[] = [];
    for (const binding of bindings)
      if (!isAnnotated || binding.isAnnotated) terms.push(this.link(binding.term, depth + 1));
    return this.#end(bindings, unionOf(terms));
  }

  /** Undefined where the caller must work the term out, and give it to `#end`. */
  #begin(key: Draft | readonly Binding[], depth: number): Term | undefined {
    const known = this.#linked.get(key);
    if (known || depth > MAX_DEPTH) return known ?? UNKNOWN;
    // A variable that is assigned from itself, as in `node = node.next`, meets this placeholder.
    this.#linked.set(key, UNKNOWN);
    return undefined;
  }

  #end(key: Draft | readonly Binding[], term: Term): Term {
    this.#linked.set(key, term);
    return term;
  }

  #all(drafts: readonly Draft[], depth: number): Term[] {
    return drafts.map((each) => this.link(each, depth));
  }

  #optional(draft: Draft | undefined, depth: number): Term | undefined {
    return draft && this.link(draft, depth);
  }

  #global(name: string): Term {
    let term = this.#globals.get(name);
    if (!term) this.#globals.set(name, (term = { op: "global", name }));
    return term;
  }

  #linkCompound(draft: Extract<Draft, { of: unknown } | { items: unknown }>, depth: number): Term {
    if ("items" in draft) {
      const items = this.#all(draft.items, depth);
      if (draft.op === "object")
        return { op: "object", names: draft.names, items, others: this.#optional(draft.others, depth) };
      return draft.op === "union" ? unionOf(items) : { op: draft.op, items };
    }
    const of = this.link(draft.of, depth);
    switch (draft.op) {
      case "member":
        return draft.extensions
          ? { op: "member", of, name: draft.name, extensions: this.#optional(draft.extensions, depth) }
          : this.#shared(of, draft.name, { op: "member", of, name: draft.name });
      case "property":
      case "keyword":
      case "keys":
        return { op: draft.op, of, name: draft.name };
      case "collection":
        return { op: "collection", of, key: this.#optional(draft.key, depth), name: draft.name };
      case "callable": {
        const { parameters, variables, args, guards } = draft;
        return {
          op: "callable",
          of,
          parameters,
          args: args && this.#all(args, depth),
          variables,
          guards: this.#optional(guards, depth),
        };
      }
      case "variable":
        return { op: "variable", name: draft.name, of, fallback: this.#optional(draft.fallback, depth) };
      case "conditional":
        return { ...draft, of, args: this.#all(draft.args, depth), outer: this.#all(draft.outer, depth) };
      case "mapped":
      case "narrowed":
        return { ...draft, of, to: this.link(draft.to, depth) };
      case "promise":
        return { op: "promise", of };
      default:
    }
    if (of.op === "unknown") return UNKNOWN;
    if (draft.op === "applied") return { op: "applied", of, args: this.#all(draft.args, depth) };
    if (draft.op === "without" || (draft.op === "element" && draft.key))
      return { op: draft.op, of, key: this.#optional(draft.key, depth) };
    if ("index" in draft) return { op: draft.op, of, index: draft.index };
    if (draft.op === "instance" && of.op === "variable") return of;
    if (draft.op === "call" && draft.passed && draft.args?.length === 0)
      return this.#shared(of, " call of nothing", { op: "call", of, args: [], passed: draft.passed });
    if (draft.op === "call" && draft.passed)
      return { op: "call", of, args: draft.args && this.#all(draft.args, depth), passed: draft.passed };
    return this.#shared(of, STEP_NAMES[draft.op], { op: draft.op, of });
  }

  /** Equal terms become one object, which is stored and evaluated once. */
  #shared(of: Term, step: string, term: Term): Term {
    let steps = this.#steps.get(of);
    if (!steps) this.#steps.set(of, (steps = new Map()));
    const known = steps.get(step);
    if (!known) steps.set(step, term);
    return known ?? term;
  }
}

function unionOf(terms: readonly Term[]): Term {
  if (terms.length === 1) return terms[0] ?? UNKNOWN;
  const items = new Set(terms.flatMap((term) => (term.op === "union" ? term.items : [term])));
  items.delete(NOTHING);
  if (items.size > MAX_UNION && [...items].some((item) => item.op !== "symbol")) return UNKNOWN;
  const [only = NOTHING] = items;
  return items.size <= 1 ? only : { op: "union", items: [...items] };
}
