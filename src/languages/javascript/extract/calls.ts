import type { Argument, CallExpression, NewExpression } from "oxc-parser";
import { type CallArguments, type ReferenceKind, SymbolFlag } from "../../../model/facts.ts";
import { type Draft, applied, bindingsOf, expectedArgument } from "../../../syntax/drafts.ts";
import { NOTHING, UNKNOWN } from "../../../model/terms.ts";
import { addModuleImport } from "./commonjs.ts";
import type { Context } from "./context.ts";
import { expect, takesExpectation } from "./expected.ts";
import { noteCondition, noteExistenceTest, subjectOf } from "./conditions.ts";
import { isFunction, requiredSpecifier, stringValue } from "./syntax.ts";
import { walkTypeArguments } from "./types.ts";
import { anyOf, arrayOf, builtinGeneric } from "./values.ts";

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
  const calleeStart = context.file.isTyped ? startOfUnnamedCallee(node, context) : undefined;
  const called = context.file.expression(
    callee,
    context,
    kind,
    calleeStart === undefined ? passed : undefined,
  );
  if (calleeStart !== undefined) {
    const subject = subjectOf(callee) ?? "";
    const guarded = context.tested.has(subject) || context.tested.has(`${subject}.`) || undefined;
    // A bare name would be dropped as local.
    const term = anyOf([called, NOTHING]);
    const call = { kind: "call", name: "", start: calleeStart, term, arguments: passed } as const;
    context.file.facts.addReference({ ...call, tentative: true, guarded });
  }
  if (node.type === "NewExpression" || !node.optional) context.file.facts.addUse("call", callee, called);
  const typeArguments = walkTypeArguments(node.typeArguments, context);
  const name = called.op === "member" || called.op === "name" ? called.name : "";
  if (name.startsWith("assert") || name === "invariant") {
    for (const argument of node.arguments)
      if (argument.type !== "SpreadElement") noteCondition(argument, context);
    noteCondition(node, context);
  } else if (node.type === "CallExpression" && /^\$?is[A-Z]/.test(name)) {
    // Its result may be kept for a later test, or given to an assertion of any name.
    noteCondition(node, context);
  } else if (node.arguments[0]?.type === "ThisExpression" && /^(?:assign|definePropert)/.test(name))
    markDynamic(context);
  const of = applied(called, typeArguments);
  const isAll =
    name === "all" && called.op === "member" && called.of.op === "name" && called.of.name === "Promise";
  if (isAll && node.arguments[0]) return { op: "promise", of: walkAwaitedItems(node.arguments[0], context) };
  const args = walkArguments(node.arguments, context, of, passed);
  if (node.type === "NewExpression" && called.op === "name" && !context.file.ownTypeNames.has(name)) {
    const generic = builtinGeneric(name, typeArguments);
    if (generic) return generic;
  }
  return { op: "call", of, args, passed };
}

/** Its declaration maps a tuple, which no term can say. */
function walkAwaitedItems(list: Argument, context: Context): Draft {
  const awaited = (of: Draft): Draft => ({ op: "awaited", of });
  return list.type === "ArrayExpression" &&
    list.elements.every((each) => each && each.type !== "SpreadElement")
    ? { op: "tuple", items: list.elements.map((each) => awaited(walkArgument(each as Argument, context))) }
    : arrayOf(awaited({ op: "iterated", of: walkArgument(list, context) }));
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

/** What is expected of a literal or a lambda depends on the plain arguments, and on those of its kind before it. */
function walkArguments(
  nodes: readonly Argument[],
  context: Context,
  callee: Draft,
  passed: CallArguments,
): Draft[] {
  const placed = passed.spread ? nodes.findIndex(({ type }) => type === "SpreadElement") : nodes.length;
  const args = nodes.map((node) => (takesExpectation(node) ? UNKNOWN : walkArgument(node, context)));
  args.length = placed;
  for (const takesLambdas of [false, true]) {
    for (const [index, node] of nodes.entries()) {
      if (isFunction(node) !== takesLambdas || !takesExpectation(node)) continue;
      if (index < placed) expect(node, context, () => expectedArgument(callee, passed, args, index));
      const value = walkArgument(node, context);
      if (index < placed) args[index] = value;
    }
  }
  return args;
}

export function walkArgument(node: Argument, context: Context): Draft {
  if (node.type !== "SpreadElement") return context.file.expression(node, context);
  return { op: "iterated", of: context.file.expression(node.argument, context) };
}

/** A JavaScript class that sets properties by computed names may have any member. */
export function markDynamic({ receiver, file }: Context): void {
  if (receiver.class && !file.isTyped) receiver.class.flags |= SymbolFlag.dynamic;
}
