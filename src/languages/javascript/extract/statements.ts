import type {
  Expression,
  ExpressionStatement,
  ForInStatement,
  ForOfStatement,
  ForStatement,
  IfStatement,
  Statement,
  TryStatement,
} from "oxc-parser";
import type { Draft } from "../../../syntax/drafts.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import { defineByAssignment, defineByCall } from "./assigned-symbols.ts";
import { type Context, inNewScope } from "./context.ts";
import { walkDeclaration } from "./declarations.ts";
import {
  placeOf,
  walkDefaultExport,
  walkExportAll,
  walkExportAssignment,
  walkImport,
  walkNamedExport,
} from "./es-modules.ts";
import { walkAssignment, walkExpression } from "./expressions.ts";
import { walkReturned } from "./functions.ts";
import { noteCondition, subjectOf } from "./conditions.ts";
import { assuming, assumingEqual, eitherOf } from "./narrowing.ts";
import { assignTo, bindLocal, walkPattern } from "./patterns.ts";
import { defineTestCase } from "./test-cases.ts";
import { STRING } from "./values.ts";
import { walkLocalVariable } from "./variables.ts";

export function walkStatements(nodes: readonly Statement[], outer: Context): void {
  let context = outer;
  for (const node of nodes) {
    walkStatement(node, context);
    if (node.type === "IfStatement" && leaves(node.consequent)) context = assuming(node.test, context, false);
    const asserted = node.type === "ExpressionStatement" && assertedBy(node.expression);
    if (asserted) context = assuming(asserted, context);
  }
}

function assertedBy(node: Expression): Expression | undefined {
  if (node.type !== "CallExpression" || !/^(?:assert|invariant|ok)$/.test(subjectOf(node.callee) ?? ""))
    return undefined;
  const [condition] = node.arguments;
  return condition?.type === "SpreadElement" ? undefined : condition;
}

/** Whether the code after it cannot be reached through it. */
function leaves(node: Statement | undefined): boolean {
  if (node?.type === "BlockStatement") return leaves(node.body.at(-1));
  return node !== undefined && /^(?:Return|Throw|Continue|Break)Statement$/.test(node.type);
}

function walkStatement(node: Statement, context: Context): void {
  switch (node.type) {
    case "ExpressionStatement":
      return walkExpressionStatement(node, context);
    case "ReturnStatement":
      if (node.argument) walkReturned(node.argument, context);
      return;
    case "IfStatement":
      return walkIf(node, context);
    case "BlockStatement":
      return walkStatements(node.body, node.body.some(declaresName) ? inNewScope(context) : context);
    case "ForStatement":
      return walkFor(node, inNewScope(context));
    case "ForOfStatement":
    case "ForInStatement":
      return walkForEach(node, context);
    case "WhileStatement":
    case "DoWhileStatement":
      walkCondition(node.test, context);
      return walkStatement(
        node.body,
        node.type === "WhileStatement" ? assuming(node.test, context) : context,
      );
    case "SwitchStatement": {
      walkCondition(node.discriminant, context);
      const inner = inNewScope(context);
      let entries: Context[] = [];
      for (const { test, consequent } of node.cases) {
        if (test) walkCondition(test, inner);
        entries.push(test ? assumingEqual(node.discriminant, test, inner) : inner);
        walkStatements(consequent, consequent.length > 0 ? eitherOf(entries, inner) : inner);
        if (leaves(consequent.at(-1))) entries = [];
      }
      return;
    }
    case "ThrowStatement":
      walkExpression(node.argument, context, "callee" in node.argument ? "throw" : "read");
      return;
    case "TryStatement":
      return walkTry(node, context);
    case "LabeledStatement":
      return walkStatement(node.body, context);
    case "WithStatement":
      walkExpression(node.object, context);
      return walkStatement(node.body, context);
    case "ImportDeclaration":
      return walkImport(node, context);
    case "ExportNamedDeclaration":
      return walkNamedExport(node, context);
    case "ExportAllDeclaration":
      return walkExportAll(node, context);
    case "ExportDefaultDeclaration":
      return walkDefaultExport(node, context);
    case "TSExportAssignment":
      return walkExportAssignment(node, context);
    case "BreakStatement":
    case "ContinueStatement":
    case "DebuggerStatement":
    case "EmptyStatement":
    case "TSNamespaceExportDeclaration":
      return;
    default:
      return walkDeclaration(node, context, placeOf(node, context, false));
  }
}

function declaresName({ type }: Statement): boolean {
  return !type.endsWith("Statement");
}

function walkExpressionStatement(node: ExpressionStatement, context: Context): void {
  const { expression } = node;
  if (expression.type === "AssignmentExpression") {
    if (!defineByAssignment(expression, node, context)) walkAssignment(expression, context, node);
  } else if (
    expression.type !== "CallExpression" ||
    !(defineTestCase(expression, node, context) || defineByCall(expression, context))
  ) {
    walkExpression(expression, context);
  }
}

function walkCondition(node: Expression, context: Context): void {
  noteCondition(node, context);
  walkExpression(node, context);
}

function walkIf(first: IfStatement, outer: Context): void {
  let context = outer;
  let node: Statement | null = first;
  for (; node?.type === "IfStatement"; node = node.alternate) {
    walkCondition(node.test, context);
    walkStatement(node.consequent, assuming(node.test, context));
    if (node.alternate) context = assuming(node.test, context, false);
  }
  if (node) walkStatement(node, context);
}

function walkFor({ init, test, update, body }: ForStatement, context: Context): void {
  if (init?.type === "VariableDeclaration") {
    const scope = init.kind === "var" ? context.functionScope : context.scope;
    for (const declarator of init.declarations) walkLocalVariable(declarator, scope, context, init.start);
  } else if (init) walkExpression(init, context);
  if (test) walkCondition(test, context);
  if (update) walkExpression(update, context);
  walkStatement(body, context);
}

function walkForEach(node: ForOfStatement | ForInStatement, outer: Context): void {
  const { left } = node;
  const iterable = walkExpression(node.right, outer);
  if (node.type === "ForOfStatement") outer.file.facts.addUse("loop", node.right, iterable);
  const element: Draft = { op: "iterated", of: iterable };
  const value: Draft =
    node.type === "ForInStatement" ? STRING : node.await ? { op: "awaited", of: element } : element;
  const context = inNewScope(outer);
  if (left.type === "VariableDeclaration") {
    const scope = left.kind === "var" ? context.functionScope : context.scope;
    for (const declarator of left.declarations)
      walkLocalVariable(declarator, scope, context, left.start, value);
  } else assignTo(left, value, context);
  walkStatement(node.body, context);
}

function walkTry({ block, handler, finalizer }: TryStatement, context: Context): void {
  walkStatement(block, handler ? { ...context, isAttempt: true } : context);
  if (handler) {
    const inner = inNewScope(context);
    if (handler.param)
      walkPattern(handler.param, UNKNOWN, inner, ({ name }, part) =>
        bindLocal(inner.scope, name, part, false),
      );
    walkStatements(handler.body.body, inner);
  }
  if (finalizer) walkStatement(finalizer, context);
}
