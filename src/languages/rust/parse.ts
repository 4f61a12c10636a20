import type { Parse } from "../../syntax/tree-sitter.ts";
import type { ParsedFile } from "../../syntax/walker/description.ts";
import { type StandIn, parseWithStandIns } from "../../syntax/walker/stand-ins.ts";

/** Valid Rust that the grammar cannot read. */
const STAND_INS: readonly StandIn[] = [
  [/\bunsafe(?=\s+extern\s*(?:"[^"]*"\s*)?\{)/g, ""],
  [/\b(?:safe(?=\s+(?:fn|static)\b)|unsafe(?=\s+static\b))/g, ""],
  [/(?<=#\[)unsafe(?=\()/g, "attr"],
  [/\+\s*use\s*<[^>]*>/g, ""],
  [/(?<=&\s{0,200})raw\b(?!\s+(?:const|mut)\b)/g, "r_w"],
  [
    /(?<![\w$])(?:try|gen|dyn|async|default|union|str|char|bool|[iuf](?:\d+|size))(?=!\s*[([{])/g,
    (word) => "m".repeat(word.length),
  ],
  // A macro takes any tokens.
  [/~|\$(?![\w(])/g, "+"],
  [/^[ \t]*#\[[^\]\n]*\]\s*$/gm, ""],
];

export function parseRust(parse: Parse, text: string): ParsedFile {
  return parseWithStandIns(parse, text, STAND_INS);
}
