import type {
  AccessorProperty,
  Class,
  Decorator,
  MethodDefinition,
  ParamPattern,
  PropertyDefinition,
} from "oxc-parser";
import { groupBy } from "../../../base/collections.ts";
import { SymbolFlag } from "../../../model/facts.ts";
import {
  type Draft,
  Scope,
  type SymbolDraft,
  applied,
  declared,
  instance,
  member,
} from "../../../syntax/drafts.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import {
  type Context,
  type FieldAssignment,
  type Receiver,
  addReference,
  addSymbol,
  inSymbol,
  setBody,
} from "./context.ts";
import { expectLater } from "./expected.ts";
import { accessorFlag, addOverloadable, walkFunction } from "./functions.ts";
import { documentedType } from "./jsdoc.ts";
import { defineValue } from "./objects.ts";
import { bindLocal } from "./patterns.ts";
import { bindTypeParameters } from "./signatures.ts";
import { nameOfKey, skipTrivia } from "./syntax.ts";
import { describeByType, walkTypeArguments, walkTypeMembers, walkTypeName } from "./types.ts";
import { anyOf, atLeast } from "./values.ts";

/** A class expression that is bound to no name is a symbol only if it has a name of its own. */
export function walkClass(node: Class, outer: Context, given: SymbolDraft | undefined): Draft {
  const { file } = outer;
  const symbol = given ?? (node.id ? addSymbol(outer, "class", node.id, node, 0) : undefined);
  const term = symbol ? declared(symbol) : UNKNOWN;
  const scope = new Scope(outer.scope);
  const context: Context = { ...outer, scope, parent: symbol ?? outer.parent, container: undefined };
  if (node.type === "ClassExpression" && node.id) {
    if (node.id.name !== symbol?.name) bindLocal(scope, node.id.name, term, true);
    else scope.bind(node.id.name, { term });
    if (node.id.name !== symbol?.name)
      scope.bind(node.id.name, { term: instance(term), isLocal: true, space: "type" });
    else if (node.id.start !== symbol.nameStart)
      addReference(context, "write", node.id.name, node.id.start, term);
  }
  walkDecorators(node.decorators, outer, symbol);
  const variables = bindTypeParameters(node.typeParameters, context, symbol?.name);
  if (symbol && variables.length > 0) symbol.typeParameters = variables;
  const base = node.superClass ? file.expression(node.superClass, context, "extends") : undefined;
  const baseArguments = walkTypeArguments(node.superTypeArguments, context);
  const bases = base ? [applied(base, baseArguments)] : [];
  for (const implemented of node.implements ?? []) {
    const type = walkTypeName(implemented.expression, context, "extends", "type");
    bases.push(applied(type, walkTypeArguments(implemented.typeArguments, context)));
  }
  if (symbol) {
    setBody(context, symbol, node.body);
    if (bases.length > 0) symbol.bases = bases;
  }

  const fieldAssignments: FieldAssignment[] | undefined = symbol && !file.isTyped ? [] : undefined;
  const takenNames =
    fieldAssignments &&
    new Set(
      node.body.body.flatMap((element) =>
        "key" in element && !element.static
          ? (nameOfKey(element.key, element.computed, file.text)?.name ?? [])
          : [],
      ),
    );
  const ofInstance: Receiver = {
    takenNames,
    self: applied(instance(term), variables),
    base: { op: "super", of: term },
    class: symbol,
    fieldAssignments,
  };
  const ofClass: Receiver = { self: term, base, class: symbol, fieldAssignments, isStatic: true };
  const members = new Map<string, SymbolDraft>();
  if (symbol) file.classMembers.set(symbol, members);
  for (const element of node.body.body) {
    if (element.type === "TSIndexSignature") walkTypeMembers([element], context, symbol);
    else if (element.type === "StaticBlock") {
      const blockScope = new Scope(scope);
      file.statements(element.body, {
        ...context,
        scope: blockScope,
        functionScope: blockScope,
        receiver: ofClass,
      });
    } else {
      const receiver = element.static ? ofClass : ofInstance;
      const added = walkElement(element, { ...context, receiver }, symbol !== undefined);
      if (added) members.set(memberKey(added.name, element.static), added);
    }
  }
  if (fieldAssignments) addAssignedFields(fieldAssignments, members, context);
  return term;
}

function memberKey(name: string, isStatic: boolean | undefined): string {
  return isStatic ? `static ${name}` : name;
}

function walkElement(
  node: MethodDefinition | PropertyDefinition | AccessorProperty,
  context: Context,
  hasSymbol: boolean,
): SymbolDraft | undefined {
  const { file } = context;
  const { key } = node;
  if (node.computed && key.type !== "PrivateIdentifier") file.expression(key, context);
  const name = hasSymbol ? nameOfKey(key, node.computed, file.text) : undefined;
  const isPrivate = key.type === "PrivateIdentifier" || node.accessibility === "private";
  const flags = (node.static ? SymbolFlag.static : 0) | (isPrivate ? SymbolFlag.private : 0);
  if ("kind" in node) {
    const isConstructor = node.kind === "constructor";
    const allFlags = flags | accessorFlag(node.kind) | (isConstructor ? SymbolFlag.constructor : 0);
    const symbol = name && addOverloadable(context, "method", name, node, allFlags, node.value.body !== null);
    walkDecorators(node.decorators, context, symbol);
    walkFunction(node.value, context, {
      symbol,
      start: node.start,
      receiver: isConstructor ? { ...context.receiver, isConstructor } : context.receiver,
      onParameter:
        isConstructor && hasSymbol
          ? (parameter, value) => addParameterProperty(parameter, value, context)
          : undefined,
    });
    if (symbol && isConstructor) symbol.returns = context.receiver.self;
    return symbol;
  }
  let symbol: SymbolDraft | undefined;
  const expected = node.value && node.typeAnnotation ? expectLater(node.value, context) : undefined;
  if (name && node.value) {
    symbol = defineValue(
      context,
      { name, range: node, flags, kind: "field", receiver: context.receiver, isOpaque: true },
      node.value,
    );
  } else if (name) {
    symbol = addSymbol(
      context,
      "field",
      name,
      node,
      flags | (node.type.startsWith("TSAbstract") ? SymbolFlag.declaration : 0),
    );
    symbol.holds = documentedType(context, node.start);
  } else if (node.value) file.expression(node.value, context);
  walkDecorators(node.decorators, context, symbol);
  const type = node.typeAnnotation?.typeAnnotation;
  const holds =
    type && file.type(type, inSymbol(context, symbol), symbol?.kind === "field" ? symbol : undefined);
  if (holds) expected?.fill(holds);
  if (symbol && holds) describeByType(symbol, type, holds);
  return symbol;
}

function walkDecorators(
  decorators: readonly Decorator[],
  context: Context,
  symbol: SymbolDraft | undefined,
): void {
  const last = decorators.at(-1);
  if (!last) return;
  const terms = decorators.map(({ expression }) => context.file.expression(expression, context, "call"));
  if (!symbol) return;
  symbol.decorators = terms;
  // TypeScript lets no decorator change a signature.
  if (!context.file.isTyped) symbol.flags |= SymbolFlag.wrapped;
  symbol.header = { start: skipTrivia(context.file.text, last.end), end: symbol.header.end };
}

function addParameterProperty(node: ParamPattern, value: Draft, context: Context): void {
  if (node.type !== "TSParameterProperty") return;
  const { parameter } = node;
  const id = parameter.type === "AssignmentPattern" ? parameter.left : parameter;
  if (id.type !== "Identifier") return;
  const flags = SymbolFlag.implicit | (node.accessibility === "private" ? SymbolFlag.private : 0);
  const start = Math.min(node.start, node.decorators[0]?.start ?? node.start);
  const symbol = addSymbol(context, "field", id, { start, end: node.end }, flags);
  symbol.holds = value;
  if (context.parent) context.file.classMembers.get(context.parent)?.set(id.name, symbol);
  if (parameter.type === "AssignmentPattern") setBody(context, symbol, parameter.right);
}

/** A field that no member declares is defined by its first assignment, in the constructor if it has one there. */
function addAssignedFields(
  assignments: readonly FieldAssignment[],
  members: Map<string, SymbolDraft>,
  context: Context,
): void {
  const groups = groupBy(assignments, ({ name, receiver }) => memberKey(name, receiver.isStatic));
  for (const [key, group] of groups) {
    const statedType = group.find((assignment) => assignment.statedType)?.statedType;
    // Code outside the class may assign anything to a field that starts out empty.
    const values = group.map(({ value }) => value);
    const assigned = values.every(({ op }) => op === "nothing") ? UNKNOWN : atLeast(anyOf(values));
    const existing = members.get(key);
    const defining = existing
      ? undefined
      : (group.find(({ receiver }) => receiver.isConstructor) ?? group[0]);
    if (defining) {
      const { name, nameStart, statement, receiver } = defining;
      const flags = SymbolFlag.implicit | (receiver.isStatic ? SymbolFlag.static : 0);
      const symbol = addSymbol(context, "field", { name, start: nameStart }, statement, flags);
      setBody(context, symbol, defining.valueSpan);
      symbol.holds = statedType ?? assigned;
      members.set(key, symbol);
    } else if (existing?.kind === "field") {
      existing.holds = statedType ?? (existing.holds ? anyOf([existing.holds, assigned]) : assigned);
    }
    for (const assignment of group) {
      const { name, nameStart, receiver } = assignment;
      if (assignment !== defining)
        addReference(context, "write", name, nameStart, member(receiver.self, name));
    }
  }
}
