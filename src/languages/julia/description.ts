import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { anySymbol } from "../../syntax/walker/by-name.ts";
import type { Declaration, Description } from "../../syntax/walker/description.ts";
import { selectAll, type Selector } from "../../syntax/walker/selectors.ts";

const AROUND_HEAD = new Set([
  "signature",
  "where_expression",
  "typed_expression",
  "type_head",
  "parametrized_type_expression",
]);

/** The `f(x)` of `f(x)::T where T`, and the `A` of `A{T} <: B`. */
function headOf(node: SyntaxNode): SyntaxNode | undefined {
  let head = node.firstNamedChild;
  while (
    head &&
    (AROUND_HEAD.has(head.type) || (head.type === "binary_expression" && head.parent?.type === "type_head"))
  )
    head = head.firstNamedChild;
  return head;
}

const inHead =
  (path: string): Selector =>
  (node, text) => {
    const head = headOf(node);
    return head && selectAll(head, path, text);
  };

const routine: Omit<Declaration, "kind"> = {
  name: inHead(".:identifier|0:identifier|0:field_expression/-1:identifier|0:parametrized_type_expression/0"),
  parameters: inHead(
    "argument_list/*:identifier|argument_list/*:typed_expression,splat_expression,assignment/0:identifier|argument_list/assignment/0/0:identifier",
  ),
  refine(walk, _, node) {
    for (const value of walk.pickAll(node, inHead("argument_list/assignment/-1")))
      walk.facts.addDefaultValue(value);
  },
};

export const description: Description = {
  grammar: "julia",
  literals: "string_literal prefixed_string_literal command_literal",
  // A docstring stands before what it describes.
  attributes: "-:string_literal",
  symbols: {
    module_definition: { kind: "namespace", body: "block" },
    function_definition: { kind: "function", ...routine, body: "block" },
    macro_definition: { kind: "macro", ...routine, body: "block" },
    assignment: { when: inHead(".:call_expression"), kind: "function", ...routine, body: -1 },
    "struct_definition abstract_definition primitive_definition": {
      kind: "struct",
      name: headOf,
      body: "block",
      space: "any",
    },
    typed_expression: {
      when: "..:block/..:struct_definition",
      kind: "field",
      name: 0,
      key: (name) => `.${name}`,
    },
  },
  variables: {
    assignment: {
      unless: "..:argument_list,tuple_expression",
      kind: "variable",
      name: "0:identifier",
      value: -1,
      statement: "..:const_statement",
    },
  },
  calls: { "call_expression broadcast_call_expression": { callee: 0, arguments: "argument_list/*" } },
  keywordArguments: { assignment: { name: 0, value: -1 } },
  names: "identifier",
  rules: { field_expression: anySymbol("-1:identifier") },
};
