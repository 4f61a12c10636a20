import { wordSet } from "../../base/text.ts";
import type { Extractor } from "../../model/language.ts";
import { type Draft, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import {
  assignment,
  block,
  builtin,
  callWith,
  creation,
  derived,
  labeled,
  loop,
  memberAccess,
  referToConstructor,
  resultOrElement,
  self,
  skip,
  superOfSelf,
  throwing,
  transparent,
  typed,
} from "../../syntax/walker/expressions.ts";
import { loadWalker } from "../../syntax/walker/extractor.ts";
import {
  EXTENDS,
  type Grammar,
  READ,
  type Rule,
  type Rules,
  TYPE,
  each,
} from "../../syntax/walker/grammar.ts";
import { anyOf, collectionOf, firstOf, globalName, typeOf } from "../../syntax/walker/terms.ts";
import { arrayType, containerTypes, nestedType, sameType, typeName } from "../../syntax/walker/types.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { DECLARATIONS, attributesOf, declareAnonymousClass, flagsOf, looksLikeType } from "./declarations.ts";
import { parseJava } from "./parse.ts";

export function loadExtractor(): Promise<Extractor> {
  return loadWalker(GRAMMAR);
}

const container = containerTypes({
  lists: `Iterable Iterator Collection List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet
    Queue Deque ArrayDeque Optional Supplier Future CompletableFuture AtomicReference ThreadLocal`,
  maps: "Map HashMap LinkedHashMap TreeMap SortedMap ConcurrentMap ConcurrentHashMap",
});
const GIVE_ELEMENT = wordSet("get getFirst getLast getOrDefault next peek poll pop orElse orElseThrow join");

/** The `C` of `a.B.C<D>`. */
function ownName(type: SyntaxNode): SyntaxNode {
  const inner = type.type === "generic_type" ? type.firstNamedChild : type.namedChildren.at(-1);
  return inner ? ownName(inner) : type;
}

/** A name with dots, which starts with a package if it starts in lower case. */
const qualifiedType: Rule = (walk, node, use) => {
  const [outer, name] = [node.firstNamedChild, node.namedChildren.at(-1)];
  const qualifier = outer ? walk.textOf(outer) : "";
  if (!name || !/^[a-z_][\w]*(?:\.[a-z_]\w*)*$/.test(qualifier)) return nestedType(0, -1)(walk, node, use);
  return instance(walk.useMember(walk.module(qualifier), name, use));
};

const TYPES: Rules = {
  ...each("type_identifier identifier", typeName),
  ...each("scoped_type_identifier scoped_identifier", qualifiedType),
  ...each("integral_type floating_point_type boolean_type void_type", builtin("primitive")),
  array_type: arrayType("element"),
  annotated_type: sameType(-1),
  wildcard: (walk, node) =>
    node.childOfType("extends") ? sameType(-1)(walk, node, TYPE) : walk.visitChildren(node),
  catch_type: (walk, node) => anyOf(node.namedChildren.map((type) => walk.type(type))),
  generic_type(walk, node, use) {
    const typeArguments = node.childOfType("type_arguments")?.namedChildren.map((type) => walk.type(type));
    return container(walk.textOf(ownName(node)), walk.type(node.firstNamedChild, use), typeArguments ?? []);
  },
};

const methodInvocation: Rule = (walk, node) => {
  const [object, name] = [node.field("object"), node.field("name")];
  // In `Outer.super.f()`, the keyword is a child of its own.
  const isOuterSuper = object?.type !== "super" && node.childOfType("super") !== undefined;
  const written = object && walk.visit(object);
  const receiver = isOuterSuper ? UNKNOWN : written;
  walk.type(node.field("type_arguments"));
  const use = callWith(walk, node.field("arguments"));
  if (!name) return UNKNOWN;
  if (!receiver) return { op: "call", of: walk.useName(name, use, "value", { isCalled: true }) };
  const method = walk.useMember(receiver, name, use);
  return GIVE_ELEMENT.has(walk.textOf(name)) ? resultOrElement(method, receiver) : { op: "call", of: method };
};

const objectCreation: Rule = (walk, node, use) => {
  const type = node.field("type");
  const outer = node.children[0]?.isNamed ? node.children[0] : undefined;
  walk.visit(outer);
  if (!type || !node.childOfType("class_body")) return creation(ownName)(walk, node, use);
  const base = walk.type(type, EXTENDS);
  referToConstructor(walk, ownName(type), instance(typeOf(base)), callWith(walk, node.field("arguments")));
  declareAnonymousClass(walk, node, ownName(type), base);
  return base;
};

const annotation: Rule = (walk, node) => {
  const type = walk.type(node.field("name"));
  for (const argument of node.field("arguments")?.namedChildren ?? []) {
    const key = argument.field("key");
    if (key) walk.refer(key, member(type, walk.textOf(key)), READ);
    walk.visit(key ? argument.field("value") : argument);
  }
};

const EXPRESSIONS: Rules = {
  ...each(
    "block constructor_body for_statement catch_clause try_with_resources_statement switch_block switch_rule",
    block,
  ),
  ...each("break_statement continue_statement module_declaration", skip),
  ...each("annotation marker_annotation", annotation),
  identifier: (walk, node, use) => walk.useName(node, use, "any", { isCalled: false }),
  this: self,
  super: superOfSelf,
  string_literal: builtin("String"),
  parenthesized_expression: transparent(),
  cast_expression: typed(),
  array_access: derived("element", "array"),
  array_creation_expression: (walk, node, use) => collectionOf(typed()(walk, node, use) ?? UNKNOWN),
  assignment_expression: assignment(),
  enhanced_for_statement: loop("name", "value"),
  labeled_statement: labeled,
  throw_statement: throwing("object_creation_expression"),
  method_invocation: methodInvocation,
  object_creation_expression: objectCreation,
  field_access(walk, node, use): Draft | void {
    if (node.field("field")?.type === "this") return instance(walk.visit(node.field("object"), TYPE));
    return memberAccess("object", "field")(walk, node, use);
  },
  method_reference(walk, node) {
    const [object, name] = [node.firstNamedChild, node.children.at(-1)];
    const of = object && object.type.includes("type") ? walk.type(object) : walk.visit(object);
    if (name?.type === "new") referToConstructor(walk, name, of, { kind: "call" });
    else if (name) walk.useMember(of, name, { kind: "call" });
  },
  switch_label(walk, node) {
    for (const label of node.namedChildren) {
      // The constants of the subject's enum come before any name in scope.
      if (label.type === "identifier") walk.refer(label, UNKNOWN, READ);
      else walk.visit(label);
    }
  },
};

const GRAMMAR: Grammar = {
  name: "java",
  rules: { ...DECLARATIONS, ...EXPRESSIONS },
  types: TYPES,
  parse: parseJava,
  attributesOf,
  flagsOf,
  sharedNames: "resolved",
  // The file's own package comes before its wildcard imports.
  begin: (walk) =>
    walk.fileScope.fallbacks.push(({ name, isCalled }) => (isCalled ? undefined : globalName(name))),
  // The first word of `com.example.Type.member` is bound nowhere.
  unbound: (_, name, space) =>
    space === "any" && !looksLikeType({ name, space })
      ? firstOf([globalName(name), UNKNOWN])
      : globalName(name),
};
