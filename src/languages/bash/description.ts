import type { Description } from "../../syntax/walker/description.ts";

export const description: Description = {
  grammar: "bash",
  literals: "string raw_string heredoc_body",
  symbols: { function_definition: { kind: "function" } },
  variables: {
    // Without `local` or its like, a function assigns the global.
    variable_assignment: {
      when: "..:program,declaration_command",
      kind: "variable",
      name: "name:variable_name",
      value: "value",
      statement: "..:declaration_command",
    },
  },
  calls: { command: { callee: "name/0", arguments: "argument" } },
  names: "variable_name",
  rules: {
    // An argument may name a function, as that of `trap` does.
    word: (walk, node, use) =>
      /^[\w:][\w:.-]*$/.test(walk.textOf(node)) ? walk.useName(node, use) : undefined,
  },
};
