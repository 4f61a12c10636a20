import type { Parameter } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import type { Draft } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { evaluateAnnotation } from "./annotations.ts";
import type { Frame } from "./frame.ts";
import { STR, collection, unlessPlaceholder } from "./values.ts";

// A function in a class body whose first parameter has another name is often a decorator, not a method.
const RECEIVER_NAME = /self|cls|^(?:mcs|klass|class_|this|me|s|_)$/;

/**
 * Binds parameters in `inner`, and returns those that callers pass. Defaults and annotations are
 * evaluated in `outer`. `receiver` is what the first parameter of a method stands for, and `expected` is a lambda's type.
 */
export function bindParameters(
  list: SyntaxNode | undefined,
  outer: Frame,
  inner: Frame,
  { receiver, expected }: { readonly receiver?: Draft | undefined; readonly expected?: Draft | undefined },
): { parameters: Parameter[]; args: Draft[] } {
  const { file } = outer;
  let parameters: Parameter[] = [];
  const args: Draft[] = [];
  let isKeywordOnly = false;
  let pendingReceiver = receiver;
  for (const node of list?.children ?? []) {
    if (node.type === "keyword_separator") isKeywordOnly = true;
    if (node.type === "positional_separator") {
      parameters = parameters.map((parameter) => ({ ...parameter, passed: "position" }));
    }
    const { identifier, stars } = nameOfParameter(node);
    if (!identifier) continue;
    const name = file.textOf(identifier);
    const defaultValue = node.field("value");
    file.facts.addDefaultValue(defaultValue);
    outer.evaluate(defaultValue);
    const annotation = node.field("type");
    const described = unlessPlaceholder(evaluateAnnotation(annotation, outer));
    if (stars > 0) {
      inner.assign(name, stars === 1 ? collection("tuple", described) : collection("dict", described, STR));
      parameters.push({ name, passed: stars === 1 ? "rest" : "keywordRest" });
      isKeywordOnly = true;
    } else if (pendingReceiver && !isKeywordOnly) {
      inner.assign(name, RECEIVER_NAME.test(name) ? pendingReceiver : UNKNOWN);
    } else {
      inner.assign(
        name,
        expected && !defaultValue ? { op: "parameter", of: expected, index: args.length } : described,
      );
      parameters.push({ name, passed: isKeywordOnly ? "keyword" : "either", optional: defaultValue && true });
    }
    if (args.length < parameters.length) args.push(annotation ? described : UNKNOWN);
    pendingReceiver = undefined;
  }
  return { parameters, args };
}

/** No identifier for punctuation, and for the `*` and `/` that separate parameters. */
export function nameOfParameter(node: SyntaxNode): { identifier: SyntaxNode | undefined; stars: number } {
  let stars = 0;
  let inner: SyntaxNode | undefined = node;
  for (; inner && inner.type !== "identifier"; inner = inner.firstNamedChild) {
    if (inner.type === "list_splat_pattern") stars = 1;
    else if (inner.type === "dictionary_splat_pattern") stars = 2;
  }
  return { identifier: inner, stars };
}

/** Opens the scope of a definition's type parameters, if it has any. The caller closes it. */
export function openTypeParameters(list: SyntaxNode | undefined, outer: Frame): Frame {
  if (!list) return outer;
  const frame = outer.open("typeParameters");
  for (const parameter of list.namedChildren) {
    const { identifier } = nameOfParameter(parameter);
    const bound = frame.file.pick(parameter, "constrained_type/-1");
    const variable = {
      op: "variable",
      name: frame.file.textOf(identifier ?? parameter),
      of: UNKNOWN as Draft,
    } as const;
    if (identifier) frame.assign(variable.name, variable);
    if (bound) Object.assign(variable, { of: evaluateAnnotation(bound, frame) });
    else evaluateAnnotation(parameter, frame);
  }
  return frame;
}
