import { type SymbolKind, SymbolFlag } from "../../model/facts.ts";
import { type Draft, type SymbolDraft, declared, instance, member, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import {
  type Declaration,
  addSymbol,
  declaration,
  declare,
  declareLocal,
  local,
  parameter,
  setBody,
  statedType,
  typeParameter,
} from "../../syntax/walker/declarations.ts";
import { CONSTRUCTOR, callWith, referToConstructor } from "../../syntax/walker/expressions.ts";
import { IMPORT, type Rule, type Rules, TYPE, each } from "../../syntax/walker/grammar.ts";
import type { Query } from "../../syntax/walker/region.ts";
import { collectionOf, firstOf, globalName, typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { UNKNOWN } from "../../model/terms.ts";

const TEST_ANNOTATION = /^@(?:[\w.]+\.)?(?:(?:Parameterized|Repeated)?Test|TestFactory|TestTemplate)\b/;

export function attributesOf(node: SyntaxNode): SyntaxNode[] {
  return node.childOfType("modifiers")?.namedChildren ?? [];
}

function hasModifier(node: SyntaxNode | undefined, word: string): boolean {
  return node?.childOfType("modifiers")?.childOfType(word) !== undefined;
}

export function flagsOf(walk: Walk, node: SyntaxNode): number {
  const has = (word: string): boolean => hasModifier(node, word);
  const isImplicitlyPublic =
    walk.enclosing?.kind === "interface" || /^enum_constant|parameter$/.test(node.type);
  const isExported = has("public") || has("protected") || isImplicitlyPublic;
  const access = has("private") ? SymbolFlag.private : isExported ? SymbolFlag.exported : 0;
  return access | (has("static") || node.type === "enum_constant" ? SymbolFlag.static : 0);
}

/** Java's naming convention, where the syntax cannot tell a type from a variable. */
export function looksLikeType({ name, space, isCalled }: Omit<Query, "at">): boolean {
  return space === "type" || (!isCalled && /^\p{Lu}.*\p{Ll}/u.test(name));
}

/** Lets the names in a type's body mean inherited members. */
function inherit(walk: Walk): void {
  const { self } = walk;
  walk.scope.fallbacks.push((query) => (looksLikeType(query) ? undefined : member(self, query.name)));
  walk.scope.lastResorts.push((query) => (looksLikeType(query) ? member(self, query.name) : undefined));
}

function typeDeclaration(kind: SymbolKind): Rule {
  return declaration({
    kind,
    bases: (node) =>
      ["superclass", "super_interfaces", "extends_interfaces"].flatMap((type) => {
        const clause = node.childOfType(type);
        return (clause?.childOfType("type_list") ?? clause)?.namedChildren ?? [];
      }),
    enter(walk, symbol, node) {
      const components = node.field("parameters");
      if (symbol.bases || components) inherit(walk);
      for (const component of components?.namedChildren ?? []) {
        const name = (): SyntaxNode | undefined =>
          (component.childOfType("variable_declarator") ?? component).field("name");
        declare(walk, component, { kind: "field", name, type: "type", flags: SymbolFlag.sharesStatement });
      }
    },
  });
}

/** The body of `new Base() {…}` is a class of its own, so that its methods count as overrides. */
export function declareAnonymousClass(walk: Walk, node: SyntaxNode, name: SyntaxNode, base: Draft): void {
  const symbol = addSymbol(walk, "class", name, node, `new ${walk.textOf(name)}`);
  const body = node.childOfType("class_body");
  setBody(walk, symbol, body);
  symbol.bases = [typeOf(base)];
  walk.facts.addDefaultValue(node.field("arguments"));
  visitClassBody(walk, symbol, body);
}

function visitClassBody(walk: Walk, symbol: SymbolDraft, body: SyntaxNode | undefined): void {
  walk.inScope((region) => {
    walk.enclosing = symbol;
    region.self = instance(declared(symbol));
    inherit(walk);
    walk.visitChildren(body);
  });
}

const enumConstant: Rule = (walk, node) => {
  const [name, given, body] = [node.field("name"), node.field("arguments"), node.field("body")];
  const { self } = walk;
  const symbol = declare(walk, node, { kind: "constant" }, self);
  walk.facts.addDefaultValue(given);
  if (name && given)
    referToConstructor(walk, name, self, {
      kind: "call",
      arguments: { positional: given.namedChildren.length },
    });
  if (!symbol || !body) return;
  walk.inScope(() => {
    walk.enclosing = symbol;
    const subclass = addSymbol(walk, "class", body, body, `new ${symbol.parent?.name ?? ""}`);
    setBody(walk, subclass, body);
    subclass.headerPrefix = subclass.name;
    subclass.bases = [typeOf(self)];
    visitClassBody(walk, subclass, body);
  });
};

function declarators(declareOne: (walk: Walk, node: SyntaxNode, holds: Draft | undefined) => void): Rule {
  return (walk, node) => {
    walk.visit(node.childOfType("modifiers"));
    const type = statedType(walk, node.field("type"));
    for (const one of node.fields("declarator"))
      declareOne(walk, one, type && one.field("dimensions") ? collectionOf(type) : type);
  };
}

const FIELD: Declaration = {
  kind(_, { parent }) {
    const isFixed = hasModifier(parent, "static") && hasModifier(parent, "final");
    return parent?.type === "constant_declaration" || isFixed ? "constant" : "field";
  },
  value: "value",
  statement: (node) => node.parent ?? node,
};

const importDeclaration: Rule = (walk, node) => {
  const parts: SyntaxNode[] = [];
  let path = node.namedChildren.find((child) => child.type.endsWith("identifier"));
  for (; path; path = path.field("scope")) parts.unshift(path.field("name") ?? path);
  const names = parts.map((part) => walk.textOf(part));
  const isWildcard = node.childOfType("asterisk") !== undefined;
  const isStatic = node.childOfType("static") !== undefined;
  const lastPossible = names.length - (isWildcard ? 0 : 1) - (isStatic ? 1 : 0);
  const capitalized = names.findIndex((name) => /^\p{Lu}/u.test(name));
  const typeAt = capitalized > 0 ? Math.min(capitalized, lastPossible) : lastPossible;
  const specifier = names.slice(0, typeAt).join(".");
  let term = walk.facts.addImport({ ...spanOf(node), specifier, name: names[typeAt] });
  const top = parts[typeAt];
  if (top) {
    walk.refer(top, term, IMPORT);
    // What the project lacks is a library's.
    term = firstOf([term, globalName(names.slice(0, typeAt + 1).join("."))]);
  }
  for (const part of parts.slice(typeAt + 1)) term = walk.useMember(term, part, IMPORT);
  const imported = term;
  if (isWildcard) walk.fileScope.fallbacks.push(({ name }) => member(imported, name));
  else walk.fileScope.bind(names.at(-1) ?? "", { term, space: isStatic ? "any" : "type" });
};

export const DECLARATIONS: Rules = {
  package_declaration(walk, node) {
    const name = node.namedChildren.find((child) => child.type.endsWith("identifier"));
    if (name) walk.facts.module.packageName = walk.textOf(name).replace(/\s/g, "");
    walk.visitChildren(node, name);
  },
  import_declaration: importDeclaration,
  ...each("class_declaration record_declaration", typeDeclaration("class")),
  ...each("interface_declaration annotation_type_declaration", typeDeclaration("interface")),
  enum_declaration: typeDeclaration("enum"),
  enum_constant: enumConstant,
  // An enum constant's body is visited by its own rule, and a record's components as its fields.
  class_body: (walk, node) => (node.parent?.type === "enum_constant" ? undefined : walk.visitChildren(node)),
  formal_parameters: (walk, node) =>
    node.parent?.type === "record_declaration" ? undefined : walk.visitChildren(node),
  method_declaration: declaration({
    kind: (walk, node) =>
      attributesOf(node).some((one) => TEST_ANNOTATION.test(walk.textOf(one))) ? "test" : "method",
    type: "type",
  }),
  annotation_type_element_declaration: declaration({
    kind: "method",
    type: "type",
    refine(walk, _, node) {
      walk.facts.addDefaultValue(node.field("value"));
    },
  }),
  ...each(
    "constructor_declaration compact_constructor_declaration",
    declaration({
      kind: "method",
      title: () => CONSTRUCTOR,
      flags: SymbolFlag.constructor,
      enter(_, symbol, node) {
        if (!node.field("parameters")) delete symbol.parameterLists;
      },
    }),
  ),
  explicit_constructor_invocation(walk, node) {
    const keyword = node.field("constructor");
    walk.visit(node.field("object"));
    const use = callWith(walk, node.field("arguments"));
    if (keyword) referToConstructor(walk, keyword, walk.visit(keyword), use);
  },
  ...each(
    "field_declaration constant_declaration",
    declarators((walk, node, holds) => declare(walk, node, FIELD, holds)),
  ),
  local_variable_declaration: declarators((walk, node, holds) =>
    declareLocal(walk, node, { value: "value" }, holds),
  ),
  formal_parameter: parameter(),
  spread_parameter: parameter({
    name: (node) => node.childOfType("variable_declarator")?.field("name"),
    type: (node) => node.namedChildren.find((child) => child.type !== "modifiers"),
    passed: "rest",
  }),
  type_parameter: typeParameter(
    "type_identifier",
    (node) => node.childOfType("type_bound")?.namedChildren ?? [],
  ),
  resource: local({ value: "value" }),
  catch_formal_parameter: local({ type: "catch_type" }),
  instanceof_expression: local({ type: "right" }),
  ...each("type_pattern record_pattern_component", local({ name: "identifier", type: 0 })),
  record_pattern(walk, node) {
    const type = node.firstNamedChild;
    walk.visit(type, TYPE);
    walk.visitChildren(node, type);
  },
  lambda_expression: (walk, node) =>
    walk.inScope(() => {
      const parameters = node.field("parameters");
      if (parameters?.type === "formal_parameters") walk.visit(parameters);
      else if (parameters)
        for (const name of parameters.type === "identifier" ? [parameters] : parameters.namedChildren)
          walk.bindLocal(name, UNKNOWN);
      walk.visit(node.field("body"));
    }),
};
