// Statements that define a symbol by assigning to a property: exports, prototypes and static members.
import type { AssignmentExpression, CallExpression, Expression, ExpressionStatement, Node } from "oxc-parser";
import { SymbolFlag } from "../../../model/facts.ts";
import { type Draft, type SymbolDraft, bindingsOf, declared, instance } from "../../../syntax/drafts.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import { addCommonJsExport, addModuleImport, isExportsObject, isModuleExports } from "./commonjs.ts";
import type { Context, Name } from "./context.ts";
import { defineValue, walkExportedName, walkObject } from "./objects.ts";
import {
  dottedName,
  isFunction,
  objectLiteralIn,
  requiredSpecifier,
  stringValue,
  withoutParentheses,
} from "./syntax.ts";
import { anyOf, atLeast } from "./values.ts";

/** Returns false, having walked nothing, where the assignment defines no symbol. */
export function defineByAssignment(
  node: AssignmentExpression,
  statement: ExpressionStatement,
  context: Context,
): boolean {
  const { left } = node;
  const { value: right, aliases } = withoutAliases(node);
  if (node.operator !== "=") return false;
  if (left.type === "Identifier") {
    // `exports = module.exports = value`
    const isChain = right.type === "AssignmentExpression" && isModuleExports(right.left, context);
    return isChain && isExportsObject(left, context) && defineByAssignment(right, statement, context);
  }
  if (left.type !== "MemberExpression" || left.computed) return false;
  const { object, property } = left;
  if (object.type === "ThisExpression") return defineOwnMethod(property, node.right, statement, context);
  if (isModuleExports(left, context)) {
    const isChain = right.type === "AssignmentExpression" && isExportsObject(right.left, context);
    defineModuleValue(
      isChain ? right.right : right,
      { name: "module.exports", start: left.start },
      statement,
      context,
    );
    return true;
  }
  if (isExportsObject(object, context)) return defineExport(property, aliases, right, statement, context);
  const literal = objectLiteralIn(right);
  if (literal === right && definePrototypeMembers(left, literal, context)) return true;

  const prototypeOwner = ownerOfPrototype(object);
  const owner = prototypeOwner ?? (object.type === "Identifier" ? object : undefined);
  if (!owner || property.name === "prototype" || property.name === "constructor") return false;
  // Where a type declares the member, the assignment is a use of it.
  const target = context.file.isTyped
    ? bindingsOf(context.scope.use(owner.name, owner.start, "value"))[0]?.term
    : undefined;
  if (
    context.file.isTyped &&
    (prototypeOwner || target?.op !== "declared" || target.symbol.kind !== "function" || target.symbol.holds)
  )
    return false;
  const isRoutine = isFunction(withoutParentheses(right));
  if (prototypeOwner ? !isRoutine && !context.container : !takesStaticMember(owner, isRoutine, context))
    return false;
  const ownerTerm = context.file.expression(owner, context);
  const self = atLeast(prototypeOwner ? instance(ownerTerm) : ownerTerm);
  const flags = prototypeOwner ? 0 : SymbolFlag.static;
  const symbol = defineValue(
    context,
    { name: property, range: statement, flags, kind: "field", receiver: { self } },
    right,
  );
  symbol.owner = owner.name;
  for (const alias of aliases) addAlias(alias, symbol, context);
  return true;
}

/** In `a.get = a.header = function () {}`, `header` is an alias. */
function withoutAliases({ left, right }: AssignmentExpression): { value: Expression; aliases: Name[] } {
  const aliases: Name[] = [];
  let value = right;
  while (
    left.type === "MemberExpression" &&
    value.type === "AssignmentExpression" &&
    value.operator === "="
  ) {
    const target = value.left;
    if (
      target.type !== "MemberExpression" ||
      target.computed ||
      dottedName(target.object) !== dottedName(left.object)
    )
      break;
    aliases.push(target.property);
    value = value.right;
  }
  return isFunction(value) ? { value, aliases } : { value: right, aliases: [] };
}

/** The same definition under another name. */
function addAlias({ name, start }: Name, symbol: SymbolDraft, { file }: Context): SymbolDraft {
  symbol.flags |= SymbolFlag.sharesStatement;
  return file.facts.addSymbol({ ...symbol, name, nameStart: start });
}

/** Handles `Object.assign(Owner.prototype, {…})`, and the `__esModule` mark of compiled modules. */
export function defineByCall(node: CallExpression, context: Context): boolean {
  const [target, source] = node.arguments;
  if (target?.type !== "MemberExpression" && target?.type !== "Identifier") return false;
  if (stringValue(source) === "__esModule") return isExportsObject(target, context);
  const owner = ownerOfPrototype(target);
  if (!owner || dottedName(node.callee) !== "Object.assign") return false;
  context.file.expression(node.callee, context, "call", { positional: node.arguments.length });
  const self = atLeast(instance(context.file.expression(owner, context)));
  for (const argument of node.arguments.slice(1)) {
    if (argument.type === "ObjectExpression") walkObject(argument, context, { self, owner: owner.name });
    else {
      context.file.expression(argument.type === "SpreadElement" ? argument.argument : argument, context);
      // A mixin brings members that this file does not show.
      const term = bindingsOf(context.scope.use(owner.name, owner.start, "value"))[0]?.term;
      if (term?.op === "declared") term.symbol.flags |= SymbolFlag.dynamic;
    }
  }
  return true;
}

/** In a JavaScript constructor, `this.run = function () {…}` defines a method. */
function defineOwnMethod(
  name: Name & Node,
  value: Expression,
  statement: ExpressionStatement,
  context: Context,
): boolean {
  const { receiver } = context;
  const { takenNames, class: parent } = receiver;
  if (
    !receiver.isConstructor ||
    !takenNames ||
    !parent ||
    name.type !== "Identifier" ||
    takenNames.has(name.name)
  )
    return false;
  takenNames.add(name.name);
  if (!isFunction(value)) return false;
  const definition = {
    name,
    range: statement,
    flags: 0,
    kind: "field",
    receiver: { ...receiver, isConstructor: false },
  } as const;
  context.file.classMembers
    .get(parent)
    ?.set(name.name, defineValue({ ...context, parent }, definition, value));
  return true;
}

type Identifier = Extract<Expression, { type: "Identifier" }>;

function ownerOfPrototype(node: Node): Identifier | undefined {
  if (node.type !== "MemberExpression" || node.computed || node.property.name !== "prototype")
    return undefined;
  return node.object.type === "Identifier" ? node.object : undefined;
}

function definePrototypeMembers(
  target: Node,
  literal: Extract<Expression, { type: "ObjectExpression" }>,
  context: Context,
): boolean {
  const owner = ownerOfPrototype(target);
  if (!owner) return false;
  const self = atLeast(instance(context.file.expression(owner, context)));
  walkObject(literal, context, { self, owner: owner.name });
  return true;
}

/** TypeScript lets only functions gain properties by assignment. */
function takesStaticMember(owner: Name, isRoutine: boolean, context: Context): boolean {
  const term = context.container && bindingsOf(context.scope.use(owner.name, owner.start, "value"))[0]?.term;
  if (term?.op !== "declared") return false;
  const { kind } = term.symbol;
  return kind === "function" || (!context.file.isTyped && (kind === "class" || isRoutine));
}

function defineModuleValue(
  node: Expression,
  name: Name,
  statement: ExpressionStatement,
  context: Context,
): void {
  const { facts } = context.file;
  const value = withoutParentheses(node);
  const specifier = requiredSpecifier(value);
  let term: Draft;
  if (specifier !== undefined) {
    term = addModuleImport(context, statement, specifier);
  } else if (value.type === "Identifier") {
    term = walkExportedName(name, value, context);
  } else {
    const id = value.type === "FunctionExpression" || value.type === "ClassExpression" ? value.id : null;
    const onExport = (exported: string, exportedTerm: Draft): void =>
      addCommonJsExport(exported, exportedTerm, context);
    const definition = {
      name: id ?? name,
      range: statement,
      flags: SymbolFlag.exported,
      kind: "variable",
      onExport,
    } as const;
    const symbol = defineValue(context, definition, node);
    const literal = objectLiteralIn(value);
    // Every name of a plain literal is known, so importing another is a mistake.
    const isClosed = literal?.properties.every(
      (property) => property.type === "Property" && !property.computed,
    );
    if (isClosed) symbol.holds = { op: "builtin", name: "Object" };
    term = declared(symbol);
  }
  facts.module.value = facts.module.value ? anyOf([facts.module.value, term]) : term;
}

function defineExport(
  name: Name,
  aliases: readonly Name[],
  node: Expression,
  statement: ExpressionStatement,
  context: Context,
): boolean {
  const value = withoutParentheses(node);
  // Compilers announce their exports with `exports.a = exports.b = void 0`.
  if (
    value.type === "AssignmentExpression" ||
    (value.type === "UnaryExpression" && value.operator === "void")
  )
    return false;
  if (value.type === "Identifier") {
    addCommonJsExport(
      name.name,
      value.name === "undefined" ? UNKNOWN : walkExportedName(name, value, context),
      context,
    );
  } else {
    const definition = { name, range: statement, flags: SymbolFlag.exported, kind: "variable" } as const;
    const symbol = defineValue(context, definition, node);
    for (const each of [symbol, ...aliases.map((alias) => addAlias(alias, symbol, context))])
      addCommonJsExport(each.name, declared(each), context);
  }
  return true;
}
