import { slice } from "../../../base/positions.ts";
import { wordSet } from "../../../base/text.ts";
import type { SignatureRules, WrittenParameter } from "../../../model/parameters.ts";
import { type CallTables, callSyntax } from "../../../syntax/editing/calls.ts";
import type { Parse } from "../../../syntax/tree-sitter.ts";
import { parseGo } from "../parse.ts";

const COMMON_PACKAGES = wordSet(
  "bufio bytes context errors fmt io os regexp sort strconv strings sync testing time",
);

const TABLES: CallTables = {
  acting: "call_expression",
  inert: "func_literal",
  wrappers: "parenthesized_expression index_expression type_instantiation_expression expression_list",
  assignments: "short_var_declaration var_spec",
  // In `a, b int`, each name is a parameter of that type.
  parameters: (list, text) =>
    list.namedChildren.flatMap((node): WrittenParameter | WrittenParameter[] => {
      const isRest = node.type === "variadic_parameter_declaration";
      const type = (isRest ? "..." : "") + slice(text, node.field("type") ?? node);
      const passed = isRest ? "rest" : "position";
      const names = node.fields("name");
      if (names.length === 0)
        return { start: node.start, end: node.end, name: undefined, text: type, passed };
      return names.map(({ start, end }, index) => {
        const name = text.slice(start, end);
        return {
          start,
          end: index === names.length - 1 ? node.end : end,
          name,
          text: `${name} ${type}`,
          passed,
        };
      });
    }),
  argument: (node, text) => ({
    spreads: node.type === "variadic_argument" ? "positions" : undefined,
    ...(text.startsWith("<-", node.start) && { effect: "acts" }),
  }),
};

export function signatureRules(parse: Parse): SignatureRules {
  return {
    read: ({ text }) => callSyntax(TABLES, parseGo(parse, text).topLevel, text),
    parse(list) {
      const text = `package p\nfunc f(${list.replace(/,?\s*$/, list.trim() && ",")}\n) {}\n`;
      const { topLevel, errors } = parseGo(parse, text);
      const node =
        errors.length === 0 && topLevel.length === 2 ? topLevel[1]?.field("parameters") : undefined;
      return node && TABLES.parameters(node, text);
    },
    // Either all of a list's parameters have names, or none has.
    adapt({ name, text }, _, own) {
      const type = name === undefined ? text : text.slice(name.length).trimStart();
      return own[0] && own[0].name === undefined ? type : own[0] ? `${name ?? "_"} ${type}` : text;
    },
    passesReceiver: true,
    // A method with a pointer receiver takes the variable's address too.
    sharesLocal: (name) => new RegExp(String.raw`&\(?${name}\b|\b${name}[.[]|[^]\bfunc\s*\(`),
    standardImport: (name) => (COMMON_PACKAGES.has(name) ? `import "${name}"` : undefined),
  };
}
