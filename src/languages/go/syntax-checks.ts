import type { SyntaxProblem } from "../facts.ts";
import type { SyntaxNode } from "../shared/syntax-node.ts";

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
    const previous = topLevel[index - 1];
    if (previous && !/[\n;]/.test(text.slice(previous.end, start))) report("missing newline or semicolon");
    if (DECLARATIONS.has(type)) hasDeclaration = true;
    else if (type === "import_declaration") {
      if (hasDeclaration) report("imports must come before other declarations");
    } else if (type !== "package_clause") report("statement outside a function");
    else if (index > 0) report("misplaced package clause");
  });
  return problems;
}
