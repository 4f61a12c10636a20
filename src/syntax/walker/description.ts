import type { Span } from "../../base/positions.ts";
import { type Parameter, type SymbolKind, SymbolFlag } from "../../model/facts.ts";
import type { Draft, Space, SymbolDraft } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { Parse, SyntaxTree } from "../tree-sitter.ts";
import type { Rules, Use } from "./rule.ts";
import type { Selector } from "./selectors.ts";
import type { Walk } from "./walk.ts";

/** Types of node, separated by white space. */
export type NodeTypes = string;

/**
 * Where the parts of each type of node are. A node gets the first entry whose `when` holds, going by the order
 * of the tables in `Description`. Children that no part picks, and those of a node without an entry, are visited.
 */
export type Table<Parts> = Readonly<Record<NodeTypes, Entry<Parts> | readonly Entry<Parts>[]>>;

type Entry<Parts> = Parts & Condition;

export interface Condition {
  /** Each must pick something. */
  readonly when?: Selector | readonly Selector[];
  readonly unless?: Selector;
}

/** A language as the walker sees it: tables, and rules and hooks for what is peculiar to it. */
export interface Description<State extends Walk = Walk> {
  /** A key of the language's `grammars.json`. */
  readonly grammar: string;
  /** Comments whose type does not end in `comment`. */
  readonly comments?: NodeTypes;
  /** Strings and the like, whose lines an edit never indents. */
  readonly literals?: NodeTypes;
  /** Replaces the plain parse, to get round what the grammar cannot read. */
  parse?(parse: Parse, text: string, path: string): ParsedFile;

  /** The statement that names the file's package or namespace. */
  readonly packages?: Table<{ readonly name: Selector }>;
  readonly imports?: Table<Import>;
  readonly symbols?: Table<Declaration>;
  /** A symbol in a file or type, and a local in a routine. Where the name is bound already, a write. */
  readonly variables?: Table<Declaration>;
  /** Functions without a name. */
  readonly lambdas?: Table<{
    readonly parameters?: Selector;
    readonly type?: Selector;
    readonly body?: Selector;
  }>;
  readonly parameters?: Table<Variable & { readonly passed?: Parameter["passed"] }>;
  readonly typeParameters?: Table<{ readonly name?: Selector; readonly bounds?: Selector }>;
  readonly locals?: Table<Variable>;
  /** Loops that bind a name to each thing that `source` yields. */
  readonly loops?: Table<{ readonly name: Selector; readonly source: Selector }>;
  readonly annotations?: Table<{ readonly name?: Selector; readonly arguments?: Selector }>;
  readonly calls?: Table<Call>;
  /** `new T(…)` */
  readonly creations?: Table<{ readonly type?: Selector; readonly arguments?: Selector }>;
  readonly members?: Table<{ readonly object: Selector; readonly name: Selector }>;
  readonly assignments?: Table<{ readonly target?: Selector; readonly value?: Selector }>;
  /** Nodes that stand for one child, as parentheses do, or for its `element` or what is `awaited`. */
  readonly wrappers?: Table<{ readonly inner?: Selector; readonly gives?: "element" | "awaited" }>;
  /** Nodes that stand for any one of several children. */
  readonly choices?: Table<{ readonly items: Selector }>;
  /** Nodes that are a value of the type that they name. */
  readonly casts?: Table<{ readonly type?: Selector }>;
  /** Arguments that are passed by name, and those that are unpacked. */
  readonly keywordArguments?: Readonly<Record<string, { readonly name: Selector; readonly value: Selector }>>;
  readonly spreads?: NodeTypes;
  /** Expressions whose meaning depends on the type that is expected of them, besides the lambdas. */
  readonly contextual?: NodeTypes;
  /** Statements that return their child. */
  readonly returns?: NodeTypes;
  /** Literal lists, whose items are kept in an annotation. */
  readonly lists?: NodeTypes;
  /** Bare names. Each is a reference, unless it is local. */
  readonly names?: NodeTypes;
  /** `this` and `super`. */
  readonly self?: NodeTypes;
  readonly super?: NodeTypes;
  /** What is declared in one of these ends with it. */
  readonly scopes?: NodeTypes;
  /** Nothing in one of these is a reference. */
  readonly skipped?: NodeTypes;
  /** The name of the type of each kind of literal. */
  readonly builtins?: Readonly<Record<NodeTypes, string>>;
  /** For nodes that no table can describe. A table's entry comes first. */
  readonly rules?: Rules<State>;

  /** Where a type is expected: its name; `A.B`; `A<B>`; `A[]`; and `A?` or `*A`, which have the members of `A`. */
  readonly typeNames?: NodeTypes;
  readonly nestedTypes?: Table<{ readonly outer: Selector; readonly name: Selector }>;
  readonly genericTypes?: Table<GenericType>;
  readonly arrayTypes?: Table<{ readonly element: Selector }>;
  readonly sameTypes?: Table<{ readonly inner?: Selector }>;
  /** For other types. Each rule gives a *value* of the type. */
  readonly types?: Rules<State>;

  /** A declaration's attributes or annotations, in order. Those that precede its node join its range. */
  readonly attributes?: Selector;
  /** A declaration has each flag whose selector picks something. Without `exported`, all but the private are. */
  readonly modifiers?: Readonly<Partial<Record<Exclude<keyof typeof SymbolFlag, "constructor">, Selector>>>;
  /** In a type's body, a bare name may mean an inherited member. */
  readonly implicitSelf?: boolean;
  /** A local stands for any of its bindings, as in a language without declarations, and not for the last. */
  readonly reassignsLocals?: boolean;
  /** Only a top-level name can be used above its declaration. Those are bound first, and each use is looked up at once. */
  readonly declaresFirst?: boolean;
  /** Routines may share a name, and the module rules have `namesakes`. */
  readonly sharesNames?: boolean;
  /**
   * What a name means that nothing in the file binds. By default it is `anySymbol`: a possible use of every
   * symbol of that name. A `global` is looked up in the file's scope and wildcard imports.
   */
  readonly unbound?: "anySymbol" | "global" | ((walk: State, name: string, space: Space) => Draft);

  /** For a language whose rules keep state of their own. */
  readonly state?: new (language: CompiledDescription, file: ParsedFile, text: string, path: string) => State;
  /** Run before and after the root is visited. */
  begin?(walk: State, root: SyntaxNode): void;
  end?(walk: State, root: SyntaxNode): void;
  /** More `SymbolFlag`s, which a declaration's place gives it. */
  flagsOf?(walk: State, node: SyntaxNode, symbol: SymbolDraft): number;
  /** Whether other files find the symbol by its name. By default, those without a parent or owner. */
  isExport?(walk: State, symbol: SymbolDraft): boolean;
  /** Whether a reference that finds no symbol may still mean one, as with an extension method. */
  mayMeanAnySymbol?(name: string, use: Use, isMember: boolean): boolean;
}

export interface Declaration {
  /** In a type, a function becomes a method and a variable a field. */
  readonly kind: SymbolKind | ((walk: Walk, node: SyntaxNode) => SymbolKind);
  /** By default the field `name`. Quotes around it are dropped. Without one, the node makes no symbol. */
  readonly name?: Selector;
  /** The symbol's name, where that is not the text of `name`. Such a symbol is not bound in its scope. */
  readonly title?: string | ((walk: Walk, node: SyntaxNode) => string);
  /** The name under which it is bound and exported, where that is not its own; undefined for none. */
  key?(name: string, node: SyntaxNode): string | undefined;
  /** For a member that is written outside its type, as in `function Cart.total()`: that type's name. */
  readonly owner?: Selector;
  /** Bare names among these become parameters. Other nodes are visited, and may be in `parameters`. */
  readonly parameters?: Selector;
  /** By default the field `body`. It runs from the first node that is picked to the last, and may follow the node. */
  readonly body?: Selector;
  /** A variable's value, or the expression that a routine gives. It counts as the body, and the header ends before its `=`. */
  readonly value?: Selector;
  /** The type that a routine returns, or that a variable or alias holds. */
  readonly type?: Selector;
  readonly bases?: Selector;
  readonly flags?: number;
  /** By default `type` for a type and `value` for all else. */
  readonly space?: Space;
  /** The node that gives the range, attributes and flags, where that is not the node itself. */
  readonly statement?: Selector;
  /** Neighbours of one name are the clauses of one symbol. */
  readonly hasClauses?: boolean;
  /** Runs before the symbol is bound, and may change it. */
  refine?(walk: Walk, symbol: SymbolDraft, node: SyntaxNode): void;
  /** Runs in the region of the body, before that is visited. */
  enter?(walk: Walk, symbol: SymbolDraft, node: SyntaxNode): void;
}

export interface Variable {
  /** By default the field `name`. A local may have several. */
  readonly name?: Selector;
  /** By default the field `type`. */
  readonly type?: Selector;
  /** For a parameter, its default. */
  readonly value?: Selector;
}

export interface Import {
  /** Quotes around it are dropped. */
  readonly module: Selector;
  /** The name that the module is bound to. */
  readonly alias?: Selector;
  /** The names that are taken from it. */
  readonly names?: Selector;
  /** Where this picks something, every name is taken. */
  readonly wildcard?: Selector;
}

export interface Call {
  /** By default the field `function`. Where `object` picks something, this is the name of its method. */
  readonly callee?: Selector;
  readonly object?: Selector;
  /** The arguments themselves. By default `arguments/*`. */
  readonly arguments?: Selector;
}

export interface GenericType {
  readonly type: Selector;
  readonly arguments: Selector;
  /** What the standard library's collections are, where no stub says so. See `containerTypes`. */
  readonly containers?: (name: string, plain: Draft, typeArguments: readonly Draft[]) => Draft;
}

export interface ParsedFile extends SyntaxTree {
  /** Code that the tree does not hold. Each word in it is a possible reference. */
  readonly unread?: readonly Span[];
}

/** A description, with its tables turned into one rule for each type of node. */
export interface CompiledDescription {
  readonly description: Description;
  readonly rules: ReadonlyMap<string, Rules[string]>;
  readonly types: ReadonlyMap<string, Rules[string]>;
  readonly names: ReadonlySet<string>;
  readonly spreads: ReadonlySet<string>;
  readonly contextual: ReadonlySet<string>;
}
