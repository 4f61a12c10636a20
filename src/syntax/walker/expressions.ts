import { UNKNOWN } from "../../model/terms.ts";
import { builtinValue, literalValue } from "../drafts.ts";
import { type Rule, THROW, WRITE } from "./rule.ts";
import type { Selector } from "./selectors.ts";
import { anyOf, typeOf } from "./terms.ts";

export const bareName: Rule = (walk, node, use) => walk.useName(node, use);

export const superOfSelf: Rule = (walk) => ({ op: "super", of: typeOf(walk.self) });

/** A statement after its label, which is no reference. */
export const labeled: Rule = (walk, node) => walk.visitChildren(node, node.firstNamedChild);

export function builtin(typeName: string): Rule {
  const value = builtinValue(typeName);
  return (walk, node) => {
    walk.visitChildren(node);
    if (!walk.keepsLiterals) return value;
    const [, , content] = /^\W?\w?("+|')([^]*)\1$/.exec(walk.textOf(node)) ?? [];
    return literalValue(typeName, content ?? walk.textOf(node));
  };
}

export function wrapper({ inner = 0, gives }: { inner?: Selector; gives?: "element" | "awaited" }): Rule {
  return (walk, node, use) => {
    const child = walk.pick(node, inner);
    walk.visitAround(node, [child]);
    return gives ? { op: gives, of: walk.visit(child) } : walk.visit(child, use);
  };
}

export function cast({ type = "type" }: { type?: Selector }): Rule {
  return (walk, node) => {
    const child = walk.pick(node, type);
    const value = walk.type(child);
    const operand = node.namedChildren.find((each) => walk.language.contextual.has(each.type));
    walk.expecting(value, operand);
    walk.visitAround(node, [child, operand]);
    return value;
  };
}

export function memberAccess(parts: { object: Selector; name: Selector }): Rule {
  return (walk, node, use) => {
    const [receiver, name] = [walk.pick(node, parts.object), walk.pick(node, parts.name)];
    const of = walk.visit(receiver);
    walk.visitAround(node, [receiver, name]);
    return name ? walk.useMember(of, name, use) : UNKNOWN;
  };
}

export function assignment({
  target = "left",
  value = "right",
}: {
  target?: Selector;
  value?: Selector;
}): Rule {
  return (walk, node) => {
    const [targets, given] = [walk.pickAll(node, target), walk.pick(node, value)];
    const [expected] = targets.map((each) => walk.visit(each, WRITE));
    walk.visitAround(node, [...targets, given]);
    const assigned = walk.expecting(expected, given);
    // Where types are declared, the value is converted to the target's.
    return walk.language.description.sharesNames ? expected : assigned;
  };
}

/** The class of what is created in it is thrown. `creations` are the types of node that create. */
export function throwing(...creations: string[]): Rule {
  return (walk, node) => {
    for (const child of node.namedChildren)
      walk.visit(child, creations.includes(child.type) ? THROW : undefined);
  };
}

/** One of several values, as a conditional expression is. */
export function choice({ items }: { items: Selector }): Rule {
  return (walk, node, use) => {
    const picked = walk.pickAll(node, items);
    walk.visitAround(node, picked);
    return anyOf(picked.map((item) => walk.expecting(use.expected, item)));
  };
}

/** Gives its function's result, which is expected to be of the type that the function states. */
export const returning: Rule = (walk, node) => {
  const { routine } = walk;
  for (const value of node.namedChildren) routine?.returned?.push(walk.expecting(routine.result, value));
  if (!routine?.returned) walk.visitChildren(node);
};

/** In an annotation, a list of values keeps them. */
export const listing: Rule = (walk, node) => {
  const items = node.namedChildren.map((item) => walk.visit(item));
  return walk.keepsLiterals ? { op: "tuple", items } : UNKNOWN;
};
