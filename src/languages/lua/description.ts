import type { Description } from "../../syntax/walker/description.ts";
import { typeOf } from "../../syntax/walker/terms.ts";

const TARGET = "variable_list/0";
const FUNCTION = "expression_list/0:function_definition";

const assigned = {
  when: FUNCTION,
  unless: "variable_list/1",
  kind: "function",
  name: `${TARGET}/field|${TARGET}:identifier`,
  owner: `${TARGET}:dot_index_expression/table`,
  parameters: `${FUNCTION}/parameters/*`,
  body: `${FUNCTION}/body`,
  statement: "..:variable_declaration",
} as const;

export const description: Description = {
  grammar: "lua",
  literals: "string",
  symbols: {
    function_declaration: {
      kind: "function",
      name: "name:identifier|name/field|name/method",
      owner: "name/table",
      parameters: "parameters/*",
      enter(walk, _, node) {
        if (walk.pick(node, "name/method"))
          walk.scope.bind("self", { term: typeOf(walk.self), isLocal: true });
      },
    },
    assignment_statement: assigned,
    field: {
      when: "value:function_definition",
      kind: "method",
      parameters: "value/parameters/*",
      body: "value/body",
    },
  },
  variables: {
    assignment_statement: {
      when: "..:chunk,variable_declaration",
      kind: "variable",
      name: "variable_list/name:identifier",
      value: "expression_list",
      statement: "..:variable_declaration",
    },
  },
  lambdas: { function_definition: { parameters: "parameters/*" } },
  loops: { for_statement: { name: "clause/variable_list/*|clause/name", source: "clause/expression_list" } },
  calls: { function_call: { callee: "name" } },
  members: { "dot_index_expression method_index_expression": { object: "table", name: "field|method" } },
  names: "identifier",
  scopes: "block",
  rules: {
    field: (walk, node) => walk.visitChildren(node, node.childOfType("[") ? undefined : node.field("name")),
  },
  // A module's table may hold any function, under that function's own name.
  mayMeanAnySymbol: (_name, _use, isMember) => isMember,
};
