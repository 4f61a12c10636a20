import type { Span } from "../../base/positions.ts";
import type { SyntaxProblem } from "../../model/facts.ts";
import { SyntaxNode, moved } from "../../syntax/syntax-node.ts";
import { type Parse, HIDDEN_TOKEN_MISSING } from "../../syntax/tree-sitter.ts";
import type { ParsedFile } from "../../syntax/walker/description.ts";
import { problemsIn } from "./syntax-checks.ts";

export interface GoSyntax {
  readonly topLevel: readonly SyntaxNode[];
  readonly comments: readonly Span[];
  readonly errors: readonly SyntaxProblem[];
}

/** Parses as Go's own parser does, where the grammar is stricter, laxer or quicker to give up. */
export function parseGo(parse: Parse, text: string): GoSyntax {
  const whole = parseNewSyntax(parse, text);
  const syntax = whole.errors.length === 0 ? whole : parseByDeclaration(parse, text);
  const errors = syntax.errors.length > 0 ? syntax.errors : whole.errors;
  return { ...syntax, errors: [...errors, ...problemsIn(syntax.topLevel, text)] };
}

/** The declarations under one root, which they lack where they were parsed apart. */
export function parseGoFile(parse: Parse, text: string): ParsedFile {
  const { topLevel, comments, errors } = parseGo(parse, text);
  const root = new SyntaxNode("source_file", undefined, true, 0, text.length, undefined);
  root.children = topLevel;
  return { root, comments: [...comments], errors: [...errors] };
}

const CALL_OF_NEW_OR_MAKE = /\b(?:new|make)(?=\s*\()/g;
const EMPTY_STATEMENT = /;(?<=[{;][ \t]*;)(?<!\bfor\b.{0,200})/g;
const GENERIC_METHOD_START = /^func[ \t]*\([^()\n]*\)(?=[ \t]*[\p{L}\p{N}_]+\[)/gmu;

/** What the grammar rejects is parsed again in a form that it accepts, of the same length so that no offset moves. */
function parseNewSyntax(parse: Parse, original: string): GoSyntax {
  // The grammar wants the last line to end.
  const text = original.endsWith("\n") ? original : `${original}\n`;
  const first = parseOnce(parse, text);
  if (first.errors.length === 0) return first;

  // It wants a type after `new(` and `make(`, but `new` takes any expression, and both can be redefined.
  const soundCalls = new Set<number>();
  for (const node of first.topLevel) collectSoundCalls(node, soundCalls);
  // A method with type parameters passes for a function once its receiver is taken out.
  const methodStarts = new Map<number, string>();
  const changed = text
    // It stumbles over an empty statement in the middle of a line.
    .replaceAll(EMPTY_STATEMENT, " ")
    .replaceAll(CALL_OF_NEW_OR_MAKE, (name: string, at: number) =>
      soundCalls.has(at) ? name : name.toUpperCase(),
    )
    .replaceAll(GENERIC_METHOD_START, (start: string, at: number) => {
      methodStarts.set(at, start);
      return "func".padEnd(start.length);
    });
  if (changed === text) return first;
  const syntax = parseOnce(parse, changed);
  return {
    ...syntax,
    topLevel: syntax.topLevel.map((node) => withReceiver(parse, node, methodStarts.get(node.start))),
  };
}

function parseOnce(parse: Parse, text: string): GoSyntax {
  const { root, comments, errors } = parse(text);
  return {
    topLevel: root.type === "ERROR" ? [root] : root.namedChildren,
    comments,
    // The grammar misses a newline in `const (a = 1)` too, so `problemsIn` judges where one is needed.
    errors: errors.filter(({ message }) => message !== HIDDEN_TOKEN_MISSING),
  };
}

function withReceiver(parse: Parse, node: SyntaxNode, methodStart: string | undefined): SyntaxNode {
  if (methodStart === undefined || node.type !== "function_declaration") return node;
  const { root, errors } = parse(`${methodStart} _()\n`);
  const receiver = errors.length === 0 ? root.firstNamedChild?.field("receiver") : undefined;
  const method = new SyntaxNode(
    receiver ? "method_declaration" : "ERROR",
    undefined,
    true,
    node.start,
    node.end,
    undefined,
  );
  if (receiver)
    method.children = node.children.toSpliced(1, 0, moved(receiver, node.start, node.end, method));
  return method;
}

/** Collects the starts of the calls that hold no error, and returns whether `node` holds none. */
function collectSoundCalls(node: SyntaxNode, starts: Set<number>): boolean {
  let isSound = node.type !== "ERROR" && node.end > node.start;
  for (const child of node.children) isSound = collectSoundCalls(child, starts) && isSound;
  if (isSound && node.type === "call_expression") starts.add(node.start);
  return isSound || node.type.endsWith("literal_content");
}

const TEXT_OR_DECLARATION =
  /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))|`[^`]*`|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|^(func|type|var|const|import)\b/gm;

/** One open bracket can swallow the rest of a file, so each declaration that starts a line is parsed apart. */
function parseByDeclaration(parse: Parse, text: string): GoSyntax {
  const starts = [0];
  for (const match of text.matchAll(TEXT_OR_DECLARATION))
    if (match[1] && match.index > 0) starts.push(match.index);
  const parts = starts.map((offset, index): GoSyntax => {
    const part = text.slice(offset, starts[index + 1]);
    const { topLevel, comments, errors } = parseNewSyntax(parse, part);
    const limit = offset + part.trimEnd().length;
    return {
      topLevel: topLevel
        .flatMap((node) => (node.type === "ERROR" ? node.namedChildren.filter(isDeclaration) : node))
        .map((node) => moved(node, offset, limit, undefined)),
      comments: comments.map(({ start, end }) => ({ start: start + offset, end: end + offset })),
      errors: errors.map(({ start, message }) => ({ start: Math.min(start + offset, limit), message })),
    };
  });
  return {
    topLevel: parts.flatMap((part) => part.topLevel),
    comments: parts.flatMap((part) => part.comments),
    errors: parts.flatMap((part) => part.errors),
  };
}

function isDeclaration({ type }: SyntaxNode): boolean {
  return type === "package_clause" || /^(?:function|method|import)_declaration$/.test(type);
}
