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
  // A bound on a trait object.
  [/(?<=(?:,|\bwhere)\s{1,200})dyn(?= \w+: )/g, ""],
  // A macro takes any tokens.
  [/~|\$(?![\w(])/g, "+"],
  [/^[ \t]*#\[[^\]\n]*\]\s*$/gm, ""],
];

/** The standard library's macros whose arguments are those of a call. */
const LIKE_CALLS =
  /(?<![\w$:])(?:(?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|write(?:ln)?|format(?:_args)?|dbg|panic|todo|unimplemented|unreachable)!(?=\()/g;
const MAYBE_LIKE_CALLS =
  /(?<![\w$:])(?!(?:if|while|match|return|in|vec|\w*matches|cfg\w*|quote\w*|trace|debug|info|warn|error)!)[a-z_]\w*!(?=\()/g;

export function parseRust(parse: Parse, text: string): ParsedFile {
  return parseWithStandIns((variant) => parseMacrosAsCalls(parse, variant), text, STAND_INS);
}

/** The grammar leaves a macro's arguments as tokens. Without the `!`, it reads those that are expressions as such. */
function parseMacrosAsCalls(parse: Parse, text: string): ParsedFile {
  const variants = [MAYBE_LIKE_CALLS, LIKE_CALLS].map((macros) =>
    text.replace(macros, (name) => name.replace("!", " ")),
  );
  for (const variant of new Set(variants)) {
    const file = variant === text ? undefined : parse(variant);
    if (file?.errors.length === 0) return file;
  }
  return parse(text);
}
