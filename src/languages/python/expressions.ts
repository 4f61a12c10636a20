import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { type Draft, builtinValue, literalValue, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { type Use, READ } from "../../syntax/walker/rule.ts";
import { evaluateCall, isOnlyRead, markDynamic } from "./calls.ts";
import { type Frame, type FrameRule, Condition } from "./frame.ts";
import { isReceiver, noteUse, useName } from "./names.ts";
import { narrow } from "./narrowing.ts";
import { bindParameters } from "./parameters.ts";
import { bindTarget } from "./targets.ts";
import { BOOL, INT, STR, atLeast, capped, collection, iterated, union } from "./values.ts";

const BYTES = builtinValue("bytes");
const FLOAT = builtinValue("float");
const COMPLEX = builtinValue("complex");
const ANY_DICT = collection("dict", UNKNOWN, UNKNOWN);
const MAX_TYPED_ITEMS = 12;

export const EXPRESSIONS: Readonly<Record<string, FrameRule>> = {
  identifier: useName,
  attribute: evaluateAttribute,
  call: evaluateCall,
  string: evaluateString,
  concatenated_string: (node, frame) => evaluateChildren(node, frame)[0] ?? STR,
  "integer float"(node, { file }) {
    if (/j/i.test(file.text[node.end - 1] ?? "")) return COMPLEX;
    return node.type === "integer" ? INT : FLOAT;
  },
  "true false not_operator": (node, frame) => (frame.file.visitChildren(node), BOOL),
  none: () => NOTHING,
  keyword_argument: (node, frame) => frame.evaluate(node.field("value")),
  subscript: evaluateSubscript,
  "tuple expression_list list set": evaluateSequence,
  dictionary: (node, frame) => (frame.file.visitChildren(node), ANY_DICT),
  "list_comprehension set_comprehension dictionary_comprehension generator_expression": evaluateComprehension,
  binary_operator: (node, frame) =>
    evaluateChildren(node, frame)[0] === STR && node.field("operator")?.type === "%" ? STR : UNKNOWN,
  boolean_operator: evaluateBoolean,
  conditional_expression: evaluateConditional,
  named_expression: evaluateWalrus,
  lambda: evaluateLambda,
  // The grammar binds the `as` of `with a if b else c as d` to the last operand alone.
  as_pattern(node, frame) {
    bindTarget(node.field("alias"), UNKNOWN, frame);
    return frame.evaluate(node.firstNamedChild);
  },
  yield(node, frame) {
    frame.isGenerator = true;
    frame.file.visitChildren(node);
  },
};

function evaluateChildren(node: SyntaxNode, frame: Frame): Draft[] {
  const values: Draft[] = [];
  for (const child of node.children) if (child.isNamed) values.push(frame.evaluate(child));
  return values;
}

function evaluateAttribute(node: SyntaxNode, frame: Frame, usage: Use): Draft {
  const { file, flow } = frame;
  const object = node.field("object");
  const attribute = node.field("attribute");
  const isQualifiedType = usage.kind === "type" && object?.type !== "call";
  const owner = frame.evaluate(object, isQualifiedType ? usage : READ);
  if (!attribute) return UNKNOWN;
  const name = file.textOf(attribute);
  const term = member(owner, name);
  if (name.startsWith("_")) {
    if (name === "__class__")
      return isReceiver(object, frame) ? (frame.ownerClass?.itself ?? UNKNOWN) : UNKNOWN;
    if (name === "__dict__" && !isOnlyRead(node, frame)) markDynamic(object, frame);
    // `_Cart__items` is how other code reaches the `__items` of `Cart`.
    if (/^_[^_].*__[^_]/.test(name)) file.probedNames.add(name);
  }
  file.refer(attribute, term, usage);
  return (flow.knowsAttributes ? flow.valueOf(file.textOf(node)) : undefined) ?? term;
}

function evaluateString(node: SyntaxNode, frame: Frame): Draft {
  const opening = node.children[0];
  const content = frame.file.keepsLiterals && frame.file.plainStringContent(node);
  if (content) return literalValue("str", frame.file.textOf(content));
  if (!opening || opening.end - opening.start === 1) return STR;
  for (const child of node.children) if (child.type === "interpolation") evaluateChildren(child, frame);
  const prefix = frame.file.textOf(opening);
  return /b/i.test(prefix) ? BYTES : /t/i.test(prefix) ? UNKNOWN : STR;
}

function evaluateSubscript(node: SyntaxNode, frame: Frame): Draft {
  const [of = UNKNOWN] = evaluateChildren(node, frame);
  const index = node.field("subscript");
  if (index?.type === "identifier" && frame.file.textOf(node).endsWith("modules[__name__]")) {
    frame.module.markDynamic();
  }
  if (of === UNKNOWN || of === STR) return of;
  if (index?.type === "slice") return of.op === "collection" ? of : UNKNOWN;
  const position = index?.type === "integer" ? Number(frame.file.textOf(index)) : NaN;
  // Of anything but a tuple, a number may be a key rather than a position.
  return (of.op === "tuple" ? of.items[position] : undefined) ?? { op: "element", of };
}

function evaluateSequence(node: SyntaxNode, frame: Frame): Draft {
  const items = evaluateChildren(node, frame);
  const name = node.type === "expression_list" ? "tuple" : node.type;
  if (name === "tuple" && items.length === 0) return collection(name, NOTHING);
  const isTyped =
    items.length > 0 &&
    items.length <= MAX_TYPED_ITEMS &&
    !node.children.some((child) => frame.file.text[child.start] === "*");
  if (!isTyped) return collection(name, UNKNOWN);
  if (name === "tuple" || frame.file.keepsLiterals) return { op: "tuple", items };
  // A list may get items of other types later.
  const isPlainData = items.some((item) => item.op === "builtin" || item.op === "tuple");
  return collection(name, isPlainData ? UNKNOWN : atLeast(union(items)));
}

function evaluateComprehension(node: SyntaxNode, outer: Frame): Draft {
  const frame = outer.open("comprehension");
  let values: Draft[] = [];
  frame.flow.branch(() => {
    // Only the first iterable is evaluated outside, and so can see a class body's names.
    let iterableFrame = outer;
    for (const clause of node.children) {
      if (clause.type === "for_in_clause") {
        const [iterable = UNKNOWN] = clause.fields("right").map((right) => iterableFrame.evaluate(right));
        noteUse("loop", clause.field("right") ?? clause, iterable, iterableFrame);
        bindTarget(clause.field("left"), iterated(iterable), frame);
        iterableFrame = frame;
      } else if (clause.type === "if_clause") {
        frame.evaluate(clause.firstNamedChild);
        narrow(clause.firstNamedChild, true, frame);
      }
    }
    const body = node.field("body");
    values = body?.type === "pair" ? evaluateChildren(body, frame) : [frame.evaluate(body)];
  });
  frame.close();
  const [first = UNKNOWN, second = UNKNOWN] = values;
  if (node.type === "dictionary_comprehension") return collection("dict", second, first);
  return collection(/^(list|set)_/.exec(node.type)?.[1], first);
}

function evaluateBoolean(node: SyntaxNode, frame: Frame): Draft {
  const left = node.field("left");
  const isAnd = node.field("operator")?.type === "and";
  const values = [frame.evaluate(left)];
  const changes = frame.flow.branch(() => {
    narrow(left, isAnd, frame);
    values.push(frame.evaluate(node.field("right")));
  });
  // `x and (m := f()) and m.g()`: a name that only this operand binds falls back on all of its values.
  if (changes.size > 0) frame.flow.join([changes, new Map()]);
  return capped(union(values));
}

function evaluateConditional(node: SyntaxNode, frame: Frame): Draft {
  const [whenTrue, condition, whenFalse] = node.namedChildren;
  frame.evaluate(condition);
  const values: Draft[] = [];
  const paths = [whenTrue, whenFalse].map((branch) =>
    frame.flow.branch(() => {
      narrow(condition, branch === whenTrue, frame);
      values.push(frame.file.under(platformConditions(condition, frame), () => frame.evaluate(branch)));
    }),
  );
  frame.flow.join(paths);
  return capped(union(values));
}

const PLATFORM_TEST =
  /\b(?:version_info|sys\.platform|os\.name|platform\.system|_?(?:IS_|is_|ON_|MS_|ms)?(?:WINDOWS|windows|WIN32)|PY[23]\w*|__version__)\b/;

/** Code that runs only on some platforms or versions may use what this one lacks. */
export function platformConditions(condition: SyntaxNode | undefined, { file }: Frame): number {
  const isPlatformTest = condition !== undefined && PLATFORM_TEST.test(file.textOf(condition));
  return isPlatformTest ? Condition.importsMayFail | Condition.namesMayBeMissing : 0;
}

function evaluateWalrus(node: SyntaxNode, frame: Frame): Draft {
  const name = node.field("name");
  // In `f"{total:=10}"` it starts a format.
  if (node.parent?.type === "interpolation") return frame.evaluate(name);
  const value = frame.evaluate(node.field("value"));
  let home = frame;
  while (home.kind === "comprehension" && home.outer) home = home.outer;
  if (name && home !== frame) home.variable(frame.file.textOf(name)).isShared = true;
  bindTarget(name, value, home);
  return value;
}

function evaluateLambda(node: SyntaxNode, outer: Frame, { expected }: Use): Draft {
  const frame = outer.open("function");
  const { parameters } = bindParameters(node.field("parameters"), outer, frame, { expected });
  const result = frame.evaluate(node.field("body"));
  frame.close();
  return { op: "callable", parameters, of: result === NOTHING || frame.isGenerator ? UNKNOWN : result };
}
