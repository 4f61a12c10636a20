import { wordSet } from "../../base/text.ts";
import type { CallArguments, ReferenceKind } from "../../model/facts.ts";
import type { Draft, Space, SymbolDraft } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { Parse, SyntaxTree } from "../tree-sitter.ts";
import type { Walk } from "./walk.ts";

/** A language as the walker sees it: what to do at each type of node, and a few hooks. */
export interface Grammar {
  /** One of the grammars that `scripts/assets.js` copies. */
  readonly name: string;
  /** For declarations, statements and expressions. A node without a rule has its children visited. */
  readonly rules: Rules;
  /** For nodes where a type is expected. Each gives a *value* of that type. */
  readonly types?: Rules;
  /** Replaces the plain parse, to get round what the grammar cannot read. */
  parse?(parse: Parse, text: string): ParsedFile;
  /** For a language whose rules keep state of their own. */
  readonly walk?: typeof Walk;
  /** Runs before the root is visited. */
  begin?(walk: Walk, root: SyntaxNode): void;
  /** A declaration's attributes or annotations, in order. Those that precede its node join its range. */
  attributesOf?(node: SyntaxNode): readonly SyntaxNode[];
  /** The `SymbolFlag`s that a declaration's modifiers and place give it. */
  flagsOf?(walk: Walk, node: SyntaxNode, symbol: SymbolDraft): number;
  /** Whether other files find the symbol by its name. By default, those without a parent or owner. */
  isExport?(walk: Walk, symbol: SymbolDraft): boolean;
  /** What a name means that nothing in the file binds. By default, a `global`. */
  unbound?(walk: Walk, name: string, space: Space): Draft;
  /** Whether a reference that finds no symbol may still mean one, as with an extension method. */
  mayMeanAnySymbol?(name: string, use: Use, isMember: boolean): boolean;
  /**
   * Routines may share a name. Under `overloads`, a call that the file alone cannot pin to one of them is no
   * more than possible. Under `resolved`, the module rules have `namesakes`, and the resolver chooses.
   */
  readonly sharedNames?: "overloads" | "resolved";
  /** A local stands for any of its bindings, as in a language without declarations, and not for the last. */
  readonly reassignsLocals?: boolean;
}

export interface ParsedFile extends SyntaxTree {
  /** Code that the tree does not hold. Each word in it is a possible reference. */
  readonly unread?: readonly { readonly start: number; readonly end: number }[];
}

export type Rules<State = Walk> = Readonly<Record<string, Rule<State>>>;

/** Visits a node and all below it, and gives what it stands for. */
export type Rule<State = Walk> = (walk: State, node: SyntaxNode, use: Use) => Draft | void;

/** What the code around an expression does with it. */
export interface Use {
  readonly kind: ReferenceKind;
  readonly arguments?: CallArguments;
}

export const READ: Use = { kind: "read" };
export const WRITE: Use = { kind: "write" };
export const TYPE: Use = { kind: "type" };
export const IMPORT: Use = { kind: "import" };
export const EXTENDS: Use = { kind: "extends" };
export const THROW: Use = { kind: "throw" };

/** Picks a child: by its field or else its type, by its position among the named ones, or by a function. */
export type Selector = string | number | ((node: SyntaxNode) => SyntaxNode | undefined);

export function select(node: SyntaxNode, selector: Selector | undefined): SyntaxNode | undefined {
  if (typeof selector === "string") return node.field(selector) ?? node.childOfType(selector);
  return typeof selector === "number" ? node.namedChildren.at(selector) : selector?.(node);
}

/** Picks the first named child after a keyword or sign, such as `=`. */
export function after(token: string): (node: SyntaxNode) => SyntaxNode | undefined {
  return ({ children }) => {
    const index = children.findIndex((child) => child.type === token);
    return index < 0 ? undefined : children.find((child, at) => at > index && child.isNamed);
  };
}

/** One rule for several types of node, which are separated by white space. */
export function each(types: string, rule: Rule): Rules {
  return Object.fromEntries([...wordSet(types)].map((type) => [type, rule]));
}
