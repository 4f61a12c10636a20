import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Parse } from "../../syntax/tree-sitter.ts";
import type { ParsedFile } from "../../syntax/walker/description.ts";
import { type StandIn, parseWithStandIns } from "../../syntax/walker/stand-ins.ts";

/** Valid Kotlin that the grammar cannot read. */
const STAND_INS: readonly StandIn[] = [
  // The grammar wants a line break or a semicolon after a type's last member.
  [/(?<=\{[^{}\n]*\b(?:fun|val|var|class|object) .*\S) (?=\})/g, ";"],
  [/\$\$+(?=")/g, ""],
  [/^[ \t]*context\([^()\n]*\)/gm, ""],
  // It wants a primary constructor on the line of its class.
  [
    /\r?\n(?<=\bclass \w+(?:<.*>)?(?:\s+(?:@\w+(?:\(.*\))?|[a-z]+))*\s+)(?=\s*(?:(?:@\w+(?:\(.*\))?|[a-z]+)\s+)*constructor\b)/g,
    (written) => " ".repeat(written.length),
  ],
  // It gives a class without a body the annotations of the next declaration.
  [/\r?\n(?=\s*@)(?<=^(?:\w+ )*class \w+(?:\(.*\))?\r?\n)/gm, ";"],
  // A modifier or another soft keyword as a variable.
  [
    /\b(?:by|final|open|inner|sealed|operator|external|internal|public|expect|actual|annotation|where|get|set)(?=\??\.\w|\)| [!=]?= )/g,
    (written) => "z".repeat(written.length),
  ],
];

const MODIFIERS =
  /\b(?:(?:public|internal|private|expect|actual|open|abstract|sealed|annotation|data|enum|value|inline|suspend|external|const) )+(?=(?:class|interface|object|fun|va[lr]|typealias) )/g;

export function parseKotlin(parse: Parse, text: string): ParsedFile {
  return parseWithStandIns((variant) => parseDeclarations(parse, variant), text, STAND_INS);
}

/** The grammar takes `@A internal class B` for an infix call. It does not once the modifiers pass for annotations. */
function parseDeclarations(parse: Parse, text: string): ParsedFile {
  const misread = ({ root }: ParsedFile): SyntaxNode[] =>
    root.children.filter(
      ({ type, start, end }) =>
        type === "annotated_expression" && text.slice(start, end).search(MODIFIERS) >= 0,
    );
  const first = parse(text);
  let changed = text;
  for (const { start, end } of misread(first)) {
    const own = text.slice(start, end).replace(MODIFIERS, (words) => words.replace(/\b[a-z]/g, "@"));
    changed = changed.slice(0, start) + own + changed.slice(end);
  }
  if (changed === text) return first;
  const file = parse(changed);
  const left = misread(file).map(({ start }) => ({ start, message: "a declaration that Pleat cannot read" }));
  return { ...file, errors: [...file.errors, ...left].toSorted((a, b) => a.start - b.start) };
}
