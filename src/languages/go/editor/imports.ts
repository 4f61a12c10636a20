import { PleatError } from "../../../base/errors.ts";
import { compareText } from "../../../base/paths.ts";
import { isFirstOnLine, slice } from "../../../base/positions.ts";
import type { EditSource, TextEdit } from "../../../model/editor.ts";
import { nodesOfType } from "../../../syntax/editing/syntax-tree.ts";
import { linesAfter, linesBefore, replacement } from "../../../syntax/editing/text-edits.ts";
import type { SyntaxNode } from "../../../syntax/syntax-node.ts";
import type { Parse } from "../../../syntax/tree-sitter.ts";
import { parseGo } from "../parse.ts";

interface Spec {
  readonly node: SyntaxNode;
  readonly path: string;
  /** As gofmt writes it. */
  readonly written: string;
}

const SPEC = new Set(["import_spec"]);

/** Keeps to gofmt's order, and to the custom of a group of its own for the standard library. */
export function addImport(parse: Parse, { text }: EditSource, statement: string): TextEdit[] {
  const { topLevel } = parseGo(parse, text);
  const declarations = topLevel.filter(({ type }) => type === "import_declaration");
  const present = specsIn(text, declarations);
  const missing = wantedSpecs(parse, statement)
    .filter(
      ({ written }, index, all) =>
        ![...present, ...all.slice(0, index)].some((spec) => spec.written === written),
    )
    .sort(byPath);
  if (missing.length === 0) return [];

  // The comment above `import "C"` is C code, and belongs to that import alone.
  const usable = declarations.filter((node) => !specsIn(text, [node]).some(({ path }) => path === "C"));
  const group = usable.find((node) => {
    const specs = specsIn(text, [node]);
    return (
      specs.length > 0 &&
      isFirstOnLine(text, node.end - 1) &&
      specs.every((spec) => isFirstOnLine(text, spec.node.start))
    );
  });
  if (group) return missing.map((spec) => intoGroup(text, specsIn(text, [group]), spec));
  const [single] = usable;
  if (
    single &&
    usable.length === 1 &&
    !/\/[/*]/.test(text.slice(single.start, text.indexOf("\n", single.end) + 1 || undefined))
  )
    return [replacement(single, declarationOf([...specsIn(text, [single]), ...missing].sort(byPath)))];
  const last = declarations.at(-1) ?? topLevel.find(({ type }) => type === "package_clause");
  if (!last) throw new PleatError("UNSUPPORTED", "The file has no package clause. Add that first.");
  return [linesAfter(text, last.end, `\n${declarationOf(missing)}`)];
}

function intoGroup(text: string, specs: readonly Spec[], added: Spec): TextEdit {
  const alike = specs.filter((spec) => isStandard(spec) === isStandard(added));
  const previous = alike.findLast((spec) => byPath(spec, added) < 0);
  const line = `\t${added.written}`;
  if (previous) return linesAfter(text, previous.node.end, line);
  const [first, last] = [alike[0] ?? specs[0], specs.at(-1)] as [Spec, Spec];
  if (alike.length === 0 && !isStandard(added)) return linesAfter(text, last.node.end, `\n${line}`);
  return linesBefore(text, first.node.start, alike.length === 0 ? `${line}\n` : line);
}

function declarationOf(specs: readonly Spec[]): string {
  if (specs.length === 1) return `import ${specs[0]?.written}`;
  const groups = [specs.filter(isStandard), specs.filter((spec) => !isStandard(spec))].filter(
    (group) => group.length > 0,
  );
  return `import (\n${groups.map((group) => group.map(({ written }) => `\t${written}\n`).join("")).join("\n")})`;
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

function specsIn(text: string, declarations: readonly SyntaxNode[]): Spec[] {
  return nodesOfType(declarations, SPEC).map((node) => {
    const path = slice(text, node.field("path") ?? node).slice(1, -1);
    const name = node.field("name");
    return { node, path, written: `${name ? `${slice(text, name)} ` : ""}"${path}"` };
  });
}

function isStandard({ path }: Spec): boolean {
  return !path.split("/")[0]?.includes(".");
}

function byPath(a: Spec, b: Spec): number {
  return compareText(a.path, b.path);
}
