// What a condition says about the names in it.
import type { Expression, Node } from "oxc-parser";
import type { Context } from "./context.ts";

/** The last name of `x`, `this` or `a.x`, by which `Context.tested` knows it. */
export function subjectOf(node: Node): string | undefined {
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "ThisExpression":
      return "this";
    case "MemberExpression":
      return node.computed ? subjectOf(node.object) : node.property.name;
    case "ChainExpression":
    case "ParenthesizedExpression":
    case "TSNonNullExpression":
      return subjectOf(node.expression);
    default:
      return undefined;
  }
}

export function noteTypeTest(node: Node, context: Context): void {
  const subject = subjectOf(node);
  if (subject !== undefined) context.tested.add(`${subject}.`);
}

/** Notes that the code looks whether `node` is there before it relies on it. */
export function noteExistenceTest(node: Node, context: Context): void {
  const subject = subjectOf(node);
  if (subject !== undefined) context.tested.add(subject);
}

/** Notes what a condition tests. Call it before the condition is walked. */
export function noteCondition(node: Expression, context: Context): void {
  switch (node.type) {
    case "ParenthesizedExpression":
    case "ChainExpression":
      return noteCondition(node.expression, context);
    case "UnaryExpression":
      return noteCondition(node.argument, context);
    case "LogicalExpression":
      // The walk notes every left side.
      return noteCondition(node.right, context);
    case "BinaryExpression":
      if (node.left.type === "MemberExpression" && /^[=!]=/.test(node.operator))
        noteCondition(node.left, context);
      return;
    case "CallExpression":
      // Any call may be a type guard, of its arguments or, without any, of its receiver.
      for (const argument of node.arguments) noteTypeTest(argument, context);
      if (node.arguments.length > 0) return;
      if (node.callee.type === "MemberExpression" && /^(?:is|has)[A-Z]/.test(subjectOf(node.callee) ?? "")) {
        // A capitalised name is a module or a class, which no guard narrows.
        const { object } = node.callee;
        if (object.type !== "Identifier" || !/^[A-Z][a-z]/.test(object.name)) noteTypeTest(object, context);
      }
      return;
    case "MemberExpression":
      if (context.file.isTyped) return;
      noteExistenceTest(node, context);
      if (/^is[A-Z]|^type$|^kind$/.test(subjectOf(node) ?? "")) noteTypeTest(node.object, context);
      return;
    default:
  }
}
