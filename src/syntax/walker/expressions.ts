import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, builtinValue, instance, member } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { Call } from "./description.ts";
import { READ, type Rule, THROW, TYPE, type Use, WRITE } from "./rule.ts";
import type { Selector } from "./selectors.ts";
import { elementOf, firstOf, typeOf } from "./terms.ts";
import type { Walk } from "./walk.ts";

/** The name of every constructor, so that a type's own name means the type alone. */
export const CONSTRUCTOR = "constructor";

export const bareName: Rule = (walk, node, use) => walk.useName(node, use);

export const superOfSelf: Rule = (walk) => ({ op: "super", of: typeOf(walk.self) });

/** A statement after its label, which is no reference. */
export const labeled: Rule = (walk, node) => walk.visitChildren(node, node.firstNamedChild);

export function builtin(typeName: string): Rule {
  const value = builtinValue(typeName);
  return (walk, node) => {
    walk.visitChildren(node);
    return value;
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
    walk.visitAround(node, [child]);
    return walk.type(child);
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
    for (const each of targets) walk.visit(each, WRITE);
    walk.visitAround(node, [...targets, given]);
    return walk.visit(given);
  };
}

/** The class of what is created in it is thrown. `creations` are the types of node that create. */
export function throwing(...creations: string[]): Rule {
  return (walk, node) => {
    for (const child of node.namedChildren)
      walk.visit(child, creations.includes(child.type) ? THROW : undefined);
  };
}

/** Visits arguments, and gives the use of what they are passed to. */
export function callWith(walk: Walk, given: readonly SyntaxNode[] = []): Use {
  const { description, spreads } = walk.language;
  let keywords: string[] | undefined;
  for (const argument of given) {
    const parts = description.keywordArguments?.[argument.type];
    const name = parts && walk.pick(argument, parts.name);
    if (name) (keywords ??= []).push(walk.textOf(name));
    walk.visit(parts ? walk.pick(argument, parts.value) : argument);
  }
  const spread = given.some(({ type }) => spreads.has(type)) || undefined;
  return {
    kind: "call",
    arguments: { positional: given.length - (keywords?.length ?? 0), keywords, spread },
  };
}

export function call(parts: Call): Rule {
  return (walk, node) => {
    const [callee, object] = [walk.pick(node, parts.callee ?? "function"), walk.pick(node, parts.object)];
    const given = walk.pickAll(node, parts.arguments ?? "arguments/*");
    const receiver = object && walk.visit(object);
    walk.visitAround(node, [callee, object, ...given]);
    const use = callWith(walk, given);
    if (!callee) return UNKNOWN;
    if (receiver) return { op: "call", of: walk.useMember(receiver, callee, use) };
    const isWord = callee.children.length === 0 && !walk.language.rules.has(callee.type);
    return { op: "call", of: isWord ? walk.useName(callee, use) : walk.visit(callee, use) };
  };
}

/** Each keyword names a member of the annotation's type. */
export function annotation(parts: { name?: Selector; arguments?: Selector }): Rule {
  return (walk, node) => {
    const type = walk.type(walk.pick(node, parts.name ?? "name"));
    for (const argument of walk.pickAll(node, parts.arguments ?? "arguments/*")) {
      const keyword = walk.language.description.keywordArguments?.[argument.type];
      const name = keyword && walk.pick(argument, keyword.name);
      if (name) walk.refer(name, member(type, walk.textOf(name)), READ);
      walk.visit(keyword ? walk.pick(argument, keyword.value) : argument);
    }
  };
}

/** What a method gives that, on one of the language's own collections, gives an element. */
export function resultOrElement(method: Draft, receiver: Draft): Draft {
  return firstOf([{ op: "call", of: method }, elementOf(receiver)]);
}

/** A call of one of a type's constructors, which the code writes as `at`. */
export function referToConstructor(walk: Walk, at: SyntaxNode, of: Draft, use: Use): void {
  walk.refer(at, walk.amongNamesakes(member(of, CONSTRUCTOR), use), use, { tentative: true });
}

/** The `C` of `a.B.C<D>`. */
export function ownName(walk: Walk, type: SyntaxNode): SyntaxNode {
  const inner = type.namedChildren.findLast((child) => !/^\s*[<[(]/.test(walk.textOf(child)));
  return inner ? ownName(walk, inner) : type;
}

/** `new T(…)` refers both to the type and to a constructor. */
export function creation(parts: { type?: Selector; arguments?: Selector }): Rule {
  return (walk, node, use) => {
    const type = walk.pick(node, parts.type ?? "type");
    const created = walk.type(type, use.kind === "throw" ? THROW : TYPE);
    const construction = callWith(walk, walk.pickAll(node, parts.arguments ?? "arguments/*"));
    if (type) referToConstructor(walk, ownName(walk, type), instance(typeOf(created)), construction);
    return created;
  };
}
