import { inAnyCase, lowerCase, partOf } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { parseWithStandIns, type StandIn } from "../../syntax/walker/stand-ins.ts";

const BRACES = "{|script_block|class_property_definition|class_method_definition|enum_member|}";
const VARIABLE_NAME = partOf("variable", /\w+$/);

const STAND_INS: StandIn[] = [
  [/^[ \t]*\[[\w.]+\([^\n]*\)\][ \t]*(?=\r?$)/gm, ""],
  // Paths that begin with a variable, and the options of native programs.
  [/(?<=\s)\$\w+(?:[\\/][\w.$*-]+)+/g, "$_"],
  [/(?<=\s)--[a-z][\w-]*(?:=[^\s)|;}]*)?|(?<=\s)--(?=\s)/g, "a"],
  [/(?<=\s)\{\}/g, "$_"],
  // A list of bare words as a command's argument.
  [/(?<=\s-\w+ +[a-z][\w-]*(?:, *[\w-]+)*),/gi, ""],
];

export const description: Description = {
  grammar: "powershell",
  literals:
    "expandable_string_literal expandable_here_string_literal verbatim_string_characters verbatim_here_string_characters",
  parse: (parse, text) => parseWithStandIns(parse, text, STAND_INS),
  symbols: {
    function_statement: {
      kind: "function",
      name: partOf("function_name", /[^:]+$/),
      body: BRACES,
      key: lowerCase,
    },
    class_statement: { kind: "class", name: "simple_name", body: BRACES, key: lowerCase },
    enum_statement: { kind: "enum", name: "simple_name", body: BRACES, key: lowerCase },
    enum_member: { kind: "constant", name: "simple_name", value: ">=" },
    class_method_definition: { kind: "method", name: "simple_name", body: BRACES },
    class_property_definition: { kind: "field", name: VARIABLE_NAME, value: ">=" },
  },
  parameters: {
    "script_parameter class_method_parameter": { name: "variable", value: "script_parameter_default/0" },
  },
  calls: {
    command: { callee: "command_name", arguments: "command_elements" },
    invokation_expression: { object: 0, callee: "member_name/simple_name", arguments: "argument_list" },
  },
  members: { member_access: { object: 0, name: "member_name/simple_name" } },
  rules: {
    "command_name type_identifier": inAnyCase,
    variable: (walk, node) => (/^\$this$/i.test(walk.textOf(node)) ? walk.self : undefined),
  },
};
