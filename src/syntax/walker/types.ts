import { wordSet } from "../../base/text.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, applied, instance } from "../drafts.ts";
import { ownName } from "./calls.ts";
import type { GenericType } from "./description.ts";
import { type Rule, TYPE } from "./rule.ts";
import type { Selector } from "./selectors.ts";
import { collectionOf, firstOf, typeOf } from "./terms.ts";

export const typeName: Rule = (walk, node, use) => instance(walk.useName(node, use, "type"));

export function sameType({ inner = "type" }: { inner?: Selector }): Rule {
  return (walk, node, use) => {
    const child = walk.pick(node, inner);
    walk.visitAround(node, [child]);
    return walk.type(child, use);
  };
}

export function arrayType({ element }: { element: Selector }): Rule {
  const inner = sameType({ inner: element });
  return (walk, node) => collectionOf(inner(walk, node, TYPE) ?? UNKNOWN, "array");
}

export function nestedType(parts: { outer: Selector; name: Selector }): Rule {
  return (walk, node, use) => {
    const name = walk.pick(node, parts.name);
    const of = typeOf(walk.type(walk.pick(node, parts.outer), TYPE));
    return name ? instance(walk.useMember(of, name, use)) : UNKNOWN;
  };
}

export function genericType(parts: GenericType): Rule {
  return (walk, node, use) => {
    const type = walk.pick(node, parts.type);
    const given = walk.pickAll(node, parts.arguments).map((argument) => walk.type(argument));
    const value = applied(walk.type(type, use), given);
    return (type && parts.containers?.(walk.textOf(ownName(walk, type)), value, given)) ?? value;
  };
}

/** The generic types of a standard library, each list separated by white space. */
export interface Containers {
  /** Indexing or iterating gives the first argument. */
  readonly lists: string;
  /** Indexing gives the second argument. */
  readonly maps: string;
  /** Awaiting gives the first argument. */
  readonly promises?: string;
}

/** Gives the value of a generic type, from its name, its value without arguments, and theirs. */
export function containerTypes(
  containers: Containers,
): (name: string, plain: Draft, typeArguments: readonly Draft[]) => Draft {
  const [lists, maps, promises] = [containers.lists, containers.maps, containers.promises ?? ""].map(wordSet);
  return (name, plain, [first, second]) => {
    // A type of the project's may have the same name, and then its members count.
    if (first && lists?.has(name)) return firstOf([collectionOf(first, name), plain]);
    if (second && maps?.has(name))
      return firstOf([{ op: "collection", of: second, key: UNKNOWN, name }, plain]);
    return first && promises?.has(name) ? firstOf([{ op: "promise", of: first }, plain]) : plain;
  };
}
