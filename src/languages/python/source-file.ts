import type { Span } from "../../base/positions.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Parse } from "../../syntax/tree-sitter.ts";
import type { ParsedFile } from "../../syntax/walker/description.ts";
import type { Use } from "../../syntax/walker/rule.ts";
import { Walk } from "../../syntax/walker/walk.ts";
import { Condition, Frame } from "./frame.ts";

/** The state of the walk that belongs to no one scope. */
export class SourceFile extends Walk {
  readonly text = this.facts.text;
  readonly parse = (this.file as ParsedFile & { parse: Parse }).parse;
  /** The scope that is being walked. */
  frame = new Frame("module", this);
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

  get isPackage(): boolean {
    return /(?:^|\/)__init__\.pyi?$/.test(this.path);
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

  override isGuarded(name: string, { kind }: Use): boolean {
    return (
      this.isUnder("namesMayBeMissing") ||
      (kind === "import" && this.isUnder("importsMayFail")) ||
      (this.probedNames.size > 0 && this.probedNames.has(name))
    );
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
