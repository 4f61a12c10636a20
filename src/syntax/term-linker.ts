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
        return this.#linkName(draft, depth);
      default:
        return this.#once(draft, depth, () => this.#linkCompound(draft, depth + 1));
    }
  }

  #once(key: Draft | readonly Binding[], depth: number, compute: () => Term): Term {
    const known = this.#linked.get(key);
    if (known) return known;
    if (depth > MAX_DEPTH) return UNKNOWN;
    // A variable that is assigned from itself, as in `node = node.next`, meets this placeholder.
    this.#linked.set(key, UNKNOWN);
    const term = compute();
    this.#linked.set(key, term);
    return term;
  }

  #linkName(draft: NameDraft, depth: number): Term {
    const bindings = bindingsOf(draft);
    if (bindings.length === 0) return this.#global(draft.name);
    const asType = draft.space === "type" && bindings.length === 1 && bindings[0]?.asType;
    if (asType) return this.link(asType);
    return this.#once(bindings, depth, () => {
      const annotated = bindings.filter((binding) => binding.isAnnotated);
      const relevant = annotated.length > 0 ? annotated : bindings;
      return unionOf(relevant.map((binding) => this.link(binding.term, depth + 1)));
    });
  }

  #global(name: string): Term {
    let term = this.#globals.get(name);
    if (!term) this.#globals.set(name, (term = { op: "global", name }));
    return term;
  }

  #linkCompound(draft: Extract<Draft, { of: unknown } | { items: unknown }>, depth: number): Term {
    const all = (drafts: readonly Draft[]): Term[] => drafts.map((each) => this.link(each, depth));
    const optional = (part: Draft | undefined): Term | undefined => part && this.link(part, depth);
    if ("items" in draft) {
      const items = all(draft.items);
      if (draft.op === "object")
        return { op: "object", names: draft.names, items, others: optional(draft.others) };
      return draft.op === "union" ? unionOf(items) : { op: draft.op, items };
    }
    const of = this.link(draft.of, depth);
    switch (draft.op) {
      case "member":
        return draft.extensions
          ? { op: "member", of, name: draft.name, extensions: optional(draft.extensions) }
          : this.#shared(of, draft.name, { op: "member", of, name: draft.name });
      case "property":
      case "keyword":
      case "keys":
        return { op: draft.op, of, name: draft.name };
      case "collection":
        return { op: "collection", of, key: optional(draft.key), name: draft.name };
      case "callable": {
        const { parameters, variables, args, guards } = draft;
        return {
          op: "callable",
          of,
          parameters,
          args: args && all(args),
          variables,
          guards: optional(guards),
        };
      }
      case "variable":
        return { op: "variable", name: draft.name, of, fallback: optional(draft.fallback) };
      case "conditional":
        return { ...draft, of, args: all(draft.args), outer: all(draft.outer) };
      case "mapped":
      case "narrowed":
        return { ...draft, of, to: this.link(draft.to, depth) };
      case "promise":
        return { op: "promise", of };
      default:
    }
    if (of.op === "unknown") return UNKNOWN;
    if (draft.op === "applied") return { op: "applied", of, args: all(draft.args) };
    if (draft.op === "element" && draft.key) return { op: "element", of, key: optional(draft.key) };
    if ("index" in draft) return { op: draft.op, of, index: draft.index };
    if (draft.op === "instance" && of.op === "variable") return of;
    if (draft.op === "call" && draft.passed && draft.args?.length === 0)
      return this.#shared(of, " call of nothing", { op: "call", of, args: [], passed: draft.passed });
    if (draft.op === "call" && draft.passed)
      return { op: "call", of, args: draft.args && all(draft.args), passed: draft.passed };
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
