import { wordSet } from "../../base/text.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, applied, instance } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { call, invoke } from "../../syntax/walker/calls.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { builtin, wrapper } from "../../syntax/walker/expressions.ts";
import { type Rule, type Rules, WRITE } from "../../syntax/walker/rule.ts";
import { collectionOf, elementOf, firstOf } from "../../syntax/walker/terms.ts";
import { containerTypes } from "../../syntax/walker/types.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { ITEMS, SYMBOLS, attributesOf, boundsOf, flagsOfItem, placeOfSelf } from "./items.ts";
import { MACROS, macroAsCall } from "./macros.ts";
import { parseRust } from "./parse.ts";
import { unbound, visitPath } from "./paths.ts";
import { PATTERNS, fieldOwner } from "./patterns.ts";
import { exportVisibility } from "./visibility.ts";

const container = containerTypes({
  lists: "Vec VecDeque HashSet BTreeSet BinaryHeap IntoIter RefCell Cell Mutex RwLock Weak",
  maps: "HashMap BTreeMap",
});
const POINTERS = wordSet("Box Rc Arc Pin MutexGuard RwLockReadGuard RwLockWriteGuard");
/** A pointer or reference has these itself, so they may not be those of what it points to. */
const OF_POINTERS = wordSet("clone as_ref as_mut borrow borrow_mut deref deref_mut fmt eq into into_iter");
const UNWRAP = wordSet("unwrap expect unwrap_or unwrap_or_else unwrap_or_default");
/** Functions of the standard library's types that no trait of the project's can stand behind. */
const INHERENT = wordSet("new with_capacity");

const pathType: Rule = (walk, node, use) => instance(visitPath(walk, node, use, "type"));

const TYPES: Rules = {
  "type_identifier scoped_type_identifier": pathType,
  "primitive_type unit_type": builtin("primitive"),
  tuple_type: (walk, node) => ({ op: "tuple", items: node.namedChildren.map((item) => walk.type(item)) }),
  type_binding: (walk, node) => walk.type(node.field("type")),
  function_type(walk, node, use) {
    const trait = node.field("trait");
    if (trait && walk.facts.text[trait.end] === "!") return macroAsCall(walk, node, use);
    const args = walk
      .pickAll(node, "parameters/*")
      .map((each) => walk.type(each.type === "parameter" ? each.field("type") : each));
    const parameters = args.map(() => ({ name: "_", passed: "position" }) as const);
    return { op: "callable", of: walk.type(node.field("return_type")), parameters, args };
  },
  generic_type(walk, node, use) {
    const type = node.field("type");
    const name = type ? walk.textOf(type.field("name") ?? type) : "";
    const given =
      node.field("type_arguments")?.namedChildren.filter((child) => child.type !== "lifetime") ?? [];
    const typeArguments = given.map((argument) => walk.type(argument));
    const [plain, [first]] = [walk.type(type, use), typeArguments];
    if (!first) return plain;
    // In an `impl`, the type's parameters have the bounds that the block gives them.
    if (use.kind === "extends" || node.parent?.type === "impl_item") return applied(plain, typeArguments);
    if (/^(?:Option|(?:Lock)?Result)$/.test(name)) return collectionOf(first, name);
    if (/^(?:Into|DoubleEnded|ExactSize)?Iterator$/.test(name)) return collectionOf(first, "IntoIter");
    if (POINTERS.has(name)) return first;
    const value = container(name, applied(plain, typeArguments), typeArguments);
    // What is imported from the standard library is none of the project's types.
    const isStandard =
      value.op === "first" &&
      new RegExp(`\\b(?:std|core|alloc)::[\\w\\s:{},]*\\b${name}\\b`).test(walk.facts.text);
    return isStandard ? (value.items[0] ?? value) : value;
  },
};

/** What the standard library's ways to make a value give, which no declaration of the project's says. */
function made(walk: Walk, callee: SyntaxNode | undefined, result: Draft): Draft {
  const [, type = "", method] = /^(\p{Lu}\w*)::(\w+)$/u.exec(callee ? walk.textOf(callee) : "") ?? [];
  if (result.op !== "call" || result.of.op !== "member") return result;
  if (method === "new" && /^(?:Box|Rc|Arc)$/.test(type)) return result.args?.[0] ?? result;
  if (INHERENT.has(method ?? "") && /^(?:String|Vec|(?:Hash|BTree)(?:Map|Set))$/.test(type))
    return firstOf([result, collectionOf(UNKNOWN, type)]);
  return method === "default" && type !== "Default" ? instance(result.of.of) : result;
}

const callExpression: Rule = (walk, node, use) => {
  const written = node.field("function");
  if (written && walk.facts.text[written.end] === "!") return macroAsCall(walk, node, use);
  const callee = written?.type === "generic_function" ? written.field("function") : written;
  const name = callee?.field("field");
  if (!callee || name?.type !== "field_identifier")
    return made(walk, callee, call({})(walk, node, use) ?? UNKNOWN);
  walk.type(written?.field("type_arguments"));
  const receiver = walk.visit(callee.field("value"));
  const doubt = Number(OF_POINTERS.has(walk.textOf(name)));
  const result = invoke(walk, walk.pickAll(node, "arguments/*"), (passing) => {
    walk.doubt += doubt;
    const method = walk.useMember(receiver, name, passing);
    walk.doubt -= doubt;
    return method;
  });
  if (walk.textOf(name) === "clone") return receiver;
  return UNWRAP.has(walk.textOf(name)) ? elementOf(receiver) : result;
};

const EXPRESSIONS: Rules = {
  "identifier scoped_identifier": (walk, node, use) => visitPath(walk, node, use, "value"),
  index_expression(walk, node, use) {
    const element = wrapper({ gives: "element" })(walk, node, use);
    return node.childOfType("range_expression") ? UNKNOWN : element;
  },
  tuple_expression: (walk, node) => ({
    op: "tuple",
    items: node.namedChildren.map((item) => walk.visit(item)),
  }),
  call_expression: callExpression,
  block: (walk, node) => walk.inScope(() => node.namedChildren.map((child) => walk.visit(child)).at(-1)),
  field_expression(walk, node, use) {
    const [of, field] = [walk.visit(node.field("value")), node.field("field")];
    if (field?.type === "field_identifier") return walk.useMember(of, field, use);
    return field && node.field("value")?.type === "self" ? placeOfSelf(walk, field) : UNKNOWN;
  },
  struct_expression(walk, node) {
    const name = node.field("name");
    const created = name ? fieldOwner(walk, name) : UNKNOWN;
    for (const entry of node.field("body")?.namedChildren ?? []) {
      const field =
        entry.type === "shorthand_field_initializer" ? entry.childOfType("identifier") : entry.field("field");
      if (field?.type.endsWith("identifier")) walk.useMember(created, field, WRITE);
      walk.visitChildren(entry, entry.field("field"));
    }
    return created.op === "member" ? instance(created.of) : created;
  },
};

export const description: Description = {
  grammar: "rust",
  parse: parseRust,
  symbols: SYMBOLS,
  typeParameters: { type_parameter: { bounds: boundsOf } },
  lambdas: { closure_expression: { parameters: "parameters/*", type: "return_type" } },
  assignments: { "assignment_expression compound_assignment_expr": {} },
  wrappers: {
    "parenthesized_expression reference_expression unsafe_block": { inner: -1 },
    generic_function: { inner: "function" },
    await_expression: { gives: "awaited" },
    try_expression: { gives: "element" },
  },
  casts: { type_cast_expression: {} },
  self: "self",
  scopes: "while_expression",
  skipped: "label lifetime lifetime_parameter visibility_modifier self_parameter",
  builtins: { string_literal: "str" },
  rules: { ...ITEMS, ...PATTERNS, ...MACROS, ...EXPRESSIONS },
  arrayTypes: { array_type: { element: "element" } },
  sameTypes: {
    "reference_type pointer_type higher_ranked_trait_bound": {},
    "dynamic_type abstract_type": { inner: "trait" },
  },
  types: TYPES,
  begin: (walk) => walk.atEnd(() => exportVisibility(walk)),
  attributes: attributesOf,
  flagsOf: flagsOfItem,
  unbound,
  sharesNames: true,
  // Any trait in scope can give a method to a library's type.
  mayMeanAnySymbol: (name, use, isMember) => isMember && use.kind === "call" && !INHERENT.has(name),
};
