import { anySymbol } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";

const BODY =
  "fields_definition|input_fields_definition|enum_values_definition|selection_set|union_member_types";

export const description: Description = {
  grammar: "graphql",
  literals: "string_value",
  attributes: "description",
  symbols: {
    "object_type_definition object_type_extension input_object_type_definition": {
      kind: "struct",
      body: BODY,
    },
    interface_type_definition: { kind: "interface", body: BODY },
    enum_type_definition: { kind: "enum", body: BODY },
    "union_type_definition scalar_type_definition": { kind: "type", body: BODY },
    directive_definition: { kind: "macro" },
    operation_definition: { kind: "function", body: BODY },
    fragment_definition: { kind: "function", name: "fragment_name/name", body: BODY },
    field_definition: { kind: "field" },
    input_value_definition: { when: "..:input_fields_definition", kind: "field", value: "default_value/0" },
    enum_value_definition: { kind: "constant", name: "enum_value/name" },
  },
  parameters: {
    "input_value_definition variable_definition": { name: "name|variable", value: "default_value/0" },
  },
  calls: { fragment_spread: { callee: "fragment_name/name", arguments: "directives" } },
  types: { named_type: (walk, node, use) => void walk.useName(node, use, "type") },
  rules: { "field enum_value directive object_field": anySymbol("name") },
};
