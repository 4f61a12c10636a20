import type { SyntaxProblem } from "../../../model/facts.ts";
import type { SyntaxNode } from "../../../syntax/syntax-node.ts";
import { problemOf } from "./rules.ts";

const CLAUSES = new Set(["elif_clause", "else_clause", "except_clause", "finally_clause"]);

/**
 * Finds the invalid code that the grammar lets by: wrong indentation, line breaks in the middle of a
 * statement, and what `problemOf` knows. It also drops the nodes of backslashes that join lines.
 */
export function checkLayout(root: SyntaxNode, text: string): SyntaxProblem[] {
  const problems: SyntaxProblem[] = [];
  // Most files join no lines, and are spared a second look at every node.
  const mayJoinLines = /\\(?![ -~])/.test(text);
  let previousEnd = 0;
  let brackets = 0;
  let startsLine = true;

  function report(start: number, message: string): void {
    if (problems.at(-1)?.start !== start) problems.push({ start, message });
  }

  /** The indentation before `start`, if a logical line begins there. */
  function indentationAt(start: number): string | undefined {
    if (start - previousEnd < 2 && previousEnd > 0 && text[previousEnd] !== "\n") return undefined;
    const gap = text.slice(previousEnd, start);
    const ended = gap.includes("\\") ? gap.replace(/#.*/g, "").replace(/[ \t]*\\\r?\n[ \t]*/g, "\\") : gap;
    const lineStart = ended.lastIndexOf("\n") + 1;
    if (lineStart === 0 && previousEnd > 0) return undefined;
    // After a backslash at the start of a line, Python's count of columns is its own matter.
    return ended.endsWith("\\") ? undefined : ended.slice(Math.max(lineStart, ended.lastIndexOf("\f") + 1));
  }

  function visitBlock(block: SyntaxNode, outer: string | undefined): void {
    let expected = outer === undefined ? "" : undefined;
    let isEmpty = true;
    for (const statement of block.children) {
      if (!statement.isNamed) {
        previousEnd = statement.end;
        continue;
      }
      const found = indentationAt(statement.start);
      if (found === undefined) expected ??= `${outer} `;
      else if (expected === undefined) {
        if (compareIndentation(found, outer ?? "") !== 1)
          report(statement.start, "expected an indented block");
        expected = found;
      } else checkAlignment(statement.start, found, expected);
      isEmpty = false;
      startsLine = true;
      visit(statement, found ?? expected);
    }
    if (isEmpty && outer !== undefined) report(previousEnd - 1, "expected an indented block");
  }

  function checkAlignment(start: number, found: string | undefined, expected: string): void {
    const order = found === undefined ? 0 : compareIndentation(found, expected);
    if (order === 1) report(start, "unexpected indent");
    else if (order === -1) report(start, "unindent does not match any outer indentation level");
    else if (order !== 0) report(start, "inconsistent use of tabs and spaces in indentation");
  }

  function visit(node: SyntaxNode, indentation: string): void {
    const { type } = node;
    if (mayJoinLines && node.children.some(isLineContinuation))
      node.children = node.children.filter((child) => !isLineContinuation(child));
    if (type === "block") return visitBlock(node, indentation);
    const message = node.isNamed ? problemOf(node, text) : undefined;
    if (message) report(node.start, message);
    if (node.children.length === 0 || type === "string") return visitToken(node);
    for (const child of node.children) {
      if (
        type === "decorated_definition"
          ? child !== node.children[0]
          : brackets === 0 && CLAUSES.has(child.type)
      ) {
        checkAlignment(child.start, indentationAt(child.start), indentation);
        startsLine = true;
      }
      visit(child, indentation);
    }
  }

  function visitToken({ type, start, end, isNamed }: SyntaxNode): void {
    if (!startsLine && brackets === 0 && indentationAt(start) !== undefined) {
      report(previousEnd - 1, "the line ends in the middle of a statement");
    }
    startsLine = false;
    previousEnd = end;
    if (isNamed) return;
    if (type === "(" || type === "[" || type === "{") brackets++;
    else if (type === ")" || type === "]" || type === "}") brackets--;
  }

  root.children = root.children.filter((child) => !isLineContinuation(child));
  visitBlock(root, undefined);
  return problems;
}

function isLineContinuation(node: SyntaxNode): boolean {
  return node.type === "line_continuation";
}

/** -1, 0 or 1; NaN where the order depends on the width of a tab, which Python refuses. */
function compareIndentation(a: string, b: string): number {
  if (a === b) return 0;
  const order = Math.sign(a.length - b.length);
  return order === Math.sign(widthOf(a) - widthOf(b)) ? order : NaN;
}

function widthOf(indentation: string): number {
  let width = 0;
  for (const character of indentation) width += character === "\t" ? 8 - (width % 8) : 1;
  return width;
}
