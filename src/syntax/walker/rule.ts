import type { CallArguments, ReferenceKind } from "../../model/facts.ts";
import type { Draft } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { Walk } from "./walk.ts";

/** Visits a node and all below it, and gives what it stands for. */
export type Rule<State = Walk> = (walk: State, node: SyntaxNode, use: Use) => Draft | void;

/** A key lists types of node, separated by white space. */
export type Rules<State = Walk> = Readonly<Record<string, Rule<State>>>;

/** What the code around an expression does with it. */
export interface Use {
  readonly kind: ReferenceKind;
  readonly arguments?: CallArguments;
  /** It counts only if it resolves. */
  readonly tentative?: boolean;
  /** A receiver that is not known may have it. */
  readonly guarded?: boolean;
  /** The values of the arguments, where they choose among overloads. They are filled in after the callee is visited. */
  readonly args?: readonly Draft[] | undefined;
  /** A value of the type that it must have. */
  readonly expected?: Draft;
}

export const READ: Use = { kind: "read" };
export const WRITE: Use = { kind: "write" };
export const TYPE: Use = { kind: "type" };
export const IMPORT: Use = { kind: "import" };
export const EXTENDS: Use = { kind: "extends" };
export const THROW: Use = { kind: "throw" };
