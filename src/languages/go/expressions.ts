import { type CallArguments, type ReferenceKind, isTypeKind } from "../../model/facts.ts";
import { type Draft, builtinValue, instance } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { visitFunction } from "./functions.ts";
import { visitCompositeLiteral } from "./literals.ts";
import { BASIC_TYPES, OPEN_TYPES } from "./names.ts";
import { predeclaredValue, valueOfType, visitTypeArguments } from "./types.ts";
import { type Walk, BOOL, INT, elementOf, valueOf } from "./walk.ts";

const LITERALS: ReadonlyMap<string, Draft> = new Map([
  ["int_literal", INT],
  ["float_literal", builtinValue("float64")],
  ["imaginary_literal", builtinValue("complex128")],
  ["rune_literal", builtinValue("rune")],
  ["interpreted_string_literal", builtinValue("string")],
  ["raw_string_literal", builtinValue("string")],
  ["true", BOOL],
  ["false", BOOL],
  ["nil", NOTHING],
]);

const MAX_UNTYPED_OPERANDS = 8;

const BOOLEAN_OPERATORS = new Set(["==", "!=", "<", "<=", ">", ">=", "&&", "||"]);

/**
 * Records the references in an expression and returns its value. The last name in it is used as `kind`.
 * The grammar cannot tell `a.b[c](d)` from a conversion to a generic type, so type nodes turn up here too.
 */
export function visitExpression(
  walk: Walk,
  node: SyntaxNode | undefined,
  kind: ReferenceKind = "read",
  callArguments?: CallArguments,
): Draft {
  if (!node) return UNKNOWN;
  switch (node.type) {
    case "ERROR":
      return UNKNOWN;
    case "identifier":
    case "type_identifier":
    case "package_identifier":
      return walk.useName(node, kind, callArguments);
    case "iota":
      // The grammar has a token for it, but it is an ordinary name.
      return walk.lookUp("iota") ? walk.useName(node, kind, callArguments) : INT;
    case "selector_expression":
    case "qualified_type":
      return visitSelector(walk, node, kind, callArguments);
    case "call_expression":
      return visitCall(walk, node, node.field("function"), node.field("arguments")?.namedChildren ?? []);
    case "type_conversion_expression": {
      const type = node.field("type");
      if (type?.type === "generic_type") return visitCall(walk, node, type, node.fields("operand"));
      visitExpression(walk, node.field("operand"));
      return valueOfType(walk, type);
    }
    case "binary_expression":
      return visitBinary(walk, node);
    case "unary_expression":
      return visitUnary(walk, node, kind);
    case "parenthesized_expression":
    case "variadic_argument":
    case "type_elem":
      return visitExpression(walk, node.firstNamedChild, kind, callArguments);
    case "index_expression":
    case "generic_type":
    case "type_instantiation_expression":
      return visitIndex(walk, node, kind, callArguments);
    case "slice_expression":
      return node.namedChildren.map((child) => visitExpression(walk, child))[0] ?? UNKNOWN;
    case "type_assertion_expression":
      visitExpression(walk, node.field("operand"));
      return valueOfType(walk, node.field("type"));
    case "composite_literal":
      return visitCompositeLiteral(walk, node);
    case "func_literal":
      return { op: "callable", of: visitFunction(walk, node) };
    default: {
      const literal = LITERALS.get(node.type);
      if (literal) return literal;
      if (node.type.endsWith("_type")) return valueOfType(walk, node);
      for (const child of node.children) if (child.isNamed) visitExpression(walk, child);
      return UNKNOWN;
    }
  }
}

function visitSelector(
  walk: Walk,
  node: SyntaxNode,
  kind: ReferenceKind,
  callArguments: CallArguments | undefined,
): Draft {
  const operand = visitExpression(walk, node.firstNamedChild);
  const name = node.field("field") ?? node.field("name");
  if (!name) return UNKNOWN;
  // `T.Method(receiver, a)` passes one argument more than the method lists.
  const mayPassReceiver =
    callArguments && (isDeclaredType(operand) || walk.facts.text.startsWith("(*", node.start));
  return walk.useMember(
    operand,
    name,
    kind,
    mayPassReceiver ? { ...callArguments, spread: true } : callArguments,
  );
}

function isDeclaredType(term: Draft): boolean {
  return term.op === "declared" && isTypeKind(term.symbol.kind);
}

function visitUnary(walk: Walk, node: SyntaxNode, kind: ReferenceKind): Draft {
  const operator = node.field("operator")?.type;
  // What is called through a star is nearly always a conversion, as in `(*T)(p)`.
  const isConversion = operator === "*" && (kind === "call" || kind === "type");
  const operand = visitExpression(walk, node.field("operand"), isConversion ? "type" : "read");
  return operator === "<-" ? elementOf(operand) : operand;
}

function visitBinary(walk: Walk, node: SyntaxNode): Draft {
  const left = visitExpression(walk, node.field("left"));
  const right = visitExpression(walk, node.field("right"));
  const operator = node.field("operator")?.type ?? "";
  if (BOOLEAN_OPERATORS.has(operator)) return BOOL;
  return operator === "<<" || operator === ">>" ? left : commonValue(left, right);
}

/** Both operands have one type, except that a name may be an untyped constant, as in `retries * time.Second`. */
function commonValue(left: Draft, right: Draft): Draft {
  if (valueOf(left).op === "builtin") return right;
  if (valueOf(right).op === "builtin" || !mayBeUntyped(left)) return left;
  if (!mayBeUntyped(right)) return right;
  const items = [left, right].flatMap((operand) => (operand.op === "union" ? operand.items : operand));
  return items.length > MAX_UNTYPED_OPERANDS ? UNKNOWN : { op: "union", items };
}

function mayBeUntyped(term: Draft): boolean {
  if (term.op === "member") return term.of.op === "import" || term.of.op === "global";
  return term.op === "global" || term.op === "declared" || term.op === "union";
}

/** `a[b]` either indexes `a` or instantiates it. */
function visitIndex(
  walk: Walk,
  node: SyntaxNode,
  kind: ReferenceKind,
  callArguments: CallArguments | undefined,
): Draft {
  const [operand, ...rest] = node.namedChildren;
  const indexes = node.field("type_arguments")?.namedChildren ?? rest;
  const isInstantiation =
    indexes.length > 1 || (isType(walk, indexes[0]) ?? (kind === "call" && mayBeGeneric(walk, operand)));
  for (const index of indexes) visitExpression(walk, index, isInstantiation ? "type" : "read");
  if (isInstantiation) return visitExpression(walk, operand, kind, callArguments);
  return elementOf(visitExpression(walk, operand));
}

/** Undefined where only another file can tell. */
function isType(walk: Walk, node: SyntaxNode | undefined): boolean | undefined {
  switch (node?.type) {
    case "identifier":
    case "type_identifier": {
      const name = walk.textOf(node);
      const binding = walk.lookUp(name);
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
  const binding = walk.lookUp(walk.textOf(node));
  return (
    !binding ||
    (!binding.isLocal && binding.term.op === "declared" && binding.term.symbol.kind !== "variable")
  );
}

function isQualified(walk: Walk, node: SyntaxNode): boolean {
  const qualifier = node.firstNamedChild;
  return qualifier?.children.length === 0 && walk.lookUp(walk.textOf(qualifier))?.term.op === "import";
}

function visitCall(
  walk: Walk,
  node: SyntaxNode,
  callee: SyntaxNode | undefined,
  argumentNodes: readonly SyntaxNode[],
): Draft {
  const last = argumentNodes.at(-1);
  // `f(g())` passes all the results of `g`.
  const spread = last?.type === "variadic_argument" || (argumentNodes.length === 1 && isCall(last));
  const positional = argumentNodes.length;
  const called = visitExpression(walk, callee, "call", spread ? { positional, spread } : { positional });
  visitTypeArguments(walk, node);
  if (called.op === "global") {
    const result = visitBuiltinCall(walk, called.name, argumentNodes);
    if (result) return result;
  }
  if (!visitSubtest(walk, node, callee, argumentNodes))
    for (const argument of argumentNodes) visitExpression(walk, argument);
  if (called.op === "callable") return called.of;
  return predeclaredValue(called) ?? (isDeclaredType(called) ? instance(called) : { op: "call", of: called });
}

export function isCall(node: SyntaxNode | undefined): boolean {
  if (node?.type === "parenthesized_expression") return isCall(node.firstNamedChild);
  if (node?.type === "type_conversion_expression") return node.field("type")?.type === "generic_type";
  return node?.type === "call_expression";
}

/** Visits nothing, and returns undefined, unless the name is a built-in function whose result matters. */
function visitBuiltinCall(walk: Walk, name: string, argumentNodes: readonly SyntaxNode[]): Draft | undefined {
  const visitAll = (): Draft[] => argumentNodes.map((argument) => visitExpression(walk, argument));
  switch (name) {
    case "new":
    case "make":
      return (
        argumentNodes.map((argument, index) =>
          index === 0 && isType(walk, argument) !== false
            ? valueOfType(walk, argument)
            : visitExpression(walk, argument),
        )[0] ?? UNKNOWN
      );
    case "append":
      return visitAll()[0] ?? UNKNOWN;
    case "len":
    case "cap":
      visitAll();
      return INT;
    default:
      return undefined;
  }
}

/** Makes `t.Run("title", ...)` a symbol, and visits its function. Returns false for any other call. */
function visitSubtest(
  walk: Walk,
  call: SyntaxNode,
  callee: SyntaxNode | undefined,
  argumentNodes: readonly SyntaxNode[],
): boolean {
  if (!walk.isTestFile || argumentNodes.length !== 2 || callee?.type !== "selector_expression") return false;
  const [title, test] = argumentNodes;
  const method = callee.field("field");
  if (!method || walk.textOf(method) !== "Run" || !title?.type.endsWith("string_literal")) return false;
  const body = test?.type === "func_literal" ? test.field("body") : undefined;
  if (!body && !/^[tb]\.Run$/.test(walk.textOf(callee))) return false;
  const name = { start: title.start + 1, end: title.end - 1 };
  if (name.end <= name.start) return false;
  const symbol = walk.addSymbol("test", name, call);
  if (body) walk.setBody(symbol, body);
  walk.inScope(() => visitExpression(walk, test), symbol);
  return true;
}
