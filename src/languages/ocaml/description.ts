import { UNKNOWN } from "../../model/terms.ts";
import { anySymbol } from "../../syntax/walker/by-name.ts";
import type { Declaration, Description } from "../../syntax/walker/description.ts";
import { TYPE } from "../../syntax/walker/rule.ts";
import type { Selector } from "../../syntax/walker/selectors.ts";

const AT_TOP = "../..:compilation_unit,structure";

/** The keyword belongs to the first of `let a = … and b = …`, and only where it stands alone. */
const alone: Selector = ({ parent, type }) =>
  parent?.children.filter((each) => each.type === type).length === 1 ? parent : undefined;

/** Without `rec`, a name holds only after its definition. */
const bindsLater: Declaration["refine"] = (walk, symbol, node) => {
  const isRecursive = node.parent?.childOfType("rec") !== undefined;
  const visibleFrom = isRecursive ? node.parent?.start : node.end;
  walk.scope.bind(symbol.name, { term: { op: "declared", symbol }, space: "value", visibleFrom });
};

const value = {
  name: "pattern:value_name",
  statement: alone,
  key: (name: string) => `let ${name}`,
  refine: bindsLater,
};

export const description: Description = {
  grammar: "ocaml",
  literals: "string quoted_string",
  symbols: {
    let_binding: [
      { when: [AT_TOP, "parameter|body:fun_expression,function_expression"], kind: "function", ...value },
      { when: AT_TOP, kind: "constant", ...value },
    ],
    type_binding: { kind: "type", statement: alone },
    constructor_declaration: {
      kind: "constant",
      name: "constructor_name",
      statement: "..:exception_definition",
    },
    field_declaration: { kind: "field", name: "field_name" },
    module_binding: { kind: "namespace", name: "module_name", statement: alone },
    module_type_definition: { kind: "interface", name: "module_type_name" },
    "external value_specification": { kind: "function", name: "value_name" },
    class_binding: { kind: "class", name: "class_name", statement: alone },
    method_definition: { kind: "method", name: "method_name" },
  },
  parameters: { parameter: { when: "default", name: "pattern", value: "default" } },
  locals: { value_pattern: { name: "." } },
  calls: { application_expression: { arguments: "argument" } },
  names: "value_name",
  scopes: "let_expression match_case fun_expression",
  rules: {
    value_path: (walk, node, use) =>
      node.childOfType("module_path")
        ? anySymbol(-1)(walk, node, use)
        : walk.visit(node.firstNamedChild, use),
    "constructor_name field_name module_name method_name": anySymbol(),
    type_constructor: (walk, node) => anySymbol()(walk, node, TYPE),
    let_binding(walk, node) {
      const names = walk.pickAll(node, "pattern:value_name|pattern/**:value_name");
      const from = node.parent?.childOfType("rec") ? 0 : node.end;
      for (const name of names) walk.bindLocal(name, UNKNOWN, from);
      walk.inScope(() => walk.visitAround(node, names));
    },
  },
};
