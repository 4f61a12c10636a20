import { type Node, parseTree } from "jsonc-parser";
import type { Section } from "../../model/document.ts";
import { nestedTooDeeply } from "../../syntax/tree-memory.ts";

export function jsonKeys(text: string): Section[] {
  try {
    return sectionsIn(parseTree(text, [], { allowTrailingComma: true }), []);
  } catch (error) {
    throw error instanceof RangeError ? nestedTooDeeply() : error;
  }
}

function sectionsIn(holder: Node | undefined, outer: readonly string[]): Section[] {
  return (holder?.children ?? []).flatMap((node, index) => {
    const [key, value] = node.type === "property" ? (node.children ?? []) : [undefined, node];
    const names = [...outer, String(key?.value ?? index)];
    return [{ start: node.offset, end: node.offset + node.length, names }, ...sectionsIn(value, names)];
  });
}
