import type { CallArguments } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type Space, builtinValue, instance, member } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import { statedType, visitAround } from "./declarations.ts";
import { type Rule, type Selector, THROW, TYPE, type Use, WRITE, select } from "./grammar.ts";
import { elementOf, firstOf, typeOf } from "./terms.ts";
import type { Walk } from "./walk.ts";

/** The name of every constructor, so that a type's own name means the type alone. */
export const CONSTRUCTOR = "constructor";

/** Nothing in the node is a reference. */
export const skip: Rule = () => UNKNOWN;

export const self: Rule = (walk) => walk.self;

export const superOfSelf: Rule = (walk) => ({ op: "super", of: typeOf(walk.self) });

/** What the node declares ends with it. */
export const block: Rule = (walk, node) => walk.inScope(() => walk.visitChildren(node));

/** A statement after its label, which is no reference. */
export const labeled: Rule = (walk, node) => walk.visitChildren(node, node.firstNamedChild);

export function name(space: Space = "any"): Rule {
  return (walk, node, use) => walk.useName(node, use, space);
}

export function builtin(typeName: string): Rule {
  return (walk, node) => {
    walk.visitChildren(node);
    return builtinValue(typeName);
  };
}

/** The node stands for one of its children, as with parentheses. */
export function transparent(inner: Selector = 0): Rule {
  return (walk, node, use) => {
    const child = select(node, inner);
    visitAround(walk, node, [child]);
    return walk.visit(child, use);
  };
}

/** Indexing gives an `element`, and `await` what is `awaited`. */
export function derived(op: "element" | "awaited", inner: Selector = 0): Rule {
  return (walk, node) => {
    const child = select(node, inner);
    visitAround(walk, node, [child]);
    return { op, of: walk.visit(child) };
  };
}

/** The node is a value of the type that it names, as with a cast. */
export function typed(type: Selector = "type"): Rule {
  return (walk, node) => {
    const child = select(node, type);
    visitAround(walk, node, [child]);
    return walk.type(child);
  };
}

export function memberAccess(object: Selector, property: Selector): Rule {
  return (walk, node, use) => {
    const [receiver, nameNode] = [select(node, object), select(node, property)];
    const of = walk.visit(receiver);
    visitAround(walk, node, [receiver, nameNode]);
    return nameNode ? walk.useMember(of, nameNode, use) : UNKNOWN;
  };
}

export function assignment(target: Selector = "left", value: Selector = "right"): Rule {
  return (walk, node) => {
    walk.visit(select(node, target), WRITE);
    return walk.visit(select(node, value));
  };
}

/** The class of what is created in it is thrown. `creations` are the types of node that create. */
export function throwing(...creations: string[]): Rule {
  return (walk, node) => {
    for (const child of node.namedChildren)
      walk.visit(child, creations.includes(child.type) ? THROW : undefined);
  };
}

/** A loop that binds one name to each thing that `source` yields. */
export function loop(variable: Selector, source: Selector): Rule {
  return (walk, node) => {
    const [nameNode, from, type] = [select(node, variable), select(node, source), node.field("type")];
    const yielded: Draft = { op: "iterated", of: walk.visit(from) };
    walk.inScope(() => {
      const term = statedType(walk, type) ?? yielded;
      const isPattern = nameNode !== undefined && nameNode.children.length > 0;
      if (nameNode && !isPattern) walk.bindLocal(nameNode, term);
      visitAround(walk, node, [isPattern ? undefined : nameNode, from, type]);
    });
  };
}

/** Visits a list of arguments, and gives the use of what they are passed to. */
export function callWith(walk: Walk, list: SyntaxNode | undefined, spreads: readonly string[] = []): Use {
  const given = list?.namedChildren ?? [];
  for (const argument of given) walk.visit(argument);
  const spread = given.some((argument) => spreads.includes(argument.type));
  const callArguments: CallArguments = spread ? { positional: 0, spread } : { positional: given.length };
  return { kind: "call", arguments: callArguments };
}

export function call(callee: Selector = "function", list: Selector = "arguments"): Rule {
  return (walk, node) => ({
    op: "call",
    of: walk.visit(select(node, callee), callWith(walk, select(node, list))),
  });
}

/** What a method gives that, on one of the language's own collections, gives an element. */
export function resultOrElement(method: Draft, receiver: Draft): Draft {
  return firstOf([{ op: "call", of: method }, elementOf(receiver)]);
}

/** A call of one of a type's constructors, which the code writes as `at`. */
export function referToConstructor(walk: Walk, at: SyntaxNode, of: Draft, use: Use): void {
  walk.refer(at, walk.amongNamesakes(member(of, CONSTRUCTOR), use), use, { tentative: true });
}

/** `new T(…)` refers both to the type and to a constructor. `nameOf` finds the type's own name in its node. */
export function creation(nameOf: (type: SyntaxNode) => SyntaxNode, list: Selector = "arguments"): Rule {
  return (walk, node, use) => {
    const [type, given] = [node.field("type"), select(node, list)];
    const created = walk.type(type, use.kind === "throw" ? THROW : TYPE);
    const construction = callWith(walk, given);
    if (type) referToConstructor(walk, nameOf(type), instance(typeOf(created)), construction);
    return created;
  };
}
