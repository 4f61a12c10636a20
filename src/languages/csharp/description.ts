import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { type Draft, applied, builtinValue, instance, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { annotate, creation, invoke, ownName, referToConstructor } from "../../syntax/walker/calls.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { builtin, cast, labeled, throwing } from "../../syntax/walker/expressions.ts";
import { declareLocal } from "../../syntax/walker/locals.ts";
import { type Rule, type Rules, type Use, READ, TYPE, WRITE } from "../../syntax/walker/rule.ts";
import { firstOf, globalName, typeOf } from "../../syntax/walker/terms.ts";
import { containerTypes } from "../../syntax/walker/types.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { DECLARATIONS, SYMBOLS, accessOf, isExport } from "./declarations.ts";
import { NAMESPACES, beginFile, qualifiedType, orTypeInNamespace, simpleName } from "./namespaces.ts";
import { parseCSharp } from "./parse.ts";

const container = containerTypes({
  lists: `IEnumerable IAsyncEnumerable ICollection IReadOnlyCollection IList IReadOnlyList List HashSet ISet Queue
    Stack Collection ReadOnlyCollection ImmutableArray ImmutableList Span ReadOnlySpan`,
  maps: "IDictionary IReadOnlyDictionary Dictionary SortedDictionary ConcurrentDictionary ImmutableDictionary",
  promises: "Task ValueTask",
});

function typeArgumentsOf(walk: Walk, name: SyntaxNode): Draft[] {
  return walk.pickAll(name, "type_argument_list/*").map((type) => walk.type(type));
}

function delegate(typeArguments: readonly Draft[], hasResult: boolean): Draft {
  const args = hasResult ? typeArguments.slice(0, -1) : typeArguments;
  const parameters = args.map(() => ({ name: "_", passed: "position" }) as const);
  return { op: "callable", of: (hasResult && typeArguments.at(-1)) || UNKNOWN, parameters, args };
}

const TYPES: Rules = {
  "qualified_name alias_qualified_name": qualifiedType,
  predefined_type: (walk, node) => builtinValue(walk.textOf(node)),
  tuple_element: (walk, node) => void walk.type(node.field("type")),
  generic_name(walk, node, use) {
    const { identifier, key } = simpleName(walk, node);
    const typeArguments = typeArgumentsOf(walk, node);
    const plain = instance(walk.useName(identifier, use, "type", { name: key }));
    if (/^(?:Func|Action|Predicate)$/.test(walk.textOf(identifier)))
      return delegate(typeArguments, walk.textOf(identifier) === "Func");
    return container(walk.textOf(identifier), applied(plain, typeArguments), typeArguments);
  },
};

const simple: Rule = (walk, node, use) => {
  const { identifier, key } = simpleName(walk, node);
  const term =
    use.kind === "call"
      ? walk.useName(identifier, use, "value")
      : walk.useName(identifier, use, "any", identifier === node ? undefined : { name: key });
  return applied(term, typeArgumentsOf(walk, node));
};

function useMember(walk: Walk, of: Draft, name: SyntaxNode | undefined, use: Use): Draft {
  if (!name) return UNKNOWN;
  const [word, { scope }] = [ownName(walk, name), walk];
  const query = { name: `.${walk.textOf(word)}`, at: word.start, space: "type" } as const;
  const extensions = use.kind === "call" ? walk.later(() => walk.lookUp(query, scope).term) : undefined;
  return applied(walk.useMember(of, word, use, extensions), typeArgumentsOf(walk, name));
}

/** In `new T { A = 1 }`, `A` is a member of `T` and no name in scope. */
function visitInitializer(walk: Walk, node: SyntaxNode | undefined, of: Draft): void {
  for (const entry of node?.namedChildren ?? []) {
    const [left, right] = [entry.field("left"), entry.field("right")];
    if (entry.type !== "assignment_expression" || left?.type !== "identifier") walk.visit(entry);
    else {
      const target = walk.useMember(of, left, WRITE);
      if (right?.type === "initializer_expression") visitInitializer(walk, right, target);
      else walk.expecting(target, right);
    }
  }
}

/** `[Name]` means the class `NameAttribute` where there is one. */
const attribute: Rule = (walk, node) => {
  const name = node.field("name");
  const { scope } = walk;
  const lookUp = (written: SyntaxNode, suffix: string): Draft =>
    walk.lookUp({ name: walk.textOf(written) + suffix, at: written.start, space: "type" }, scope).term;
  const named =
    name?.type === "identifier" &&
    walk.later(() => firstOf([lookUp(name, "Attribute"), lookUp(name, ""), UNKNOWN]));
  if (name && named) walk.refer(name, named, TYPE);
  const created = named ? instance(named) : walk.type(name);
  const given = walk.pickAll(node, "attribute_argument_list/*");
  for (const key of given.flatMap((each) => (each.childOfType("=") && each.field("name")) ?? []))
    walk.useMember(created, key, WRITE);
  annotate(walk, node, given, (use) => {
    // Only the arguments that set no property go to the constructor.
    const positional = given.filter((each) => !each.childOfType("=")).length;
    const passed: Use = { kind: use.kind, arguments: { positional } };
    if (name) referToConstructor(walk, ownName(walk, name), created, passed);
    return typeOf(created);
  });
};

/** The first child names a member of a value whose type the text does not give, and perhaps that member's members. */
const memberOfUnknown: Rule = (walk, node) => {
  const [first, ...rest] = node.namedChildren;
  const follow = (path: SyntaxNode | undefined): Draft =>
    path?.type === "identifier"
      ? walk.useMember(UNKNOWN, path, READ)
      : path
        ? useMember(
            walk,
            follow(path.field("expression") ?? path.field("qualifier")),
            path.field("name"),
            READ,
          )
        : UNKNOWN;
  const path = rest.length > 0 && first && /^[@\w.]+$/.test(walk.textOf(first)) ? first : undefined;
  follow(path);
  walk.visitChildren(node, path);
};

const EXPRESSIONS: Rules = {
  "preproc_if preproc_elif": (walk, node) => walk.visitChildren(node, node.field("condition")),
  "identifier generic_name": simple,
  "typeof_expression sizeof_expression type_pattern": (walk, node) => void walk.type(node.field("type")),
  "throw_statement throw_expression": throwing("object_creation_expression"),
  "subpattern with_initializer": memberOfUnknown,
  attribute,
  argument: (walk, node) => walk.visit(node.namedChildren.at(-1)),
  // `out var x` has the type of the parameter that it is given to.
  declaration_expression(walk, node, { expected }) {
    // The grammar reads the argument `a * b` as the declaration of a pointer.
    if (node.field("type")?.type === "pointer_type" && !node.parent?.childOfType("out")) {
      walk.visit(walk.pick(node, "type/type"));
      return void walk.visit(node.field("name"));
    }
    const isInferred = /^var\s/.test(walk.textOf(node));
    const term = declareLocal(walk, node, {}, expected);
    return isInferred ? UNKNOWN : term;
  },
  // The only bare name among its clauses is the one after `into`.
  query_expression: (walk, node) =>
    walk.inScope(() => {
      for (const child of node.namedChildren)
        if (child.type === "identifier") walk.bindLocal(child, UNKNOWN);
        else walk.visit(child);
    }),
  labeled_statement: labeled,
  null_literal: () => NOTHING,
  // With `u8` after it, it is a span of bytes.
  "string_literal verbatim_string_literal raw_string_literal": (walk, node, use) =>
    walk.textOf(node).endsWith("8") ? UNKNOWN : builtin("string")(walk, node, use),
  predefined_type: (walk, node) => builtinValue(walk.textOf(node)),
  is_expression: (walk, node, use) => void cast({ type: "right" })(walk, node, use),
  member_access_expression: (walk, node, use) =>
    orTypeInNamespace(
      walk,
      node,
      useMember(walk, walk.visit(node.field("expression")), node.field("name"), use),
    ),
  member_binding_expression: (walk, node, use) => useMember(walk, UNKNOWN, node.field("name"), use),
  conditional_access_expression(walk, node, use) {
    const of = walk.visit(node.field("condition"));
    const binding = node.childOfType("member_binding_expression");
    if (binding) return useMember(walk, of, binding.field("name"), use);
    return walk.visitChildren(node, node.field("condition"));
  },
  object_creation_expression(walk, node, use) {
    const created = creation({})(walk, node, use) ?? UNKNOWN;
    visitInitializer(walk, node.field("initializer"), created);
    return created;
  },
  implicit_object_creation_expression(walk, node, { expected = UNKNOWN }) {
    const keyword = node.childOfType("new") ?? node;
    invoke(walk, walk.pickAll(node, "argument_list/*"), (use) =>
      referToConstructor(walk, keyword, expected, use),
    );
    visitInitializer(walk, node.childOfType("initializer_expression"), expected);
    return expected;
  },
  anonymous_object_creation_expression(walk, { children }) {
    for (const [index, child] of children.entries())
      if (child.isNamed && children[index + 1]?.type !== "=") walk.visit(child);
  },
  // The arguments that a primary constructor passes to its base are part of the type's header.
  argument_list(walk, node) {
    if (node.parent?.type.includes("base")) walk.facts.defaultValues.push(spanOf(node));
    walk.visitChildren(node);
  },
};

export const description: Description = {
  grammar: "c-sharp",
  parse: parseCSharp,
  symbols: SYMBOLS,
  lambdas: {
    "lambda_expression anonymous_method_expression": {
      parameters: "parameters:implicit_parameter|parameters/parameter",
      body: -1,
    },
  },
  parameters: { parameter: { value: ">=", passed: "either" } },
  typeParameters: { type_parameter: {} },
  locals: {
    "catch_declaration declaration_pattern recursive_pattern var_pattern list_pattern": {},
    from_clause: {},
    "let_clause join_into_clause": { name: 0 },
    join_clause: { name: "in/-" },
  },
  loops: {
    foreach_statement: [
      // The grammar may read `A<B> name` as comparisons, and then the type is lost.
      { when: "left:binary_expression", name: "left/right", source: () => undefined },
      { name: "left", source: "right" },
    ],
  },
  calls: { invocation_expression: {} },
  assignments: { assignment_expression: {} },
  wrappers: {
    "parenthesized_expression postfix_unary_expression checked_expression ref_expression": {},
    await_expression: { gives: "awaited" },
    element_access_expression: [
      { inner: "expression", when: "subscript/*/range_expression" },
      { inner: "expression", gives: "element" },
    ],
  },
  casts: {
    "cast_expression default_expression array_creation_expression": {},
    as_expression: { type: "right" },
  },
  choices: { conditional_expression: { items: "consequence|alternative" } },
  keywordArguments: {
    argument: { name: "name", value: -1 },
    attribute_argument: { name: "name", value: -1 },
  },
  contextual: "implicit_object_creation_expression declaration_expression",
  returns: "return_statement arrow_expression_clause",
  self: "this",
  super: "base",
  scopes: `block for_statement using_statement fixed_statement catch_clause switch_body switch_expression_arm`,
  skipped: "goto_statement extern_alias_directive preproc_pragma preproc_define preproc_undef",
  builtins: {
    interpolated_string_expression: "string",
    boolean_literal: "bool",
    character_literal: "char",
  },
  rules: { ...NAMESPACES, ...DECLARATIONS, ...EXPRESSIONS },
  typeNames: "identifier",
  arrayTypes: { array_type: { element: "type" } },
  sameTypes: {
    "nullable_type pointer_type ref_type scoped_type": {},
    explicit_interface_specifier: { inner: 0 },
  },
  types: TYPES,
  begin: beginFile,
  attributes: "attribute_list",
  modifiers: { static: "modifier=static,const|.:enum_member_declaration", async: "modifier=async" },
  flagsOf: accessOf,
  isExport,
  sharesNames: true,
  // A call must not find a type of the file's own namespace.
  unbound: (_, name, space) => (space === "value" ? { op: "builtin", name } : globalName(name)),
  // Another file's `global using` may bring any name, and an extension method any member.
  mayMeanAnySymbol: () => true,
};
