import type { Span } from "../../base/positions.ts";
import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import type { Draft } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Use } from "../../syntax/walker/rule.ts";
import type { Frame } from "./frame.ts";

// The interpreter binds these in every module, class body or method.
const IMPLICIT_NAME =
  /^__(?:name|file|doc|package|path|spec|loader|cached|builtins|annotations|debug|class|module|qualname)__$/;

/** Records a use of a bare name, and returns what it holds there. */
export function useName(identifier: Span, frame: Frame, usage: Use): Draft {
  const { file } = frame;
  const name = file.textOf(identifier);
  const known = frame.flow.valueOf(name);
  const own = frame.variables.get(name);
  if (known && own && frame.kind === "function" && own.definitions.length === 0 && !own.isShared)
    return known;
  if (name.startsWith("__") && IMPLICIT_NAME.test(name) && !frame.lookUp(name)) return UNKNOWN;
  const loadedBy = file.loadedSubmodules.get(name);
  if (loadedBy) file.usedSubmodules.set(name, loadedBy);
  const term = frame.scope.use(name, identifier.start, usage.kind === "type" ? "type" : "value");
  file.refer(identifier, term, usage);
  return known && !frame.lookUp(name)?.isShared ? known : term;
}

/** Notes a value that is called or looped over, in case it is a constant. */
export function noteUse(use: "call" | "loop", node: SyntaxNode, value: Draft, frame: Frame): void {
  const { file } = frame;
  if (file.isUnder("namesMayBeMissing") || node.type === "list_splat") return;
  // Right in the module, a variable holds nothing but what this file assigns to it.
  const variable = frame.kind === "module" ? frame.variables.get(file.textOf(node)) : undefined;
  const isPlain = variable?.values[0] === NOTHING && variable.definitions.length === 0;
  file.facts.addUse(use, node, isPlain ? { op: "union", items: variable.values } : value);
}

/**
 * The dotted name that an expression has outside this file: `typing.cast` for `t.cast` after
 * `import typing as t`. A name that the file does not bind stands for itself.
 */
export function originOf(expression: SyntaxNode | undefined, frame: Frame): string | undefined {
  const node = withoutStar(expression);
  if (node?.type === "identifier") {
    const name = frame.file.textOf(node);
    const variable = frame.lookUp(name);
    return variable ? variable.origin : name;
  }
  const attribute = node?.type === "attribute" ? node.field("attribute") : undefined;
  const object = attribute && originOf(node?.field("object"), frame);
  return attribute && object && `${object}.${frame.file.textOf(attribute)}`;
}

/** The last word of a dotted name, as it was called before any `import ... as`. */
export function lastWordOf(node: SyntaxNode | undefined, frame: Frame): string {
  const word = node?.type === "attribute" ? node.field("attribute") : node;
  if (word?.type !== "identifier") return "";
  const written = frame.file.textOf(word);
  const origin = word === node ? frame.lookUp(written)?.origin : undefined;
  return origin ? origin.slice(origin.lastIndexOf(".") + 1) : written;
}

/** Whether the expression is the `self` or `cls` of the class that is being walked. */
export function isReceiver(expression: SyntaxNode | undefined, frame: Frame): boolean {
  const node = withoutStar(expression);
  const { ownerClass } = frame;
  if (!ownerClass || node?.type !== "identifier") return false;
  const value = frame.lookUp(frame.file.textOf(node))?.values[0];
  return value === ownerClass.instance || value === ownerClass.itself;
}

/** The grammar takes `*super().parts()` for `(*super)().parts()`. */
function withoutStar(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node?.type === "list_splat" ? node.firstNamedChild : node;
}

export function isDunder(name: string): boolean {
  return name.startsWith("__") && name.endsWith("__");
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
