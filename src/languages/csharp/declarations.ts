import { SymbolFlag, isTypeKind } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type SymbolDraft, declared, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { CONSTRUCTOR, callWith, referToConstructor } from "../../syntax/walker/calls.ts";
import { declare } from "../../syntax/walker/declarations.ts";
import type { Declaration, Table } from "../../syntax/walker/description.ts";
import {
  addParameter,
  constrain,
  declareLocal,
  openRoutine,
  statedType,
} from "../../syntax/walker/locals.ts";
import type { Rule, Rules } from "../../syntax/walker/rule.ts";
import { elementOf, typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { GLOBAL_NAMESPACE } from "./index.ts";
import { enclosingNamespaces, withArity, withoutArity } from "./namespaces.ts";

const TEST =
  "attribute_list/*~^(?:\\w+\\.)*(?:\\w*Fact|\\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)(?:Attribute)?\\b";

function hasModifier(walk: Walk, node: SyntaxNode, word: string): boolean {
  return node.children.some((child) => child.type === "modifier" && walk.textOf(child) === word);
}

export function accessOf(walk: Walk, node: SyntaxNode): number {
  const has = (word: string): boolean => hasModifier(walk, node, word);
  const outer = walk.enclosing?.kind;
  const isOpen = outer === "interface" || outer === "enum" || node.type === "parameter";
  const isPrivate = has("private") || (outer !== undefined && isTypeKind(outer) && !has("internal"));
  const isExported = !has("private") && (has("public") || has("protected") || isOpen);
  return isExported ? SymbolFlag.exported : isPrivate ? SymbolFlag.private : 0;
}

/** A file has one scope, so only the types of its own namespace can be found by name. */
export function isExport(walk: Walk, symbol: SymbolDraft): boolean {
  return (
    !symbol.parent &&
    isTypeKind(symbol.kind) &&
    enclosingNamespaces(walk)[0] === walk.facts.module.packageName
  );
}

function typeKey(name: string, node: SyntaxNode): string {
  return withArity(name, node.childOfType("type_parameter_list"));
}

function basesOf(node: SyntaxNode): SyntaxNode[] {
  const listed = node.type === "enum_declaration" ? [] : (node.childOfType("base_list")?.namedChildren ?? []);
  return listed.flatMap((base) =>
    base.type === "argument_list"
      ? []
      : base.type === "primary_constructor_base_type"
        ? (base.firstNamedChild ?? [])
        : base,
  );
}

/** Lets the names in a type's body mean members that are inherited, or written in another part of it. */
function enterType(walk: Walk, symbol: SymbolDraft, node: SyntaxNode): void {
  const isPartial = hasModifier(walk, node, "partial");
  if (isPartial && isExport(walk, symbol)) {
    const namespace = walk.module(walk.facts.module.packageName ?? GLOBAL_NAMESPACE);
    walk.scope.self = instance(member(namespace, typeKey(symbol.name, node)));
  }
  const { self } = walk;
  const [base] = basesOf(node);
  // A class does not see its interfaces' members, and by convention their names start with `I`.
  const inherits =
    base && (symbol.kind === "interface" || !/^(?:\w+\.)*I[A-Z][a-z]\w*(?:<|$)/.test(walk.textOf(base)));
  if (isPartial || inherits)
    walk.scope.fallbacks.push(({ name, space }) =>
      space === "type" ? undefined : member(self, withoutArity(name)),
    );
  if (isPartial || base) walk.scope.lastResorts.push(({ name }) => member(self, withoutArity(name)));

  if (node.type !== "record_declaration") return;
  for (const component of node.childOfType("parameter_list")?.namedChildren ?? []) {
    walk.facts.addDefaultValue(walk.pick(component, ">="));
    declare(walk, component, {
      kind: "field",
      type: "type",
      value: ">=",
      flags: SymbolFlag.sharesStatement,
    });
  }
}

const RECEIVER = { name: "extension receiver", space: "value" } as const;

/** The receiver is its first parameter, or its block's. Its namespace exports it under a name that no type can have. */
function enterExtension(walk: Walk, symbol: SymbolDraft, node: SyntaxNode): void {
  if (node.parent?.type === "extension_body")
    symbol.receiver = walk.lookUp({ ...RECEIVER, at: node.start }).term;
  else {
    walk.scope.parameters?.shift();
    symbol.receiver = walk.scope.parameterTypes?.shift();
  }
  walk.facts.addExport(`.${symbol.name}`, declared(symbol));
}

const TYPE_PARTS = { key: typeKey, bases: basesOf, enter: enterType };

const FIELD: Declaration = {
  kind: (walk, node) => (hasModifier(walk, node.parent?.parent ?? node, "const") ? "constant" : "field"),
  value: ">=",
  statement: "../..",
};

const variableDeclaration: Rule = (walk, node) => {
  const type = statedType(walk, node.field("type"));
  const isField = node.parent?.type.endsWith("field_declaration");
  for (const one of node.children.filter((child) => child.type === "variable_declarator")) {
    if (isField) declare(walk, one, FIELD, type);
    else declareLocal(walk, one, { value: ">=" }, type);
  }
};

/** The grammar gives `params T[] rest` no node of its own. */
function visitParameters(walk: Walk, node: SyntaxNode | undefined): void {
  if (!node) return;
  const [name, type] = [node.field("name"), node.field("type")];
  walk.visitChildren(node, name, type);
  if (!name) return;
  const value = walk.type(type);
  addParameter(
    walk,
    { name: walk.textOf(name), passed: "rest", type: type && walk.textOf(type) },
    elementOf(value),
  );
  walk.bindLocal(name, value);
}

function operatorName(walk: Walk, node: SyntaxNode): string {
  return `operator ${walk.textOf(node.field("operator") ?? node.field("type") ?? node)}`;
}

export const SYMBOLS: Table<Declaration> = {
  class_declaration: { kind: "class", ...TYPE_PARTS },
  record_declaration: [
    { kind: "struct", when: "struct", ...TYPE_PARTS },
    { kind: "class", ...TYPE_PARTS },
  ],
  struct_declaration: { kind: "struct", ...TYPE_PARTS },
  interface_declaration: { kind: "interface", ...TYPE_PARTS },
  enum_declaration: { kind: "enum", ...TYPE_PARTS },
  delegate_declaration: {
    kind: "type",
    type: "type",
    key: typeKey,
    enter(walk, symbol, node) {
      const signature = openRoutine(walk.scope);
      visitParameters(walk, node.field("parameters"));
      walk.atEnd(() => (symbol.holds = { ...signature, of: symbol.holds ?? UNKNOWN }));
    },
  },
  method_declaration: [
    { kind: "test", type: "returns", when: TEST },
    { kind: "method", type: "returns", when: "parameters/0/modifier=this", enter: enterExtension },
    {
      kind: "method",
      type: "returns",
      when: "..:extension_body",
      unless: "modifier=static",
      enter: enterExtension,
    },
    { kind: "method", type: "returns" },
  ],
  local_function_statement: { kind: "function", type: "type" },
  constructor_declaration: [
    { kind: "method", title: `static ${CONSTRUCTOR}`, when: "modifier=static" },
    {
      kind: "method",
      title: CONSTRUCTOR,
      flags: SymbolFlag.constructor,
      refine: (walk, _, node) =>
        walk.facts.addDefaultValue(walk.pick(node, "constructor_initializer/argument_list")),
    },
  ],
  destructor_declaration: { kind: "method", title: "finalizer" },
  "operator_declaration conversion_operator_declaration": {
    kind: "method",
    name: "operator",
    title: operatorName,
    type: "type",
  },
  indexer_declaration: {
    kind: "method",
    name: "this",
    title: "this[]",
    type: "type",
    body: "accessors|value",
  },
  "property_declaration event_declaration": [
    { kind: "field", type: "type", body: "accessors", value: "value", when: "accessors" },
    { kind: "field", type: "type", body: "value" },
  ],
};

export const DECLARATIONS: Rules = {
  enum_member_declaration: (walk, node) =>
    void declare(walk, node, { kind: "constant", value: "value" }, walk.self),
  extension_declaration: (walk, node) =>
    walk.inScope((region) => {
      const [receiver, body] = [node.childOfType("receiver_parameter"), node.childOfType("extension_body")];
      walk.visitChildren(node, receiver, body);
      const term = receiver ? declareLocal(walk, receiver, {}) : UNKNOWN;
      region.bind(RECEIVER.name, { term, isLocal: true });
      walk.visit(body);
    }),
  constructor_initializer(walk, node) {
    const keyword = node.childOfType("base") ?? node.childOfType("this");
    const use = callWith(walk, node.childOfType("argument_list")?.namedChildren);
    if (keyword)
      referToConstructor(
        walk,
        keyword,
        keyword.type === "base" ? { op: "super", of: typeOf(walk.self) } : walk.self,
        use,
      );
  },
  accessor_declaration: (walk, node) =>
    walk.inScope((region) => {
      const keyword = node.field("name");
      if (keyword?.type !== "get") region.bind("value", { term: UNKNOWN, isLocal: true, space: "value" });
      walk.visitChildren(node, keyword);
    }),
  variable_declaration: variableDeclaration,
  "parameter_list bracketed_parameter_list": (walk, node) => {
    // These two visit their own.
    if (!/^(?:record|delegate)_declaration$/.test(node.parent?.type ?? "")) visitParameters(walk, node);
  },
  type_parameter_constraints_clause: (walk, node) =>
    constrain(walk, node.firstNamedChild, walk.pickAll(node, "*/type")),
  implicit_parameter(walk, node, { expected = UNKNOWN }) {
    addParameter(walk, { name: walk.textOf(node), passed: "position" }, UNKNOWN);
    walk.bindLocal(node, expected);
  },
  "tuple_pattern parenthesized_variable_designation": (walk, node) => {
    for (const child of node.namedChildren) {
      if (child.type === "identifier") walk.bindLocal(child, UNKNOWN);
      else walk.visit(child);
    }
  },
};
