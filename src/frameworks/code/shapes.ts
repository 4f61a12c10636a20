// How each grammar spells the few things that routes are made of.
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Selector } from "../../syntax/walker/selectors.ts";

export type Shape =
  | { readonly is: "name" }
  /** `holes` are the expressions that a template inserts. */
  | { readonly is: "text"; readonly holes?: Selector }
  | { readonly is: "join" | "list" | "record"; readonly items: Selector }
  | { readonly is: "member"; readonly of: Selector; readonly name: Selector }
  /** With `of`, the grammar has no node for the member that is called. */
  | { readonly is: "call"; readonly callee: Selector; readonly of?: Selector; readonly items?: Selector }
  | {
      readonly is: "function" | "class";
      readonly items?: Selector;
      readonly decorators?: Selector;
      /** What a function gives without saying `return`. */
      readonly result?: Selector;
    }
  | { readonly is: "pair" | "binding" | "addition"; readonly name: Selector; readonly value: Selector }
  /** `same` stands for its value, as brackets and casts do. */
  | { readonly is: "same" | "return" | "export"; readonly value: Selector };

/** Keyed by node types, with spaces between them. */
export type Shapes = Readonly<Record<string, Shape>>;

const NAME = { is: "name" } as const;
const LIST = { is: "list", items: "*" } as const;
const RECORD = { is: "record", items: "*" } as const;
const FIRST = { is: "same", value: 0 } as const;
const LAST = { is: "same", value: -1 } as const;
const RETURN = { is: "return", value: 0 } as const;
const PAIR = { is: "pair", name: "key", value: "value" } as const;
const ASSIGNMENT = { is: "binding", name: "left", value: "right" } as const;
const DECLARATOR = { is: "binding", name: "name", value: "value" } as const;
const CALL = { is: "call", callee: "function", items: "arguments/*" } as const;

function sum(sign: string): Shape {
  return { is: "join", items: (node) => (node.childOfType(sign) ? node.namedChildren : undefined) };
}

/** Those of a type that stand before a definition, or are its first children. */
function marks(type: string): Selector {
  return (node) => {
    const found: SyntaxNode[] = node.children.filter((child) => child.type === type);
    for (let mark = node.sibling(-1); mark?.type === type; mark = mark.sibling(-1)) found.unshift(mark);
    return found.flatMap((mark) => mark.firstNamedChild ?? []);
  };
}

const python: Shapes = {
  identifier: NAME,
  string: { is: "text", holes: "interpolation" },
  concatenated_string: { is: "join", items: "*" },
  binary_operator: sum("+"),
  "list tuple set": LIST,
  dictionary: RECORD,
  attribute: { is: "member", of: "object", name: "attribute" },
  call: CALL,
  pair: PAIR,
  keyword_argument: { is: "pair", name: "name", value: "value" },
  "parenthesized_expression await list_splat interpolation": FIRST,
  assignment: ASSIGNMENT,
  augmented_assignment: { ...ASSIGNMENT, is: "addition" },
  as_pattern: { is: "binding", name: "alias/0", value: 0 },
  return_statement: RETURN,
  "function_definition lambda": {
    is: "function",
    items: "parameters/*~^(?!(?:self|cls)\\b)\\w",
    decorators: marks("decorator"),
  },
  class_definition: { is: "class", items: "superclasses/*" },
};

const typescript: Shapes = {
  "identifier this import shorthand_property_identifier": NAME,
  "string template_string": { is: "text", holes: "template_substitution" },
  binary_expression: sum("+"),
  array: LIST,
  object: RECORD,
  member_expression: { is: "member", of: "object", name: "property" },
  call_expression: CALL,
  new_expression: { ...CALL, callee: "constructor" },
  pair: PAIR,
  "parenthesized_expression await_expression as_expression satisfies_expression non_null_expression spread_element template_substitution":
    FIRST,
  "variable_declarator public_field_definition enum_assignment": DECLARATOR,
  assignment_expression: ASSIGNMENT,
  return_statement: RETURN,
  export_statement: { is: "export", value: ">default" },
  "function_declaration function_expression arrow_function method_definition": {
    is: "function",
    items: "parameters/*|parameter",
    decorators: marks("decorator"),
    result: "body",
  },
  "class_declaration abstract_class_declaration class": {
    is: "class",
    items: "class_heritage/extends_clause/value",
    decorators: marks("decorator"),
  },
};

const go: Shapes = {
  identifier: NAME,
  "interpreted_string_literal raw_string_literal": { is: "text" },
  binary_expression: sum("+"),
  composite_literal: { is: "record", items: "body/*" },
  selector_expression: { is: "member", of: "operand", name: "field" },
  call_expression: CALL,
  keyed_element: { is: "pair", name: "0/0", value: "1/0" },
  "parenthesized_expression unary_expression literal_element": FIRST,
  "short_var_declaration assignment_statement": { is: "binding", name: "left/0", value: "right/0" },
  "var_spec const_spec": { ...DECLARATOR, value: "value/0" },
  return_statement: { is: "return", value: "0/0" },
  "function_declaration method_declaration func_literal": { is: "function", items: "parameters/*" },
};

const ANNOTATIONS = "modifiers/*:annotation,marker_annotation";

const java: Shapes = {
  "identifier type_identifier": NAME,
  string_literal: { is: "text" },
  binary_expression: sum("+"),
  element_value_array_initializer: LIST,
  field_access: { is: "member", of: "object", name: "field" },
  scoped_identifier: { is: "member", of: "scope", name: "name" },
  method_invocation: { ...CALL, callee: "name", of: "object" },
  "annotation marker_annotation": { ...CALL, callee: "name" },
  element_value_pair: PAIR,
  "parenthesized_expression generic_type": FIRST,
  variable_declarator: DECLARATOR,
  return_statement: RETURN,
  method_declaration: { is: "function", items: "parameters/*", decorators: ANNOTATIONS },
  "class_declaration interface_declaration": {
    is: "class",
    items: "superclass/0|interfaces/0/*",
    decorators: ANNOTATIONS,
  },
};

const csharp: Shapes = {
  identifier: NAME,
  "string_literal verbatim_string_literal interpolated_string_expression": {
    is: "text",
    holes: "interpolation",
  },
  interpolation: { is: "same", value: 1 },
  binary_expression: sum("+"),
  "collection_expression initializer_expression": LIST,
  member_access_expression: { is: "member", of: "expression", name: "name/identifier|name" },
  invocation_expression: CALL,
  object_creation_expression: { ...CALL, callee: "type" },
  attribute: { is: "call", callee: "name", items: "attribute_argument_list/*" },
  "argument attribute_argument": { is: "pair", name: "name", value: -1 },
  "parenthesized_expression await_expression generic_name collection_element expression_element": FIRST,
  "implicit_array_creation_expression array_creation_expression": LAST,
  variable_declarator: { ...DECLARATOR, value: ">=" },
  assignment_expression: ASSIGNMENT,
  return_statement: RETURN,
  "method_declaration local_function_statement lambda_expression": {
    is: "function",
    items: "parameters/*",
    decorators: "attribute_list/attribute",
    result: "arrow_expression_clause/0",
  },
  class_declaration: { is: "class", items: "base_list/*", decorators: "attribute_list/attribute" },
};

const rust: Shapes = {
  identifier: NAME,
  "string_literal raw_string_literal": { is: "text" },
  field_expression: { is: "member", of: "value", name: "field" },
  scoped_identifier: { is: "member", of: "path", name: "name" },
  call_expression: CALL,
  "macro_invocation attribute": { is: "call", callee: 0, items: "token_tree/*" },
  tuple_expression: LIST,
  "parenthesized_expression await_expression try_expression generic_function generic_type": FIRST,
  reference_expression: LAST,
  let_declaration: { ...DECLARATOR, name: "pattern" },
  "const_item static_item": DECLARATOR,
  assignment_expression: ASSIGNMENT,
  return_expression: RETURN,
  "function_item closure_expression": {
    is: "function",
    items: "parameters/*:parameter,identifier",
    decorators: marks("attribute_item"),
    result: "body:block/-1|body",
  },
};

const ruby: Shapes = {
  "identifier constant": NAME,
  "string simple_symbol bare_symbol bare_string": { is: "text", holes: "interpolation" },
  "array symbol_array string_array": LIST,
  hash: RECORD,
  scope_resolution: { is: "member", of: "scope", name: "name" },
  call: { is: "call", callee: "method", of: "receiver", items: "arguments/*|block" },
  pair: PAIR,
  interpolation: FIRST,
  assignment: ASSIGNMENT,
  "method do_block block": { is: "function" },
  class: { is: "class", items: "superclass/0" },
};

const php: Shapes = {
  "name variable_name": NAME,
  "string encapsed_string": {
    is: "text",
    holes: "*:variable_name,member_access_expression,subscript_expression",
  },
  binary_expression: sum("."),
  array_creation_expression: LIST,
  qualified_name: LAST,
  class_constant_access_expression: { is: "member", of: 0, name: -1 },
  function_call_expression: CALL,
  "scoped_call_expression member_call_expression": { ...CALL, callee: "name", of: "scope|object" },
  argument: { is: "pair", name: "name:name/+/-", value: -1 },
  array_element_initializer: { is: "pair", name: "1/-", value: -1 },
  assignment_expression: ASSIGNMENT,
  "method_declaration anonymous_function arrow_function": { is: "function" },
  class_declaration: { is: "class", items: "base_clause/*" },
};

/** By the id of a language, or the grammar that it names: the grammar's asset, and its shapes. */
export const DIALECTS: Readonly<Record<string, readonly [grammar: string, shapes: Shapes]>> = {
  python: ["python", python],
  typescript: ["typescript", typescript],
  tsx: ["tsx", typescript],
  go: ["go", go],
  java: ["java", java],
  csharp: ["c-sharp", csharp],
  "c-sharp": ["c-sharp", csharp],
  rust: ["rust", rust],
  ruby: ["ruby", ruby],
  php: ["php", php],
};
