import { type SymbolKind, SymbolFlag, hasFlag, isTypeKind } from "../../model/facts.ts";
import { type SymbolDraft, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import {
  type Declaration,
  declaration,
  declare,
  declareLocal,
  local,
  parameter,
  statedType,
  typeParameter,
} from "../../syntax/walker/declarations.ts";
import { CONSTRUCTOR, callWith, referToConstructor } from "../../syntax/walker/expressions.ts";
import { type Rule, type Rules, after, each } from "../../syntax/walker/grammar.ts";
import { collectionOf, typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { GLOBAL_NAMESPACE } from "./index.ts";
import { enclosingNamespaces, withArity, withoutArity } from "./namespaces.ts";

const TEST_ATTRIBUTE =
  /^(?:\w+\.)*(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)(?:Attribute)?\b/;

export function attributesOf(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter((child) => child.type === "attribute_list");
}

function hasModifier(walk: Walk, node: SyntaxNode, word: string): boolean {
  return node.children.some((child) => child.type === "modifier" && walk.textOf(child) === word);
}

export function flagsOf(walk: Walk, node: SyntaxNode): number {
  const has = (word: string): boolean => hasModifier(walk, node, word);
  const outer = walk.enclosing?.kind;
  const isOpen = outer === "interface" || outer === "enum" || node.type === "parameter";
  const isPrivate = has("private") || (outer !== undefined && isTypeKind(outer) && !has("internal"));
  const isExported = !has("private") && (has("public") || has("protected") || isOpen);
  return (
    (isExported ? SymbolFlag.exported : isPrivate ? SymbolFlag.private : 0) |
    (has("static") || has("const") || outer === "enum" ? SymbolFlag.static : 0) |
    (has("async") ? SymbolFlag.async : 0)
  );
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
    walk.facts.addDefaultValue(after("=")(component));
    declare(walk, component, {
      kind: "field",
      type: "type",
      value: after("="),
      flags: SymbolFlag.sharesStatement,
    });
  }
}

function typeDeclaration(kind: Declaration["kind"]): Rule {
  return declaration({ kind, key: typeKey, bases: basesOf, enter: enterType });
}

function methodKind(walk: Walk, node: SyntaxNode): SymbolKind {
  const attributes = attributesOf(node).flatMap((list) => list.namedChildren);
  return attributes.some((attribute) => TEST_ATTRIBUTE.test(walk.textOf(attribute))) ? "test" : "method";
}

const ACCESSORS = (node: SyntaxNode): SyntaxNode | undefined =>
  node.field("accessors") ?? node.field("value");

const FIELD: Declaration = {
  kind: (walk, node) => (hasModifier(walk, node.parent?.parent ?? node, "const") ? "constant" : "field"),
  value: after("="),
  statement: (node) => node.parent?.parent ?? node,
};

const variableDeclaration: Rule = (walk, node) => {
  const type = statedType(walk, node.field("type"));
  const isField = node.parent?.type.endsWith("field_declaration");
  for (const one of node.children.filter((child) => child.type === "variable_declarator")) {
    if (isField) declare(walk, one, FIELD, type);
    else declareLocal(walk, one, { value: after("=") }, type);
  }
};

/** The grammar gives `params T[] rest` no node of its own. */
const parameterList: Rule = (walk, node) => {
  if (node.parent?.type === "record_declaration") return;
  const [name, type] = [node.field("name"), node.field("type")];
  walk.visitChildren(node, name, type);
  if (!name) return;
  walk.scope.parameters?.push({ name: walk.textOf(name), passed: "rest", type: type && walk.textOf(type) });
  walk.bindLocal(name, type ? walk.type(type) : collectionOf(UNKNOWN));
};

function operatorName(walk: Walk, node: SyntaxNode): string {
  return `operator ${walk.textOf(node.field("operator") ?? node.field("type") ?? node)}`;
}

export const DECLARATIONS: Rules = {
  class_declaration: typeDeclaration("class"),
  record_declaration: typeDeclaration((_, node) => (node.childOfType("struct") ? "struct" : "class")),
  struct_declaration: typeDeclaration("struct"),
  interface_declaration: typeDeclaration("interface"),
  enum_declaration: typeDeclaration("enum"),
  delegate_declaration: declaration({
    kind: "type",
    type: "type",
    key: typeKey,
    enter: (walk, symbol) =>
      walk.atEnd(() => (symbol.holds = { op: "callable", of: symbol.holds ?? UNKNOWN })),
  }),
  enum_member_declaration: (walk, node) =>
    void declare(walk, node, { kind: "constant", value: "value" }, walk.self),
  method_declaration: declaration({ kind: methodKind, type: "returns" }),
  local_function_statement: declaration({ kind: "function", type: "type" }),
  constructor_declaration: declaration({
    kind: "method",
    title: (walk, node) => (hasModifier(walk, node, "static") ? `static ${CONSTRUCTOR}` : CONSTRUCTOR),
    refine(walk, symbol, node) {
      if (!hasFlag(symbol, "static")) symbol.flags |= SymbolFlag.constructor;
      walk.facts.addDefaultValue(node.childOfType("constructor_initializer")?.childOfType("argument_list"));
    },
  }),
  constructor_initializer(walk, node) {
    const keyword = node.childOfType("base") ?? node.childOfType("this");
    const use = callWith(walk, node.childOfType("argument_list"));
    if (keyword)
      referToConstructor(
        walk,
        keyword,
        keyword.type === "base" ? { op: "super", of: typeOf(walk.self) } : walk.self,
        use,
      );
  },
  destructor_declaration: declaration({ kind: "method", title: () => "finalizer" }),
  ...each(
    "operator_declaration conversion_operator_declaration",
    declaration({ kind: "method", name: "operator", title: operatorName, type: "type" }),
  ),
  indexer_declaration: declaration({
    kind: "method",
    name: "this",
    title: () => "this[]",
    type: "type",
    body: ACCESSORS,
  }),
  ...each(
    "property_declaration event_declaration",
    declaration({ kind: "field", type: "type", body: ACCESSORS }),
  ),
  accessor_declaration: (walk, node) =>
    walk.inScope((region) => {
      const keyword = node.field("name");
      if (keyword?.type !== "get") region.bind("value", { term: UNKNOWN, isLocal: true, space: "value" });
      walk.visitChildren(node, keyword);
    }),
  variable_declaration: variableDeclaration,
  ...each("parameter_list bracketed_parameter_list", parameterList),
  parameter: parameter({ value: after("="), passed: "either" }),
  type_parameter: typeParameter("name"),
  type_parameter_constraints_clause(walk, node) {
    const name = node.firstNamedChild;
    const bounds = node.namedChildren
      .flatMap((child) => child.field("type") ?? [])
      .map((type) => walk.type(type));
    const [bound] = bounds;
    if (name && bound && bounds.length === 1) walk.bindLocal(name, typeOf(bound), 0, "type");
  },
  ...each(
    "catch_declaration declaration_expression declaration_pattern recursive_pattern var_pattern list_pattern",
    local(),
  ),
  implicit_parameter: (walk, node) => walk.bindLocal(node, UNKNOWN),
  ...each("tuple_pattern parenthesized_variable_designation", (walk, node) => {
    for (const child of node.namedChildren) {
      if (child.type === "identifier") walk.bindLocal(child, UNKNOWN);
      else walk.visit(child);
    }
  }),
  from_clause: local(),
  ...each("let_clause join_into_clause", local({ name: 0 })),
  join_clause: local({
    name: ({ children }) => children[children.findIndex((child) => child.type === "in") - 1],
  }),
};
