import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { READ } from "../../syntax/walker/rule.ts";
import { selectAll, type Selector } from "../../syntax/walker/selectors.ts";
import { parseWithStandIns, type StandIn } from "../../syntax/walker/stand-ins.ts";

const MEMBERS = "instance_variables|property_declaration|method_declaration|implementation_definition";

/** The name within a declarator such as `*f(int a)`. */
function declaredName(node: SyntaxNode): SyntaxNode | undefined {
  const inner =
    node.field("declarator") ?? (node.type.endsWith("_declarator") ? node.firstNamedChild : undefined);
  return inner ? declaredName(inner) : node.type.endsWith("identifier") ? node : undefined;
}

const members: Selector = (node) => selectAll(node, MEMBERS).toSorted((a, b) => a.start - b.start);

const STAND_INS: StandIn[] = [
  [/^[ \t]*(?:NS_ASSUME_NONNULL_\w+|#pragma.*)/gm, ""],
  [/\bNS_(?:ENUM|OPTIONS)\([^()]*\)/g, "enum"],
  [/^[ \t]*#[ \t]*(?:if|ifn?def|endif)\b.*/gm, ""],
];

export const description: Description = {
  grammar: "objc",
  literals: "string_literal",
  parse: (parse, text) => parseWithStandIns(parse, text, STAND_INS),
  symbols: {
    "class_interface class_implementation": {
      kind: "class",
      name: "identifier",
      body: members,
      space: "any",
    },
    protocol_declaration: { kind: "interface", name: "identifier", body: members },
    // A method goes by the first word of its selector.
    "method_definition method_declaration": {
      kind: "method",
      name: "identifier",
      body: "compound_statement",
      key: (name) => `-${name}`,
    },
    property_declaration: {
      kind: "field",
      name: (node) =>
        selectAll(node, "struct_declaration/struct_declarator").flatMap((each) => declaredName(each) ?? []),
      key: (name) => `-${name}`,
    },
    function_definition: { kind: "function", name: declaredName },
    type_definition: { kind: "type", name: declaredName },
    "preproc_def preproc_function_def": { kind: "macro", body: "value" },
  },
  variables: {
    declaration: {
      unless: "declarator:function_declarator",
      kind: "variable",
      name: declaredName,
      value: "declarator/value",
    },
  },
  parameters: { parameter_declaration: { name: declaredName }, method_parameter: { name: "identifier" } },
  calls: {
    call_expression: {},
    message_expression: {
      object: "receiver",
      callee: "method",
      arguments: ({ namedChildren }) => namedChildren.filter(({ fieldName }) => fieldName === undefined),
    },
  },
  members: { field_expression: { object: "argument", name: "field" } },
  typeNames: "type_identifier",
  scopes: "compound_statement",
  rules: {
    identifier: (walk, node, use) => (walk.textOf(node) === "self" ? walk.self : walk.useName(node, use)),
    "preproc_arg selector_expression"(walk, node) {
      for (const { 0: word, index } of walk.textOf(node).matchAll(/[a-z_]\w*/gi))
        walk.refer({ start: node.start + index, end: node.start + index + word.length }, UNKNOWN, READ);
    },
  },
  // Headers and categories give a class members that its file does not show.
  flagsOf: (_walk, _node, { kind }) => SymbolFlag.exported | (kind === "class" ? SymbolFlag.dynamic : 0),
};
