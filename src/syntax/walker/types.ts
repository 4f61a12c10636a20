import { wordSet } from "../../base/text.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, instance } from "../drafts.ts";
import { visitAround } from "./declarations.ts";
import { type Rule, type Selector, TYPE, select } from "./grammar.ts";
import { collectionOf, firstOf, typeOf } from "./terms.ts";

export const typeName: Rule = (walk, node, use) => instance(walk.useName(node, use, "type"));

/** A pointer, a reference or a nullable type: it has the members of the type in it. */
export function sameType(inner: Selector = "type"): Rule {
  return (walk, node, use) => {
    const child = select(node, inner);
    visitAround(walk, node, [child]);
    return walk.type(child, use);
  };
}

export function arrayType(element: Selector): Rule {
  return (walk, node) => {
    const child = select(node, element);
    visitAround(walk, node, [child]);
    return collectionOf(walk.type(child));
  };
}

/** A type inside another. */
export function nestedType(outer: Selector, inner: Selector): Rule {
  return (walk, node, use) => {
    const name = select(node, inner);
    const of = typeOf(walk.type(select(node, outer), TYPE));
    return name ? instance(walk.useMember(of, name, use)) : UNKNOWN;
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
