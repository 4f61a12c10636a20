import type { Parse } from "../../syntax/tree-sitter.ts";
import { parseConditionals } from "../../syntax/walker/conditionals.ts";
import type { ParsedFile } from "../../syntax/walker/description.ts";
import { type StandIn, parseWithStandIns } from "../../syntax/walker/stand-ins.ts";

/** Valid C# that the grammar cannot read. */
const STAND_INS: readonly StandIn[] = [
  // An empty collection, which unlike an array type's brackets follows an operator.
  [/(?<=(?:[=(,[{:]|=>|\s\?|\?\?|\breturn)\s{0,200})\[\s*\]/g, "0"],
  [/^[ \t]*#[ \t]*(?:pragma|region|endregion|nullable|line|warning|error|define|undef|:)[^\r\n]*/gm, ""],
  [/,?\s?\ballows\s+ref\s+struct\b/g, (written) => (written.startsWith(",") ? "" : " struct")],
  // A block of extension members reads as a nested class.
  [/\bextension(?:<[^>]*>)?\s*\([^)]*\)(?=\s*(?:where\b[^{;]*)?\{)/g, "class e"],
  // Assignment through `?.`.
  [/\?(?=(?:\.\w+)+\s*(?:[-+*/|&^]|\?\?)?=[^=>])/g, ""],
  // Assignment to a call that returns a `ref`.
  [/ = (?<=^[ \t]*[\w.<>]+\([^;\n]*\) = )/gm, "._="],
  // Assignment through a pointer that steps on.
  [/(?<=\*\w{1,80})(?:\+\+|--)(?= [-+|&^]?= )/g, ""],
  // A contextual keyword as a variable.
  [
    /(?<=[\s(])(?:with|async|await|when|where|from|select|record|scoped|required|partial|file)(?=[,).;:[]| [!=?]?= | \? )/g,
    (written) => "z".repeat(written.length),
  ],
  // A list pattern's `.. var rest`.
  [/(?<=[[,]\s{0,200})\.\.(?=\s*(?:var\s|\{|\[))/g, ""],
];

export function parseCSharp(parse: Parse, text: string): ParsedFile {
  return parseWithStandIns((variant) => parseConditionals(parse, variant), text, STAND_INS);
}
