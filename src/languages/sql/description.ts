import { anySymbol, inAnyCase, lowerCase } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { parseWithStandIns, type StandIn } from "../../syntax/walker/stand-ins.ts";

const created = {
  name: "object_reference/name",
  key: lowerCase,
  space: "any",
  statement: "..:statement",
} as const;

function isBalanced(body: string): boolean {
  const code = body.replace(/'[^']*'|--.*|\/\*[^]*?\*\//g, "");
  return code.split("(").length === code.split(")").length;
}

const STAND_INS: StandIn[] = [
  // The grammar knows little of the procedural languages, and nothing of a client's own commands.
  [/^[ \t]*do\s+(\$\w*\$)[^]*?\1/gim, "select 1"],
  [
    /(?<=\bas\s+(\$\w*\$))[^]*?(?=\1)/gi,
    (body) => (body.length < 9 || !isBalanced(body) ? body : "select 1;"),
  ],
  [/^[ \t]*(?:\\.*|(?:grant|revoke|pragma|(?:create|alter|drop)\s+policy)\b[^;]*;)/gim, ""],
  [/\{\{[^{}]*\}\}/g, "a"],
  [/(?<=[\s(,=]):(?=[a-z_])/gi, "_"],
];

export const description: Description = {
  grammar: "sql",
  comments: "marginalia",
  literals: "literal",
  parse: (parse, text) => parseWithStandIns(parse, text, STAND_INS),
  symbols: {
    create_table: { kind: "struct", ...created, body: "column_definitions|create_query" },
    "create_view create_materialized_view": { kind: "struct", ...created, body: "create_query" },
    "create_function create_trigger": { kind: "function", ...created, body: "function_body" },
    "create_type create_sequence": { kind: "type", ...created, body: "enum_elements|column_definitions" },
    create_index: { kind: "constant", ...created, name: "column" },
    column_definition: {
      when: "../..:create_table",
      kind: "field",
      value: "keyword_default/+",
      key: (name) => `.${name}`,
    },
  },
  parameters: { function_argument: { name: "identifier", value: "keyword_default/+|>=" } },
  calls: { invocation: { callee: "object_reference", arguments: "parameter" } },
  rules: {
    object_reference(walk, node, use) {
      const name = node.field("name");
      return name && inAnyCase(walk, name, use);
    },
    identifier: anySymbol(),
  },
};
