import { SymbolFlag } from "../../model/facts.ts";
import { type Draft, type SymbolDraft, declared, instance, member, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { creation, invoke, ownName, referToConstructor } from "../../syntax/walker/calls.ts";
import { declare, inherit } from "../../syntax/walker/declarations.ts";
import type { Declaration } from "../../syntax/walker/description.ts";
import { addParameter, declareLocal, statedType } from "../../syntax/walker/locals.ts";
import { type Rule, type Rules, EXTENDS, IMPORT } from "../../syntax/walker/rule.ts";
import { addSymbol, setBody } from "../../syntax/walker/symbols.ts";
import { firstOf, globalName, typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { arrayOf } from "./expressions.ts";

/** A record's components are its fields. */
export function declareComponents(walk: Walk, symbol: SymbolDraft, node: SyntaxNode): void {
  if (!symbol.bases) inherit(walk);
  const name = "variable_declarator/name|name";
  for (const component of walk.pickAll(node, "parameters/*")) {
    const field = declare(walk, component, {
      kind: "field",
      name,
      type: "type",
      flags: SymbolFlag.sharesStatement,
    });
    if (field) field.returns = field.holds;
  }
}

/** The body of `new Base() {…}` is a class of its own, so that its methods count as overrides. */
const objectCreation: Rule = (walk, node, use) => {
  const [type, body] = [node.field("type"), node.childOfType("class_body")];
  if (node.children[0]?.isNamed) walk.visit(node.children[0]);
  if (!type || !body) return creation({})(walk, node, use);
  const [base, name] = [walk.type(type, EXTENDS), ownName(walk, type)];
  invoke(walk, walk.pickAll(node, "arguments/*"), (passing) =>
    referToConstructor(walk, name, instance(typeOf(base)), passing),
  );
  const symbol = addSymbol(walk, "class", name, node, `new ${walk.textOf(name)}`);
  setBody(walk, symbol, body);
  symbol.bases = [typeOf(base)];
  walk.facts.addDefaultValue(node.field("arguments"));
  visitClassBody(walk, symbol, body);
  return base;
};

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
      declareOne(walk, one, type && arrayOf(type, one.fields("dimensions")));
  };
}

const FIELD: Declaration = {
  kind: (walk, node) =>
    walk.pick(node, "..:constant_declaration|../modifiers/static/../final") ? "constant" : "field",
  value: "value",
  statement: "..",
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
  let term: Draft = walk.facts.addImport({ ...spanOf(node), specifier, name: names[typeAt] });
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
  import_declaration: importDeclaration,
  object_creation_expression: objectCreation,
  enum_constant: enumConstant,
  // An enum constant's body is visited by its own rule, and a record's components as its fields.
  class_body: (walk, node) => (node.parent?.type === "enum_constant" ? undefined : walk.visitChildren(node)),
  formal_parameters: (walk, node) =>
    node.parent?.type === "record_declaration" ? undefined : walk.visitChildren(node),
  // In `String names[]`, the name has brackets that the type lacks.
  formal_parameter(walk, node) {
    const [name = node, type = node] = [node.field("name"), node.field("type")];
    const value = arrayOf(walk.type(type), node.fields("dimensions"));
    addParameter(
      walk,
      { name: walk.textOf(name), passed: "position", type: `${walk.textOf(type)}[]` },
      value,
    );
    walk.bindLocal(name, value);
  },
  explicit_constructor_invocation(walk, node) {
    const keyword = node.field("constructor");
    walk.visit(node.field("object"));
    if (keyword)
      invoke(walk, walk.pickAll(node, "arguments/*"), (use) =>
        referToConstructor(walk, keyword, walk.visit(keyword), use),
      );
  },
  "field_declaration constant_declaration": declarators((walk, node, holds) =>
    declare(walk, node, FIELD, holds),
  ),
  local_variable_declaration: declarators((walk, node, holds) =>
    declareLocal(walk, node, { value: "value" }, holds),
  ),
};
