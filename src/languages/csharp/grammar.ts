import type { Extractor } from "../../model/language.ts";
import { type Draft, instance, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import {
  assignment,
  block,
  builtin,
  call,
  callWith,
  creation,
  derived,
  labeled,
  loop,
  referToConstructor,
  self,
  skip,
  superOfSelf,
  throwing,
  transparent,
  typed,
} from "../../syntax/walker/expressions.ts";
import { loadWalker } from "../../syntax/walker/extractor.ts";
import {
  type Grammar,
  READ,
  type Rule,
  type Rules,
  TYPE,
  type Use,
  WRITE,
  each,
} from "../../syntax/walker/grammar.ts";
import { firstOf, globalName } from "../../syntax/walker/terms.ts";
import { arrayType, containerTypes, sameType, typeName } from "../../syntax/walker/types.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { DECLARATIONS, attributesOf, flagsOf, isExport } from "./declarations.ts";
import { NAMESPACES, beginFile, qualifiedType, simpleName } from "./namespaces.ts";
import { parseCSharp } from "./parse.ts";

export function loadExtractor(): Promise<Extractor> {
  return loadWalker(GRAMMAR);
}

const container = containerTypes({
  lists: `IEnumerable IAsyncEnumerable ICollection IReadOnlyCollection IList IReadOnlyList List HashSet ISet Queue
    Stack Collection ReadOnlyCollection ImmutableArray ImmutableList Span ReadOnlySpan`,
  maps: "IDictionary IReadOnlyDictionary Dictionary SortedDictionary ConcurrentDictionary ImmutableDictionary",
  promises: "Task ValueTask",
});

/** The `C` of `A.B.C<D>`. */
function ownName(type: SyntaxNode): SyntaxNode {
  const inner = type.type === "generic_name" ? type.firstNamedChild : type.field("name");
  return inner ? ownName(inner) : type;
}

const TYPES: Rules = {
  identifier: typeName,
  ...each("qualified_name alias_qualified_name", qualifiedType),
  ...each("nullable_type pointer_type ref_type scoped_type", sameType()),
  predefined_type: builtin("primitive"),
  array_type: arrayType("type"),
  tuple_element: (walk, node) => void walk.type(node.field("type")),
  explicit_interface_specifier: sameType(0),
  generic_name(walk, node, use) {
    const { identifier, key } = simpleName(walk, node);
    const typeArguments = node
      .childOfType("type_argument_list")
      ?.namedChildren.map((type) => walk.type(type));
    const plain = instance(walk.useName(identifier, use, "type", { name: key }));
    return container(walk.textOf(identifier), plain, typeArguments ?? []);
  },
};

const bareName: Rule = (walk, node, use) => {
  const { identifier, key } = simpleName(walk, node);
  walk.type(node.childOfType("type_argument_list"));
  if (use.kind === "call") return walk.useName(identifier, use, "value");
  return walk.useName(identifier, use, "any", { name: key });
};

function useMember(walk: Walk, of: Draft, name: SyntaxNode | undefined, use: Use): Draft {
  if (!name) return UNKNOWN;
  walk.type(name.childOfType("type_argument_list"));
  return walk.useMember(of, ownName(name), use);
}

/** In `new T { A = 1 }`, `A` is a member of `T` and no name in scope. */
function visitInitializer(walk: Walk, node: SyntaxNode | undefined, of: Draft): void {
  for (const entry of node?.namedChildren ?? []) {
    const [left, right] = [entry.field("left"), entry.field("right")];
    if (entry.type !== "assignment_expression" || left?.type !== "identifier") walk.visit(entry);
    else {
      const target = walk.useMember(of, left, WRITE);
      if (right?.type === "initializer_expression") visitInitializer(walk, right, target);
      else walk.visit(right);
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
  let positional = 0;
  for (const argument of node.childOfType("attribute_argument_list")?.namedChildren ?? []) {
    const isProperty = argument.firstNamedChild?.type === "assignment_expression";
    if (isProperty) visitInitializer(walk, argument, created);
    else walk.visitChildren(argument, argument.field("name"));
    if (!isProperty) positional++;
  }
  if (name) referToConstructor(walk, ownName(name), created, { kind: "call", arguments: { positional } });
};

/** The first child names a member of a value whose type the text does not give. */
const memberOfUnknown: Rule = (walk, node) => {
  const [first, ...rest] = node.namedChildren;
  const name = first?.type === "identifier" && rest.length > 0 ? first : undefined;
  if (name) walk.useMember(UNKNOWN, name, READ);
  walk.visitChildren(node, name);
};

const EXPRESSIONS: Rules = {
  ...each(
    `block for_statement using_statement fixed_statement catch_clause switch_body switch_expression_arm
    lambda_expression anonymous_method_expression query_expression`,
    block,
  ),
  ...each("goto_statement extern_alias_directive preproc_pragma preproc_define preproc_undef", skip),
  ...each("preproc_if preproc_elif", (walk, node) => walk.visitChildren(node, node.field("condition"))),
  ...each("identifier generic_name", bareName),
  ...each(
    "parenthesized_expression postfix_unary_expression checked_expression ref_expression",
    transparent(),
  ),
  ...each("cast_expression default_expression array_creation_expression", typed()),
  ...each(
    "typeof_expression sizeof_expression type_pattern",
    (walk, node) => void walk.type(node.field("type")),
  ),
  ...each("throw_statement throw_expression", throwing("object_creation_expression")),
  ...each("subpattern with_initializer", memberOfUnknown),
  ...each("string_literal verbatim_string_literal interpolated_string_expression", builtin("string")),
  this: self,
  base: superOfSelf,
  attribute,
  argument: (walk, node) => walk.visitChildren(node, node.field("name")),
  labeled_statement: labeled,
  as_expression: typed("right"),
  is_expression: (walk, node, use) => void typed("right")(walk, node, use),
  await_expression: derived("awaited"),
  element_access_expression: derived("element", "expression"),
  assignment_expression: assignment(),
  foreach_statement: loop("left", "right"),
  invocation_expression: call(),
  member_access_expression: (walk, node, use) =>
    useMember(walk, walk.visit(node.field("expression")), node.field("name"), use),
  member_binding_expression: (walk, node, use) => useMember(walk, UNKNOWN, node.field("name"), use),
  conditional_access_expression(walk, node, use) {
    const of = walk.visit(node.field("condition"));
    const binding = node.childOfType("member_binding_expression");
    if (binding) return useMember(walk, of, binding.field("name"), use);
    return walk.visitChildren(node, node.field("condition"));
  },
  object_creation_expression(walk, node, use) {
    const created = creation(ownName)(walk, node, use) ?? UNKNOWN;
    visitInitializer(walk, node.field("initializer"), created);
    return created;
  },
  implicit_object_creation_expression(walk, node) {
    const declared =
      node.parent?.type === "variable_declarator" ? node.parent.parent?.field("type") : undefined;
    const { scope } = walk;
    const created =
      declared?.type === "identifier"
        ? instance(
            walk.later(
              () => walk.lookUp({ name: walk.textOf(declared), at: node.start, space: "type" }, scope).term,
            ),
          )
        : UNKNOWN;
    const keyword = node.childOfType("new");
    const use = callWith(walk, node.childOfType("argument_list"));
    if (keyword) referToConstructor(walk, keyword, created, use);
    visitInitializer(walk, node.childOfType("initializer_expression"), created);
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

const GRAMMAR: Grammar = {
  name: "c-sharp",
  rules: { ...NAMESPACES, ...DECLARATIONS, ...EXPRESSIONS },
  types: TYPES,
  parse: parseCSharp,
  begin: beginFile,
  attributesOf,
  flagsOf,
  isExport,
  sharedNames: "resolved",
  // A call must not find a type of the file's own namespace.
  unbound: (_, name, space) => (space === "value" ? { op: "builtin", name } : globalName(name)),
  // Another file's `global using` may bring any name, and an extension method any member.
  mayMeanAnySymbol: () => true,
};
