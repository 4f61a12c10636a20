import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { type Draft, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { parseWithoutBlame } from "../../syntax/walker/extractor.ts";
import { type Use, READ, TYPE, WRITE } from "../../syntax/walker/rule.ts";
import { callOnSelf, callSuper, visitBlock, visitCall } from "./calls.ts";
import {
  assignInstanceVariable,
  defineClass,
  defineConstant,
  defineMethod,
  openSingleton,
} from "./definitions.ts";
import { defineAlias, visitMacro } from "./macros.ts";
import { RubyWalk } from "./walk.ts";

const WITHOUT_ARGUMENTS: Use = { kind: "call", arguments: { positional: 0 } };

/** A word that no earlier statement assigns is a call. */
/** Where no block is open for one of these, the grammar takes it for a name. */
const BLOCK_KEYWORD = /^(?:end|else|elsif|when|then|rescue|ensure)$/;

function visitWord(walk: RubyWalk, node: SyntaxNode): Draft {
  const name = walk.textOf(node);
  if (BLOCK_KEYWORD.test(name))
    walk.facts.syntaxErrors.push({ start: node.start, message: `unexpected ${name}` });
  if (walk.isLocal(name, node.start)) return walk.localValue(name, node.start);
  return visitMacro(walk, node, name) ? UNKNOWN : callOnSelf(walk, node, name, WITHOUT_ARGUMENTS);
}

function visitConstant(walk: RubyWalk, node: SyntaxNode, use: Use, isBase = use.kind === "extends"): Draft {
  const [scope, name = node] = [node.field("scope"), node.field("name")];
  const term = scope
    ? member(
        scope.type === "constant" || scope.type === "scope_resolution"
          ? visitConstant(walk, scope, READ, isBase)
          : walk.visit(scope),
        walk.textOf(name),
      )
    : walk.constant(walk.textOf(name), name !== node, isBase);
  walk.refer(name, term, use);
  return term;
}

function visitAssignment(walk: RubyWalk, node: SyntaxNode): Draft {
  const [target, value] = [node.field("left"), node.field("right")];
  if (!target) return walk.visit(value);
  if (/^(?:constant|scope_resolution)$/.test(target.type) && !walk.place.method) {
    defineConstant(walk, node, target, value);
    return UNKNOWN;
  }
  // The variable exists from here on, even in its own value.
  if (target.type === "identifier" && !walk.isLocal(walk.textOf(target), target.start))
    walk.assign(target, NOTHING);
  const given = walk.visit(value);
  const isPlain = node.type === "assignment" || node.field("operator")?.type === "||=";
  if (node.type !== "assignment" && target.type === "call") walk.visit(target);
  assignTo(walk, node, target, isPlain ? given : UNKNOWN);
  return given;
}

function assignTo(walk: RubyWalk, statement: SyntaxNode, target: SyntaxNode | undefined, value: Draft): void {
  if (target?.type === "identifier") walk.assign(target, value);
  else if (target?.type === "instance_variable") assignInstanceVariable(walk, statement, target, value);
  else if (target?.type.includes("assignment"))
    for (const part of target.namedChildren) assignTo(walk, statement, part, UNKNOWN);
  else walk.visit(target, target?.type === "call" ? WRITE : READ);
}

function visitMatch(walk: RubyWalk, node: SyntaxNode): void {
  const pattern = node.field("pattern");
  if (pattern) visitPattern(walk, pattern);
  walk.visitChildren(node, pattern);
}

/** Every bare name in a pattern binds. */
function visitPattern(walk: RubyWalk, node: SyntaxNode): void {
  const key = node.type === "keyword_pattern" && !node.field("value") ? node.field("key") : undefined;
  if (node.type === "identifier" || key) walk.assign(key ?? node, UNKNOWN);
  else if (/^(?!variable_reference|expression_reference).*_(?:pattern|parameter)$/.test(node.type))
    for (const part of node.namedChildren) visitPattern(walk, part);
  else walk.visit(node);
}

const MAGIC_COMMENT = /^#.*\b(?:frozen_string_literal|(?:en)?coding|typed|shareable_constant_value):/;

export const description: Description<RubyWalk> = {
  grammar: "ruby",
  parse: parseWithoutBlame("Ruby"),
  state: RubyWalk,
  self: "self",
  builtins: {
    "string heredoc_beginning": "String",
    array: "Array",
    hash: "Hash",
    integer: "Integer",
    regex: "Regexp",
  },
  reassignsLocals: true,
  unbound: "global",
  // These speak to the interpreter, so they must not go where the first definition's doc comment goes.
  begin: (walk) => (walk.facts.notDocumentation = MAGIC_COMMENT),
  rules: {
    "class module": defineClass,
    singleton_class: openSingleton,
    "method singleton_method": defineMethod,
    alias(walk, node) {
      const [name, original] = node.namedChildren;
      if (name && original) defineAlias(walk, node, name, original);
    },
    call: visitCall,
    identifier: visitWord,
    "constant scope_resolution": visitConstant,
    "assignment operator_assignment": visitAssignment,
    instance_variable(walk, node) {
      const term = member(walk.self, walk.textOf(node));
      walk.refer(node, term, READ);
      return term;
    },
    super: (walk, node) => callSuper(walk, node, { kind: "call" }),
    nil: () => NOTHING,
    lambda: (walk, node) => visitBlock(walk, node.field("body"), false, node.field("parameters")),
    pair(walk, node) {
      const key = node.field("key");
      if (key?.type === "hash_key_symbol" && !node.field("value")) visitWord(walk, key);
      else walk.visitChildren(node);
    },
    for(walk, node) {
      assignTo(walk, node, node.field("pattern"), UNKNOWN);
      walk.visitChildren(node, node.field("pattern"));
    },
    exception_variable: (walk, node) => assignTo(walk, node, node.firstNamedChild, UNKNOWN),
    exceptions(walk, node) {
      for (const type of node.namedChildren) walk.visit(type, TYPE);
    },
    parenthesized_statements: (walk, node) => node.namedChildren.map((child) => walk.visit(child)).at(-1),
    "in_clause match_pattern test_pattern": visitMatch,
  },
};
