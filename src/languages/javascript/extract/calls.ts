import type { Argument, CallExpression, NewExpression } from "oxc-parser";
import { type CallArguments, type ReferenceKind, SymbolFlag } from "../../facts.ts";
import type { Draft } from "../../shared/drafts.ts";
import { resultOfCall } from "./built-in-methods.ts";
import { addModuleImport } from "./commonjs.ts";
import type { Context } from "./context.ts";
import { walkFunction } from "./functions.ts";
import { noteCondition, noteExistenceTest } from "./narrowing.ts";
import { isFunction, requiredSpecifier } from "./syntax.ts";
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
  const called = context.file.expression(callee, context, kind, passed);
  if (node.type === "NewExpression" || !node.optional) context.file.facts.addUse("call", callee, called);
  const typeArguments = walkTypeArguments(node.typeArguments, context);
  const name = called.op === "member" || called.op === "name" ? called.name : "";
  if (name.startsWith("assert") || name === "invariant") {
    for (const argument of node.arguments)
      if (argument.type !== "SpreadElement") noteCondition(argument, context);
    noteCondition(node, context);
  } else if (node.arguments[0]?.type === "ThisExpression" && /^(?:assign|definePropert)/.test(name))
    markDynamic(context);
  for (const argument of node.arguments) {
    if (called.op === "member" && isFunction(argument) && VISITS_ELEMENTS.has(name)) {
      walkFunction(argument, context, { firstArgument: { op: "element", of: called.of } });
    } else walkArgument(argument, context);
  }
  if (node.type === "NewExpression" && called.op === "name" && !context.file.ownTypeNames.has(name)) {
    const generic = builtinGeneric(name, typeArguments);
    if (generic) return generic;
  }
  return resultOfCall(called, context.file);
}

export function walkArgument(node: Argument, context: Context): Draft {
  if (node.type !== "SpreadElement") return context.file.expression(node, context);
  return { op: "iterated", of: context.file.expression(node.argument, context) };
}

/** A JavaScript class that sets properties by computed names may have any member. */
export function markDynamic({ receiver, file }: Context): void {
  if (receiver.class && !file.isTyped) receiver.class.flags |= SymbolFlag.dynamic;
}
