import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, applied, instance } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { invoke } from "../../syntax/walker/calls.ts";
import { type Rule, type Rules, type Use, READ, TYPE } from "../../syntax/walker/rule.ts";
import { addSymbol, setBody } from "../../syntax/walker/symbols.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { BASIC_TYPES, OPEN_TYPES, isTestFile } from "./names.ts";
import { useField } from "./types.ts";
import { BOOL, INT, bindingOf, heldBy, isDeclaredType, partOf, predeclaredValue } from "./values.ts";

const MAX_UNTYPED_OPERANDS = 8;

const BOOLEAN_OPERATORS = new Set(["==", "!=", "<", "<=", ">", ">=", "&&", "||"]);

const useName: Rule = (walk, node, use) => (walk.textOf(node) === "_" ? UNKNOWN : walk.useName(node, use));

/** The grammar cannot tell `a.b[c](d)` from a conversion to a generic type, so type nodes turn up here too. */
export const EXPRESSIONS: Rules = {
  "identifier type_identifier package_identifier": useName,
  // The grammar has a token for it, but it is an ordinary name.
  iota: (walk, node, use) => (bindingOf(walk, node) ? walk.useName(node, use) : INT),
  "selector_expression qualified_type"(walk, node, use) {
    const operand = walk.visit(node.firstNamedChild);
    const name = node.field("field") ?? node.field("name");
    // `T.Method(receiver, a)` passes one argument more than the method lists.
    const passed = use.arguments;
    const mayPassReceiver =
      passed && (isDeclaredType(operand) || walk.facts.text.startsWith("(*", node.start));
    return (
      name &&
      useField(
        walk,
        operand,
        name,
        mayPassReceiver ? { ...use, arguments: { ...passed, spread: true } } : use,
      )
    );
  },
  call_expression: (walk, node) =>
    visitCall(walk, node, node.field("function"), node.field("arguments")?.namedChildren ?? []),
  type_conversion_expression(walk, node) {
    const type = node.field("type");
    if (type?.type === "generic_type") return visitCall(walk, node, type, node.fields("operand"));
    walk.visit(node.field("operand"));
    return walk.type(type);
  },
  binary_expression(walk, node) {
    const [left, right] = [walk.visit(node.field("left")), walk.visit(node.field("right"))];
    const operator = node.field("operator")?.type ?? "";
    if (BOOLEAN_OPERATORS.has(operator)) return BOOL;
    return operator === "<<" || operator === ">>" ? left : commonValue(left, right);
  },
  unary_expression(walk, node, { kind }) {
    const operator = node.field("operator")?.type;
    // What is called through a star is nearly always a conversion, as in `(*T)(p)`.
    const isConversion = operator === "*" && (kind === "call" || kind === "type");
    const operand = walk.visit(node.field("operand"), isConversion ? TYPE : READ);
    return operator === "<-" ? partOf(operand, "element") : operand;
  },
  "index_expression generic_type type_instantiation_expression": visitIndex,
  "pointer_type slice_type array_type map_type channel_type function_type struct_type": (walk, node) =>
    walk.type(node),
};

/** Both operands have one type, except that a name may be an untyped constant, as in `retries * time.Second`. */
function commonValue(left: Draft, right: Draft): Draft {
  if (heldBy(left).op === "builtin") return right;
  if (heldBy(right).op === "builtin" || !mayBeUntyped(left)) return left;
  if (!mayBeUntyped(right)) return right;
  const items = [left, right].flatMap((operand) => (operand.op === "union" ? operand.items : operand));
  return items.length > MAX_UNTYPED_OPERANDS ? UNKNOWN : { op: "union", items };
}

function mayBeUntyped(term: Draft): boolean {
  if (term.op === "member") return term.of.op === "import" || term.of.op === "global";
  return term.op === "global" || term.op === "declared" || term.op === "union";
}

/** `a[b]` either indexes `a` or instantiates it. */
function visitIndex(walk: Walk, node: SyntaxNode, use: Use): Draft {
  const [operand, ...rest] = node.namedChildren;
  const indexes = node.field("type_arguments")?.namedChildren ?? rest;
  const isInstantiation =
    indexes.length > 1 || (isType(walk, indexes[0]) ?? (use.kind === "call" && mayBeGeneric(walk, operand)));
  if (isInstantiation)
    return applied(
      walk.visit(operand, use),
      indexes.map((index) => typeArgument(walk, index)),
    );
  for (const index of indexes) walk.visit(index);
  return partOf(walk.visit(operand), "element");
}

/** A value of a type that the grammar may have taken for an expression. */
function typeArgument(walk: Walk, node: SyntaxNode): Draft {
  if (walk.language.types.has(node.type)) return walk.type(node);
  const type = walk.visit(node, TYPE);
  return predeclaredValue(type) ?? instance(type);
}

/** Undefined where only another file can tell. */
function isType(walk: Walk, node: SyntaxNode | undefined): boolean | undefined {
  switch (node?.type) {
    case "identifier":
    case "type_identifier": {
      const name = walk.textOf(node);
      const binding = bindingOf(walk, node);
      if (!binding) return BASIC_TYPES.has(name) || OPEN_TYPES.has(name) || undefined;
      return binding.isLocal ? binding.space === "type" : isDeclaredType(binding.term);
    }
    case "selector_expression":
    case "qualified_type":
      return isQualified(walk, node) ? undefined : false;
    case "type_elem":
    case "pointer_type":
    case "generic_type":
    case "index_expression":
      return isType(walk, node.firstNamedChild);
    case "unary_expression":
      return node.field("operator")?.type === "*" && isType(walk, node.field("operand"));
    default:
      return node?.type.endsWith("_type") ?? false;
  }
}

function mayBeGeneric(walk: Walk, node: SyntaxNode | undefined): boolean {
  if (!node) return false;
  if (node.children.length > 0) return isQualified(walk, node);
  const binding = bindingOf(walk, node);
  return (
    !binding ||
    (!binding.isLocal && binding.term.op === "declared" && binding.term.symbol.kind !== "variable")
  );
}

function isQualified(walk: Walk, node: SyntaxNode): boolean {
  const qualifier = node.firstNamedChild;
  return qualifier?.children.length === 0 && bindingOf(walk, qualifier)?.term.op === "import";
}

function visitCall(
  walk: Walk,
  node: SyntaxNode,
  callee: SyntaxNode | undefined,
  argumentNodes: readonly SyntaxNode[],
): Draft {
  const builtin = callee?.type === "identifier" && !bindingOf(walk, callee) ? walk.textOf(callee) : "";
  const [first] = argumentNodes;
  const makes = (builtin === "new" || builtin === "make") && first && isType(walk, first) !== false;
  const given = makes
    ? argumentNodes.slice(1)
    : visitSubtest(walk, node, callee, argumentNodes)
      ? []
      : argumentNodes;
  // `f(g())` passes all the results of `g`.
  const spread = argumentNodes.length === 1 && isCall(first);
  const call = invoke(walk, given, (use) => {
    const passed = { positional: argumentNodes.length, spread: spread || use.arguments?.spread };
    const typeArguments = node.field("type_arguments")?.namedChildren ?? [];
    return applied(
      walk.visit(callee, { kind: "call", arguments: passed }),
      typeArguments.map((each) => walk.type(each)),
    );
  });
  if (makes) return typeArgument(walk, first);
  if (builtin === "new" || builtin === "make" || builtin === "append") return call.args?.[0] ?? UNKNOWN;
  if (builtin === "len" || builtin === "cap") return INT;
  const called = call.of;
  if (called.op === "callable") return called.of;
  return predeclaredValue(called) ?? (isDeclaredType(called) ? instance(called) : call);
}

export function isCall(node: SyntaxNode | undefined): boolean {
  if (node?.type === "parenthesized_expression") return isCall(node.firstNamedChild);
  if (node?.type === "type_conversion_expression") return node.field("type")?.type === "generic_type";
  return node?.type === "call_expression";
}

/** Makes `t.Run("title", ...)` a symbol, and visits its function. Returns false for any other call. */
function visitSubtest(
  walk: Walk,
  call: SyntaxNode,
  callee: SyntaxNode | undefined,
  argumentNodes: readonly SyntaxNode[],
): boolean {
  if (argumentNodes.length !== 2 || callee?.type !== "selector_expression" || !isTestFile(walk.path))
    return false;
  const [title, test] = argumentNodes;
  const method = callee.field("field");
  if (!method || walk.textOf(method) !== "Run" || !title?.type.endsWith("string_literal")) return false;
  const body = test?.type === "func_literal" ? test.field("body") : undefined;
  if (!body && !/^[tb]\.Run$/.test(walk.textOf(callee))) return false;
  const name = { start: title.start + 1, end: title.end - 1 };
  if (name.end <= name.start) return false;
  const symbol = addSymbol(walk, "test", name, call);
  setBody(walk, symbol, body);
  walk.inScope(() => {
    walk.enclosing = symbol;
    walk.visit(test);
  });
  return true;
}
