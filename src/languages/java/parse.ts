import type { Parse } from "../../syntax/tree-sitter.ts";
import type { ParsedFile } from "../../syntax/walker/description.ts";
import { type StandIn, parseWithStandIns } from "../../syntax/walker/stand-ins.ts";

/** Valid Java that the grammar cannot read. */
const STAND_INS: readonly StandIn[] = [
  // Statements before a constructor's `super(…)` or `this(…)`.
  [/(?<=[;}]\s{0,200})(?:super|this)(?=\s*\()/g, (word) => "$".repeat(word.length)],
  [/(?<=^import\s+)module(?=\s+[\w.]+;)/gm, ""],
  // An annotation on the dots of a variable number of arguments.
  [/(?:@[\w.]+\s*)+(?=\.\.\.)/g, ""],
  [/(?<=\bcase\s+)final\b/g, ""],
  // A record pattern whose type is qualified.
  [/(?<=\b(?:case|instanceof)\s+)(?:\w+\.)+(?=\w+\()/g, ""],
  // Several patterns in one label.
  [/(?<=\bcase\s+[\w.]+\s+_)(?:,\s*[\w.]+\s+_)+/g, ""],
];

export function parseJava(parse: Parse, text: string): ParsedFile {
  return parseWithStandIns(parse, text, STAND_INS);
}
