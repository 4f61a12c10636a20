import { type Parameter, SymbolFlag, hasFlag, isTypeKind } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, declared, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { CONSTRUCTOR } from "../../syntax/walker/calls.ts";
import { declare, inherit } from "../../syntax/walker/declarations.ts";
import type { Declaration, Description } from "../../syntax/walker/description.ts";
import { addParameter, declareLocal } from "../../syntax/walker/locals.ts";
import type { Rules } from "../../syntax/walker/rule.ts";
import type { Selector } from "../../syntax/walker/selectors.ts";
import { addSymbol, setBody } from "../../syntax/walker/symbols.ts";
import { anyOf, collectionOf, typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";

export const TYPES = "user_type,nullable_type,function_type,parenthesized_type,non_nullable_type";
const BASES = ["", "constructor_invocation/", "explicit_delegation/"]
  .map((around) => `delegation_specifiers/*/${around}user_type`)
  .join("|");
const CLASS_PARAMETERS = "primary_constructor/class_parameters/class_parameter";
const IS_PROPERTY = "val|var";
const TEST = "modifiers/annotation~^@(?:[\\w.]+\\.)?(?:Parameterized|Repeated)?Test\\b";

const afterColon: Selector = (node) => {
  const next = node.childOfType(":")?.sibling(1);
  return next?.type === "type_modifiers" ? next.sibling(1) : next;
};
const receiverOf = (node: SyntaxNode): SyntaxNode | undefined => node.childOfType(".")?.sibling(-1);

/** Within an extension, `this` and bare names are the receiver's. */
export function receive(walk: Walk, receiver: Draft): void {
  walk.scope.self = receiver;
  inherit(walk);
  // Locals stay locals, although the region now has a `self`.
  walk.scope.parameters ??= [];
}

function enterMember(walk: Walk, symbol: SymbolDraft, node: SyntaxNode): void {
  const receiver = receiverOf(node);
  if (receiver) receive(walk, (symbol.receiver = walk.type(receiver)));
  if (node.type === "property_declaration" && !walk.pick(node, "getter|setter"))
    bindPlainParameters(walk, node);
}

/** In an initializer, a constructor's parameter hides the property of its name. */
function bindPlainParameters(walk: Walk, initializer: SyntaxNode): void {
  for (const parameter of walk.pickAll(initializer, `../../${CLASS_PARAMETERS}`)) {
    const name = parameter.childOfType("identifier");
    if (name && !walk.pick(parameter, IS_PROPERTY)) walk.bindLocal(name, UNKNOWN, 0);
  }
}

/** A type's header sees its nested types, and the members of its own and its bases' companions. */
function showToHeader({ scope: body }: Walk, type: SymbolDraft): void {
  body.outer?.fallbacks.push((query) => {
    const shown = body
      .visible(query)
      .map(({ term }) => term)
      .filter(
        (term) => term.op === "declared" && (isTypeKind(term.symbol.kind) || hasFlag(term.symbol, "static")),
      );
    return shown.length > 0 ? anyOf(shown) : undefined;
  });
  if (type.bases)
    body.outer?.lastResorts.push(({ name, space, at }) =>
      space !== "type" && at < (type.body?.start ?? type.end) ? member(declared(type), name) : undefined,
    );
}

const TYPE: Omit<Declaration, "kind"> = {
  bases: BASES,
  body: "class_body|enum_class_body",
  space: "any",
  enter(walk, symbol) {
    for (const [name, bindings] of walk.scope.outer?.entries() ?? [])
      for (const binding of bindings) if (!binding.isLocal) walk.scope.bind(name, binding);
    showToHeader(walk, symbol);
    // An enum inherits `name` and `entries`.
    if (!symbol.bases && symbol.kind === "enum") inherit(walk);
  },
};

/** `enterMember` visits the receiver. */
const refine: NonNullable<Declaration["refine"]> = (walk, _, node) => {
  const receiver = receiverOf(node);
  if (receiver) walk.passOver(receiver);
};

const FUNCTION: Omit<Declaration, "kind"> = {
  type: afterColon,
  body: "function_body/block",
  value: "function_body/>=",
  refine,
  enter: enterMember,
};

const PROPERTY: Declaration = {
  kind: (walk, node) => (walk.pick(node, "modifiers/*=const") ? "constant" : "variable"),
  name: "variable_declaration/identifier",
  type: `variable_declaration/*:${TYPES}`,
  value: ">=",
  body: "property_delegate|getter|setter",
  refine(walk, symbol, node) {
    refine(walk, symbol, node);
    walk.facts.addDefaultValue(walk.pick(node, ">="));
  },
  enter: enterMember,
};

export const SYMBOLS: Description["symbols"] = {
  class_declaration: [
    { when: "interface", kind: "interface", ...TYPE },
    { when: "modifiers/*=enum", kind: "enum", ...TYPE },
    { kind: "class", ...TYPE },
  ],
  object_declaration: { kind: "class", ...TYPE },
  type_alias: { kind: "type", name: "identifier", type: ">=", space: "any" },
  function_declaration: [
    { when: TEST, kind: "test", ...FUNCTION },
    { kind: "function", ...FUNCTION },
  ],
  secondary_constructor: {
    kind: "method",
    name: "constructor",
    title: CONSTRUCTOR,
    body: "block",
    flags: SymbolFlag.constructor,
  },
};

/** An override keeps the default values of its base, without writing them. */
function parameterOf(
  walk: Walk,
  node: SyntaxNode,
  value: SyntaxNode | undefined,
  isRest: boolean,
): Parameter {
  const isInherited = walk.pick(node, "../../modifiers/*=override,actual") !== undefined;
  walk.facts.addDefaultValue(value);
  return {
    name: walk.textOf(node.childOfType("identifier") ?? node),
    passed: isRest ? "rest" : "either",
    optional: value !== undefined || isInherited || undefined,
  };
}

export const DECLARATIONS: Rules = {
  property_declaration(walk, node) {
    const pattern = node.childOfType("multi_variable_declaration");
    if (!pattern && !walk.isInRoutine) return void declare(walk, node, PROPERTY);
    declareLocal(walk, node, {
      ...PROPERTY,
      name: pattern ? "multi_variable_declaration/*/identifier" : PROPERTY.name,
    });
  },

  parameter(walk, node) {
    const [name, type] = [node.childOfType("identifier"), walk.pick(node, afterColon)];
    const siblings = node.parent?.children ?? [];
    const value = siblings[siblings.indexOf(node) + 1]?.type === "=" ? node.sibling(1) : undefined;
    const isRest = walk.pick(node, "-:parameter_modifiers~vararg") !== undefined;
    const term = walk.type(type);
    if (node.parent?.type !== "function_value_parameters") return;
    addParameter(walk, parameterOf(walk, node, value, isRest), term);
    if (name) walk.bindLocal(name, isRest ? collectionOf(term) : term);
  },

  primary_constructor(walk, node) {
    const type = walk.enclosing;
    const written = walk.pickAll(node, "class_parameters/class_parameter");
    const parameters = written.map((each) =>
      parameterOf(walk, each, walk.pick(each, ">="), !!walk.pick(each, "modifiers~vararg")),
    );
    if (type) type.parameterLists = [parameters];
    // Where each parameter is a property, a call's keywords name the properties.
    if (
      written.some((each) => !walk.pick(each, IS_PROPERTY)) ||
      walk.pick(node, "../*/secondary_constructor")
    ) {
      const symbol = addSymbol(walk, "method", node, node, CONSTRUCTOR);
      symbol.flags = SymbolFlag.constructor | SymbolFlag.sharesStatement;
      symbol.parameterLists = [parameters];
    }
    for (const each of written) {
      const parts = { name: "identifier", type: afterColon, value: ">=" };
      if (!walk.pick(each, IS_PROPERTY)) declareLocal(walk, each, parts);
      else {
        const field = declare(walk, each, { ...parts, kind: "field" });
        if (field?.holds && walk.pick(each, "modifiers~vararg")) field.holds = collectionOf(field.holds);
      }
    }
  },

  anonymous_initializer: (walk, node) =>
    walk.inScope((region) => {
      region.parameters = [];
      bindPlainParameters(walk, node);
      walk.visitChildren(node);
    }),

  "getter setter": (walk, node) =>
    walk.inScope((region) => {
      region.parameters = [];
      region.bind("field", { term: UNKNOWN, isLocal: true });
      const name = node.childOfType("identifier");
      if (name) walk.bindLocal(name, UNKNOWN);
      walk.visitAround(node, [name]);
    }),

  // Its members count as the class's own, which is how callers write them.
  companion_object(walk, node) {
    const [type, body] = [walk.enclosing, node.childOfType("class_body")];
    const name = node.field("name");
    if (!type) return walk.visitChildren(node);
    const symbol = addSymbol(walk, "constant", name ?? node, node, name ? undefined : "Companion");
    setBody(walk, symbol, body);
    symbol.flags = SymbolFlag.static | SymbolFlag.exported;
    symbol.holds = declared(type);
    walk.scope.bind(symbol.name, { term: declared(symbol) });
    if (node.childOfType("delegation_specifiers")) {
      type.flags |= SymbolFlag.dynamic;
      walk.scope.lastResorts.push(() => UNKNOWN);
    }
    walk.visitChildren(node, name);
  },

  enum_entry(walk, node) {
    walk.facts.addDefaultValue(node.childOfType("value_arguments"));
    const { self } = walk;
    const enter = (): void => {
      if (node.childOfType("class_body")) anonymous(walk, node, [typeOf(self)]);
    };
    declare(
      walk,
      node,
      { kind: "constant", name: "identifier", body: "class_body", flags: SymbolFlag.static, enter },
      self,
    );
  },

  object_literal: (walk, node) =>
    walk.inScope(() => {
      const [bases, body] = [walk.pickAll(node, BASES), node.childOfType("class_body")];
      walk.visitAround(node, [...bases, body]);
      const symbol = anonymous(
        walk,
        node,
        bases.map((base) => typeOf(walk.type(base, { kind: "extends" }))),
      );
      walk.visit(body);
      return instance(declared(symbol));
    }),
};

/** Makes the region the body of a class without a name, so that its methods count as overrides. */
function anonymous(walk: Walk, node: SyntaxNode, bases: SymbolDraft["bases"]): SymbolDraft {
  const body = node.childOfType("class_body") ?? node;
  const symbol = addSymbol(walk, "class", body, node.type === "enum_entry" ? body : node, "object");
  setBody(walk, symbol, body);
  symbol.bases = bases;
  walk.facts.addDefaultValue(node.childOfType("delegation_specifiers"));
  walk.enclosing = symbol;
  walk.scope.self = instance(declared(symbol));
  inherit(walk);
  return symbol;
}
