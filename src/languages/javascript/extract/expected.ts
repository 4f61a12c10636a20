// The type that its place gives an expression, from which its keys get their meaning and its lambdas their parameters.
import type { Node } from "oxc-parser";
import type { Draft } from "../../../syntax/drafts.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import type { Context } from "./context.ts";
import { isConstAssertion } from "./syntax.ts";

export interface Expectation {
  readonly type: Draft;
  /** A compiler lets it have keys that the type lacks. */
  readonly isLenient: boolean;
}

/** Whether an expression has a part that depends on its place. */
export function takesExpectation(node: Node | null): boolean {
  switch (node?.type) {
    case "ObjectExpression":
      return node.properties.length > 0;
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return true;
    case "ArrayExpression":
      return node.elements.some(takesExpectation);
    case "ConditionalExpression":
      return takesExpectation(node.consequent) || takesExpectation(node.alternate);
    case "LogicalExpression":
      return takesExpectation(node.right);
    case "ParenthesizedExpression":
      return takesExpectation(node.expression);
    case "TSAsExpression":
      return isConstAssertion(node.typeAnnotation) && takesExpectation(node.expression);
    default:
      return false;
  }
}

export function expect(node: Node, context: Context, type: () => Draft | undefined, isLenient = false): void {
  const expected = takesExpectation(node) ? type() : undefined;
  if (expected && expected !== UNKNOWN) handOn(node, context, expected, isLenient);
}

/** For a type that is walked after the expression. Returns the list to put it in. */
export function expectLater(node: Node, context: Context, isLenient = false): Draft[] | undefined {
  let items: Draft[] | undefined;
  expect(node, context, () => ({ op: "union", items: (items = [UNKNOWN]) }), isLenient);
  return items;
}

function handOn(node: Node | null, context: Context, type: Draft, isLenient: boolean): void {
  const to = (part: Node | null, partType = type): void => handOn(part, context, partType, isLenient);
  switch (node?.type) {
    case "ParenthesizedExpression":
      return to(node.expression);
    case "TSAsExpression":
      return isConstAssertion(node.typeAnnotation) ? to(node.expression) : undefined;
    case "LogicalExpression":
      return to(node.right);
    case "ConditionalExpression":
      to(node.consequent);
      return to(node.alternate);
    case "ArrayExpression":
      // A tuple's positions differ. A long literal is a list.
      return node.elements.forEach((element, index) =>
        to(element, { op: "item", of: type, index: Math.min(index, 8) }),
      );
    case "ObjectExpression":
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      context.file.expectations.set(node, { type, isLenient });
      return;
    default:
  }
}
