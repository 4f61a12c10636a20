import type { Span } from "../../base/positions.ts";
import type { CallArguments, ReferenceKind } from "../../model/facts.ts";
import type { Draft } from "../../syntax/drafts.ts";
import { FactsBuilder } from "../../syntax/facts-builder.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Parse } from "../../syntax/tree-sitter.ts";

/** How the last name of an expression is used. */
export interface Usage {
  readonly kind: ReferenceKind;
  readonly arguments?: CallArguments;
  readonly tentative?: boolean;
}

export const READ: Usage = { kind: "read" };
export const WRITE: Usage = { kind: "write" };
export const IMPORT: Usage = { kind: "import" };

/** What the statements around the current one say about it, as a sum. */
export const Condition = { importsMayFail: 1, namesMayBeMissing: 2, typeChecking: 4 } as const;

/** The state of the walk that belongs to no one scope. */
export class SourceFile {
  readonly text: string;
  readonly path: string;
  readonly parse: Parse;
  readonly facts: FactsBuilder;
  /** The strings of `__all__`, where the file has one. */
  listedNames: Span[] | undefined;
  /** `__all__` also holds names that are computed. */
  listsComputedNames = false;
  /** Names that the file tests for, with `hasattr` or under `except NameError`. */
  readonly probedNames = new Set<string>();
  /** In an `__init__.py`, `from .cart import x` binds `cart` too: those statements, by that name. */
  readonly loadedSubmodules = new Map<string, Span>();
  readonly usedSubmodules = new Map<string, Span>();
  #conditions = 0;

  constructor(text: string, path: string, parse: Parse) {
    this.text = text;
    this.path = path;
    this.parse = parse;
    this.facts = new FactsBuilder(text);
  }

  get isPackage(): boolean {
    return /(?:^|\/)__init__\.pyi?$/.test(this.path);
  }

  textOf(span: Span): string {
    return this.text.slice(span.start, span.end);
  }

  under<T>(conditions: number, walk: () => T): T {
    const before = this.#conditions;
    this.#conditions |= conditions;
    const result = walk();
    this.#conditions = before;
    return result;
  }

  isUnder(condition: keyof typeof Condition): boolean {
    return (this.#conditions & Condition[condition]) !== 0;
  }

  refer(name: string, start: number, term: Draft, usage: Usage): void {
    const isGuarded =
      (this.#conditions & Condition.namesMayBeMissing) !== 0 ||
      (usage.kind === "import" && this.isUnder("importsMayFail")) ||
      (this.probedNames.size > 0 && this.probedNames.has(name));
    this.facts.addReference({
      kind: usage.kind,
      name,
      start,
      term,
      arguments: usage.arguments,
      tentative: usage.tentative,
      guarded: isGuarded || undefined,
    });
  }

  /** The range between the quotes of a string whose text is its value. */
  plainStringContent(node: SyntaxNode | undefined): Span | undefined {
    const opening = node?.type === "string" ? node.children[0] : undefined;
    const closing = node?.children.at(-1);
    if (!opening || !closing || /[bft]/i.test(this.textOf(opening))) return undefined;
    const content = { start: opening.end, end: closing.start };
    return this.textOf(content).includes("\\") ? undefined : content;
  }

  /** The string that opens a module, class or function, which this also records as a comment. */
  takeDocstring(block: SyntaxNode): Span | undefined {
    const statement = block.children[0];
    if (statement?.type !== "expression_statement" || statement.children.length !== 1) return undefined;
    const type = statement.children[0]?.type;
    if (type !== "string" && type !== "concatenated_string") return undefined;
    if (!/^[ru]?["']/i.test(this.text.slice(statement.start, statement.start + 2))) return undefined;
    const docstring = { start: statement.start, end: statement.end };
    this.facts.comments.push(docstring);
    return docstring;
  }
}

/** Where a node's last token ends. The grammar counts the comments after a block as part of it. */
export function endOf(node: SyntaxNode): number {
  let last = node;
  for (let inner: SyntaxNode | undefined = node; inner; inner = inner.children.findLast(hasText)) {
    last = inner;
    if (inner.type === "string") break;
  }
  return last.end;
}

function hasText(node: SyntaxNode): boolean {
  return node.end > node.start && (node.type !== "block" || node.children.length > 0);
}

export function withoutParentheses(node: SyntaxNode): SyntaxNode {
  let inner = node;
  while (inner.type === "parenthesized_expression" && inner.firstNamedChild) inner = inner.firstNamedChild;
  return inner;
}
