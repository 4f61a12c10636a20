import { anySymbol } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";

const ASSIGNS = ["operator~^(?:<<?-|=)$", "lhs:identifier,string"];

export const description: Description = {
  grammar: "r",
  literals: "string",
  symbols: {
    binary_operator: {
      when: [...ASSIGNS, "rhs:function_definition"],
      kind: "function",
      name: "lhs",
      body: "rhs/body",
    },
    call: {
      when: "function=test_that",
      kind: "test",
      name: "arguments/0/value:string",
      body: "arguments/-1/value",
    },
    // The methods of R6 and reference classes.
    argument: {
      when: ["value:function_definition", "../../..:argument/name=public,private,active,methods"],
      kind: "method",
      body: "value/body",
    },
  },
  variables: {
    binary_operator: { when: ASSIGNS, unless: "operator=<<-", kind: "variable", name: "lhs", value: "rhs" },
  },
  lambdas: { function_definition: {} },
  parameters: { parameter: { value: "default" } },
  calls: { call: { arguments: "arguments/argument" } },
  keywordArguments: { argument: { name: "name", value: "value" } },
  names: "identifier",
  rules: {
    "extract_operator namespace_operator": anySymbol("rhs"),
  },
};
