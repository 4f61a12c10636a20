import type { CallExpression, Expression, ExpressionStatement } from "oxc-parser";
import { type Context, addSymbol, inSymbol, setBody } from "./context.ts";
import { isFunction, stringValue } from "./syntax.ts";

const TEST_FUNCTIONS = new Set(
  "describe it test suite context specify fdescribe fit xdescribe xit xtest".split(" "),
);

/** Makes `it("title", () => {…})` a symbol. Returns false, having walked nothing, for any other call. */
export function defineTestCase(
  call: CallExpression,
  statement: ExpressionStatement,
  context: Context,
): boolean {
  const [title] = call.arguments;
  if (title?.type !== "Literal" && title?.type !== "TemplateLiteral") return false;
  const callback = call.arguments.find(isFunction);
  if (!callback || !isTestFunction(call.callee, 0)) return false;
  const isDynamic = title.type === "TemplateLiteral" && title.expressions.length > 0;
  const written = isDynamic ? context.file.text.slice(title.start + 1, title.end - 1) : stringValue(title);
  const name = written?.replace(/\s*[\r\n]\s*/g, " ");
  if (!name) return false;
  const symbol = addSymbol(context, "test", { name, start: title.start + 1 }, statement, 0);
  if (callback.body) setBody(context, symbol, callback.body);
  context.file.expression(call, inSymbol(context, symbol));
  return true;
}

/** Sees through modifiers and tables, as in `it.skip.each(rows)`. */
function isTestFunction(node: Expression, depth: number): boolean {
  switch (node.type) {
    case "Identifier":
      // `context.on("event", …)` is no test.
      return TEST_FUNCTIONS.has(node.name) && (depth === 0 || node.name !== "context");
    case "MemberExpression":
      return isTestFunction(node.object, depth + 1);
    case "CallExpression":
      return isTestFunction(node.callee, depth + 1);
    case "TaggedTemplateExpression":
      return isTestFunction(node.tag, depth + 1);
    default:
      return false;
  }
}
