import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { type Draft, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { annotate } from "../../syntax/walker/calls.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { throwing } from "../../syntax/walker/expressions.ts";
import { parseWithoutBlame } from "../../syntax/walker/extractor.ts";
import { type Use, READ, TYPE, WRITE } from "../../syntax/walker/rule.ts";
import { addSymbol, setBody } from "../../syntax/walker/symbols.ts";
import { anyOf, firstOf } from "../../syntax/walker/terms.ts";
import {
  declareImports,
  defineClass,
  defineConstants,
  defineFunction,
  defineProperties,
  enterNamespace,
  visitRoutine,
} from "./declarations.ts";
import { PhpWalk, isPath, lastWordOf } from "./walk.ts";

function visitArguments(walk: PhpWalk, node: SyntaxNode): Use {
  const given = (node.childOfType("arguments")?.namedChildren ?? []).filter(
    ({ type }) => type === "argument",
  );
  const keywords = given.flatMap((argument) => argument.fields("name").map((name) => walk.textOf(name)));
  for (const argument of given) walk.visitChildren(argument, argument.field("name"));
  const spread = given.some((argument) => argument.childOfType("variadic_unpacking")) || undefined;
  return {
    kind: "call",
    arguments: {
      positional: given.length - keywords.length,
      keywords: keywords.length > 0 ? keywords : undefined,
      spread,
    },
  };
}

/** What stands before `::` or after `new` or `instanceof`: a class's name, or an expression. */
function visitClass(walk: PhpWalk, node: SyntaxNode | undefined, use = TYPE): Draft {
  if (node && (isPath(node) || node.type === "relative_scope")) return walk.usePath("class", node, use);
  walk.visit(node);
  return UNKNOWN;
}

function callMethod(walk: PhpWalk, node: SyntaxNode): Draft {
  const [object, name] = [node.field("object"), node.field("name")];
  const of = object ? walk.visit(object) : visitClass(walk, node.field("scope"));
  const use = visitArguments(walk, node);
  if (name?.type === "name") return { op: "call", of: useOwnOrInherited(walk, object, of, name, use, true) };
  walk.visit(name);
  return UNKNOWN;
}

function accessProperty(walk: PhpWalk, node: SyntaxNode, use: Use): Draft {
  const [object, name] = [node.field("object"), node.field("name")];
  const of = object ? walk.visit(object) : visitClass(walk, node.field("scope"));
  if (name?.type === (object ? "name" : "variable_name"))
    return useOwnOrInherited(walk, object, of, lastWordOf(name), use, false);
  walk.visit(name);
  return UNKNOWN;
}

/** The resolver goes by the name alone, so it is steered past a member of the other kind. */
function useOwnOrInherited(
  walk: PhpWalk,
  object: SyntaxNode | undefined,
  of: Draft,
  name: SyntaxNode,
  use: Use,
  isMethod: boolean,
): Draft {
  const word = walk.textOf(name);
  const body = object && walk.textOf(object) === "$this" ? walk.classBody : undefined;
  return walk.later(() => {
    const [hasMethod, hasProperty] = [body?.methods.has(word), body?.properties.has(word)];
    const isOtherKind = body && (isMethod ? hasProperty && !hasMethod : hasMethod && !hasProperty);
    const from: Draft = isOtherKind && of.op === "instance" ? { op: "super", of: of.of } : of;
    const names =
      isMethod || (hasProperty && !hasMethod) ? [word] : hasProperty ? [`$${word}`] : [`$${word}`, word];
    const term = firstOf(names.map((each) => member(from, each)));
    walk.refer(name, term, use);
    return term;
  });
}

function construct(walk: PhpWalk, node: SyntaxNode, use: Use): Draft {
  const type = node.firstNamedChild;
  if (type?.type === "anonymous_class") return defineClass(walk, type);
  const call = visitArguments(walk, node);
  const created = instance(visitClass(walk, type, use.kind === "throw" ? { ...call, kind: "throw" } : call));
  if (type && isPath(type))
    walk.refer(lastWordOf(type), member(created, "__construct"), call, { tentative: true });
  return created;
}

function callFunction(walk: PhpWalk, node: SyntaxNode): Draft {
  const callee = node.field("function");
  if (callee && definePestTest(walk, node, walk.textOf(callee))) return UNKNOWN;
  const use = visitArguments(walk, node);
  return {
    op: "call",
    of: callee && isPath(callee) ? walk.usePath("function", callee, use) : walk.visit(callee),
  };
}

/** Pest's `it('…', function () { })`. */
function definePestTest(walk: PhpWalk, node: SyntaxNode, word: string): boolean {
  const [title, routine] =
    node.field("arguments")?.namedChildren.map((argument) => argument.firstNamedChild) ?? [];
  const content = title?.type.endsWith("string") ? title.childOfType("string_content") : undefined;
  const statement = node.parent?.type === "expression_statement" ? node.parent : node;
  if (!/^(?:it|test|describe)$/.test(word) || !title || !content || !routine?.type.endsWith("_function"))
    return false;
  const symbol = addSymbol(walk, "test", { start: title.start + 1, end: title.end - 1 }, statement);
  setBody(walk, symbol, routine.field("body"));
  walk.inScope(() => {
    walk.enclosing = symbol;
    walk.visit(routine);
  });
  return true;
}

function assignTo(walk: PhpWalk, target: SyntaxNode | undefined, value: Draft): void {
  if (target?.type === "variable_name") walk.assign(target, value);
  else if (/^(?:list_literal|by_ref|pair|array_\w+)$/.test(target?.type ?? ""))
    for (const part of target?.namedChildren ?? []) assignTo(walk, part, UNKNOWN);
  else walk.visit(target, WRITE);
}

function visitAssignment(walk: PhpWalk, node: SyntaxNode): Draft {
  const value = walk.visit(node.field("right"));
  const isPlain = node.type === "assignment_expression" || node.field("operator")?.type === "??=";
  assignTo(walk, node.field("left"), isPlain ? value : UNKNOWN);
  return value;
}

function visitClosure(walk: PhpWalk, node: SyntaxNode): Draft {
  const captured = (node.childOfType("anonymous_function_use_clause")?.namedChildren ?? []).map(
    (variable) => {
      // The closure may put anything into a variable that it takes by reference.
      if (variable.type === "by_ref") assignTo(walk, variable, UNKNOWN);
      const name = variable.childOfType("variable_name") ?? variable;
      return { name, value: walk.visit(name) };
    },
  );
  return walk.inScope((region) => {
    region.hidesLocals = node.type === "anonymous_function";
    for (const { name, value } of captured) walk.assign(name, value);
    return { op: "callable", of: visitRoutine(walk, node) };
  });
}

/** A callable such as `[$this, 'name']` is a possible reference. */
function visitArray(walk: PhpWalk, node: SyntaxNode): Draft {
  const [target, name, more] = node.namedChildren.map((element) => element.firstNamedChild);
  const content =
    name?.type.endsWith("string") && name.namedChildren.length === 1 ? name.firstNamedChild : undefined;
  if (
    target &&
    content &&
    !more &&
    /^\$\w+$|::class$|^__CLASS__$/.test(walk.textOf(target)) &&
    /^\w+$/.test(walk.textOf(content))
  )
    walk.refer(content, UNKNOWN, READ);
  walk.visitChildren(node);
  return UNKNOWN;
}

export const description: Description<PhpWalk> = {
  grammar: "php",
  parse: parseWithoutBlame("PHP"),
  state: PhpWalk,
  wrappers: { "parenthesized_expression clone_expression": {}, subscript_expression: { gives: "element" } },
  keywordArguments: { argument: { name: (node) => node.field("name"), value: -1 } },
  skipped: "declare_directive goto_statement named_label_statement",
  builtins: { "string encapsed_string heredoc": "string" },
  attributes: "attributes",
  reassignsLocals: true,
  unbound: "global",
  begin(walk, root) {
    const [only, second] = walk.pickAll(root, "namespace_definition");
    const name = second ? undefined : only?.field("name");
    if (name) walk.facts.module.packageName = walk.textOf(name);
  },
  types: {
    named_type: (walk, node) => instance(visitClass(walk, node.firstNamedChild)),
    "optional_type union_type type_list disjunctive_normal_form_type": (walk, node) =>
      anyOf(node.namedChildren.map((type) => walk.type(type))),
    intersection_type: (walk, node) => firstOf(node.namedChildren.map((type) => walk.type(type))),
    primitive_type: (walk, node) => (/^(?:null|false|void)$/i.test(walk.textOf(node)) ? NOTHING : UNKNOWN),
  },
  rules: {
    namespace_definition: enterNamespace,
    namespace_use_declaration: declareImports,
    "class_declaration interface_declaration trait_declaration enum_declaration": defineClass,
    "function_definition method_declaration": defineFunction,
    property_declaration: defineProperties,
    "const_declaration enum_case": defineConstants,
    attribute(walk, node) {
      annotate(walk, node, walk.pickAll(node, "arguments/*"), (use) =>
        visitClass(walk, node.firstNamedChild, use),
      );
    },
    "name qualified_name relative_name": (walk, node) => walk.usePath("const", node, READ),
    variable_name(walk, node) {
      const name = walk.textOf(node);
      if (name === "$this") return instance(walk.relativeClass("self"));
      const { scope } = walk;
      return walk.later(() => {
        const { term, isLocal } = walk.lookUp({ name, at: node.start, space: "value" }, scope);
        return isLocal ? term : UNKNOWN;
      });
    },
    function_call_expression: callFunction,
    "member_call_expression nullsafe_member_call_expression scoped_call_expression": callMethod,
    "member_access_expression nullsafe_member_access_expression scoped_property_access_expression":
      accessProperty,
    class_constant_access_expression(walk, node) {
      const [scope, name] = node.namedChildren;
      const of = visitClass(walk, scope);
      if (name?.type === "name")
        return walk.textOf(name) === "class" ? UNKNOWN : walk.useMember(of, name, READ);
      walk.visit(name);
      return UNKNOWN;
    },
    object_creation_expression: construct,
    binary_expression(walk, node) {
      const left = walk.visit(node.field("left"));
      const operator = node.field("operator")?.type;
      const right =
        operator === "instanceof" ? visitClass(walk, node.field("right")) : walk.visit(node.field("right"));
      return operator === "??" ? anyOf([left, right]) : UNKNOWN;
    },
    "assignment_expression reference_assignment_expression augmented_assignment_expression": visitAssignment,
    foreach_statement(walk, node) {
      const [source, target] = node.namedChildren;
      assignTo(walk, target, { op: "iterated", of: walk.visit(source) });
      walk.visitChildren(node, source, target);
    },
    catch_clause(walk, node) {
      assignTo(walk, node.field("name"), walk.type(node.field("type")));
      walk.visit(node.field("body"));
    },
    global_declaration(walk, node) {
      for (const variable of node.namedChildren) assignTo(walk, variable, UNKNOWN);
    },
    "anonymous_function arrow_function": visitClosure,
    array_creation_expression: visitArray,
    throw_expression: throwing("object_creation_expression"),
    null: () => NOTHING,
  },
};
