import { SymbolFlag } from "../../model/facts.ts";
import type { Description } from "../../syntax/walker/description.ts";

export const description: Description = {
  grammar: "solidity",
  modifiers: { private: "visibility=private" },
  symbols: {
    "contract_declaration library_declaration": {
      kind: "class",
      bases: "inheritance_specifier/ancestor",
      space: "any",
    },
    interface_declaration: { kind: "interface", bases: "inheritance_specifier/ancestor", space: "any" },
    struct_declaration: { kind: "struct", space: "any" },
    enum_declaration: { kind: "enum", space: "any" },
    enum_value: { kind: "constant", name: "." },
    "function_definition modifier_definition": { kind: "function" },
    "constructor_definition fallback_receive_definition": {
      kind: "method",
      name: "constructor|fallback|receive",
      flags: SymbolFlag.constructor,
    },
    "event_definition error_declaration user_defined_type_definition": { kind: "type", space: "any" },
    "state_variable_declaration struct_member": { kind: "field", type: "type", value: "value" },
    constant_variable_declaration: { kind: "constant", type: "type", value: "value" },
  },
  parameters: { "parameter event_parameter error_parameter": {} },
  locals: { variable_declaration: {} },
  calls: {
    call_expression: { arguments: "call_argument" },
    "emit_statement revert_statement": { callee: "name|error", arguments: "call_argument" },
    modifier_invocation: { callee: 0, arguments: "call_argument" },
  },
  members: { member_expression: { object: "object", name: "property" } },
  wrappers: { "expression parenthesized_expression": {} },
  names: "identifier",
  scopes: "block_statement",
  sameTypes: { "type_name user_defined_type": { unless: "1|[" } },
  types: { identifier: (walk, node, use) => ({ op: "instance", of: walk.useName(node, use) }) },
  implicitSelf: true,
  // `using L for T` makes a method of any function.
  mayMeanAnySymbol: (_name, _use, isMember) => isMember,
};
