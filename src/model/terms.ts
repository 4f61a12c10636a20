import type { CallArguments, Parameter } from "./facts.ts";

/**
 * What an expression stands for, as far as one file's text can tell. Terms are the same in every
 * language: an extractor translates syntax into them, and one resolver evaluates them across files.
 *
 * `Cart().total` is `member(call(name("Cart")), "total")`. A type annotation becomes the value that it
 * describes, so `Cart[]` is `collection(instance(name("Cart")))`.
 */
export type TermOver<Leaf> =
  | Leaf
  /** Could be anything. A member of it is a possible reference to every member of that name. */
  | { readonly op: "unknown" }
  /** `None`, `null`, `nil` or `undefined`. It drops out of a union. */
  | { readonly op: "nothing" }
  /** A value of a type that the language itself defines, under that type's name: `str`, `String`. */
  | { readonly op: "builtin"; readonly name: string }
  /** The value that `imports[index]` binds. */
  | { readonly op: "import"; readonly index: number }
  /** A name that the file does not bind: from the package, a wildcard import or the language. */
  | { readonly op: "global"; readonly name: string }
  | { readonly op: "member"; readonly of: TermOver<Leaf>; readonly name: string }
  /** What calling `of` gives: a function's `returns`, or an instance of a type. */
  | { readonly op: "call"; readonly of: TermOver<Leaf> }
  /** A value whose type is `of`. */
  | { readonly op: "instance"; readonly of: TermOver<Leaf> }
  /** An instance of the class `of`, whose members are looked up from its bases on. */
  | { readonly op: "super"; readonly of: TermOver<Leaf> }
  /** A function without a symbol, such as a callback parameter, that returns `of`. */
  | { readonly op: "callable"; readonly of: TermOver<Leaf> }
  /** A list, set, map or channel of `of`; `name` is the built-in type, where it is known. */
  | {
      readonly op: "collection";
      readonly of: TermOver<Leaf>;
      readonly key?: TermOver<Leaf>;
      readonly name?: string;
    }
  /** What indexing the collection `of` gives. */
  | { readonly op: "element"; readonly of: TermOver<Leaf> }
  /** A key of the map `of`. */
  | { readonly op: "key"; readonly of: TermOver<Leaf> }
  /** What a loop over `of` yields: a map's keys where it has a `key`, otherwise elements. */
  | { readonly op: "iterated"; readonly of: TermOver<Leaf> }
  | { readonly op: "promise"; readonly of: TermOver<Leaf> }
  | { readonly op: "awaited"; readonly of: TermOver<Leaf> }
  | { readonly op: "tuple"; readonly items: readonly TermOver<Leaf>[] }
  /** One position of the tuple `of`. */
  | { readonly op: "item"; readonly of: TermOver<Leaf>; readonly index: number }
  /** Any one of the items: several assignments to one variable, or a union type. */
  | { readonly op: "union"; readonly items: readonly TermOver<Leaf>[] }
  /** The first item that exists; also an intersection type, whose member comes from the first that has it. */
  | { readonly op: "first"; readonly items: readonly TermOver<Leaf>[] };

/** A term in finished facts. Its leaf is `symbols[index]` of the same file. */
export type Term = TermOver<{ readonly op: "symbol"; readonly index: number }>;

export const UNKNOWN = { op: "unknown" } as const;
export const NOTHING = { op: "nothing" } as const;

/**
 * What only `check` needs to know of a value: generics, signatures and types without a name. The index
 * holds none of it. Each comment ends with the operands that the detail takes.
 */
export type Detail =
  /** A type parameter. Its constraint. */
  | { readonly is: "variable"; readonly key: string }
  /** A generic type, or a value of one. That, then its type arguments. */
  | { readonly is: "applied" }
  /** A function. What it returns, then the type of each parameter. */
  | {
      readonly is: "signature";
      readonly variables: readonly string[];
      readonly parameters: readonly Parameter[];
    }
  /** An object with these members and no others. The value of each. */
  | { readonly is: "object"; readonly names: readonly string[] }
  /** What a call gives, or what it expects as its next argument. The callee, type arguments, and arguments. */
  | { readonly is: "result" | "expected"; readonly typeArguments: number; readonly passed: CallArguments }
  /** What a function of some type is given at one position. That type. */
  | { readonly is: "parameter"; readonly index: number }
  /** Something that is called, and is no name to look up. Its value. */
  | { readonly is: "callee" };

/** The key of a named type's parameter. All the declarations of the type share it. */
export function typeVariableKey(typeName: string, position: number): string {
  return `${typeName} ${position}`;
}

/** A detail is spelt as a list that a label heads, so that it is linked, walked and stored like any term. */
export function detailed<Leaf>(detail: Detail, operands: readonly TermOver<Leaf>[]): TermOver<Leaf> {
  return { op: "first", items: [{ op: "builtin", name: JSON.stringify(detail) }, ...operands] };
}

export function isDetailed(term: Term): boolean {
  return labelOf(term) !== undefined;
}

export function detailOf(term: Term): { detail: Detail; operands: readonly Term[] } | undefined {
  const label = labelOf(term);
  if (label === undefined || term.op !== "first") return undefined;
  return { detail: JSON.parse(label) as Detail, operands: term.items.slice(1) };
}

function labelOf(term: Term): string | undefined {
  const head = term.op === "first" ? term.items[0] : undefined;
  return head?.op === "builtin" && head.name.startsWith("{") ? head.name : undefined;
}
