import { wordSet } from "../../base/text.ts";
import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { type Draft, applied, builtinValue, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { invoke, ownName, referToConstructor } from "../../syntax/walker/calls.ts";
import { labeled, throwing } from "../../syntax/walker/expressions.ts";
import { type Rule, type Rules, READ } from "../../syntax/walker/rule.ts";
import { anyOf, collectionOf, firstOf, globalName, typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";

const [STRING, INT, BOOLEAN] = [builtinValue("String"), builtinValue("int"), builtinValue("boolean")];
const BUILT_IN = wordSet("String CharSequence Number Integer Long Double Float Short Byte Character Boolean");
/** Takes any argument, as a type parameter does, and may be of any class. */
const OBJECT: Draft = { op: "variable", name: "Object", of: UNKNOWN };
const RESULTS = new Map([
  ["toString", STRING],
  ["hashCode", INT],
  ["equals", BOOLEAN],
]);
const NOT_CALLED = { isCalled: false };
const PACKAGE = /^[a-z_]\w*(?:\.[a-z_]\w*)*$/;

/** The value of a type of `java.lang` that overloads are told apart by, unless the file means another. */
function builtInType(walk: Walk, name: SyntaxNode): Draft | undefined {
  const word = walk.textOf(name);
  if (word === "Object") return OBJECT;
  const isOwn = (): boolean =>
    walk.fileScope.own(word) !== undefined ||
    (word !== "String" && walk.facts.text.includes(`class ${word} `));
  return BUILT_IN.has(word) && !isOwn() ? builtinValue(word) : undefined;
}

/** An array with as many dimensions as the nodes have brackets. */
export function arrayOf(element: Draft, dimensions: readonly SyntaxNode[]): Draft {
  const brackets = dimensions.flatMap(({ children }) => children.filter(({ type }) => type === "["));
  return brackets.reduce((of) => collectionOf(of, "array"), element);
}

const methodInvocation: Rule = (walk, node) => {
  const [object, name] = [node.field("object"), node.field("name")];
  const written = object && walk.visit(object);
  // In `Outer.super.f()`, the keyword is a child of its own.
  const receiver = written && object.type !== "super" && node.childOfType("super") ? UNKNOWN : written;
  if (!name) return UNKNOWN;
  const call = invoke(walk, node.field("arguments")?.namedChildren ?? [], (use) => {
    const method = receiver
      ? walk.useMember(receiver, name, use)
      : walk.useName(name, use, "value", { isCalled: true });
    return applied(method, node.field("type_arguments")?.namedChildren.map((type) => walk.type(type)) ?? []);
  });
  const word = walk.textOf(name);
  if (word !== "values" && word !== "valueOf") return RESULTS.get(word) ?? call;
  // Every enum has these two, and no source shows them.
  const own = object ? (builtInType(walk, object) ?? instance(receiver ?? UNKNOWN)) : walk.self;
  if (object ? !walk.pick(object, ".~(?:^|\\.)\\p{Lu}\\w*\\p{Ll}\\w*$") : !isEnum(own)) return call;
  return word === "valueOf" ? own : call.args?.length === 0 ? collectionOf(own, "array") : call;
};

function isEnum(value: Draft): boolean {
  const type = typeOf(value);
  return type.op === "declared" && type.symbol.kind === "enum";
}

/** The constants of the subject's enum come before any name in scope. */
const switchLabel: Rule = (walk, node) => {
  const { scope } = walk;
  const subject = walk.lookUp({ name: "switch", at: node.start, space: "value" }).term;
  for (const label of node.namedChildren) {
    const query = { name: walk.textOf(label), at: label.start, space: "value", isCalled: false } as const;
    const inScope = (): Draft => walk.lookUp(query, scope).term;
    if (label.type !== "identifier") walk.visit(label);
    else walk.refer(label, firstOf([member(subject, query.name), walk.later(inScope)]), READ);
  }
};

export const EXPRESSIONS: Rules = {
  identifier(walk, node, use) {
    // The first word of `shop.Cart.EMPTY` may be a package, which nothing binds.
    const mayBePackage =
      node.fieldName === "object" && /^[a-z_]\w*\.\p{Lu}\w*\p{Ll}/u.test(walk.textOf(node.parent ?? node));
    const term = walk.useName(node, mayBePackage ? { ...use, tentative: true } : use, "any", NOT_CALLED);
    return mayBePackage ? firstOf([term, walk.module(walk.textOf(node))]) : term;
  },
  field_access(walk, node, use) {
    const [object = node, name = node] = [node.field("object"), node.field("field")];
    if (name.type === "this") return walk.type(object);
    const isPackage =
      object.type === "field_access" &&
      // A name in capitals is more often a constant than a type, unless a usual package leads to it.
      (/^\p{Lu}\w*\p{Ll}/u.test(walk.textOf(name)) ||
        /^(?:javax?|jakarta|org|com|net|io)(?:\.[a-z]\w*)+\.\p{Lu}\w*$/u.test(walk.textOf(node))) &&
      PACKAGE.test(walk.textOf(object)) &&
      !walk.textOf(object).startsWith("this.");
    const term = walk.useMember(isPackage ? walk.module(walk.textOf(object)) : walk.visit(object), name, use);
    return walk.textOf(name) === "length" ? firstOf([term, INT]) : term;
  },
  method_invocation: methodInvocation,
  method_reference(walk, node) {
    const [object, name] = [node.firstNamedChild, node.children.at(-1)];
    const of = object && object.type.includes("type") ? walk.type(object) : walk.visit(object);
    if (name?.type === "new") referToConstructor(walk, name, of, { kind: "call" });
    const called = name && name.type !== "new" ? walk.useMember(of, name, { kind: "call" }) : of;
    return { op: "callable", of: { op: "call", of: called } };
  },
  array_creation_expression(walk, node) {
    walk.visitChildren(node, node.field("type"));
    return arrayOf(walk.type(node.field("type")), node.fields("dimensions"));
  },
  class_literal: (walk, node) => applied(instance(globalName("Class")), [walk.type(node.firstNamedChild)]),
  binary_expression(walk, node) {
    const operands = [walk.visit(node.field("left")), walk.visit(node.field("right"))];
    const operator = node.field("operator")?.type ?? "";
    if (/^(?:[=!<>]=|[<>]|&&|\|\|)$/.test(operator)) return BOOLEAN;
    if (operands.some((each) => each.op === "builtin" && each.name === "String")) return STRING;
    // Arithmetic widens a `char` or a `byte`, so the result is an `int` or the type of an operand.
    return anyOf(/^[&|^]$/.test(operator) ? operands : [...operands, INT]);
  },
  "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal": (walk, node) =>
    /l$/i.test(walk.textOf(node)) ? builtinValue("long") : INT,
  decimal_floating_point_literal: (walk, node) =>
    builtinValue(/f$/i.test(walk.textOf(node)) ? "float" : "double"),
  null_literal: () => NOTHING,
  switch_expression: (walk, node) =>
    walk.inScope((region) => {
      region.bind("switch", { term: walk.visit(node.field("condition")), isLocal: true });
      walk.visit(node.field("body"));
    }),
  switch_label: switchLabel,
  labeled_statement: labeled,
  throw_statement: throwing("object_creation_expression"),
};

export const TYPES: Rules = {
  "type_identifier identifier"(walk, node, use) {
    const value = instance(walk.useName(node, use, "type"));
    return builtInType(walk, node) ?? value;
  },
  // A name with dots starts with a package if it starts in lower case.
  "scoped_type_identifier scoped_identifier field_access"(walk, node, use) {
    const outer = node.firstNamedChild ?? node;
    const of = PACKAGE.test(walk.textOf(outer)) ? walk.module(walk.textOf(outer)) : typeOf(walk.type(outer));
    return instance(walk.useMember(of, ownName(walk, node), use));
  },
  "integral_type floating_point_type boolean_type void_type": (walk, node) => builtinValue(walk.textOf(node)),
  array_type: (walk, node) => arrayOf(walk.type(node.field("element")), node.fields("dimensions")),
  catch_type: (walk, node) => anyOf(node.namedChildren.map((type) => walk.type(type))),
};
