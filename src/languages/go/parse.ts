import type { Span } from "../../base/positions.ts";
import type { SyntaxProblem } from "../facts.ts";
import { SyntaxNode } from "../shared/syntax-node.ts";
import type { Parse, SyntaxTree } from "../shared/tree-sitter.ts";
import { problemsIn } from "./syntax-checks.ts";

export interface GoSyntax {
  readonly topLevel: readonly SyntaxNode[];
  readonly comments: readonly Span[];
  readonly errors: readonly SyntaxProblem[];
}

/** Parses as Go's own parser does, where the grammar is stricter, laxer or quicker to give up. */
export function parseGo(parse: Parse, text: string): GoSyntax {
  const { root, comments, errors } = parseNewSyntax(parse, text);
  const whole = { topLevel: root.namedChildren, comments, errors };
  const syntax = errors.length === 0 ? whole : parseByDeclaration(parse, text);
  return {
    ...syntax,
    errors: [...(syntax.errors.length > 0 ? syntax.errors : errors), ...problemsIn(syntax.topLevel, text)],
  };
}

/**
 * The grammar wants a type after `new(` and `make(`, but `new` takes any expression, and either name can be
 * redefined. Under another name of the same length they are ordinary calls, and no offset moves.
 */
function parseNewSyntax(parse: Parse, original: string): SyntaxTree {
  // The grammar also wants the last line to end.
  const text = original.endsWith("\n") ? original : `${original}\n`;
  const tree = parse(text);
  if (tree.errors.length === 0) return tree;
  const soundCalls = new Set<number>();
  collectSoundCalls(tree.root, soundCalls);
  const renamed = text.replaceAll(/\b(?:new|make)(?=\s*\()/g, (name: string, at: number) =>
    soundCalls.has(at) ? name : name.toUpperCase(),
  );
  return renamed === text ? tree : parse(renamed);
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
    const { root, comments, errors } = parseNewSyntax(parse, part);
    const limit = offset + part.trimEnd().length;
    return {
      topLevel: root.namedChildren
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

function moved(node: SyntaxNode, offset: number, limit: number, parent: SyntaxNode | undefined): SyntaxNode {
  const start = Math.min(node.start + offset, limit);
  const end = Math.min(node.end + offset, limit);
  const copy = new SyntaxNode(node.type, node.fieldName, node.isNamed, start, end, parent);
  copy.children = node.children.map((child) => moved(child, offset, limit, copy));
  return copy;
}
