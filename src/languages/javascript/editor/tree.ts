import type { Node, Program } from "oxc-parser";
import { type Span, contains } from "../../../base/positions.ts";
import { parseSource } from "../parse.ts";
import { hasTree, repairedText } from "../repair.ts";

let latest: { text: string; path: string; program: Program } | undefined;

/** The tree of a file, without the statements that are broken. One patch asks for it several times. */
export function programOf(text: string, path: string): Program {
  if (latest?.text !== text || latest.path !== path) {
    const parsed = parseSource(text, path);
    latest = {
      text,
      path,
      program: (hasTree(parsed) ? parsed : parseSource(repairedText(text, path), path)).program,
    };
  }
  return latest.program;
}

export function childrenOf(node: Node): Node[] {
  return Object.entries(node)
    .flatMap(([key, value]: [string, unknown]) => (key === "parent" ? [] : value))
    .filter((value): value is Node => typeof value === "object" && value !== null && "type" in value);
}

/** Every node below one, in no order. */
export function* nodesIn(root: Node): Generator<[node: Node, parent: Node]> {
  const pending = [root];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    for (const child of childrenOf(parent)) {
      yield [child, parent];
      pending.push(child);
    }
  }
}

/** The nodes that hold a span, outermost first. */
export function nodesAround(program: Program, span: Span): Node[] {
  const holds = (node: Node): boolean => contains(node, span);
  const path: Node[] = [];
  for (let node = childrenOf(program).find(holds); node; node = childrenOf(node).find(holds)) path.push(node);
  return path;
}

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[^]*?\*\/|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`/g;

export function literalSpans(text: string, path: string): Span[] {
  const parsed = parseSource(text, path);
  if (!hasTree(parsed)) {
    // One patch of a set may leave the file broken until the next is in.
    return [...text.matchAll(COMMENT_OR_LITERAL)].flatMap(({ 0: token, index }) =>
      token.startsWith("/") ? [] : { start: index, end: index + token.length },
    );
  }
  const spans: Span[] = [];
  const pending: Node[] = [parsed.program];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === "Literal") spans.push({ start: node.start, end: node.end });
    else if (node.type === "TemplateLiteral" || node.type === "TSTemplateLiteralType") {
      // All but the expressions, as the ranges of the text between them differ by dialect.
      let { start } = node;
      for (const part of node.type === "TemplateLiteral" ? node.expressions : node.types) {
        spans.push({ start, end: part.start });
        start = part.end;
        pending.push(part);
      }
      spans.push({ start, end: node.end });
    } else for (const child of childrenOf(node)) pending.push(child);
  }
  return spans;
}
