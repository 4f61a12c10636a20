// The terms for JavaScript's own kinds of value.
import type { Expression } from "oxc-parser";
import { type Draft, literalValue } from "../../../syntax/drafts.ts";
import { NOTHING, SELF, UNKNOWN } from "../../../model/terms.ts";

export const STRING = { op: "builtin", name: "String" } as const;
export const NUMBER = { op: "builtin", name: "Number" } as const;
export const BOOLEAN = { op: "builtin", name: "Boolean" } as const;
export const BIGINT = { op: "builtin", name: "BigInt" } as const;
export const SYMBOL = { op: "builtin", name: "Symbol" } as const;
export const REGEXP = { op: "builtin", name: "RegExp" } as const;
const TRUE = literalValue(BOOLEAN.name, "true");
const FALSE = literalValue(BOOLEAN.name, "false");
export const OBJECT: Draft = { op: "object", names: [], items: [] };

/** Prose tells no types apart, so only a string without spaces keeps its text. */
function stringOf(text: string): Draft {
  return /\s/.test(text) ? STRING : literalValue(STRING.name, text);
}

export function isOfType(value: Draft, { name }: { readonly name: string }): boolean {
  return value.op === "builtin" && value.name === name;
}

/** `this` as a type: whatever subtype the member is used on. */
export function selfType(self: Draft): Draft {
  return self === UNKNOWN ? self : { op: "variable", name: SELF, of: atLeast(self) };
}

export function recordOf(others: Draft): Draft {
  return { op: "object", names: [], items: [], others };
}

export function arrayOf(of: Draft): Draft {
  return { op: "collection", of, name: "Array" };
}

export function anyOf(items: readonly Draft[]): Draft {
  return items.length <= 1 ? (items[0] ?? NOTHING) : { op: "union", items };
}

export function allOf(items: readonly Draft[]): Draft {
  return items.length <= 1 ? (items[0] ?? UNKNOWN) : { op: "all", items };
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
  return CLOSED.has(known.op) ? known : opened(known);
}

export function opened(known: Draft): Draft {
  return { op: "first", items: [known, UNKNOWN] };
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
      return recordOf(second ?? UNKNOWN);
    case "Promise":
    case "PromiseLike":
      return { op: "promise", of: first };
    case "Awaited":
      return { op: "awaited", of: first };
    case "ReturnType":
    case "InstanceType":
      return { op: "call", of: first };
    case "Omit":
      return { op: "without", of: first, key: second };
    case "Readonly":
    case "Partial":
    case "Required":
    case "NonNullable":
    case "NoInfer":
    case "Pick":
    case "Exclude":
    case "Extract":
      return first;
    default:
      return undefined;
  }
}

export function valueOfLiteral(node: Extract<Expression, { type: "Literal" }>): Draft {
  if (typeof node.value === "string") return stringOf(node.value);
  if (typeof node.value === "number") return NUMBER;
  if (typeof node.value === "boolean") return node.value ? TRUE : FALSE;
  return "regex" in node ? REGEXP : "bigint" in node ? BIGINT : NOTHING;
}
