import { SymbolFlag } from "../../model/facts.ts";
import { CONSTRUCTOR } from "../../syntax/walker/calls.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { globalName } from "../../syntax/walker/terms.ts";
import { DECLARATIONS, declareComponents } from "./declarations.ts";
import { EXPRESSIONS, TYPES } from "./expressions.ts";
import { parseJava } from "./parse.ts";

const TEST = "modifiers/*/name~(?:^|\\.)(?:(?:Parameterized|Repeated)?Test|TestFactory|TestTemplate)$";
const BASES = "superclass/*|super_interfaces/type_list/*|extends_interfaces/type_list/*";

export const description: Description = {
  grammar: "java",
  parse: parseJava,
  packages: { package_declaration: { name: "identifier|scoped_identifier" } },
  symbols: {
    class_declaration: { kind: "class", bases: BASES },
    record_declaration: { kind: "class", bases: BASES, enter: declareComponents },
    "interface_declaration annotation_type_declaration": { kind: "interface", bases: BASES },
    enum_declaration: { kind: "enum", bases: BASES },
    method_declaration: [
      { kind: "test", type: "type", when: TEST },
      { kind: "method", type: "type" },
    ],
    annotation_type_element_declaration: {
      kind: "method",
      type: "type",
      refine: (walk, _, node) => walk.facts.addDefaultValue(node.field("value")),
    },
    constructor_declaration: { kind: "method", title: CONSTRUCTOR, flags: SymbolFlag.constructor },
    compact_constructor_declaration: {
      kind: "method",
      title: CONSTRUCTOR,
      flags: SymbolFlag.constructor,
      enter: (_, symbol) => delete symbol.parameterLists,
    },
  },
  lambdas: { lambda_expression: { parameters: "parameters:identifier|parameters/*" } },
  parameters: {
    formal_parameter: { unless: "dimensions" },
    spread_parameter: { name: "variable_declarator/name", type: "variable_declarator/-", passed: "rest" },
  },
  typeParameters: { type_parameter: { name: "type_identifier", bounds: "type_bound/*" } },
  locals: {
    resource: { value: "value" },
    catch_formal_parameter: { type: "catch_type" },
    instanceof_expression: { type: "right" },
    "type_pattern record_pattern_component": { name: "identifier", type: 0 },
  },
  loops: { enhanced_for_statement: { name: "name", source: "value" } },
  annotations: { "annotation marker_annotation": {} },
  keywordArguments: { element_value_pair: { name: "key", value: "value" } },
  assignments: { assignment_expression: {} },
  wrappers: {
    "parenthesized_expression unary_expression update_expression": {},
    array_access: { inner: "array", gives: "element" },
  },
  casts: { cast_expression: {}, record_pattern: { type: 0 } },
  choices: { ternary_expression: { items: "consequence|alternative" } },
  returns: "return_statement",
  lists: "element_value_array_initializer",
  self: "this",
  super: "super",
  scopes:
    "block constructor_body for_statement catch_clause try_with_resources_statement switch_block switch_rule",
  skipped: "break_statement continue_statement module_declaration",
  builtins: { string_literal: "String", character_literal: "char", "true false": "boolean" },
  rules: { ...DECLARATIONS, ...EXPRESSIONS },
  genericTypes: { generic_type: { type: 0, arguments: "type_arguments/*" } },
  sameTypes: { annotated_type: { inner: -1 }, wildcard: { inner: -1, when: "extends|super" } },
  types: TYPES,

  attributes: "modifiers/*",
  modifiers: {
    exported: `modifiers/public|modifiers/protected|.:enum_constant,formal_parameter,spread_parameter|..:interface_body,annotation_type_body`,
    private: "modifiers/private",
    static: "modifiers/static|.:enum_constant",
  },
  implicitSelf: true,
  sharesNames: true,
  // The file's own package comes before its wildcard imports.
  begin: (walk) =>
    walk.fileScope.fallbacks.push(({ name, isCalled }) => (isCalled ? undefined : globalName(name))),
  unbound: "global",
};
