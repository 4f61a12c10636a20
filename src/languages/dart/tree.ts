// The grammar leaves `a.b()` and `int f() {}` as rows of siblings. Here each becomes one node.
import type { Span } from "../../base/positions.ts";
import { LIMITS } from "../../base/limits.ts";
import { SyntaxNode } from "../../syntax/syntax-node.ts";
import { nestedTooDeeply } from "../../syntax/tree-sitter.ts";

type Shape = Span &
  Pick<SyntaxNode, "type" | "fieldName" | "isNamed"> & { readonly children: readonly Shape[] };

const BODIES = /^(?:program|class_body|extension_body|enum_body)$/;
const WHOLE =
  /_definition$|^(?:mixin|enum|extension|extension_type)_declaration$|^(?:type_alias|import_or_export|library_name|part_\w+|enum_constant|script_tag|ERROR)$/;
const SUFFIX = /^(?:selector|(?:un)?conditional_assignable_selector)$/;

export function regrouped(shape: Shape, parent?: SyntaxNode, depth = 0): SyntaxNode {
  if (depth > LIMITS.nesting) throw nestedTooDeeply();
  const node = new SyntaxNode(shape.type, shape.fieldName, shape.isNamed, shape.start, shape.end, parent);
  const children = BODIES.test(shape.type)
    ? declarationsIn(shape.children)
    : shape.type === "suffixed"
      ? shape.children
      : chainsIn(shape.children);
  node.children = children.map((child) => regrouped(child, node, depth + 1));
  return node;
}

function group(type: string, children: readonly Shape[]): Shape {
  const [first, last] = [children[0] as Shape, children.at(-1) as Shape];
  return { type, fieldName: first.fieldName, isNamed: true, start: first.start, end: last.end, children };
}

function chainsIn(children: readonly Shape[]): Shape[] {
  const chains: Shape[] = [];
  for (const child of children) {
    const operand = SUFFIX.test(child.type) && chains.at(-1)?.isNamed ? chains.pop() : undefined;
    chains.push(operand ? group("suffixed", [operand, child]) : child);
  }
  return chains;
}

/** A `member` runs from its annotations to its body or semicolon, and holds the parts of its signature itself. */
function declarationsIn(children: readonly Shape[]): Shape[] {
  const found: Shape[] = [];
  let parts: Shape[] = [];
  for (const child of children) {
    if (WHOLE.test(child.type) || (parts.length === 0 && /^(?:[{},;]|ERROR)$/.test(child.type))) {
      found.push(...parts.splice(0), child);
      continue;
    }
    parts.push(...(/^(?:declaration|method_signature)$/.test(child.type) ? child.children : [child]));
    if (child.type !== ";" && child.type !== "function_body") continue;
    found.push(group("member", parts));
    parts = [];
  }
  return [...found, ...parts];
}
