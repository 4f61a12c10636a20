import { anySymbol } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { parseWithStandIns, type StandIn } from "../../syntax/walker/stand-ins.ts";

const STAND_INS: StandIn[] = [
  // The grammar misreads many doc comments.
  [/\/\*\*(?!\/)/g, "/* "],
  [/(?<=^[ \t]*(?:def|void) +)(["']).*\1(?=\()/gm, (name) => `_${name.slice(1).replace(/\W/g, "_")}`],
  [/(?<=@\w+)\((?:[^()"']|"[^"]*"|'[^']*'|\([^()]*\))*\)/g, ""],
  // It takes a closure for an argument only at the start of a statement. The words in it stay possible uses.
  [/(?<=\.\w+) \{[^{}]*\}/g, "()"],
  [/ as \w+(?:\[\])+/g, ""],
  [/(?<=\]) = /g, " =="],
];

export const description: Description = {
  grammar: "groovy",
  comments: "groovy_doc shebang",
  literals: "string",
  parse: (parse, text) => parseWithStandIns(parse, text, STAND_INS),
  attributes: "annotation",
  modifiers: { private: "access_modifier=private", static: "modifier=static" },
  symbols: {
    class_definition: { kind: "class", bases: "superclass", space: "any" },
    "function_definition function_declaration": { kind: "function", name: "function" },
  },
  variables: {
    declaration: {
      when: "..:source_file|../..:class_definition",
      kind: "variable",
      type: "type",
      value: "value",
    },
  },
  parameters: { parameter: { value: "value" } },
  locals: { declaration: { value: "value" } },
  calls: { "function_call juxt_function_call": { arguments: "args/*" } },
  names: "identifier",
  scopes: "closure",
  skipped: "groovy_package",
  rules: { dotted_identifier: anySymbol("-1:identifier") },
};
