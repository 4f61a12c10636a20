// Parameter lists and calls, read from any tree whose nodes have types, ranges and children.
import { type Span, contains, slice } from "../../base/positions.ts";
import { wordSet } from "../../base/text.ts";
import type { CallSyntax, List, WrittenArgument, WrittenParameter } from "../../model/parameters.ts";
import type { SyntaxNode } from "../syntax-node.ts";

/** The lists of node types are separated by white space. */
export interface CallTables {
  /** Nodes that do something when they are evaluated. */
  readonly acting: string;
  /** Nodes that read nothing when they are evaluated: literals, and functions. */
  readonly inert: string;
  /** Nodes between a callee's name and its call that change nothing, such as type arguments. */
  readonly wrappers: string;
  /** Assignments, with their targets in `left` or `name` and their values in `right` or `value`. */
  readonly assignments: string;
  /** For a callee that passes arguments on: the position of the function that gets them. */
  forwards?(callee: string, text: string): { position: number; isPartial: boolean } | undefined;
  parameters(list: SyntaxNode, text: string): WrittenParameter[];
  argument?(node: SyntaxNode, text: string): Partial<WrittenArgument>;
}

export function callSyntax(tables: CallTables, roots: readonly SyntaxNode[], text: string): CallSyntax {
  const [acting, inert, wrappers, assignments] = [
    tables.acting,
    tables.inert,
    tables.wrappers,
    tables.assignments,
  ].map(wordSet);
  const effectOf = (node: SyntaxNode): WrittenArgument["effect"] => {
    if (acting?.has(node.type)) return "acts";
    if (inert?.has(node.type)) return "none";
    const inner = node.namedChildren.filter(({ fieldName }) => fieldName !== "name").map(effectOf);
    return inner.includes("acts")
      ? "acts"
      : inner.includes("reads") || node.type === "identifier"
        ? "reads"
        : "none";
  };
  const leafAt = (start: number): SyntaxNode | undefined => {
    const holds = (node: SyntaxNode): boolean => contains(node, { start, end: start + 1 });
    let leaf = roots.find(holds);
    for (let inner = leaf; inner; inner = inner.children.find(holds)) leaf = inner;
    return leaf;
  };
  /** The whole expression that ends with a name: `a.b` for its `b`. */
  const expressionAt = (start: number): SyntaxNode | undefined => {
    let node = leafAt(start);
    for (let outer = node?.parent; node && outer; [node, outer] = [outer, outer.parent]) {
      const isMember = outer.end === node.end && [".", "::"].includes(outer.children.at(-2)?.type ?? "");
      if (!isMember && !(wrappers?.has(outer.type) && outer.firstNamedChild === node)) break;
    }
    return node;
  };
  const argumentsIn = (list: SyntaxNode): List<WrittenArgument> => {
    const items = (list.type === "argument_list" ? list.namedChildren : [list]).map((node) => ({
      start: node === list ? node.start + 1 : node.start,
      end: node === list ? node.end - 1 : node.end,
      effect: effectOf(node),
      needsBrackets: node === list,
      ...tables.argument?.(node, text),
    }));
    return { start: list.start, end: list.end, items };
  };
  return {
    parametersOf({ nameStart }) {
      const list = leafAt(nameStart)?.parent?.field("parameters");
      return list ? [{ start: list.start, end: list.end, items: tables.parameters(list, text) }] : [];
    },
    argumentsAt(start) {
      const callee = expressionAt(start);
      const list = callee?.fieldName === "object" ? undefined : callee?.parent?.field("arguments");
      return list && argumentsIn(list);
    },
    forwardedAt(start) {
      const value = expressionAt(start);
      const node = value?.parent?.fieldName === "arguments" ? value.parent : undefined;
      const callee = node?.parent?.field("function");
      const { position = -1, isPartial = false } =
        (callee && tables.forwards?.(slice(text, callee), text)) ?? {};
      const list = node && argumentsIn(node);
      const isPlain = list?.items.slice(0, position).every(({ spreads }) => !spreads);
      return list && isPlain && list.items[position]?.start === value?.start
        ? { list, leading: position + 1, isPartial }
        : undefined;
    },
    aliasAt(start): Span | undefined {
      const value = expressionAt(start);
      const assignment = value?.parent;
      if (!assignment || !assignments?.has(assignment.type) || assignment.field("type")) return undefined;
      const target = assignment.field("left") ?? assignment.field("name");
      const isPlain = target !== value && target && /^[\p{ID_Continue}]+$/u.test(slice(text, target));
      return isPlain ? { start: target.start, end: target.end } : undefined;
    },
  };
}

export function writtenParameter(
  node: Span,
  text: string,
  more: Omit<WrittenParameter, "start" | "end" | "text">,
): WrittenParameter {
  return { start: node.start, end: node.end, text: slice(text, node), ...more };
}

/** A tag of a block comment, up to the next tag or the comment's end. */
export function paramTag(name: string): RegExp {
  return new RegExp(
    String.raw`^[ \t]*\*[ \t]*@param[ \t]+(?:\{.*\}[ \t]+)?\[?${name.replaceAll("$", "\\$")}(?![\w$])(?!.*\*/).*\r?\n(?:[ \t]*\*[ \t]+[^@\s](?!.*\*/).*\r?\n)*`,
    "m",
  );
}
