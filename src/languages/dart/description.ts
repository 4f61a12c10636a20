import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, applied, instance, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { CONSTRUCTOR, invoke } from "../../syntax/walker/calls.ts";
import { declare } from "../../syntax/walker/declarations.ts";
import type { Declaration, Description } from "../../syntax/walker/description.ts";
import { addParameter } from "../../syntax/walker/locals.ts";
import { type Rule, IMPORT, READ, WRITE } from "../../syntax/walker/rule.ts";
import type { Selector } from "../../syntax/walker/selectors.ts";
import { firstOf, globalName } from "../../syntax/walker/terms.ts";
import { containerTypes } from "../../syntax/walker/types.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { regrouped } from "./tree.ts";

const container = containerTypes({
  lists: "List Set Iterable Stream Queue",
  maps: "Map",
  promises: "Future FutureOr",
});
const SIGNATURE = "*:function_signature,getter_signature,setter_signature";
const CONSTRUCTS =
  "*:constructor_signature,factory_constructor_signature,constant_constructor_signature,redirecting_factory_constructor_signature";
const VARIABLES = "*:initialized_identifier_list,static_final_declaration_list/*";
const BODY: Selector = (node) => {
  const body = node.childOfType("function_body");
  return body?.childOfType("block") ?? body;
};
const CONSTRUCTOR_BODY = "initializers|function_body";

const TYPE: Omit<Declaration, "kind"> = {
  name: "name|identifier",
  body: "*:class_body,enum_body",
  bases:
    "superclass/type_identifier|superclass/mixins/type_identifier|interfaces/type_identifier|type_identifier",
  space: "any",
};
const ROUTINE = { name: `${SIGNATURE}/name`, type: `${SIGNATURE}/type_identifier`, body: BODY };

/** `Cart.of` is called as a static method is. */
const constructorName: Selector = (node) =>
  node.namedChildren
    .find(({ type }) => type.endsWith("constructor_signature"))
    ?.children.findLast(({ type }) => type === "identifier");

/** A type's prefix, name and arguments are siblings too. */
const typeName: Rule = (walk, node, use) => {
  const next = node.sibling(1);
  const name = next?.type === "type_identifier" && walk.facts.text[node.end] === "." ? next : node;
  if (walk.facts.text[node.start - 1] === "." && node.sibling(-1)?.type === "type_identifier") return UNKNOWN;
  const type =
    name === node ? walk.useName(node, use, "type") : walk.useMember(walk.useName(node, READ), name, use);
  const list = name.sibling(1)?.type === "type_arguments" ? name.sibling(1) : undefined;
  const given = list ? walk.pickAll(list, "type_identifier").map((each) => walk.type(each)) : [];
  if (list) walk.passOver(list);
  return container(walk.textOf(name), applied(instance(type), given), given);
};

const suffixed: Rule = (walk, node, use) => {
  const [operand, suffix = node] = node.children;
  const given = walk.pick(suffix, "argument_part/arguments");
  if (given) {
    walk.visit(walk.pick(suffix, "argument_part/type_arguments"));
    return invoke(walk, given.namedChildren, (passing) => walk.visit(operand, passing));
  }
  const of = walk.visit(operand);
  const name = walk.pick(suffix, "identifier|*/identifier");
  if (name) return walk.useMember(of, name, use);
  walk.visitChildren(suffix);
  return walk.textOf(suffix) === "!" ? of : { op: "element", of };
};

const importing: Rule = (walk, node) => {
  const uri = walk.pick(node, "**:string_literal");
  const fact = { ...spanOf(node), specifier: uri ? walk.textOf(uri).slice(1, -1) : "" };
  const [prefix, isExport] = [
    walk.pick(node, "*/import_specification/identifier"),
    walk.pick(node, "library_export"),
  ];
  const shown = walk
    .pickAll(node, "**:combinator")
    .flatMap((each) => (walk.textOf(each).startsWith("show") ? each.namedChildren : []));
  for (const name of shown) {
    const term = walk.facts.addImport({ ...fact, name: walk.textOf(name) });
    walk.refer(name, term, IMPORT);
    if (isExport) walk.facts.addExport(walk.textOf(name), term);
    else if (!prefix) walk.scope.bind(walk.textOf(name), { term });
  }
  if (prefix) walk.scope.bind(walk.textOf(prefix), { term: walk.facts.addImport(fact) });
  else if (shown.length === 0) walk.facts.addImport({ ...fact, wildcard: isExport ? "export" : "use" });
};

function parameter(walk: Walk, node: SyntaxNode): Draft | undefined {
  const field = walk.pick(node, "*:constructor_param,super_formal_parameter/identifier");
  const [name, type] = [field ?? walk.pick(node, "name|identifier"), node.childOfType("type_identifier")];
  const next = node.sibling(1);
  const isOptional = node.parent?.type === "optional_formal_parameters";
  walk.facts.addDefaultValue(isOptional && next?.type !== "formal_parameter" ? next : undefined);
  const term = field ? walk.useMember(walk.self, field, WRITE) : walk.type(type);
  addParameter(
    walk,
    {
      name: name ? walk.textOf(name) : "",
      passed: isOptional ? "either" : "position",
      optional: isOptional || undefined,
    },
    term,
  );
  if (name && !field) walk.bindLocal(name, term);
  walk.visitAround(node, [name, type]);
  return undefined;
}

export const description: Description = {
  grammar: "dart",
  literals: "string_literal",
  parse(parse, text) {
    const tree = parse(text);
    return { ...tree, root: regrouped(tree.root) };
  },
  symbols: {
    "class_definition extension_type_declaration": { kind: "class", ...TYPE },
    mixin_declaration: { kind: "interface", ...TYPE },
    enum_declaration: { kind: "enum", ...TYPE },
    enum_constant: {
      kind: "constant",
      refine: (walk, _, node) => walk.facts.addDefaultValue(node.childOfType("argument_part")),
    },
    type_alias: { kind: "type", name: "type_identifier" },
    extension_declaration: {
      kind: "class",
      name: "name|class",
      key: (name, node) => (node.field("name") ? name : undefined),
      enter(walk) {
        // `this` is what it extends.
        walk.scope.self = UNKNOWN;
        walk.scope.lastResorts.push(() => UNKNOWN);
      },
    },
    "member lambda_expression": [
      { when: "getter_signature", kind: "function", ...ROUTINE, flags: SymbolFlag.getter },
      { when: "setter_signature", kind: "function", ...ROUTINE, flags: SymbolFlag.setter },
      { when: SIGNATURE, kind: "function", ...ROUTINE },
      {
        when: `${CONSTRUCTS}/1:identifier`,
        kind: "method",
        name: constructorName,
        type: `${CONSTRUCTS}/0`,
        body: CONSTRUCTOR_BODY,
        flags: SymbolFlag.static,
        key: () => undefined,
      },
      {
        when: CONSTRUCTS,
        kind: "method",
        name: constructorName,
        title: CONSTRUCTOR,
        body: CONSTRUCTOR_BODY,
        flags: SymbolFlag.constructor,
      },
      {
        when: "operator_signature",
        kind: "method",
        name: "operator_signature",
        title: "operator",
        body: BODY,
      },
    ],
  },
  lambdas: { function_expression: {} },
  typeParameters: { type_parameter: { name: "type_identifier", bounds: "type_bound/type_identifier" } },
  locals: {
    initialized_variable_definition: { type: "type_identifier", value: "value" },
    "catch_parameters variable_pattern": { name: "identifier", type: "type_identifier" },
  },
  keywordArguments: { named_argument: { name: "label/0", value: 1 } },
  assignments: { assignment_expression: {} },
  wrappers: {
    "argument parenthesized_expression unary_expression assignable_expression": { inner: -1 },
    await_expression: { gives: "awaited" },
  },
  casts: { type_cast_expression: { type: "type_cast/type_identifier" } },
  names: "identifier identifier_dollar_escaped",
  self: "this",
  super: "super",
  scopes: "block for_statement for_element switch_statement_case switch_expression_case",
  skipped: "label library_name part_directive",
  rules: {
    suffixed,
    import_or_export: importing,
    formal_parameter: parameter,
    member(walk, node) {
      const [variables, type] = [walk.pickAll(node, VARIABLES), node.childOfType("type_identifier")];
      const holds = type && walk.type(type);
      walk.visitAround(node, [type, ...variables]);
      for (const each of variables)
        declare(walk, each, { kind: "variable", name: "identifier", value: ">=", statement: "../.." }, holds);
    },
    for_loop_parts(walk, node) {
      const [name, source] = [node.field("name"), node.field("value")];
      if (name) walk.bindLocal(name, { op: "iterated", of: walk.visit(source) });
      walk.visitAround(node, name ? [name, source] : []);
    },
    "new_expression const_object_expression"(walk, node) {
      const [type, name] = [node.childOfType("type_identifier"), node.childOfType("identifier")];
      const created = walk.type(type, name ? undefined : { kind: "call" });
      if (name) walk.useMember(created, name, { kind: "call" });
      walk.visitAround(node, [type, name]);
      return created;
    },
    "cascade_selector unconditional_assignable_selector conditional_assignable_selector"(walk, node, use) {
      const name = node.childOfType("identifier");
      return name ? walk.useMember(UNKNOWN, name, use) : walk.visitChildren(node);
    },
    part_of_directive(walk, node) {
      const uri = node.childOfType("uri");
      if (uri) walk.facts.module.packageName = walk.textOf(uri).slice(1, -1);
    },
  },
  types: { type_identifier: typeName },
  attributes: "annotation",
  modifiers: { static: "static" },
  flagsOf: (_walk, _node, { name }) => (name.startsWith("_") ? SymbolFlag.private : SymbolFlag.exported),
  implicitSelf: true,
  // A part sees the imports of its library, and an extension may add any member.
  unbound: (_, name) =>
    /^(?:List|Set|Iterable|Stream|Map|Future)$/.test(name)
      ? globalName(name)
      : firstOf([globalName(name), UNKNOWN]),
  mayMeanAnySymbol: (_name, _use, isMember) => isMember,
};
