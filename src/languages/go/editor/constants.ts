import type { GroupedConstant } from "../../../model/editor.ts";
import type { SyntaxNode } from "../../../syntax/syntax-node.ts";
import type { Parse } from "../../../syntax/tree-sitter.ts";
import { parseGo } from "../parse.ts";

/** An entry without a value repeats the expressions above it, and `iota` is an entry's place in its group. */
export function groupedConstants(parse: Parse, text: string): GroupedConstant[] {
  if (!/\bconst\s*\(/.test(text)) return [];
  return parseGo(parse, text).topLevel.flatMap((declaration) => {
    let expressions: readonly SyntaxNode[] = [];
    const entries = declaration.children.filter(({ type }) => type === "const_spec");
    return entries.flatMap((entry, position) => {
      expressions = entry.field("value")?.namedChildren ?? expressions;
      return entry.fields("name").flatMap(({ start, end }, index) => {
        const name = text.slice(start, end);
        const expression = expressions[index];
        const readsPosition = expression !== undefined && holdsIota(expression);
        return name === "_"
          ? []
          : { name, start: entry.start, end: entry.end, expression, position, readsPosition };
      });
    });
  });
}

function holdsIota(node: SyntaxNode): boolean {
  return node.type === "iota" || node.children.some(holdsIota);
}
