import type { Class, Expression, Function as FunctionNode, Node, Statement, TSType } from "oxc-parser";
import type { Span } from "../../../base/positions.ts";
import type { CallArguments, ReferenceKind, SymbolKind } from "../../../model/facts.ts";
import { type Draft, type NameDraft, Scope, type SymbolDraft } from "../../../syntax/drafts.ts";
import type { FactsBuilder } from "../../../syntax/facts-builder.ts";
import type { Expectation } from "./expected.ts";
import type { Narrowing } from "./narrowing.ts";
import type { TypeVariable } from "./signatures.ts";

/** What is known at one place of the walk. */
export interface Context {
  readonly file: FileWalk;
  readonly scope: Scope;
  /** Where `var` binds. */
  readonly functionScope: Scope;
  readonly parent: SymbolDraft | undefined;
  /** The file or namespace, unless a function lies between. Its variables are symbols. */
  readonly container: Container | undefined;
  readonly receiver: Receiver;
  readonly routine: Routine | undefined;
  /** In a `try` block, where an import may fail. */
  readonly isAttempt: boolean;
  /**
   * What the enclosing functions have tested so far: `x` for whether `x` exists, and `x.` for its type,
   * after which it may have members that its declared type lacks.
   */
  readonly tested: Set<string>;
  /** The latest of the tests that hold here. */
  readonly narrowing: Narrowing | undefined;
  /** Collects the variables that `infer` binds in the test of a conditional type. */
  readonly inferred?: { readonly context: Context; readonly variables: TypeVariable[] };
  /** The type parameters in reach. */
  readonly typeVariables: readonly Draft[];
}

/** One file's walk. The syntax is recursive, so its parts reach each other through these functions. */
export interface FileWalk {
  readonly text: string;
  readonly facts: FactsBuilder;
  readonly isTyped: boolean;
  readonly expectations: Map<Node, Expectation>;
  /** What each type predicate that has been walked asserts. */
  readonly predicates: Map<Node, Draft>;
  /** The last names of all that some test has narrowed. */
  readonly narrowedNames: Set<string>;
  /** The scope around the file's own, which `declare global` adds to. */
  readonly globalScope: Scope;
  /** Names such as `Map` mean the built-in type unless they are among these. */
  readonly ownTypeNames: ReadonlySet<string>;
  /** In JavaScript, each JSDoc comment by the offset of what follows it. */
  readonly jsDocs: ReadonlyMap<number, Span>;
  readonly assignments: { readonly name: NameDraft; readonly value: Draft }[];
  /** Names that are exported apart from their declarations. */
  readonly exportedNames: NameDraft[];
  /** The values that a variable symbol without a stated type is given. */
  readonly variableValues: Map<SymbolDraft, Draft[]>;
  /** The values of `exports.name`, which the file may read before it assigns them. */
  readonly commonJsExports: Map<string, Draft[]>;
  /** The members of each class by name, with `static ` before that of a static one. */
  readonly classMembers: Map<SymbolDraft, Map<string, SymbolDraft>>;
  /** Each `A` of a type `A.B`, which can only mean a namespace. */
  readonly qualifiers: NameDraft[];
  /** The offsets of the names in JSDoc that are references already. */
  readonly documentedNames: Set<number>;
  /** Work that needs every name to be bound. */
  readonly lastSteps: (() => void)[];
  readonly namespaceScopes: Map<Scope, Map<string, Scope>>;
  /** The latest signature without a body, which the next one may overload. */
  lastSignature: SymbolDraft | undefined;
  /** In an ES module, `exports` is a name like any other. */
  readonly isEsModule: boolean;
  statements(nodes: readonly Statement[], context: Context): void;
  expression(node: Expression, context: Context, kind?: ReferenceKind, passed?: CallArguments): Draft;
  /** The members of an object type become children of `holder`. */
  type(node: TSType, context: Context, holder?: SymbolDraft): Draft;
  class(node: Class, context: Context, symbol: SymbolDraft | undefined): Draft;
}

export interface Container {
  readonly scope: Scope;
  readonly namespace: SymbolDraft | undefined;
  /** Nothing in it has a body. */
  readonly isAmbient: boolean;
  /** Its declarations are exported without saying so, as ambient ones are. */
  readonly exportsAll: boolean;
}

/** What `this` and `super` mean. */
export interface Receiver {
  readonly self: Draft;
  readonly base?: Draft;
  /** Collects the statements `this.name = value` of a JavaScript class. */
  readonly fieldAssignments?: FieldAssignment[];
  readonly class?: SymbolDraft;
  readonly isStatic?: boolean;
  readonly isConstructor?: boolean;
  /** In JavaScript, the names of the instance members that are declared, or that the constructor has assigned so far. */
  readonly takenNames?: Set<string> | undefined;
}

export interface FieldAssignment {
  readonly name: string;
  readonly nameStart: number;
  readonly statement: Span;
  readonly valueSpan: Span;
  readonly value: Draft;
  readonly statedType: Draft | undefined;
  readonly receiver: Receiver;
}

export interface Routine {
  readonly returned: Draft[];
  /** The type that it is declared or expected to return. */
  expected?: Expectation | undefined;
  yields?: Draft | undefined;
  /** The function whose `arguments` are visible here; absent where that is this one. */
  readonly outer: Routine | undefined;
  readsArguments: boolean;
}

export type AnyFunction = FunctionNode | Extract<Node, { type: "ArrowFunctionExpression" }>;

export function inNewScope(context: Context): Context {
  return { ...context, scope: new Scope(context.scope) };
}

export function inSymbol(context: Context, symbol: SymbolDraft | undefined): Context {
  return symbol ? { ...context, parent: symbol } : context;
}

export function addReference(
  context: Context,
  kind: ReferenceKind,
  name: string,
  start: number,
  term: Draft,
  passed?: CallArguments,
  guarded?: boolean,
  shorthand?: "key" | "value",
): void {
  // One shape for all keeps the builder's loop fast.
  context.file.facts.addReference({ kind, name, start, term, arguments: passed, guarded, shorthand });
}

export interface Name {
  readonly name: string;
  readonly start: number;
}

/** Its header is its whole range until `setBody` shortens it. */
export function newSymbol(
  context: Context,
  kind: SymbolKind,
  name: Name,
  range: Span,
  flags: number,
): SymbolDraft {
  return {
    name: name.name,
    kind,
    flags,
    start: range.start,
    end: range.end,
    parent: context.parent,
    owner: undefined,
    nameStart: name.start,
    header: { start: range.start, end: trimmedEnd(context.file.text, range.start, range.end, ";,") },
    headerPrefix: undefined,
    body: undefined,
    holds: undefined,
    returns: undefined,
    bases: undefined,
    decorators: undefined,
    typeParameters: undefined,
    signatures: undefined,
    parameterLists: undefined,
  };
}

export function addSymbol(
  context: Context,
  kind: SymbolKind,
  name: Name,
  range: Span,
  flags: number,
): SymbolDraft {
  return context.file.facts.addSymbol(newSymbol(context, kind, name, range, flags));
}

export function setBody(context: Context, symbol: SymbolDraft, body: Span): void {
  const { start } = symbol.header;
  const { text } = context.file;
  symbol.body = { start: body.start, end: body.end };
  symbol.header = { start, end: trimmedEnd(text, start, body.start, "=:") };
}

/** Steps back from `end` over white space, and over one of `separators`. */
function trimmedEnd(text: string, start: number, end: number, separators: string): number {
  let at = end;
  while (at > start && text.charCodeAt(at - 1) <= 32) at--;
  if (at > start && separators.includes(text.charAt(at - 1))) at--;
  while (at > start && text.charCodeAt(at - 1) <= 32) at--;
  return at;
}
