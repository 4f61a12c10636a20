import type { Draft } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { assignedValues, declareTypes, declareValues } from "./declarations.ts";
import { visitExpression } from "./expressions.ts";
import { valueOfType } from "./types.ts";
import { type Walk, elementOf, iteratedOf } from "./walk.ts";

export function visitStatement(walk: Walk, node: SyntaxNode): void {
  if (!node.isNamed) return;
  switch (node.type) {
    case "statement_list":
    case "labeled_statement":
    case "for_clause":
      return visitChildren(walk, node);
    case "block":
    case "if_statement":
    case "for_statement":
    case "expression_switch_statement":
    case "select_statement":
    case "expression_case":
    case "communication_case":
    case "default_case":
      return walk.inScope(() => visitChildren(walk, node));
    case "type_switch_statement":
      return walk.inScope(() => visitTypeSwitch(walk, node));
    case "short_var_declaration":
    case "assignment_statement":
    case "receive_statement": {
      const targets = targetsOf(node);
      return assign(walk, node, targets, assignedValues(walk, node.field("right"), targets.length));
    }
    case "range_clause": {
      const ranged = visitExpression(walk, node.field("right"));
      return assign(walk, node, targetsOf(node), [iteratedOf(ranged), elementOf(ranged)]);
    }
    case "inc_statement":
    case "dec_statement":
      visitExpression(walk, node.firstNamedChild, "write");
      return;
    case "var_declaration":
    case "const_declaration":
      for (const visit of declareValues(walk, node, true)) visit();
      return;
    case "type_declaration":
      for (const visit of declareTypes(walk, node)) visit();
      return;
    default:
      visitExpression(walk, node);
  }
}

function visitChildren(walk: Walk, node: SyntaxNode): void {
  for (const child of node.children) visitStatement(walk, child);
}

function targetsOf(assignment: SyntaxNode): SyntaxNode[] {
  return assignment.field("left")?.namedChildren ?? [];
}

function assign(
  walk: Walk,
  node: SyntaxNode,
  targets: readonly SyntaxNode[],
  values: readonly Draft[],
): void {
  const declares = node.childOfType(":=") !== undefined;
  targets.forEach((target, index) => {
    if (declares) walk.bindLocal(target, values[index] ?? UNKNOWN);
    else visitExpression(walk, target, "write");
  });
}

function visitTypeSwitch(walk: Walk, node: SyntaxNode): void {
  const initializer = node.field("initializer");
  if (initializer) visitStatement(walk, initializer);
  const subject = visitExpression(walk, node.field("value"));
  const alias = node.field("alias")?.firstNamedChild;
  for (const clause of node.children) {
    if (clause.type !== "type_case" && clause.type !== "default_case") continue;
    walk.inScope(() => {
      const values = clause
        .fields("type")
        .map((type) => (walk.textOf(type) === "nil" ? subject : valueOfType(walk, type)));
      if (alias) walk.bindLocal(alias, (values.length === 1 && values[0]) || subject);
      const statements = clause.childOfType("statement_list");
      if (statements) visitChildren(walk, statements);
    });
  }
}
