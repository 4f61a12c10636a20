// The terms for JavaScript's own kinds of value.
import type { Draft } from "../../../syntax/drafts.ts";
import { NOTHING, UNKNOWN } from "../../../model/terms.ts";

export const STRING = { op: "builtin", name: "String" } as const;
export const NUMBER = { op: "builtin", name: "Number" } as const;
export const BOOLEAN = { op: "builtin", name: "Boolean" } as const;
export const BIGINT = { op: "builtin", name: "BigInt" } as const;
export const SYMBOL = { op: "builtin", name: "Symbol" } as const;
export const REGEXP = { op: "builtin", name: "RegExp" } as const;
export const OBJECT = { op: "builtin", name: "Object" } as const;

export function arrayOf(of: Draft): Draft {
  return { op: "collection", of, name: "Array" };
}

export function anyOf(items: readonly Draft[]): Draft {
  return items.length <= 1 ? (items[0] ?? NOTHING) : { op: "union", items };
}

export function allOf(items: readonly Draft[]): Draft {
  return items.length <= 1 ? (items[0] ?? UNKNOWN) : { op: "first", items };
}

const CLOSED: ReadonlySet<Draft["op"]> = new Set([
  "unknown",
  "nothing",
  "builtin",
  "collection",
  "tuple",
  "promise",
  "callable",
]);

/** A value that has the members of `known`, and may be of a subclass that has more. */
export function atLeast(known: Draft): Draft {
  if (known.op === "union" && known.items.length > 1) return anyOf(known.items.map(atLeast));
  return CLOSED.has(known.op) ? known : { op: "first", items: [known, UNKNOWN] };
}

/** The value of a generic type that the language defines, where its arguments tell what it holds. */
export function builtinGeneric(name: string, [first, second]: readonly Draft[]): Draft | undefined {
  if (!first) return undefined;
  switch (name) {
    case "Array":
    case "ReadonlyArray":
      return arrayOf(first);
    case "Set":
    case "ReadonlySet":
      return { op: "collection", of: first, name: "Set" };
    case "Map":
    case "ReadonlyMap":
    case "WeakMap":
      // A loop over a map yields its entries, not its keys.
      return {
        op: "collection",
        of: { op: "tuple", items: [first, second ?? UNKNOWN] },
        name: name === "WeakMap" ? name : "Map",
      };
    case "Iterable":
    case "IterableIterator":
    case "AsyncIterable":
    case "AsyncIterableIterator":
    case "Generator":
    case "AsyncGenerator":
    case "ArrayLike":
      return { op: "collection", of: first, name };
    case "Record":
      return { op: "collection", of: second ?? UNKNOWN };
    case "Promise":
    case "PromiseLike":
      return { op: "promise", of: first };
    case "Awaited":
      return { op: "awaited", of: first };
    case "ReturnType":
    case "InstanceType":
      return { op: "call", of: first };
    case "Readonly":
    case "Partial":
    case "Required":
    case "NonNullable":
    case "NoInfer":
    case "Omit":
    case "Pick":
    case "Exclude":
    case "Extract":
      return first;
    default:
      return undefined;
  }
}
