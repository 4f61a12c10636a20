import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { READ } from "../../syntax/walker/rule.ts";
import type { Frame } from "./frame.ts";
import { useName } from "./names.ts";
import { bindTarget } from "./targets.ts";
import { union } from "./values.ts";

/** Binds the captures of a `case` pattern, and returns the type that a match proves `subject` to have. */
export function bindPattern(pattern: SyntaxNode | undefined, subject: Draft, frame: Frame): Draft {
  if (!pattern) return UNKNOWN;
  const parts = pattern.namedChildren;
  const [first, second] = parts;
  switch (pattern.type) {
    case "case_pattern":
      return bindPattern(first, subject, frame);
    case "union_pattern":
      return union(parts.map((part) => bindPattern(part, subject, frame)));
    case "as_pattern": {
      const type = bindPattern(first, subject, frame);
      bindTarget(second, type, frame);
      return type;
    }
    case "dotted_name":
      if (second) evaluateDottedName(pattern, frame);
      else bindTarget(first, subject, frame);
      return UNKNOWN;
    case "splat_pattern":
      bindTarget(first, UNKNOWN, frame);
      return UNKNOWN;
    case "class_pattern": {
      const type = first ? instance(evaluateDottedName(first, frame)) : UNKNOWN;
      for (const part of parts.slice(1)) bindArgument(part, type, frame);
      return type;
    }
    default:
      if (pattern.type !== "string") for (const part of parts) bindPattern(part, UNKNOWN, frame);
      return UNKNOWN;
  }
}

function bindArgument(argument: SyntaxNode, type: Draft, frame: Frame): void {
  const inner = argument.firstNamedChild;
  if (inner?.type === "as_pattern") {
    // The grammar reads `k=A() as a` as if the name were bound to all of `k=A()`.
    const [matched, name] = inner.namedChildren;
    if (matched?.firstNamedChild?.type === "keyword_pattern") {
      bindArgument(matched, type, frame);
      return bindTarget(name, UNKNOWN, frame);
    }
  }
  const [keyword, value] = inner?.type === "keyword_pattern" ? inner.namedChildren : [];
  if (keyword) {
    const name = frame.file.textOf(keyword);
    const field = member(type, name);
    frame.file.refer(keyword, field, READ);
    bindPattern(value, field, frame);
  } else bindPattern(argument, UNKNOWN, frame);
}

function evaluateDottedName(node: SyntaxNode, frame: Frame): Draft {
  const [first, ...rest] = node.namedChildren;
  let term = first ? useName(first, frame, READ) : UNKNOWN;
  for (const word of rest) {
    const name = frame.file.textOf(word);
    term = member(term, name);
    frame.file.refer(word, term, READ);
  }
  return term;
}
