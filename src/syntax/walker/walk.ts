import { getOrCreate } from "../../base/collections.ts";
import type { Span } from "../../base/positions.ts";
import type { ReferenceFact } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type Space, type SymbolDraft, instance, member } from "../drafts.ts";
import { FactsBuilder } from "../facts-builder.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { CompiledDescription, ParsedFile } from "./description.ts";
import { lookUp } from "./lookup.ts";
import { type Meaning, type Query, Region } from "./region.ts";
import { type Use, READ, TYPE } from "./rule.ts";
import { type Selector, select, selectAll } from "./selectors.ts";
import { anyOf, firstOf, onReceiver, perhaps } from "./terms.ts";

const MAX_SCANNED = 16;

/** The state of one pass over a file. Names are looked up at its end, once every scope is complete. */
export class Walk {
  readonly facts: FactsBuilder;
  readonly language: CompiledDescription;
  readonly file: ParsedFile;
  readonly path: string;
  readonly fileScope = new Region();
  scope = this.fileScope;
  /** The parent of the symbols that are found now. */
  enclosing: SymbolDraft | undefined;
  /** The type that they are members of, where they are written outside it. */
  owner: string | undefined;
  /** Above zero in code that a macro may turn into anything. Its references are no more than possible. */
  doubt = 0;
  /** In an annotation, whose strings and numbers a framework reads. */
  keepsLiterals = false;
  readonly annotations = new Map<SyntaxNode, Draft>();
  isFinishing = false;
  readonly #pending: (() => void)[] = [];
  readonly #modules = new Map<string, Draft>();
  #passedOver: Set<SyntaxNode> | undefined;

  constructor(language: CompiledDescription, file: ParsedFile, text: string, path: string) {
    this.facts = new FactsBuilder(text);
    this.facts.addParsed({
      errors: file.errors,
      comments: file.comments.toSorted((a, b) => a.start - b.start),
    });
    this.language = language;
    this.file = file;
    this.path = path;
  }

  textOf(span: Span): string {
    return this.facts.text.slice(span.start, span.end);
  }

  pick(node: SyntaxNode, selector: Selector | undefined): SyntaxNode | undefined {
    return select(node, selector, this.facts.text);
  }

  pickAll(node: SyntaxNode, selector: Selector | undefined): readonly SyntaxNode[] {
    return selectAll(node, selector, this.facts.text);
  }

  /** Gives what the node stands for. */
  visit(node: SyntaxNode | undefined, use = READ): Draft {
    if (!node || this.#passedOver?.has(node)) return UNKNOWN;
    const rule = this.language.rules.get(node.type);
    if (rule) return rule(this, node, use) ?? UNKNOWN;
    const typeRule = node.isNamed ? this.language.types.get(node.type) : undefined;
    if (typeRule) typeRule(this, node, TYPE);
    else for (const child of node.children) if (child.isNamed) this.visit(child);
    return UNKNOWN;
  }

  expecting(expected: Draft | undefined, node: SyntaxNode | undefined): Draft {
    return this.visit(node, expected && expected !== UNKNOWN ? { kind: "read", expected } : READ);
  }

  visitChildren(node: SyntaxNode | undefined, ...except: (SyntaxNode | undefined)[]): void {
    for (const child of node?.children ?? []) if (child.isNamed && !except.includes(child)) this.visit(child);
  }

  /** Visits all of a node but some of its descendants. */
  visitAround(node: SyntaxNode, except: readonly (SyntaxNode | undefined)[]): void {
    const skipped = except.length > MAX_SCANNED ? new Set(except) : undefined;
    for (const child of node.children) {
      if (!child.isNamed || (skipped ? skipped.has(child) : except.includes(child))) continue;
      if (except.some((each) => each && each.start >= child.start && each.end <= child.end))
        this.visitAround(child, except);
      else this.visit(child);
    }
  }

  /** The node has been visited ahead of its turn. */
  passOver(node: SyntaxNode): void {
    (this.#passedOver ??= new Set()).add(node);
  }

  /** Visits a node where a type is expected, and gives a value of that type. */
  type(node: SyntaxNode | undefined, use = TYPE): Draft {
    if (!node) return UNKNOWN;
    const rule = this.language.types.get(node.type);
    if (rule) return rule(this, node, use) ?? UNKNOWN;
    if (this.language.names.has(node.type)) return instance(this.useName(node, use, "type"));
    if (node.isNamed && this.language.rules.has(node.type)) this.visit(node);
    else for (const child of node.children) if (child.isNamed) this.type(child);
    return UNKNOWN;
  }

  /** The region of the function whose code this is. */
  get routine(): Region | undefined {
    let region: Region | undefined = this.scope;
    while (region && !region.parameters && !region.self) region = region.outer;
    return region?.parameters && region;
  }

  /** Whether what is declared here is local. */
  get isInRoutine(): boolean {
    return this.routine !== undefined;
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

  /** Runs `action` now or, under `declaresFirst`, once all the top-level names are bound. */
  onceDeclared(action: () => void): void {
    if (this.scope === this.fileScope && this.language.description.declaresFirst) this.atEnd(action);
    else action();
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
    this.isFinishing = !this.language.description.declaresFirst;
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
    return lookUp(this, query, from);
  }

  /** What a bare name stands for. Unless it is local, that is a reference. */
  useName(node: Span, use: Use, space: Space = "any", query?: Partial<Query>): Draft {
    const { scope, doubt } = this;
    const { declaresFirst, reassignsLocals } = this.language.description;
    const name = this.textOf(node);
    // The commonest case needs no waiting, and would be slow to find among many locals of one name.
    const isPlain = !reassignsLocals && query?.name === undefined && !query?.isCalled;
    const local = isPlain ? scope.latestLocal(name, node.start, space) : undefined;
    if (local) return local;
    const find = (): Draft => {
      const { term, isLocal, hiddenBy } = this.lookUp({ name, at: node.start, space, ...query }, scope);
      if (!isLocal) this.#refer(node, term, use, false, doubt > 0);
      if (hiddenBy) this.#add(node, perhaps(hiddenBy), use, { tentative: true });
      return term;
    };
    return declaresFirst ? find() : this.later(find);
  }

  useMember(of: Draft, node: Span, use: Use, extensions?: Draft): Draft {
    const name = this.textOf(node);
    const term: Draft = extensions ? { op: "member", of, name, extensions } : member(of, name);
    this.#refer(node, term, use, true, this.doubt > 0);
    return term;
  }

  /** A reference whose term the caller has worked out. */
  refer(node: Span, term: Draft, use: Use, details?: Pick<ReferenceFact, "shorthand" | "tentative">): void {
    this.#add(node, this.doubt > 0 ? perhaps(term) : term, use, details);
  }

  #refer(node: Span, found: Draft, use: Use, isMember: boolean, isInDoubt: boolean): void {
    const isOpen =
      this.language.description.mayMeanAnySymbol?.(this.textOf(node), use, isMember) &&
      found.op !== "declared";
    const opened = isOpen ? onReceiver(found, (term) => firstOf([term, UNKNOWN])) : found;
    const term = this.amongNamesakes(opened, use);
    this.#add(node, isInDoubt ? perhaps(term) : term, use);
  }

  /** Where the resolver cannot choose among overloads, a call is no more than possible. */
  amongNamesakes(term: Draft, use: Use): Draft {
    return this.mayBeNamesake(term, use) ? onReceiver(term, (each) => anyOf([each, UNKNOWN])) : term;
  }

  /** Whether the code here expects that the name may be missing. */
  isGuarded(_name: string, _use: Use): boolean {
    return false;
  }

  mayBeNamesake(_term: Draft, _use: Use): boolean {
    return false;
  }

  #add(node: Span, term: Draft, use: Use, details?: Pick<ReferenceFact, "shorthand" | "tentative">): void {
    if (node.start === node.end) return;
    const name = this.textOf(node);
    this.facts.addReference({
      kind: use.kind,
      name,
      start: node.start,
      term,
      arguments: use.arguments,
      args: use.args,
      shorthand: details?.shorthand,
      tentative: details?.tentative ?? use.tentative,
      guarded: use.guarded || this.isGuarded(name, use) || undefined,
    });
  }
}
