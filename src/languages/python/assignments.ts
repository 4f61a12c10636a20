import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, declared, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { WRITE } from "../../syntax/walker/rule.ts";
import { evaluateAnnotation, isTypeExpression } from "./annotations.ts";
import type { Frame } from "./frame.ts";
import { listExportedNames } from "./listed-names.ts";
import { lastWordOf } from "./names.ts";
import { openTypeParameters } from "./parameters.ts";
import { bindTarget, memberFlags } from "./targets.ts";
import { STR, typeVariable, unlessPlaceholder } from "./values.ts";

export function walkAssignment(assignment: SyntaxNode, statement: SyntaxNode, frame: Frame): void {
  const targets: SyntaxNode[] = [];
  let valueNode: SyntaxNode | undefined = assignment;
  for (; valueNode?.type === "assignment"; valueNode = valueNode.field("right")) {
    targets.push(...valueNode.fields("left"));
  }
  const type = assignment.field("type");
  const typeWord = lastWordOf(type?.firstNamedChild, frame);
  const described = type && evaluateAnnotation(type, frame);
  // A bare `Final` or `ClassVar` leaves the type to the value.
  const isStated = described && !["Final", "ClassVar", "TypeAlias"].includes(typeWord);
  const mayBeAlias = frame.kind !== "function" && targets.length === 1 && targets[0]?.type === "identifier";
  const aliased =
    valueNode && mayBeAlias && !isStated ? evaluateAlias(valueNode, typeWord, frame) : undefined;
  const value = aliased ? UNKNOWN : valueNode && frame.evaluate(valueNode);
  const annotation = type && { value: isStated ? unlessPlaceholder(described) : undefined, end: type.end };
  for (const target of targets) {
    if (valueNode && isExportList(target, frame)) listExportedNames(valueNode, frame);
    bindTarget(target, value, frame, {
      statement,
      value: valueNode,
      isShared: targets.length > 1,
      annotation,
      aliased,
    });
  }
}

export function walkAugmentedAssignment(assignment: SyntaxNode, frame: Frame): void {
  const target = assignment.field("left");
  const value = assignment.field("right");
  frame.evaluate(value);
  const before = frame.evaluate(target, WRITE);
  if (target?.type !== "identifier") return;
  if (value && isExportList(target, frame)) listExportedNames(value, frame);
  const name = frame.file.textOf(target);
  if (frame.kind !== "function" || !frame.variables.has(name)) return;
  // Only a number is likely to change its type.
  if (before.op === "builtin" && before !== STR) frame.assign(name, UNKNOWN);
}

/** `type Pair[T] = tuple[T, T]` */
export function walkTypeAlias(statement: SyntaxNode, outer: Frame): void {
  const { file } = outer;
  const left = statement.field("left")?.firstNamedChild;
  const value = statement.field("right");
  const identifier = left?.type === "generic_type" ? left.firstNamedChild : left;
  if (!left || !value || identifier?.type !== "identifier") {
    // The grammar takes `type(x).count = 1` for an alias.
    outer.evaluate(left, WRITE);
    outer.evaluate(value);
    return;
  }
  const frame = openTypeParameters(left.childOfType("type_parameter"), outer);
  const name = file.textOf(identifier);
  const symbol = file.facts.addSymbol({
    name,
    kind: "type",
    flags: outer.kind === "class" ? memberFlags(name) : 0,
    ...spanOf(statement),
    parent: outer.owner,
    nameStart: identifier.start,
    header: { start: statement.start, end: left.end },
    body: spanOf(value),
    holds: evaluateAnnotation(value, frame),
  });
  if (frame !== outer) frame.close();
  outer.define(name, declared(symbol));
}

/** Once a class body is walked: turns its methods' `self.x = ...` into fields, or into writes of them. */
export function addImplicitFields(frame: Frame): void {
  const { file, variables } = frame;
  for (const { field, term, value, annotation } of frame.ownerClass?.receiverAssignments ?? []) {
    const isNew = !variables.get(field.name)?.symbol && !variables.get(field.name)?.definitions.length;
    // The class body itself never sees what its methods assign.
    const variable = frame.variable(field.name, Infinity);
    if (isNew) variable.symbol = file.facts.addSymbol(field);
    else file.refer({ start: field.nameStart, end: field.nameStart + field.name.length }, term, WRITE);
    if (!variable.symbol) continue;
    if (value) variable.values.push(value);
    if (annotation) variable.annotation ??= annotation;
  }
}

function isExportList(target: SyntaxNode, frame: Frame): boolean {
  return frame.kind === "module" && frame.file.textOf(target) === "__all__";
}

/** What a value of the type is, where the assignment defines a type; otherwise it evaluates nothing. */
function evaluateAlias(value: SyntaxNode, annotationWord: string, frame: Frame): Draft | undefined {
  if (annotationWord === "TypeAlias" || isTypeExpression(value, frame))
    return evaluateAnnotation(value, frame);
  const callee = value.type === "call" ? value.field("function") : undefined;
  const word = lastWordOf(callee, frame);
  if (!["TypeVar", "ParamSpec", "TypeVarTuple", "NewType"].includes(word)) return undefined;
  frame.evaluate(callee, { kind: "call" });
  let described: Draft = UNKNOWN;
  for (const argument of value.field("arguments")?.namedChildren.slice(1) ?? []) {
    const keyword = argument.type === "keyword_argument" ? argument.field("name") : undefined;
    const type = evaluateAnnotation(keyword ? argument.field("value") : argument, frame);
    if (word === "NewType") described = type;
    else if (keyword && frame.file.textOf(keyword) === "bound") described = type;
  }
  return word === "TypeVar"
    ? typeVariable(frame.file.textOf(value.parent?.field("left") ?? value), described)
    : described;
}
