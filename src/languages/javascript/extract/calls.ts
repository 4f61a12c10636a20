import type { Argument, CallExpression, NewExpression } from "oxc-parser";
import { type CallArguments, type ReferenceKind, SymbolFlag } from "../../../model/facts.ts";
import { type Draft, bindingsOf } from "../../../syntax/drafts.ts";
import { resultOfCall } from "./built-in-methods.ts";
import { addModuleImport } from "./commonjs.ts";
import { type Context, addReference } from "./context.ts";
import { detail, expect } from "./details.ts";
import { walkFunction } from "./functions.ts";
import { noteCondition, noteExistenceTest, subjectOf } from "./narrowing.ts";
import { isFunction, requiredSpecifier, stringValue } from "./syntax.ts";
import { walkTypeArguments } from "./types.ts";
import { builtinGeneric } from "./values.ts";

/** Methods of arrays and sets that hand each element to their callback. */
const VISITS_ELEMENTS = new Set(
  "forEach map flatMap filter find findLast findIndex some every sort toSorted".split(" "),
);
const PLAIN_ARGUMENTS = Array.from({ length: 8 }, (_, positional): CallArguments => ({ positional }));

export function walkCall(node: CallExpression | NewExpression, context: Context, kind: ReferenceKind): Draft {
  const { callee } = node;
  const specifier = requiredSpecifier(node);
  if (specifier !== undefined) return addModuleImport(context, node, specifier);
  let positional = 0;
  for (const argument of node.arguments) if (argument.type !== "SpreadElement") positional++;
  const passed =
    positional < node.arguments.length
      ? { positional, spread: true }
      : (PLAIN_ARGUMENTS[positional] ?? { positional });
  if (node.type === "CallExpression" && node.optional && !context.file.isTyped)
    noteExistenceTest(callee, context);
  const calleeStart = context.file.isDetailed ? startOfUnnamedCallee(node, context) : undefined;
  const called = context.file.expression(
    callee,
    context,
    kind,
    calleeStart === undefined ? passed : undefined,
  );
  if (calleeStart !== undefined) {
    const written = callee.type === "Identifier" ? callee.name : "function";
    const isGuarded = context.tested.has(written) || context.tested.has(`${subjectOf(callee)}.`);
    const term = detail({ is: "callee" }, [called]);
    addReference(context, "call", written, calleeStart, term, passed, isGuarded || undefined);
  }
  if (node.type === "NewExpression" || !node.optional) context.file.facts.addUse("call", callee, called);
  const typeArguments = walkTypeArguments(node.typeArguments, context);
  const name = called.op === "member" || called.op === "name" ? called.name : "";
  if (name.startsWith("assert") || name === "invariant") {
    for (const argument of node.arguments)
      if (argument.type !== "SpreadElement") noteCondition(argument, context);
    noteCondition(node, context);
  } else if (node.arguments[0]?.type === "ThisExpression" && /^(?:assign|definePropert)/.test(name))
    markDynamic(context);
  const result = context.file.isDetailed
    ? walkArgumentsInDetail(node, context, [called, ...typeArguments], passed)
    : undefined;
  for (const argument of result ? [] : node.arguments) {
    if (called.op === "member" && isFunction(argument) && VISITS_ELEMENTS.has(name)) {
      walkFunction(argument, context, { firstArgument: { op: "element", of: called.of } });
    } else walkArgument(argument, context);
  }
  if (node.type === "NewExpression" && called.op === "name" && !context.file.ownTypeNames.has(name)) {
    const generic = builtinGeneric(name, typeArguments);
    if (generic) return generic;
  }
  return result ?? resultOfCall(called, context.file);
}

/** Where a call is reported that no reference to a name stands for: of a local, an element or a result. */
function startOfUnnamedCallee(
  { callee, typeArguments }: CallExpression | NewExpression,
  { scope }: Context,
): number | undefined {
  if (callee.type === "CallExpression") return callee.end;
  if (callee.type === "MemberExpression")
    return callee.computed && stringValue(callee.property) === undefined ? callee.end : undefined;
  if (callee.type !== "Identifier") return undefined;
  // Type arguments may put many lines between the name and the arguments.
  if (typeArguments) return typeArguments.end;
  const isLocal = bindingsOf(scope.use(callee.name, callee.start, "value")).some((each) => each.isLocal);
  return isLocal ? callee.start : undefined;
}

/** Returns the call's result. What an argument is expected to be depends on those before it alone. */
function walkArgumentsInDetail(
  node: CallExpression | NewExpression,
  context: Context,
  operands: Draft[],
  passed: CallArguments,
): Draft {
  const call = { typeArguments: operands.length - 1, passed };
  let isPlaced = true;
  for (const argument of node.arguments) {
    if (argument.type === "SpreadElement") isPlaced = false;
    else if (isPlaced) expect(argument, context, () => detail({ is: "expected", ...call }, operands));
    const value = walkArgument(argument, context);
    if (isPlaced) operands.push(value);
  }
  return detail({ is: "result", ...call }, operands);
}

export function walkArgument(node: Argument, context: Context): Draft {
  if (node.type !== "SpreadElement") return context.file.expression(node, context);
  return { op: "iterated", of: context.file.expression(node.argument, context) };
}

/** A JavaScript class that sets properties by computed names may have any member. */
export function markDynamic({ receiver, file }: Context): void {
  if (receiver.class && !file.isTyped) receiver.class.flags |= SymbolFlag.dynamic;
}
