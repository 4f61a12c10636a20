// Reads a tree straight from WebAssembly memory, as the library's cursor costs several calls a node.
// The layouts are those of tree-sitter's `subtree.h` on wasm32. They are no public interface,
// so web-tree-sitter's version is pinned, and a test compares the result with the cursor's.
import { PleatError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { Span } from "../base/positions.ts";
import type { SyntaxProblem } from "../model/facts.ts";
import { SyntaxNode } from "./syntax-node.ts";
import type { GrammarTables, NodeType, Production } from "./tree-grammar.ts";

export interface SyntaxTree {
  readonly root: SyntaxNode;
  readonly comments: Span[];
  readonly errors: SyntaxProblem[];
}

/** A slot holds a small leaf itself, marked by its lowest bit, or else points to a `SubtreeHeapData`. */
const SLOT_BYTES = 8;
const SLOT_PADDING = 6;
const SLOT_SIZE = 7;
const SLOT_MISSING = 1 << 5;

/** Offsets in `SubtreeHeapData`. The children's slots lie directly before it. */
const HEAP_PADDING = 4;
const HEAP_SIZE = 16;
const HEAP_CHILD_COUNT = 36;
const HEAP_SYMBOL = 40;
const HEAP_FLAGS = 44;
const HEAP_PRODUCTION = 66;
const HEAP_MISSING = 1 << 9;

/** Flags that both forms have, one bit higher in a slot. */
const VISIBLE = 1;
const NAMED = 2;
const EXTRA = 4;

const ERROR_SYMBOL = 0xffff;

const ERROR_TYPE: NodeType = { name: "ERROR", isNamed: true, isComment: false };

const PLAIN_PRODUCTION: Production = { aliases: [], fields: [] };

export function nestedTooDeeply(): PleatError {
  return new PleatError("LIMIT_EXCEEDED", `nested deeper than ${LIMITS.nesting} levels`);
}

/** A node whose children are being read. A hidden node's children go to the visible node above it. */
class Frame {
  slot = 0;
  endSlot = 0;
  /** The position of the next child in `production`. */
  position = 0;
  production = PLAIN_PRODUCTION;
  /** The field of a hidden node, which passes to the children that have none of their own. */
  fieldName: string | undefined = undefined;
  parent: SyntaxNode | undefined = undefined;
  /** Where the children of a visible node begin among the pending nodes; -1 for a hidden one. */
  firstChild = -1;
  inner: Frame | undefined = undefined;
  readonly outer: Frame | undefined;

  constructor(outer: Frame | undefined) {
    this.outer = outer;
  }
}

/** A loop, because hidden nodes may nest far deeper than the visible ones that the limit counts. */
export function readTree(
  memory: DataView,
  tables: GrammarTables,
  rootSlot: number,
  text: string,
): SyntaxTree {
  const { types, productions } = tables;
  const comments: Span[] = [];
  const errors: SyntaxProblem[] = [];
  const pending: SyntaxNode[] = [];
  let pendingCount = 0;
  let offset = 0;
  let depth = 0;
  let frame = new Frame(undefined);
  frame.slot = rootSlot;
  frame.endSlot = rootSlot + SLOT_BYTES;

  for (;;) {
    const { slot, parent } = frame;
    if (slot === frame.endSlot) {
      if (!frame.outer) return { root: pending[0] as SyntaxNode, comments, errors };
      if (parent && frame.firstChild >= 0) {
        parent.children = slice(pending, frame.firstChild, pendingCount);
        pendingCount = frame.firstChild;
        depth--;
      }
      frame = frame.outer;
      continue;
    }
    frame.slot = slot + SLOT_BYTES;

    const head = memory.getInt32(slot, true);
    const isInline = (head & 1) !== 0;
    const flags = isInline ? head >> 1 : memory.getUint16(head + HEAP_FLAGS, true);
    const childCount = isInline ? 0 : memory.getInt32(head + HEAP_CHILD_COUNT, true);
    // Lengths count bytes of UTF-16.
    const padding = isInline
      ? memory.getUint8(slot + SLOT_PADDING)
      : memory.getInt32(head + HEAP_PADDING, true);
    const size = isInline ? memory.getUint8(slot + SLOT_SIZE) : memory.getInt32(head + HEAP_SIZE, true);
    const start = offset + (padding >> 1);
    const end = start + (size >> 1);

    let alias: NodeType | undefined;
    let fieldName: string | undefined;
    if ((flags & EXTRA) === 0) {
      const { production } = frame;
      const position = frame.position++;
      const isListed = position < production.aliases.length;
      alias = isListed ? production.aliases[position] : undefined;
      fieldName = (isListed ? production.fields[position] : undefined) ?? frame.fieldName;
    }

    let node: SyntaxNode | undefined;
    if (alias || (flags & VISIBLE) !== 0 || !parent) {
      const symbol = isInline ? (head >> 8) & 0xff : memory.getUint16(head + HEAP_SYMBOL, true);
      const type = alias ?? (symbol === ERROR_SYMBOL ? undefined : types[symbol]) ?? ERROR_TYPE;
      if (depth > LIMITS.nesting) throw nestedTooDeeply();
      if (type.isComment) {
        comments.push({ start, end: start + text.slice(start, end).trimEnd().length });
        offset = end;
        continue;
      }
      if (type === ERROR_TYPE) errors.push({ start, message: "unexpected syntax" });
      else if (size === 0 && (isInline ? head & SLOT_MISSING : flags & HEAP_MISSING) !== 0)
        errors.push({ start, message: `missing ${type.name}` });
      const isNamed = alias ? alias.isNamed : (flags & NAMED) !== 0;
      node = new SyntaxNode(type.name, fieldName, isNamed, start, end, parent);
      pending[pendingCount++] = node;
    }

    if (childCount === 0) {
      offset = end;
      continue;
    }
    frame = frame.inner ??= new Frame(frame);
    frame.slot = head - childCount * SLOT_BYTES;
    frame.endSlot = head;
    frame.position = 0;
    frame.production = productions[memory.getUint16(head + HEAP_PRODUCTION, true)] ?? PLAIN_PRODUCTION;
    frame.fieldName = node ? undefined : fieldName;
    frame.parent = node ?? parent;
    frame.firstChild = node ? pendingCount : -1;
    if (node) depth++;
  }
}

/** Most nodes have up to three children, and a literal is much quicker to make than a slice. */
function slice(nodes: readonly SyntaxNode[], start: number, end: number): SyntaxNode[] {
  switch (end - start) {
    case 1:
      return [nodes[start]] as SyntaxNode[];
    case 2:
      return [nodes[start], nodes[start + 1]] as SyntaxNode[];
    case 3:
      return [nodes[start], nodes[start + 1], nodes[start + 2]] as SyntaxNode[];
    default:
      return nodes.slice(start, end);
  }
}
