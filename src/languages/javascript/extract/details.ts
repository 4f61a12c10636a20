// The terms of a detailed walk, which `check` asks for and the index does not.
import type { Expression, Node } from "oxc-parser";
import type { Draft } from "../../../syntax/drafts.ts";
import { type Detail, UNKNOWN, detailed } from "../../../model/terms.ts";
import type { Context } from "./context.ts";
import { isFunction, withoutParentheses } from "./syntax.ts";

export const detail: (detail: Detail, operands: readonly Draft[]) => Draft = detailed;

export function applied(type: Draft, typeArguments: readonly Draft[], { file }: Context): Draft {
  return file.isDetailed && typeArguments.length > 0
    ? detail({ is: "applied" }, [type, ...typeArguments])
    : type;
}

export function objectOf(members: ReadonlyMap<string, Draft>): Draft {
  return detail({ is: "object", names: [...members.keys()] }, [...members.values()]);
}

/** Notes the type that its place gives an expression, from which the functions in it get their parameters' types. */
export function expect(node: Expression, { file }: Context, type: () => Draft | undefined): void {
  if (!file.isDetailed) return;
  const inner = withoutParentheses(node);
  const expected = isFunction(inner) || inner.type === "ObjectExpression" ? type() : undefined;
  if (expected) file.expectedTypes.set(inner, expected);
}

/** For a type that is walked after the expression. Returns the list to put it in. */
export function expectLater(node: Expression, context: Context): Draft[] | undefined {
  let items: Draft[] | undefined;
  expect(node, context, () => ({ op: "union", items: (items = [UNKNOWN]) }));
  return items;
}

export function expectedType(node: Node, { file }: Context): Draft | undefined {
  return file.isDetailed ? file.expectedTypes.get(node) : undefined;
}
