import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { Frame } from "./frame.ts";
import { lastWordOf, withoutParentheses } from "./names.ts";
import { atLeast, intersection, union } from "./values.ts";

/** Applies what is known once a condition, which has been evaluated already, has had this outcome. */
export function narrow(condition: SyntaxNode | undefined, outcome: boolean, frame: Frame): void {
  const node = condition && withoutParentheses(condition);
  switch (node?.type) {
    case "not_operator":
      return narrow(node.field("argument"), !outcome, frame);
    case "boolean_operator":
      return narrowOperands(node, outcome, frame);
    case "call":
      return outcome ? narrowByCall(node, frame) : undefined;
    case "comparison_operator":
      return narrowByComparison(node, outcome, frame);
    default:
  }
}

/** From here on, `subject` is of this type, besides being whatever it was. */
export function narrowTo(subject: SyntaxNode | undefined, type: Draft, frame: Frame): void {
  const target = subject && withoutParentheses(subject);
  const node = target?.type === "named_expression" ? target.field("name") : target;
  const before = node && peek(node, frame);
  if (!node || !before) return;
  const value: Draft = type === UNKNOWN ? atLeast(before) : intersection(type, before);
  frame.flow.narrow(frame.file.textOf(node), value);
}

// In a long chain, narrowing at each link would take quadratic time.
const MAX_CONDITION_LENGTH = 2000;

function narrowOperands(node: SyntaxNode, outcome: boolean, frame: Frame): void {
  if (node.end - node.start > MAX_CONDITION_LENGTH) return;
  const operands = node.namedChildren;
  const holdsForBoth = (node.field("operator")?.type === "and") === outcome;
  if (holdsForBoth) for (const operand of operands) narrow(operand, outcome, frame);
  else frame.flow.join(operands.map((operand) => frame.flow.branch(() => narrow(operand, outcome, frame))));
}

function narrowByCall(call: SyntaxNode, frame: Frame): void {
  const word = lastWordOf(call.field("function"), frame);
  const [subject, classes] = call.field("arguments")?.namedChildren ?? [];
  if (classes && (word === "isinstance" || word === "assertIsInstance")) {
    narrowTo(subject, union(classesIn(classes, frame).map(instanceOf)), frame);
  } else if (classes && word === "issubclass") {
    narrowTo(subject, union(classesIn(classes, frame)), frame);
  } else if (/^_?is(?:_|[a-z]+$)|^callable$/.test(word)) {
    // Any such predicate may be a type guard.
    narrowTo(subject, UNKNOWN, frame);
  }
}

/** `type(x) is Cart` */
function narrowByComparison(node: SyntaxNode, outcome: boolean, frame: Frame): void {
  const [left, operator, right] = node.children;
  if (left?.type !== "call" || !right || lastWordOf(left.field("function"), frame) !== "type") return;
  if (["is", "==", "in"].includes(operator?.type ?? "") !== outcome) return;
  narrowTo(left.field("arguments")?.firstNamedChild, union(classesIn(right, frame).map(instanceOf)), frame);
}

function classesIn(node: SyntaxNode, frame: Frame): Draft[] {
  const isList = ["tuple", "binary_operator", "parenthesized_expression"].includes(node.type);
  return isList
    ? node.namedChildren.flatMap((item) => classesIn(item, frame))
    : [peek(node, frame) ?? UNKNOWN];
}

function instanceOf(type: Draft): Draft {
  return type === UNKNOWN ? UNKNOWN : instance(type);
}

/** What a dotted name holds, without recording its references again. */
function peek(node: SyntaxNode, frame: Frame): Draft | undefined {
  if (node.type !== "identifier" && node.type !== "attribute") return undefined;
  const text = frame.file.textOf(node);
  const known = frame.flow.valueOf(text);
  if (known) return known;
  if (node.type === "identifier") return frame.scope.use(text, node.start, "value");
  const [object, attribute] = node.namedChildren;
  const owner = object && peek(object, frame);
  return owner && attribute && member(owner, frame.file.textOf(attribute));
}
