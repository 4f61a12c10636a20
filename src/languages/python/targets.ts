import type { Span } from "../../base/positions.ts";
import { SymbolFlag } from "../../model/facts.ts";
import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, member, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { WRITE } from "../../syntax/walker/rule.ts";
import { markDynamic } from "./calls.ts";
import type { Frame } from "./frame.ts";
import { isDunder, isReceiver, useName } from "./names.ts";
import { capped, collection, intersection } from "./values.ts";

/** An assignment statement, which makes symbols of its targets in a module or a class. */
export interface Declaration {
  readonly statement: Span;
  readonly value: Span | undefined;
  readonly isShared: boolean;
  readonly annotation?: { readonly value: Draft | undefined; readonly end: number } | undefined;
  /** Where it defines an alias: what a value of that type is. */
  readonly aliased?: Draft | undefined;
}

/** Binds what stands left of `=`, or after `for` or `as`. An annotation alone brings no `value`. */
export function bindTarget(
  target: SyntaxNode | undefined,
  value: Draft | undefined,
  frame: Frame,
  declaration?: Declaration,
): void {
  switch (target?.type) {
    case undefined:
      return;
    case "identifier":
      return bindName(target, value, frame, declaration);
    case "attribute":
      return bindAttribute(target, value, frame, declaration);
    case "as_pattern_target":
    case "parenthesized_expression":
      return bindTarget(target.firstNamedChild, value, frame, declaration);
    case "list_splat_pattern":
    case "list_splat":
      return bindTarget(target.firstNamedChild, collection("list", UNKNOWN), frame, declaration);
    case "pattern_list":
    case "tuple_pattern":
    case "list_pattern":
    case "tuple":
    case "list":
      return unpack(target, value ?? UNKNOWN, frame, declaration && { ...declaration, isShared: true });
    default:
      frame.evaluate(target);
  }
}

/** The flags that follow from the name of a class's member. */
export function memberFlags(name: string): number {
  return name.startsWith("_") && !isDunder(name) ? SymbolFlag.private : SymbolFlag.exported;
}

function unpack(pattern: SyntaxNode, value: Draft, frame: Frame, declaration: Declaration | undefined): void {
  const isJustParentheses = pattern.type === "tuple_pattern" && !pattern.childOfType(",");
  let source = value;
  pattern.namedChildren.forEach((target, index) => {
    if (frame.file.text[target.start] === "*") source = UNKNOWN;
    bindTarget(target, isJustParentheses ? value : itemOf(source, index), frame, declaration);
  });
}

function itemOf(tuple: Draft, index: number): Draft {
  if (tuple.op === "tuple") return tuple.items[index] ?? UNKNOWN;
  return tuple === UNKNOWN ? UNKNOWN : { op: "item", of: tuple, index };
}

function bindName(
  target: SyntaxNode,
  value: Draft | undefined,
  frame: Frame,
  declaration?: Declaration,
): void {
  const name = frame.file.textOf(target);
  const isMember = frame.kind === "class";
  // An annotation alone binds nothing when a class body runs.
  const variable = frame.variable(name, value ? (declaration?.statement.end ?? target.end) : Infinity);
  const annotated = declaration?.annotation?.value;
  if (annotated) variable.annotation ??= annotated;
  if (value) {
    const isEnumMember = isMember && frame.ownerClass?.isEnum && !name.startsWith("_");
    frame.assign(name, isEnumMember ? (frame.ownerClass?.instance ?? value) : value);
    // What is assigned may be of a subclass of the declared type.
    if (
      (variable.annotation?.op === "instance" || variable.annotation?.op === "applied") &&
      frame.kind === "function" &&
      value !== UNKNOWN &&
      value !== NOTHING
    ) {
      frame.flow.assign(name, capped(intersection(variable.annotation, value)));
    }
  }
  const isOwn = frame.variables.get(name) === variable;
  if (declaration && isOwn && !variable.symbol && (isMember || frame.kind === "module")) {
    const symbol = symbolFor(name, target, target, declaration);
    symbol.kind = declaration.aliased ? "type" : isMember ? "field" : "variable";
    symbol.holds = declaration.aliased;
    symbol.parent = frame.owner;
    if (isMember) symbol.flags |= memberFlags(name);
    variable.symbol = frame.file.facts.addSymbol(symbol);
  } else if (isMember && variable.symbol && frame.ownerClass) {
    frame.file.refer(target, member(frame.ownerClass.itself, name), WRITE);
  } else if (!isOwn || frame.kind === "module" || variable.definitions.length > 0) {
    useName(target, frame, WRITE);
  }
}

function bindAttribute(
  target: SyntaxNode,
  value: Draft | undefined,
  frame: Frame,
  declaration?: Declaration,
): void {
  const { file, ownerClass } = frame;
  const object = target.field("object");
  const attribute = target.field("attribute");
  if (!attribute) return;
  if (frame.flow.knowsAttributes) frame.flow.forget([file.textOf(target)]);
  const name = file.textOf(attribute);
  if (!ownerClass || !isReceiver(object, frame) || name === "__dict__" || name === "__class__") {
    // Whatever the object is, it has this attribute from now on.
    file.probedNames.add(name);
    frame.evaluate(target, WRITE);
    return markDynamic(object, frame);
  }
  const site = declaration ?? { statement: target, value: undefined, isShared: true };
  const field = symbolFor(name, attribute, target, site);
  field.flags |= SymbolFlag.implicit | memberFlags(name);
  field.parent = ownerClass.symbol;
  const term = member(frame.evaluate(object), name);
  const annotation = declaration?.annotation?.value;
  ownerClass.receiverAssignments.push({ field, term, value: value && capped(value), annotation });
}

function symbolFor(name: string, identifier: Span, target: Span, declaration: Declaration): SymbolDraft {
  const { statement, value, isShared, annotation } = declaration;
  return {
    name,
    kind: "field",
    flags: isShared ? SymbolFlag.sharesStatement : 0,
    start: statement.start,
    end: statement.end,
    nameStart: identifier.start,
    header: { start: target.start, end: annotation?.end ?? target.end },
    body: value && spanOf(value),
  };
}
