import { LIMITS } from "../../../base/limits.ts";
import type { Span } from "../../../base/positions.ts";
import type { SyntaxProblem } from "../../../model/facts.ts";
import type { SyntaxNode } from "../../../syntax/syntax-node.ts";
import { type Parse, nestedTooDeeply } from "../../../syntax/tree-sitter.ts";
import { disguise } from "./disguises.ts";
import { type Preprocessed, preprocess } from "./preprocessor.ts";
import { isSound, repair } from "./repair.ts";
import { type Token, looksLikeMacro, pairBrackets, render, scan } from "./tokens.ts";

export interface CSyntax extends Preprocessed {
  readonly root: SyntaxNode;
  readonly comments: Span[];
  readonly isPlainC: boolean;
}

const UNREADABLE = "a mistake, or valid code that Pleat cannot read, such as an unusual macro";

/** Parses C too with the grammar for C++, which is shown only what it can read. */
export function parseC(parse: Parse, text: string, path: string): CSyntax {
  const scanned = scan(text);
  const { comments } = scanned;
  const file = preprocess(scanned);
  const { code, errors } = file;
  const depth = pairBrackets(code);
  if ((depth ?? 0) > LIMITS.nesting) throw nestedTooDeeply();
  const isPlainC = path.endsWith(".c") || (path.endsWith(".h") && !showsCpp(code));
  const defined = new Set(
    file.directives.map(([, word, name]) => (word?.text === "define" ? name?.text : "")),
  );
  for (const token of code)
    token.isMacro = token.kind === "word" && (defined.has(token.text) || looksLikeMacro(token.text));
  disguise(code, isPlainC);

  let tree = parse(render(code));
  const starts: number[] = [];
  if (depth !== undefined && !isSound(tree)) {
    starts.push(...repair(parse, code, tree));
    tree = parse(render(code));
  }
  if (starts.length === 0) for (const { start } of tree.errors) starts.push(start);
  if (starts.length === 0 && depth === undefined) starts.push(code.find(isUnpaired)?.start ?? 0);
  for (const start of starts) errors.push({ start, message: UNREADABLE });
  return {
    ...file,
    errors: [...errors, ...unendedComment(text, comments)],
    root: tree.root,
    comments,
    isPlainC,
  };
}

/** A `.h` file may be either language. These pairs of tokens are not C. */
function showsCpp(code: readonly Token[]): boolean {
  return code.some(({ text }, index) => {
    const next = code[index + 1];
    if (text === "class" || text === "namespace" || text === "using")
      return next?.kind === "word" || next?.text === "{";
    if (text === "template") return next?.text === "<";
    if (text === "public" || text === "private") return next?.text === ":";
    if (text === "operator") return /^(?:[<+*(!-]|[=!]=)$/.test(next?.text ?? "");
    if (text === "&") return code[index - 2]?.text === "const";
    return (text === "::" || text === "virtual") && next?.kind === "word";
  });
}

function isUnpaired({ kind, text, partner }: Token): boolean {
  return kind === "sign" && partner < 0 && "()[]{}".includes(text);
}

function unendedComment(text: string, comments: readonly Span[]): SyntaxProblem[] {
  const last = comments.at(-1);
  const isOpen =
    last && text.startsWith("/*", last.start) && !text.slice(last.start + 2, last.end).endsWith("*/");
  return isOpen ? [{ start: last.start, message: "missing */" }] : [];
}
