import { wordSet } from "../../base/text.ts";
import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { applied, instance } from "../../syntax/drafts.ts";
import { CONSTRUCTOR, invoke, ownName, referToConstructor } from "../../syntax/walker/calls.ts";
import { looksLikeType } from "../../syntax/walker/declarations.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { builtin, cast, labeled, throwing } from "../../syntax/walker/expressions.ts";
import { type Rule, READ } from "../../syntax/walker/rule.ts";
import { anyOf, collectionOf, elementOf, firstOf, globalName } from "../../syntax/walker/terms.ts";
import { containerTypes } from "../../syntax/walker/types.ts";
import { DECLARATIONS, declareComponents } from "./declarations.ts";
import { parseJava } from "./parse.ts";

const container = containerTypes({
  lists: `Iterable Iterator Collection List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet
    Queue Deque ArrayDeque Optional Supplier Future CompletableFuture AtomicReference ThreadLocal`,
  maps: "Map HashMap LinkedHashMap TreeMap SortedMap ConcurrentMap ConcurrentHashMap",
});
const GIVE_ELEMENT = wordSet("get getFirst getLast getOrDefault next peek poll pop orElse orElseThrow join");

const TEST = "modifiers/*/name~(?:^|\\.)(?:(?:Parameterized|Repeated)?Test|TestFactory|TestTemplate)$";
const BASES = "superclass/*|super_interfaces/type_list/*|extends_interfaces/type_list/*";

const methodInvocation: Rule = (walk, node) => {
  const [object, name] = [node.field("object"), node.field("name")];
  // In `Outer.super.f()`, the keyword is a child of its own.
  const isOuterSuper = object?.type !== "super" && node.childOfType("super") !== undefined;
  const written = object && walk.visit(object);
  const receiver = isOuterSuper ? UNKNOWN : written;
  if (!name) return UNKNOWN;
  const call = invoke(walk, walk.pickAll(node, "arguments/*"), (use) => {
    const method = receiver
      ? walk.useMember(receiver, name, use)
      : walk.useName(name, use, "value", { isCalled: true });
    return applied(
      method,
      walk.pickAll(node, "type_arguments/*").map((type) => walk.type(type)),
    );
  });
  return receiver && GIVE_ELEMENT.has(walk.textOf(name)) ? firstOf([call, elementOf(receiver)]) : call;
};

export const description: Description = {
  grammar: "java",
  parse: parseJava,
  packages: { package_declaration: { name: "identifier|scoped_identifier" } },
  symbols: {
    class_declaration: { kind: "class", bases: BASES },
    record_declaration: { kind: "class", bases: BASES, enter: declareComponents },
    "interface_declaration annotation_type_declaration": { kind: "interface", bases: BASES },
    enum_declaration: { kind: "enum", bases: BASES },
    method_declaration: [
      { kind: "test", type: "type", when: TEST },
      { kind: "method", type: "type" },
    ],
    annotation_type_element_declaration: {
      kind: "method",
      type: "type",
      refine: (walk, _, node) => walk.facts.addDefaultValue(node.field("value")),
    },
    constructor_declaration: { kind: "method", title: CONSTRUCTOR, flags: SymbolFlag.constructor },
    compact_constructor_declaration: {
      kind: "method",
      title: CONSTRUCTOR,
      flags: SymbolFlag.constructor,
      enter: (_, symbol) => delete symbol.parameterLists,
    },
  },
  lambdas: { lambda_expression: { parameters: "parameters:identifier|parameters/*" } },
  parameters: {
    formal_parameter: {},
    spread_parameter: { name: "variable_declarator/name", type: "variable_declarator/-", passed: "rest" },
  },
  typeParameters: { type_parameter: { name: "type_identifier", bounds: "type_bound/*" } },
  locals: {
    resource: { value: "value" },
    catch_formal_parameter: { type: "catch_type" },
    instanceof_expression: { type: "right" },
    "type_pattern record_pattern_component": { name: "identifier", type: 0 },
  },
  loops: { enhanced_for_statement: { name: "name", source: "value" } },
  annotations: { "annotation marker_annotation": {} },
  keywordArguments: { element_value_pair: { name: "key", value: "value" } },
  members: { field_access: { object: "object", name: "field", unless: "field:this" } },
  assignments: { assignment_expression: {} },
  wrappers: { parenthesized_expression: {}, array_access: { inner: "array", gives: "element" } },
  casts: { cast_expression: {}, record_pattern: { type: 0 }, field_access: { type: "object" } },
  choices: { ternary_expression: { items: "consequence|alternative" } },
  returns: "return_statement",
  lists: "element_value_array_initializer",
  self: "this",
  super: "super",
  scopes:
    "block constructor_body for_statement catch_clause try_with_resources_statement switch_block switch_rule",
  skipped: "break_statement continue_statement module_declaration",
  builtins: { string_literal: "String" },
  rules: {
    ...DECLARATIONS,
    identifier: (walk, node, use) => walk.useName(node, use, "any", { isCalled: false }),
    array_creation_expression: (walk, node, use) => collectionOf(cast({})(walk, node, use) ?? UNKNOWN),
    labeled_statement: labeled,
    throw_statement: throwing("object_creation_expression"),
    method_invocation: methodInvocation,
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
  },

  typeNames: "type_identifier identifier",
  // A name with dots starts with a package if it starts in lower case.
  nestedTypes: {
    "scoped_type_identifier scoped_identifier": {
      outer: 0,
      name: -1,
      unless: "0~^[a-z_]\\w*(?:\\.[a-z_]\\w*)*$",
    },
  },
  genericTypes: { generic_type: { type: 0, arguments: "type_arguments/*", containers: container } },
  arrayTypes: { array_type: { element: "element" } },
  sameTypes: { annotated_type: { inner: -1 }, wildcard: { inner: -1, when: "extends" } },
  types: {
    "scoped_type_identifier scoped_identifier": (walk, node, use) =>
      instance(
        walk.useMember(walk.module(walk.textOf(node.firstNamedChild ?? node)), ownName(walk, node), use),
      ),
    "integral_type floating_point_type boolean_type void_type": builtin("primitive"),
    catch_type: (walk, node) => anyOf(node.namedChildren.map((type) => walk.type(type))),
  },

  attributes: "modifiers/*",
  modifiers: {
    exported: `modifiers/public|modifiers/protected|.:enum_constant,formal_parameter,spread_parameter|..:interface_body,annotation_type_body`,
    private: "modifiers/private",
    static: "modifiers/static|.:enum_constant",
  },
  implicitSelf: true,
  sharesNames: true,
  // The file's own package comes before its wildcard imports.
  begin: (walk) =>
    walk.fileScope.fallbacks.push(({ name, isCalled }) => (isCalled ? undefined : globalName(name))),
  // The first word of `com.example.Type.member` is bound nowhere.
  unbound: (_, name, space) =>
    space === "any" && !looksLikeType({ name, space })
      ? firstOf([globalName(name), UNKNOWN])
      : globalName(name),
};
