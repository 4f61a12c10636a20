import { wordSet } from "../../base/text.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { call } from "../../syntax/walker/calls.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { throwing } from "../../syntax/walker/expressions.ts";
import { type Rules, type Use, READ, TYPE, WRITE } from "../../syntax/walker/rule.ts";
import { elementOf, firstOf } from "../../syntax/walker/terms.ts";
import { containerTypes } from "../../syntax/walker/types.ts";
import {
  declareAll,
  declareLocal,
  defineAlias,
  defineNamespace,
  defineType,
  useDeclaration,
} from "./declarations.ts";
import { readDeclarator } from "./declarators.ts";
import { adoptMacros, declareDirectives, referToWords } from "./directives.ts";
import { declareParameters, defineFunction, initializeMember } from "./functions.ts";
import { parseC } from "./syntax/parse.ts";
import { CWalk, tagKey } from "./walk.ts";

const container = containerTypes({
  lists: "vector list deque array set multiset unordered_set span forward_list initializer_list",
  maps: "map unordered_map",
});

/** `->` and `*` reach what these hold, and `.` does not. */
const POINTERS = wordSet("unique_ptr shared_ptr optional");
const CASTS = /^(?:static|dynamic|const|reinterpret)_cast$|^make_(?:unique|shared)$/;

/** A name with its qualifiers and template arguments. Gives what it names, and values of those arguments. */
function visitPath(
  walk: CWalk,
  node: SyntaxNode,
  use: Use,
  from?: { readonly of: Draft; readonly path: string },
): { term: Draft; word: string; given: Draft[] } {
  const [scope, inner] = [node.field("scope"), node.field("name") ?? node.firstNamedChild];
  if (node.type === "qualified_identifier" && inner) {
    if (scope) {
      const { term: of, word } = visitPath(walk, scope, TYPE, from);
      return visitPath(walk, inner, use, { of, path: `${from?.path ?? ""}${word}::` });
    }
    const { scope: here } = walk;
    walk.scope = walk.fileScope;
    const found = visitPath(walk, inner, use);
    walk.scope = here;
    return found;
  }
  if (/^(?:template_|dependent_)/.test(node.type) && inner) {
    const given = node.field("arguments")?.namedChildren.map((argument) => walk.type(argument));
    const found = visitPath(walk, inner, use, from);
    return { ...found, given: given ?? found.given };
  }
  const word = walk.textOf(node);
  if (node.type === "decltype") walk.visitChildren(node);
  if (node.type === "decltype" || word.endsWith("_cast")) return { term: UNKNOWN, word, given: [] };
  const space = use.kind === "type" || use.kind === "extends" ? "type" : "any";
  return {
    term: from ? walk.useQualified(from.of, node, use, from.path) : walk.useName(node, use, space),
    word,
    given: [],
  };
}

function pathValue(walk: CWalk, node: SyntaxNode, use: Use): Draft {
  const { term, word, given } = visitPath(walk, node, use);
  return CASTS.test(word) && given[0]
    ? { op: "callable", of: word.endsWith("_cast") ? given[0] : pointerTo(given[0]) }
    : term;
}

function pathType(walk: CWalk, node: SyntaxNode, use: Use): Draft {
  const { term, word, given } = visitPath(walk, node, use);
  return POINTERS.has(word) && given[0] ? pointerTo(given[0]) : container(word, instance(term), given);
}

/** A smart pointer is taken for a promise, which the resolver can unwrap where it leaves other values as they are. */
function pointerTo(of: Draft): Draft {
  return { op: "promise", of };
}

function pointee(of: Draft): Draft {
  return { op: "awaited", of };
}

function taggedType(walk: CWalk, node: SyntaxNode, use: Use): Draft {
  const tag = node.field("name");
  if (node.field("body") || !tag) {
    defineType(walk, node);
    return UNKNOWN;
  }
  if (!walk.syntax.isPlainC) return walk.type(tag, use);
  return instance(walk.useName(tag, use, "type", { name: tagKey(walk.textOf(tag)) }));
}

function accessField(walk: CWalk, node: SyntaxNode, use: Use): Draft {
  const receiver = walk.visit(node.field("argument"));
  const field = node.field("field");
  if (!field) return UNKNOWN;
  if (field.type === "qualified_identifier") return visitPath(walk, field, use).term;
  const isArrow = node.field("operator")?.type === "->";
  return visitPath(walk, field, use, { of: isArrow ? dereference(walk, receiver) : receiver, path: "" }).term;
}

/** A plain pointer stands for what it points to. */
function dereference(walk: CWalk, pointer: Draft): Draft {
  return walk.syntax.isPlainC ? pointer : pointee(pointer);
}

function declareTemplate(walk: CWalk, node: SyntaxNode): void {
  const list = node.field("parameters");
  walk.inScope((region) => {
    walk.templateRegions.add(region);
    for (const parameter of list?.namedChildren ?? []) {
      const plain =
        parameter.type === "template_template_parameter_declaration"
          ? parameter.namedChildren.at(-1)
          : parameter;
      const local = plain?.type.includes("type_parameter")
        ? plain.childOfType("type_identifier")
        : readDeclarator(plain?.field("declarator")).name;
      if (local) walk.bindLocal(local, UNKNOWN, local.start, "any");
      walk.visitChildren(plain);
    }
    walk.visitChildren(node, list);
  });
}

/** A braced list does not say its type, so the field is only a possible reference. */
function designate(walk: CWalk, node: SyntaxNode): void {
  walk.refer(node.firstNamedChild ?? node, member(UNKNOWN, walk.textOf(node.firstNamedChild ?? node)), WRITE);
}

const TYPES: Rules<CWalk> = {
  "qualified_identifier template_type": pathType,
  "struct_specifier class_specifier union_specifier enum_specifier": taggedType,
  "primitive_type sized_type_specifier": () => ({ op: "builtin", name: "number" }),
  dependent_type: (walk, node) => walk.type(node.firstNamedChild),
  type_descriptor(walk, node, use) {
    const parts = readDeclarator(node.field("declarator"));
    for (const other of [...parts.others, parts.signature?.field("parameters")]) walk.visit(other);
    return parts.wrap(walk.type(node.field("type"), use));
  },
};

const RULES: Rules<CWalk> = {
  function_definition: defineFunction,
  "declaration field_declaration type_definition": declareAll,
  "alias_declaration concept_definition namespace_alias_definition": defineAlias,
  namespace_definition: defineNamespace,
  using_declaration: useDeclaration,
  template_declaration: declareTemplate,
  field_initializer: initializeMember,
  access_specifier(walk, node) {
    walk.isPrivate = walk.textOf(node) === "private";
  },
  friend_declaration(walk, node) {
    // A friend's prototype declares no member.
    if (!node.childOfType("declaration")) walk.visitChildren(node);
  },
  parameter_list: (walk, node) => walk.inScope(() => declareParameters(walk, node)),
  for_range_loop(walk, node) {
    const yielded: Draft = { op: "iterated", of: walk.visit(node.field("right")) };
    walk.inScope(() => {
      walk.visit(node.field("initializer"));
      declareLocal(
        walk,
        node,
        readDeclarator(node.field("declarator")),
        walk.type(node.field("type")),
        yielded,
      );
      walk.visit(node.field("body"));
    });
  },
  catch_clause: (walk, node) =>
    walk.inScope(() => {
      declareParameters(walk, node.field("parameters"));
      walk.visit(node.field("body"));
    }),
  lambda_expression: (walk, node) =>
    walk.inScope((region) => {
      region.parameters = [];
      walk.visit(node.field("captures"));
      declareParameters(walk, node.field("declarator")?.field("parameters"));
      walk.visit(node.field("body"));
    }),
  lambda_capture_initializer(walk, node) {
    walk.bindLocal(node.field("left") ?? node, walk.visit(node.field("right")), node.end);
  },
  namespace_identifier: (walk, node, use) => walk.useName(node, use, "type"),
  "qualified_identifier template_function": pathValue,
  field_expression: accessField,
  field_designator: designate,
  call_expression(walk, node, use) {
    const callee = node.field("function");
    if (use.kind !== "throw") return call({})(walk, node, use);
    walk.visit(node.field("arguments"));
    return { op: "call", of: walk.visit(callee, use) };
  },
  throw_statement: throwing("call_expression", "new_expression"),
  pointer_expression(walk, node) {
    const operand = walk.visit(node.field("argument"), READ);
    return node.field("operator")?.type === "*" ? dereference(walk, operand) : operand;
  },
  subscript_expression(walk, node) {
    const indexed = node.field("argument");
    walk.visitChildren(node, indexed);
    const of = walk.visit(indexed);
    // In C, what is indexed and is no array is a pointer, which stands for what it points to.
    return walk.syntax.isPlainC ? firstOf([elementOf(of), pointee(of)]) : elementOf(of);
  },
};

export const description: Description<CWalk> = {
  grammar: "cpp",
  parse: parseC,
  state: CWalk,
  creations: { new_expression: {} },
  assignments: { assignment_expression: {} },
  wrappers: { parenthesized_expression: {} },
  casts: { "cast_expression compound_literal_expression": {} },
  names: "identifier",
  self: "this",
  scopes: "compound_statement for_statement if_statement while_statement switch_statement",
  skipped: "attribute_declaration statement_identifier",
  builtins: { "string_literal raw_string_literal concatenated_string": "string" },
  rules: RULES,
  typeNames: "type_identifier",
  types: TYPES,
  unbound: (walk, name, space) => walk.unbound(name, space),
  begin: (walk) => (walk.macros = declareDirectives(walk)),
  end(walk) {
    adoptMacros(walk.macros, walk.symbols);
    referToWords(walk, walk.syntax.code, ({ shown, text }) => shown.length !== text.length);
    referToWords(walk, walk.syntax.leftOut, () => true);
    walk.linkage.addExports();
  },
};
