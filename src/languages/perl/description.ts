import { UNKNOWN } from "../../model/terms.ts";
import { anySymbol, partOf } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { READ } from "../../syntax/walker/rule.ts";

const LAST_PART = /\w+$/;

export const description: Description = {
  grammar: "perl",
  comments: "pod",
  literals: "string_literal interpolated_string_literal heredoc_content quoted_word_list data_section",
  symbols: {
    "package_statement class_statement": {
      kind: "namespace",
      name: partOf("name", LAST_PART),
      body: "block",
      key: (name) => `${name}::`,
    },
    "subroutine_declaration_statement method_declaration_statement": {
      kind: "function",
      name: partOf("name", LAST_PART),
    },
  },
  parameters: { optional_parameter: { name: "scalar", value: "default" } },
  calls: {
    "function_call_expression ambiguous_function_call_expression": { arguments: "arguments" },
    method_call_expression: { callee: "method", arguments: "arguments" },
  },
  rules: {
    function(walk, node, use) {
      const name = walk.pick(node, partOf(".", LAST_PART));
      const isBare = name && /^&?\w+$/.test(walk.textOf(node));
      return isBare ? walk.useName(name, use) : anySymbol(partOf(".", LAST_PART))(walk, node, use);
    },
    "method bareword package": anySymbol(partOf(".", LAST_PART)),
    // Lists of exports and imports.
    quoted_word_list(walk, node) {
      for (const { 0: word, index } of walk.textOf(node).matchAll(/(?<=\W)\w+/g))
        walk.refer({ start: node.start + index, end: node.start + index + word.length }, UNKNOWN, READ);
    },
  },
};
