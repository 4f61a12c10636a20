import { getOrCreate } from "../../base/collections.ts";
import type { Span } from "../../base/positions.ts";
import type { ReferenceFact } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type Space, type SymbolDraft, member } from "../drafts.ts";
import { FactsBuilder } from "../facts-builder.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import { type Grammar, READ, TYPE, type Use } from "./grammar.ts";
import { type Meaning, type Query, Region } from "./region.ts";
import { anyOf, firstOf, globalName, onReceiver, perhaps } from "./terms.ts";

/** The state of one pass over a file. Names are looked up at its end, once every scope is complete. */
export class Walk {
  readonly facts: FactsBuilder;
  readonly grammar: Grammar;
  readonly path: string;
  readonly fileScope = new Region();
  scope = this.fileScope;
  /** The parent of the symbols that are found now. */
  enclosing: SymbolDraft | undefined;
  /** The type that they are members of, where they are written outside it. */
  owner: string | undefined;
  /** Above zero in code that a macro may turn into anything. Its references are no more than possible. */
  doubt = 0;
  #isFinishing = false;
  readonly #pending: (() => void)[] = [];
  readonly #modules = new Map<string, Draft>();

  constructor(grammar: Grammar, text: string, path: string) {
    this.facts = new FactsBuilder(text);
    this.grammar = grammar;
    this.path = path;
  }

  textOf(span: Span): string {
    return this.facts.text.slice(span.start, span.end);
  }

  /** Gives what the node stands for. */
  visit(node: SyntaxNode | undefined, use = READ): Draft {
    if (!node?.isNamed && !(node && Object.hasOwn(this.grammar.rules, node.type))) return UNKNOWN;
    const rule = this.grammar.rules[node.type];
    if (rule) return rule(this, node, use) ?? UNKNOWN;
    const typeRule = this.grammar.types?.[node.type];
    if (typeRule) typeRule(this, node, TYPE);
    else for (const child of node.children) if (child.isNamed) this.visit(child);
    return UNKNOWN;
  }

  visitChildren(node: SyntaxNode | undefined, ...except: (SyntaxNode | undefined)[]): void {
    for (const child of node?.children ?? []) if (child.isNamed && !except.includes(child)) this.visit(child);
  }

  /** Visits a node where a type is expected, and gives a value of that type. */
  type(node: SyntaxNode | undefined, use = TYPE): Draft {
    if (!node) return UNKNOWN;
    const rule = this.grammar.types?.[node.type];
    if (rule) return rule(this, node, use) ?? UNKNOWN;
    if (node.isNamed && this.grammar.rules[node.type]) this.visit(node);
    else for (const child of node.children) if (child.isNamed) this.type(child);
    return UNKNOWN;
  }

  /** Runs `action` in a new region. Its changes to `scope`, `enclosing` and `owner` end with it. */
  inScope<Result>(action: (region: Region) => Result): Result {
    const { scope, enclosing, owner } = this;
    this.scope = new Region(scope);
    const result = action(this.scope);
    this.scope = scope;
    this.enclosing = enclosing;
    this.owner = owner;
    return result;
  }

  /** What `this` is here. */
  get self(): Draft {
    for (let region: Region | undefined = this.scope; region; region = region.outer)
      if (region.self) return region.self;
    return UNKNOWN;
  }

  /** Runs `action` once the whole file has been visited. */
  atEnd(action: () => void): void {
    this.#pending.push(action);
  }

  /** A term that is worked out once the whole file has been visited. */
  later(compute: () => Draft): Draft {
    const items: Draft[] = [];
    this.atEnd(() => items.push(compute()));
    return { op: "union", items };
  }

  finish(): void {
    this.#isFinishing = true;
    for (const action of this.#pending) action();
  }

  /** A module that the code names without an import statement. Its import has an empty range. */
  module(specifier: string): Draft {
    return getOrCreate(this.#modules, specifier, () => this.facts.addImport({ start: 0, end: 0, specifier }));
  }

  bindLocal(name: Span, term: Draft, visibleFrom = name.start, space: Space = "value"): void {
    this.scope.bind(this.textOf(name), { term, isLocal: true, visibleFrom, space });
  }

  /** Before the end of the walk, only `isLocal` is to be trusted. */
  lookUp(query: Query, from: Region = this.scope): Meaning {
    let seesLocals = true;
    for (let region = from; ; region = region.outer) {
      const found = this.#bound(query, region, seesLocals);
      if (found) return found;
      if (region.fallbacks.length > 0 || region.lastResorts.length > 0 || !region.outer) {
        const search = (): Meaning => this.#searchFrom(query, region, seesLocals);
        // Uses that share a term are stored and resolved once.
        const key = `${query.name} ${query.space} ${query.isCalled} ${seesLocals}`;
        return this.#isFinishing ? getOrCreate((region.meanings ??= new Map()), key, search) : search();
      }
      seesLocals &&= !region.hidesLocals;
    }
  }

  #bound(query: Query, region: Region, seesLocals: boolean): Meaning | undefined {
    if (!region.own(query.name)) return undefined;
    const bindings = region.visible(query).filter((binding) => seesLocals || !binding.isLocal);
    if (bindings.length === 0) return undefined;
    const local = bindings.findLast((binding) => binding.isLocal);
    if (local && !this.grammar.reassignsLocals) return { term: local.term, isLocal: true };
    // A base, or another part of the type, may hold more overloads.
    if (this.grammar.sharedNames && region.self && region.fallbacks.length > 0 && bindings.some(isMethod))
      return { term: member(region.self, query.name), isLocal: false };
    return { term: anyOf(bindings.map((binding) => binding.term)), isLocal: local !== undefined };
  }

  /** Searches outwards from a region that does not bind the name itself. */
  #searchFrom(query: Query, from: Region, startsSeeingLocals: boolean): Meaning {
    const candidates: Draft[] = [];
    const lastResorts: Draft[] = [];
    let seesLocals = startsSeeingLocals;
    for (let region: Region | undefined = from; region; region = region.outer) {
      const found = this.#bound(query, region, seesLocals);
      if (found) return behind(candidates, found, query);
      for (const fallback of region.fallbacks) pushDefined(candidates, fallback(query));
      for (const fallback of region.lastResorts) pushDefined(lastResorts, fallback(query));
      seesLocals &&= !region.hidesLocals;
    }
    const unbound = this.grammar.unbound?.(this, query.name, query.space) ?? globalName(query.name);
    return { term: firstOf([...candidates, unbound, ...lastResorts]), isLocal: false };
  }

  /** What a bare name stands for. Unless it is local, that is a reference. */
  useName(node: Span, use: Use, space: Space = "any", query?: Partial<Query>): Draft {
    const { scope, doubt } = this;
    // The commonest case needs no waiting, and would be slow to find among many locals of one name.
    const latest = query || space === "type" ? undefined : scope.own(this.textOf(node))?.at(-1);
    const isVariable = latest?.isLocal && latest.space === "value" && (latest.visibleFrom ?? 0) <= node.start;
    if (isVariable && !this.grammar.reassignsLocals) return latest.term;
    return this.later(() => {
      const { term, isLocal, hiddenBy } = this.lookUp(
        { name: this.textOf(node), at: node.start, space, ...query },
        scope,
      );
      if (!isLocal) this.#refer(node, term, use, false, doubt > 0);
      if (hiddenBy) this.#add(node, perhaps(hiddenBy), use, { tentative: true });
      return term;
    });
  }

  useMember(of: Draft, node: Span, use: Use): Draft {
    const term = member(of, this.textOf(node));
    this.#refer(node, term, use, true, this.doubt > 0);
    return term;
  }

  /** A reference whose term the caller has worked out. */
  refer(node: Span, term: Draft, use: Use, details?: Pick<ReferenceFact, "shorthand" | "tentative">): void {
    this.#add(node, this.doubt > 0 ? perhaps(term) : term, use, details);
  }

  #refer(node: Span, found: Draft, use: Use, isMember: boolean, isInDoubt: boolean): void {
    const isOpen =
      this.grammar.mayMeanAnySymbol?.(this.textOf(node), use, isMember) && found.op !== "declared";
    const opened = isOpen ? onReceiver(found, (term) => firstOf([term, UNKNOWN])) : found;
    const term = this.amongNamesakes(opened, use);
    this.#add(node, isInDoubt ? perhaps(term) : term, use);
  }

  /** Where the resolver cannot choose among overloads, a call is no more than possible. */
  amongNamesakes(term: Draft, use: Use): Draft {
    return this.mayBeNamesake(term, use) ? onReceiver(term, (each) => anyOf([each, UNKNOWN])) : term;
  }

  mayBeNamesake(term: Draft, use: Use): boolean {
    return this.grammar.sharedNames === "overloads" && term.op !== "declared" && use.kind === "call";
  }

  #add(node: Span, term: Draft, use: Use, details?: Pick<ReferenceFact, "shorthand" | "tentative">): void {
    if (node.start === node.end) return;
    this.facts.addReference({
      kind: use.kind,
      name: this.textOf(node),
      start: node.start,
      term,
      arguments: use.arguments,
      shorthand: details?.shorthand,
      tentative: details?.tentative,
    });
  }
}

/** What a binding means from inside regions whose `candidates` would come first. */
function behind(candidates: readonly Draft[], found: Meaning, { isCalled }: Query): Meaning {
  if (candidates.length === 0) return found;
  if (found.isLocal) return isCalled === undefined ? found : { ...found, hiddenBy: firstOf(candidates) };
  // An inherited method hides no outer field, nor the reverse, and a term cannot tell which it found.
  const combine = isCalled === undefined ? firstOf : anyOf;
  return { term: combine([...candidates, found.term]), isLocal: false };
}

function isMethod({ term }: { readonly term: Draft }): boolean {
  return term.op === "declared" && term.symbol.kind === "method";
}

function pushDefined(terms: Draft[], term: Draft | undefined): void {
  if (term) terms.push(term);
}
