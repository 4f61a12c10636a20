import { SymbolFlag } from "../../model/facts.ts";
import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import type { Draft } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { type Rule, WRITE } from "../../syntax/walker/rule.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { SYMBOLS, assignedValues, declareFile, declareValues } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { visitCompositeLiteral } from "./literals.ts";
import { isExportedName } from "./names.ts";
import { parseGoFile } from "./parse.ts";
import { SIGNATURES, TYPES } from "./types.ts";
import { partOf } from "./values.ts";

function assign(walk: Walk, node: SyntaxNode, valuesFor: (count: number) => readonly Draft[]): void {
  const targets = node.field("left")?.namedChildren ?? [];
  const values = valuesFor(targets.length);
  const declares = node.childOfType(":=") !== undefined;
  targets.forEach((target, index) => {
    if (!declares) walk.visit(target, WRITE);
    // `a, err := f()` assigns to an `err` of the same scope, whose type stays.
    else if (!walk.scope.own(walk.textOf(target))) walk.bindLocal(target, values[index] ?? UNKNOWN);
  });
}

const typeSwitch: Rule = (walk, node) =>
  walk.inScope(() => {
    walk.visit(node.field("initializer"));
    const subject = walk.visit(node.field("value"));
    const alias = node.field("alias")?.firstNamedChild;
    for (const clause of walk.pickAll(node, "*:type_case,default_case")) {
      walk.inScope(() => {
        const values = clause
          .fields("type")
          .map((type) => (walk.textOf(type) === "nil" ? subject : walk.type(type)));
        if (alias) walk.bindLocal(alias, (values.length === 1 && values[0]) || subject);
        walk.visit(clause.childOfType("statement_list"));
      });
    }
  });

export const description: Description = {
  grammar: "go",
  parse: parseGoFile,
  symbols: SYMBOLS,
  lambdas: { func_literal: { type: "result" } },
  wrappers: {
    "parenthesized_expression variadic_argument type_elem": {},
    slice_expression: { inner: "operand" },
  },
  casts: { type_assertion_expression: {} },
  spreads: "variadic_argument",
  scopes: `if_statement for_statement expression_switch_statement select_statement expression_case communication_case
    default_case`,
  skipped: "ERROR label_name",
  builtins: {
    int_literal: "int",
    float_literal: "float64",
    imaginary_literal: "complex128",
    rune_literal: "rune",
    "interpreted_string_literal raw_string_literal": "string",
    "true false": "bool",
  },
  rules: {
    ...SIGNATURES,
    ...EXPRESSIONS,
    source_file: declareFile,
    "const_declaration var_declaration": declareValues,
    // A function's outermost block shares the scope of its parameters.
    block: (walk, node) =>
      node.parent?.field("parameters")
        ? walk.visitChildren(node)
        : walk.inScope(() => walk.visitChildren(node)),
    type_switch_statement: typeSwitch,
    "short_var_declaration assignment_statement receive_statement": (walk, node) =>
      assign(walk, node, (count) => assignedValues(walk, node.field("right"), count)),
    range_clause(walk, node) {
      const ranged = walk.visit(node.field("right"));
      assign(walk, node, () => [partOf(ranged, "iterated"), partOf(ranged, "element")]);
    },
    "inc_statement dec_statement": (walk, node) => void walk.visit(node.firstNamedChild, WRITE),
    composite_literal: visitCompositeLiteral,
    nil: () => NOTHING,
  },
  sameTypes: { "pointer_type parenthesized_type negated_type": { inner: 0 } },
  types: TYPES,
  declaresFirst: true,
  unbound: "global",
  flagsOf(_, __, { kind, name, parent }) {
    const isMember = kind === "field" || kind === "method";
    if (isExportedName(name) && (isMember || !parent)) return SymbolFlag.exported;
    return isMember ? SymbolFlag.private : 0;
  },
};
