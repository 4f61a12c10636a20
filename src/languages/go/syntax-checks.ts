import { wordSet } from "../../base/text.ts";
import type { SyntaxProblem } from "../../model/facts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { KEYWORDS } from "./names.ts";

const DECLARATIONS = new Set(
  ["function", "method", "type", "var", "const"].map((keyword) => `${keyword}_declaration`),
);

/** What Go rejects in a file although the grammar, which also serves for snippets, accepts it. */
export function problemsIn(topLevel: readonly SyntaxNode[], text: string): SyntaxProblem[] {
  const problems: SyntaxProblem[] = [];
  if (topLevel[0]?.type !== "package_clause")
    problems.push({ start: topLevel[0]?.start ?? 0, message: "the file must begin with a package clause" });
  let hasDeclaration = false;
  topLevel.forEach(({ type, start }, index) => {
    const report = (message: string): void => void problems.push({ start, message });
    if (DECLARATIONS.has(type)) hasDeclaration = true;
    else if (type === "import_declaration") {
      if (hasDeclaration) report("imports must come before other declarations");
    } else if (type !== "package_clause") report("statement outside a function");
    else if (index > 0) report("misplaced package clause");
  });
  checkSeparators(topLevel, text, problems);
  for (const node of topLevel) checkNode(node, text, problems);
  return problems;
}

/** Newlines or semicolons must separate their items. */
const LISTS =
  wordSet(`statement_list field_declaration_list interface_type import_spec_list var_spec_list const_declaration
  type_declaration`);

/** In these, as in lists, a line may end after a complete item. */
const BLOCKS = new Set([
  "block",
  "expression_switch_statement",
  "type_switch_statement",
  "select_statement",
  "ERROR",
]);

/** Besides names and literals, these tokens end a statement at the end of a line. */
const CLOSING_TOKENS = new Set([")", "]", "}", "++", "--", '"', "`", "break", "continue", "return"]);

/** The grammar skips a newline wherever it expects none, and takes a misplaced keyword for a name. */
function checkNode(node: SyntaxNode, text: string, problems: SyntaxProblem[]): void {
  if (LISTS.has(node.type)) checkSeparators(node.namedChildren, text, problems);
  else if (node.type === "parameter_list" && mixesNamedAndUnnamed(node))
    problems.push({ start: node.start, message: "mixed named and unnamed parameters" });
  let previous: SyntaxNode | undefined;
  for (const child of node.children) {
    if (previous && endsLine(text, previous.end, child.start) && isStrayLineEnd(node, previous, child)) {
      const isBeforeBracket = child.type === ")" || child.type === "}" || child.type === "]";
      problems.push({
        start: previous.end,
        message: isBeforeBracket ? "missing comma" : "unexpected newline",
      });
    }
    if (child.children.length > 0) checkNode(child, text, problems);
    else if (
      child.isNamed &&
      KEYWORDS.has(text.slice(child.start, child.end)) &&
      child.type.endsWith("identifier")
    )
      problems.push({ start: child.start, message: "misplaced keyword" });
    previous = child;
  }
}

function checkSeparators(items: readonly SyntaxNode[], text: string, problems: SyntaxProblem[]): void {
  items.forEach(({ type, start }, index) => {
    const previous = items[index - 1];
    if (!previous || previous.type === "ERROR" || type === "ERROR" || type === "empty_statement") return;
    if (!/[\n;]/.test(text.slice(previous.end - 1, start)))
      problems.push({ start, message: "missing newline or semicolon" });
  });
}

function mixesNamedAndUnnamed(list: SyntaxNode): boolean {
  const parameters = list.children.filter(({ type }) => type.endsWith("parameter_declaration"));
  // In `(a, b int)` the grammar may take `a` for a type, so a bare name before a named parameter is fine.
  const lastNamed = parameters.findLastIndex((parameter) => parameter.field("name"));
  return (
    lastNamed >= 0 &&
    parameters.some(
      (parameter, index) =>
        !parameter.field("name") &&
        (index > lastNamed || parameter.field("type")?.type !== "type_identifier"),
    )
  );
}

function endsLine(text: string, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (text[at] === "\n") return true;
  return false;
}

function isStrayLineEnd(parent: SyntaxNode, before: SyntaxNode, after: SyntaxNode): boolean {
  if ((LISTS.has(parent.type) || BLOCKS.has(parent.type)) && after.type !== "{") return false;
  let token = before;
  for (let last = token.children.at(-1); last; last = token.children.at(-1)) token = last;
  return token.isNamed || CLOSING_TOKENS.has(token.type);
}
