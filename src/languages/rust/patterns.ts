import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, instance } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { addParameter, statedType } from "../../syntax/walker/locals.ts";
import { type Rule, type Rules, READ, TYPE } from "../../syntax/walker/rule.ts";
import { elementOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { attributesOf } from "./items.ts";
import { visitPath } from "./paths.ts";

/** Binds the names in a pattern that `value` is matched against, from the offset `from` on. */
function bindPattern(walk: Walk, node: SyntaxNode | undefined, value: Draft, from: number): void {
  if (!node) return;
  const type = node.field("type");
  const parts = node.namedChildren.filter((child) => child !== type);
  const bindParts = (valueAt: (index: number) => Draft): void => {
    for (const [index, part] of parts.entries()) bindPattern(walk, part, valueAt(index), from);
  };
  // A `_` is no named node, and the places after a `..` count from the end.
  const bindByPosition = (valueAt: (index: number) => Draft): void =>
    bindParts((index) => {
      const before = node.children.filter(({ end }) => end <= (parts[index]?.start ?? 0));
      const isAfterRest = before.some((child) => child.type === "remaining_field_pattern");
      return isAfterRest ? UNKNOWN : valueAt(before.filter((child) => child.type === ",").length);
    });
  switch (node.type) {
    case "identifier":
      // Only convention tells a new variable from a constant or variant.
      if (/^\p{Lu}/u.test(walk.textOf(node))) walk.visit(node);
      else walk.bindLocal(node, value, from);
      return;
    case "mut_pattern":
    case "ref_pattern":
    case "reference_pattern":
    case "captured_pattern":
      return bindParts(() => value);
    case "tuple_pattern":
      return bindByPosition((index) => ({ op: "item", of: value, index }));
    case "tuple_struct_pattern": {
      const variant = walk.visit(type);
      const isWrapper = type !== undefined && /^(?:Some|Ok)$/.test(walk.textOf(type));
      return bindByPosition((index) =>
        isWrapper ? elementOf(value) : { op: "parameter", of: variant, index },
      );
    }
    case "or_pattern":
      return bindParts(() => value);
    case "slice_pattern":
      return bindParts((index) => (parts[index]?.type === "captured_pattern" ? value : elementOf(value)));
    case "struct_pattern": {
      const owner = type ? fieldOwner(walk, type) : UNKNOWN;
      for (const field of parts) {
        const name = field.field("name");
        const held = name ? walk.useMember(owner, name, READ) : UNKNOWN;
        if (name?.type === "shorthand_field_identifier") walk.bindLocal(name, held, from);
        bindPattern(walk, field.field("pattern"), held, from);
      }
      return;
    }
    default:
      if (node.type.endsWith("_pattern")) bindParts(() => UNKNOWN);
      else walk.visit(node);
  }
}

/** What has the fields of `Path { … }`: a value of a struct, or a variant itself. */
export function fieldOwner(walk: Walk, path: SyntaxNode): Draft {
  const term = visitPath(walk, path, TYPE, "type");
  return /(?:^|::)\p{Lu}\w*::/u.test(walk.textOf(path)) ? term : instance(term);
}

const letBinding: Rule = (walk, node) => {
  const given = walk.visit(node.field("value"));
  walk.visit(node.field("alternative"));
  bindPattern(walk, node.field("pattern"), statedType(walk, node.field("type")) ?? given, node.end);
};

export const PATTERNS: Rules = {
  "let_declaration let_condition": letBinding,
  parameter(walk, node) {
    const pattern = node.field("pattern");
    const value = walk.type(node.field("type"));
    if (!pattern || pattern.type === "self") return;
    const optional = attributesOf(node).some((each) => walk.textOf(each).startsWith("#[cfg(")) || undefined;
    addParameter(walk, { name: walk.textOf(pattern), passed: "position", optional }, value);
    bindPattern(walk, pattern, value, node.end);
  },
  variadic_parameter: (walk) => addParameter(walk, { name: "...", passed: "rest" }, UNKNOWN),
  "tuple_pattern struct_pattern tuple_struct_pattern reference_pattern mut_pattern ref_pattern slice_pattern":
    (walk, node, { expected = UNKNOWN }) => {
      // Only a closure's parameters come here.
      addParameter(walk, { name: walk.textOf(node), passed: "position" }, UNKNOWN);
      bindPattern(walk, node, expected, node.end);
    },
  for_expression(walk, node) {
    const yielded: Draft = { op: "iterated", of: walk.visit(node.field("value")) };
    walk.inScope(() => {
      bindPattern(walk, node.field("pattern"), yielded, node.start);
      walk.visit(node.field("body"));
    });
  },
  if_expression(walk, node) {
    const alternative = node.field("alternative");
    const value = walk.inScope(() => {
      walk.visit(node.field("condition"));
      return walk.visit(node.field("consequence"));
    });
    walk.visit(alternative);
    return value;
  },
  match_expression(walk, node) {
    const subject = walk.visit(node.field("value"));
    const values = walk.pickAll(node, "body/*").map((arm) =>
      walk.inScope(() => {
        const pattern = arm.field("pattern");
        const guard = pattern?.field("condition");
        if (pattern?.firstNamedChild !== guard)
          bindPattern(walk, pattern?.firstNamedChild, subject, arm.start);
        walk.visit(guard);
        walk.visitChildren(arm, pattern, arm.field("value"));
        return walk.visit(arm.field("value"));
      }),
    );
    // All arms that give a value give one type.
    return values.find((value) => value !== UNKNOWN);
  },
};
