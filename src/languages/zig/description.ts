import type { Description } from "../../syntax/walker/description.ts";
import type { Selector } from "../../syntax/walker/selectors.ts";

const container = (type: string): Selector => `${type}/{|${type}/*|${type}/}`;

export const description: Description = {
  grammar: "zig",
  literals: "multiline_string",
  modifiers: { exported: "pub" },
  symbols: {
    function_declaration: { kind: "function", type: "type" },
    test_declaration: { kind: "test", name: "string", body: "block" },
    container_field: { kind: "field", type: "type", value: ">=" },
    variable_declaration: [
      {
        when: "struct_declaration",
        kind: "struct",
        name: "identifier",
        body: container("struct_declaration"),
        space: "any",
      },
      {
        when: "union_declaration",
        kind: "struct",
        name: "identifier",
        body: container("union_declaration"),
        space: "any",
      },
      {
        when: "enum_declaration",
        kind: "enum",
        name: "identifier",
        body: container("enum_declaration"),
        space: "any",
      },
    ],
  },
  variables: {
    // The grammar reads an assignment as a declaration too.
    variable_declaration: [
      { when: "const", kind: "constant", name: "identifier", type: "type", value: ">=" },
      { when: "var", kind: "variable", name: "identifier", type: "type", value: ">=" },
    ],
  },
  parameters: { parameter: {} },
  locals: { payload: { name: "identifier" } },
  calls: { call_expression: { arguments: ({ namedChildren }) => namedChildren.slice(1) } },
  members: { field_expression: { object: "object", name: "member" } },
  names: "identifier",
  scopes: "block struct_declaration",
  sameTypes: { "pointer_type nullable_type error_union_type": { inner: -1 } },
  types: { identifier: (walk, node, use) => ({ op: "instance", of: walk.useName(node, use) }) },
  // A file is a struct, so a member may be any file's declaration.
  mayMeanAnySymbol: (_name, _use, isMember) => isMember,
};
