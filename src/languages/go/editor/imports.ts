import { PleatError } from "../../../base/errors.ts";
import { type Span, isFirstOnLine, slice } from "../../../base/positions.ts";
import type { EditSource, TextEdit } from "../../../model/editor.ts";
import { type Ranked, importBlock, placeImports } from "../../../syntax/editing/import-order.ts";
import { nodesOfType } from "../../../syntax/editing/syntax-tree.ts";
import { linesAfter, replacement } from "../../../syntax/editing/text-edits.ts";
import type { SyntaxNode } from "../../../syntax/syntax-node.ts";
import type { Parse } from "../../../syntax/tree-sitter.ts";
import { parseGo } from "../parse.ts";

interface Spec extends Ranked, Span {
  readonly node: SyntaxNode;
  readonly line: string;
  /** As gofmt writes it. */
  readonly written: string;
}

const SPEC = new Set(["import_spec"]);

/** Keeps to gofmt's order, and to the custom of a group of its own for the standard library. */
export function addImport(parse: Parse, { text }: EditSource, statement: string): TextEdit[] {
  const { topLevel } = parseGo(parse, text);
  const declarations = topLevel.filter(({ type }) => type === "import_declaration");
  const present = specsIn(text, declarations);
  const missing = wantedSpecs(parse, statement).filter(
    ({ written }, index, all) =>
      ![...present, ...all.slice(0, index)].some((spec) => spec.written === written),
  );
  if (missing.length === 0) return [];

  // The comment above `import "C"` is C code, and belongs to that import alone.
  const usable = declarations.filter((node) => !specsIn(text, [node]).some(({ module }) => module === "C"));
  const group = usable.find((node) => {
    const specs = specsIn(text, [node]);
    return (
      specs.length > 0 &&
      isFirstOnLine(text, node.end - 1) &&
      specs.every((spec) => isFirstOnLine(text, spec.node.start))
    );
  });
  if (group) return placeImports(text, specsIn(text, [group]), missing, true);
  const [single] = usable;
  if (
    single &&
    usable.length === 1 &&
    !/\/[/*]/.test(text.slice(single.start, text.indexOf("\n", single.end) + 1 || undefined))
  )
    return [replacement(single, declarationOf([...specsIn(text, [single]), ...missing]))];
  const last = declarations.at(-1) ?? topLevel.find(({ type }) => type === "package_clause");
  if (!last) throw new PleatError("UNSUPPORTED", "The file has no package clause. Add that first.");
  return [linesAfter(text, last.end, `\n${declarationOf(missing)}`)];
}

function declarationOf(specs: readonly Spec[]): string {
  return specs.length === 1 ? `import ${specs[0]?.written}` : `import (\n${importBlock(specs)}\n)`;
}

function wantedSpecs(parse: Parse, statement: string): Spec[] {
  const quoted = /^[\w./~-]+$/.test(statement) ? `"${statement}"` : statement;
  const text = `package p\n${/^import\b/.test(quoted) ? quoted : `import (\n${quoted}\n)`}\n`;
  const { topLevel, errors } = parseGo(parse, text);
  const specs = specsIn(text, topLevel);
  if (
    errors.length === 0 &&
    specs.length > 0 &&
    topLevel.slice(1).every(({ type }) => type === "import_declaration")
  )
    return specs;
  throw new PleatError("INVALID_INPUT", 'The value must be an import, such as import "fmt".');
}

export function specsIn(text: string, declarations: readonly SyntaxNode[]): Spec[] {
  return nodesOfType(declarations, SPEC).map((node) => {
    const module = slice(text, node.field("path") ?? node).slice(1, -1);
    const name = node.field("name");
    const written = `${name ? `${slice(text, name)} ` : ""}"${module}"`;
    const rank = module.split("/")[0]?.includes(".") ? 1 : 0;
    return { node, start: node.start, end: node.end, module, rank, written, line: `\t${written}` };
  });
}
