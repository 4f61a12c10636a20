import type { Draft } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { READ, type Rule, type Rules, type Use } from "../../syntax/walker/rule.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { keywordModule, useMacro } from "./paths.ts";
import { TAKE_EXPRESSIONS } from "./standard-library.ts";

/**
 * Reads a macro's tokens as paths, fields and calls, which is what they mostly become.
 * The names in a definition are looked up where it is used, so they may mean anything.
 */
function visitTokens(walk: Walk, tree: SyntaxNode, isDefinition: boolean): void {
  const { text } = walk.facts;
  let previous: Draft = UNKNOWN;
  for (const token of tree.children) {
    if (token.type.startsWith("token_")) {
      const inner = /(\w+)! ?$/.exec(text.slice(Math.max(0, token.start - 40), token.start))?.[1];
      const isPlain = inner === undefined ? text[token.start - 1] !== "#" : TAKE_EXPRESSIONS.test(inner);
      (isPlain ? visitTokens : inDoubt)(walk, token, isDefinition);
      previous = text[token.start] === "(" ? { op: "call", of: previous } : UNKNOWN;
    } else if (token.type === "identifier") previous = visitWord(walk, token, previous, isDefinition);
    else if (["crate", "super"].includes(token.type))
      previous = isDefinition ? UNKNOWN : keywordModule(walk, [token.type]);
    else if (token.type === "self")
      previous = text[token.end] === ":" ? keywordModule(walk, ["self"]) : walk.self;
    else if (token.type !== "." && token.type !== "::") previous = UNKNOWN;
    if (token.type === "string_literal") visitPlaceholders(walk, token);
  }
}

function visitWord(walk: Walk, token: SyntaxNode, previous: Draft, isDefinition: boolean): Draft {
  const { text } = walk.facts;
  const [before, after] = [
    text.slice(Math.max(0, token.start - 2), token.start),
    text.slice(token.end, token.end + 3),
  ];
  const use: Use = /^(?:\(|::<)/.test(after) ? { kind: "call" } : READ;
  if (/^![([{ ]/.test(after)) useMacro(walk, token);
  else if (before.endsWith("'")) return UNKNOWN;
  else if (/(?:^|[^.])\.$|::/.test(before)) return walk.useMember(previous, token, use);
  else if (isDefinition || /^:[^:]/.test(after)) walk.refer(token, UNKNOWN, use);
  else if (walk.textOf(token) === "Self") return walk.self;
  else return walk.useName(token, use, after.startsWith("::") ? "type" : "any");
  return UNKNOWN;
}

/** A format string can name a constant. */
function visitPlaceholders(walk: Walk, literal: SyntaxNode): void {
  for (const { 0: name, index } of walk.textOf(literal).matchAll(/(?<=\{)[A-Z][A-Z\d_]*(?=[:}])/g))
    walk.useName({ start: literal.start + index, end: literal.start + index + name.length }, READ, "value");
}

function inDoubt(walk: Walk, tree: SyntaxNode | undefined, isDefinition: boolean): void {
  walk.doubt++;
  if (tree) visitTokens(walk, tree, isDefinition);
  walk.doubt--;
}

/** Refers to the macro, and has its arguments visited: in doubt, unless it is known to evaluate them. */
function invokeMacro(walk: Walk, path: SyntaxNode, visitArguments: () => void): void {
  const name = path.field("name");
  if (name) walk.refer(name, UNKNOWN, { kind: "call" });
  else useMacro(walk, path);
  // What it expands to may declare or import names.
  if (walk.scope === walk.fileScope) walk.facts.module.isDynamic = true;
  const word = walk.textOf(name ?? path);
  const doubt = Number(!TAKE_EXPRESSIONS.test(word) || walk.facts.text.includes(`macro_rules! ${word} `));
  walk.doubt += doubt;
  visitArguments();
  walk.doubt -= doubt;
}

/** One that `parseRust` has passed off as a call. */
export const macroAsCall: Rule = (walk, node) =>
  invokeMacro(walk, node.firstNamedChild ?? node, () => {
    for (const argument of walk.pickAll(node, "-1/*")) {
      if (argument.type.endsWith("string_literal")) visitPlaceholders(walk, argument);
      // In `name = value`, the name is a placeholder's.
      else if (walk.doubt === 0 && walk.pick(argument, ".:assignment_expression/left:identifier"))
        walk.visit(argument.field("right"));
      else walk.visit(argument);
    }
  });

export const MACROS: Rules = {
  macro_invocation: (walk, node) =>
    invokeMacro(walk, node.field("macro") ?? node, () =>
      visitTokens(walk, node.childOfType("token_tree") ?? node, false),
    ),
  macro_rule: (walk, node) => inDoubt(walk, node.field("right"), true),
  attribute(walk, node) {
    const name = node.firstNamedChild;
    const isBuiltIn =
      name &&
      /^(?:cfg|cfg_attr|allow|warn|deny|expect|forbid|doc|repr|inline|feature)$/.test(walk.textOf(name));
    if (!isBuiltIn) inDoubt(walk, node.field("arguments"), false);
  },
};
