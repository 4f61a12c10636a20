import type { Span } from "../../base/positions.ts";
import { type CallArguments, type ReferenceKind, type SymbolKind, SymbolFlag } from "../../model/facts.ts";
import {
  type Binding,
  type Draft,
  type SymbolDraft,
  Scope,
  builtinValue,
  member,
  spanOf,
} from "../../syntax/drafts.ts";
import { FactsBuilder } from "../../syntax/facts-builder.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { firstOf } from "../../syntax/walker/terms.ts";
import { isExportedName } from "./names.ts";

/** Expressions, types and statements hold each other; these break the cycle between their modules. */
export interface Visitors {
  readonly expression: (walk: Walk, node: SyntaxNode | undefined) => Draft;
  readonly statement: (walk: Walk, node: SyntaxNode) => void;
}

export interface AnonymousStruct {
  /** A field's symbol where it has one, and otherwise its value. */
  readonly fields: Map<string, Binding>;
  readonly embedded: Draft[];
}

/**
 * The state of one pass over a file. Go declares a local before its use, and package-level names are
 * bound before anything is visited, so every name is looked up on the spot.
 */
export class Walk {
  readonly facts: FactsBuilder;
  readonly isTestFile: boolean;
  readonly visit: Visitors;
  /** No term describes these, so each has a term object of its own, which only this file can see into. */
  readonly anonymousStructs = new Map<Draft, AnonymousStruct>();
  /** What follows the name in each of the file's type declarations. */
  readonly typeDefinitions = new Map<SymbolDraft, SyntaxNode>();
  scope = new Scope();
  /** The parent of the symbols that are found now. */
  enclosing: SymbolDraft | undefined;

  constructor(text: string, isTestFile: boolean, visit: Visitors) {
    this.facts = new FactsBuilder(text);
    this.isTestFile = isTestFile;
    this.visit = visit;
  }

  textOf(span: Span): string {
    return this.facts.text.slice(span.start, span.end);
  }

  /** Scopes that `action` opens end with it. */
  inScope<Result>(action: () => Result, enclosing = this.enclosing): Result {
    const outerScope = this.scope;
    const outerSymbol = this.enclosing;
    this.openScope();
    this.enclosing = enclosing;
    const result = action();
    this.scope = outerScope;
    this.enclosing = outerSymbol;
    return result;
  }

  openScope(): void {
    this.scope = new Scope(this.scope);
  }

  lookUp(name: string): Binding | undefined {
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) {
      const bindings = scope.own(name);
      // `a, err := f()` assigns to an `err` of the same scope, whose type stays.
      if (bindings) return bindings[0];
    }
    return undefined;
  }

  bindLocal(name: SyntaxNode, value: Draft, space?: "type"): void {
    this.scope.bind(this.textOf(name), { term: value, isLocal: true, space });
  }

  /** What a bare name stands for. Unless it is local, that is a reference. */
  useName(node: SyntaxNode, kind: ReferenceKind, callArguments?: CallArguments): Draft {
    const name = this.textOf(node);
    const binding = this.lookUp(name);
    const term = binding?.term ?? { op: "global", name };
    if (!binding?.isLocal && name !== "_" && name !== "")
      this.facts.addReference({ kind, name, start: node.start, term, arguments: callArguments });
    return term;
  }

  useMember(of: Draft, node: SyntaxNode, kind: ReferenceKind, callArguments?: CallArguments): Draft {
    const name = this.textOf(node);
    const struct = this.anonymousStructs.get(of) ?? this.anonymousStructs.get(valueOf(of));
    const field = struct?.fields.get(name);
    const term = field?.term ?? member(struct?.embedded.length ? firstOf(struct.embedded) : of, name);
    if (!field?.isLocal && name !== "")
      this.facts.addReference({ kind, name, start: node.start, term, arguments: callArguments });
    return term;
  }

  /** A symbol whose header is all of its range, until the caller says otherwise. */
  addSymbol(kind: SymbolKind, nameNode: Span, range: Span, parent = this.enclosing): SymbolDraft {
    const name = this.textOf(nameNode);
    const isMember = kind === "field" || kind === "method";
    const unexportedFlags = isMember ? SymbolFlag.private : 0;
    const isExported = isExportedName(name) && (isMember || !parent);
    return this.facts.addSymbol({
      name,
      kind,
      flags: isExported ? SymbolFlag.exported : unexportedFlags,
      start: range.start,
      end: range.end,
      parent,
      owner: undefined,
      nameStart: nameNode.start,
      header: spanOf(range),
      headerPrefix: undefined,
      body: undefined,
      holds: undefined,
      returns: undefined,
      bases: undefined,
      parameterLists: undefined,
    });
  }

  /** Ends the symbol's header before `opener`, which is the body itself or the `=` in front of it. */
  setBody(symbol: SymbolDraft, body: Span, opener: Span = body): void {
    const header = this.facts.text.slice(symbol.start, opener.start).trimEnd();
    symbol.header = { start: symbol.start, end: symbol.start + header.length };
    symbol.body = spanOf(body);
  }
}

/** Looks through a variable, constant or field of this file to what it holds. */
export function valueOf(term: Draft): Draft {
  return (term.op === "declared" && term.symbol.kind !== "type" && term.symbol.holds) || term;
}

export function elementOf(term: Draft): Draft {
  const value = valueOf(term);
  return value.op === "collection" ? value.of : { op: "element", of: term };
}

/** The first variable of a `range` loop. */
export function iteratedOf(term: Draft): Draft {
  const value = valueOf(term);
  return value.op === "collection" ? (value.key ?? value.of) : { op: "iterated", of: term };
}

export const INT = builtinValue("int");
export const BOOL = builtinValue("bool");
