import { type Span, partitionPoint } from "../base/positions.ts";

/**
 * A node of a tree-sitter tree, copied into JavaScript: walking it costs no call into WebAssembly,
 * and nothing needs freeing. Comments are not among the children, so they never shift a position.
 */
export class SyntaxNode implements Span {
  // Only declared, as a defined field would be written twice in each of millions of nodes.
  declare readonly type: string;
  /** The field under which its parent holds it. */
  declare readonly fieldName: string | undefined;
  /** False for keywords and punctuation, whose `type` is their text. */
  declare readonly isNamed: boolean;
  declare readonly start: number;
  declare readonly end: number;
  declare readonly parent: SyntaxNode | undefined;
  declare children: readonly SyntaxNode[];

  constructor(
    type: string,
    fieldName: string | undefined,
    isNamed: boolean,
    start: number,
    end: number,
    parent: SyntaxNode | undefined,
  ) {
    this.type = type;
    this.fieldName = fieldName;
    this.isNamed = isNamed;
    this.start = start;
    this.end = end;
    this.parent = parent;
    this.children = NO_CHILDREN;
  }

  field(name: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.fieldName === name) return child;
    return undefined;
  }

  fields(name: string): SyntaxNode[] {
    return this.children.filter((child) => child.fieldName === name && child.isNamed);
  }

  childOfType(type: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.type === type) return child;
    return undefined;
  }

  /** The named sibling after it, or with -1 the one before it. */
  sibling(direction: 1 | -1): SyntaxNode | undefined {
    const siblings = this.parent?.children ?? NO_CHILDREN;
    let at =
      siblings.indexOf(
        this,
        partitionPoint(siblings, ({ start }) => start < this.start),
      ) + direction;
    while (siblings[at]?.isNamed === false) at += direction;
    return siblings[at];
  }

  get namedChildren(): SyntaxNode[] {
    return this.children.filter((child) => child.isNamed);
  }

  get firstNamedChild(): SyntaxNode | undefined {
    for (const child of this.children) if (child.isNamed) return child;
    return undefined;
  }
}

const NO_CHILDREN: readonly SyntaxNode[] = [];

/** A copy of a tree that was parsed apart, at its place in the file. No part of it goes past `limit`. */
export function moved(
  node: SyntaxNode,
  offset: number,
  limit: number,
  parent: SyntaxNode | undefined,
): SyntaxNode {
  const start = Math.min(node.start + offset, limit);
  const end = Math.min(node.end + offset, limit);
  const copy = new SyntaxNode(node.type, node.fieldName, node.isNamed, start, end, parent);
  copy.children = node.children.map((child) => moved(child, offset, limit, copy));
  return copy;
}
