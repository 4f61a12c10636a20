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
  | { readonly op: "builtin"; readonly name: string; readonly literal?: string | undefined }
  /** The value that `imports[index]` binds. Where a type is meant and that is none, the global `typeName`. */
  | { readonly op: "import"; readonly index: number; readonly typeName?: string | undefined }
  /** A name that the file does not bind: from the package, a wildcard import or the language. */
  | { readonly op: "global"; readonly name: string }
  /** Where `of` has no such member, it is the one of `extensions` whose `receiver` fits. */
  | {
      readonly op: "member";
      readonly of: TermOver<Leaf>;
      readonly name: string;
      readonly extensions?: TermOver<Leaf> | undefined;
    }
  /** What the key `name` of a literal means, where the literal is expected to be an `of`. */
  | { readonly op: "property"; readonly of: TermOver<Leaf>; readonly name: string }
  /** What the keyword `name` means in a call of `of`: a field where the constructor is generated, else a parameter. */
  | { readonly op: "keyword"; readonly of: TermOver<Leaf>; readonly name: string }
  /**
   * What calling `of` gives: a function's result, or an instance of a type. `args` holds the positional
   * arguments and then those of `passed.keywords`. Without them, nothing is inferred.
   */
  | {
      readonly op: "call";
      readonly of: TermOver<Leaf>;
      readonly args?: readonly TermOver<Leaf>[] | undefined;
      readonly passed?: CallArguments | undefined;
    }
  /** The type that the call `of` expects of `args[index]`. In `of`, that argument must be unknown. */
  | { readonly op: "expected"; readonly of: TermOver<Leaf>; readonly index: number }
  /** What a function of the type `of` is given at one position. */
  | { readonly op: "parameter"; readonly of: TermOver<Leaf>; readonly index: number }
  /** A generic type or function, or a value of such a type, with its type arguments. */
  | { readonly op: "applied"; readonly of: TermOver<Leaf>; readonly args: readonly TermOver<Leaf>[] }
  /**
   * A value of a type parameter, whose constraint is `of`. `name` tells it from every other in reach, and
   * holds no offset: see `typeVariableKey` and `SELF`.
   */
  | {
      readonly op: "variable";
      readonly name: string;
      readonly of: TermOver<Leaf>;
      readonly fallback?: TermOver<Leaf> | undefined;
    }
  /** An object with these members. Any other is missing, or where that is given, an `others`. */
  | {
      readonly op: "object";
      readonly names: readonly string[];
      readonly items: readonly TermOver<Leaf>[];
      readonly others?: TermOver<Leaf> | undefined;
    }
  /** An object that has a `to` for each of the keys `of`. In `to`, the variable `name` is the key. */
  | { readonly op: "mapped"; readonly of: TermOver<Leaf>; readonly name: string; readonly to: TermOver<Leaf> }
  /**
   * The second of `args` if `of` fits the first, else the third. The first binds `variables`. `outer` holds the
   * type parameters that are in reach.
   */
  | {
      readonly op: "conditional";
      readonly of: TermOver<Leaf>;
      readonly args: readonly TermOver<Leaf>[];
      readonly variables: readonly string[];
      readonly outer: readonly TermOver<Leaf>[];
    }
  /**
   * `of`, after a test that passed, or with `isExcluded` failed: that it is a `to`, that its member `name`
   * is, or with `isGuard` that the function `to` accepts it.
   */
  | {
      readonly op: "narrowed";
      readonly of: TermOver<Leaf>;
      readonly to: TermOver<Leaf>;
      readonly name?: string | undefined;
      readonly isGuard?: boolean | undefined;
      readonly isExcluded?: boolean | undefined;
    }
  /** A value whose type is `of`. */
  | { readonly op: "instance"; readonly of: TermOver<Leaf> }
  /** An instance of the class `of`, whose members are looked up from its bases on. */
  | { readonly op: "super"; readonly of: TermOver<Leaf> }
  | SignatureOver<Leaf>
  /** A list, set, map or channel of `of`; `name` is the built-in type, where it is known. */
  | {
      readonly op: "collection";
      readonly of: TermOver<Leaf>;
      readonly key?: TermOver<Leaf>;
      readonly name?: string;
    }
  /** What indexing the collection `of` gives. */
  | { readonly op: "element"; readonly of: TermOver<Leaf>; readonly key?: TermOver<Leaf> | undefined }
  /** `of`, but for the members that `key` names. */
  | { readonly op: "without"; readonly of: TermOver<Leaf>; readonly key?: TermOver<Leaf> | undefined }
  /** A key of the map `of`. */
  | { readonly op: "key"; readonly of: TermOver<Leaf> }
  /** The name of any member of `of`, as a value of the built-in type `name`. */
  | { readonly op: "keys"; readonly of: TermOver<Leaf>; readonly name: string }
  /** What a loop over `of` yields: a map's keys where it has a `key`, otherwise elements. */
  | { readonly op: "iterated"; readonly of: TermOver<Leaf> }
  | { readonly op: "promise"; readonly of: TermOver<Leaf> }
  | { readonly op: "awaited"; readonly of: TermOver<Leaf> }
  | { readonly op: "tuple"; readonly items: readonly TermOver<Leaf>[] }
  /** One position of the tuple `of`. */
  | { readonly op: "item"; readonly of: TermOver<Leaf>; readonly index: number }
  /** Any one of the items: several assignments to one variable, or a union type. */
  | { readonly op: "union"; readonly items: readonly TermOver<Leaf>[] }
  /** All of the items at once: an intersection type. A member is that of the first item that has it. */
  | { readonly op: "all"; readonly items: readonly TermOver<Leaf>[] }
  /** The first item that exists. Before `unknown`, a value that has the item's members and may have more. */
  | { readonly op: "first"; readonly items: readonly TermOver<Leaf>[] };

/** A function that returns `of`: a callback's type, a lambda, or one of a symbol's `signatures`. */
export interface SignatureOver<Leaf> {
  readonly op: "callable";
  readonly of: TermOver<Leaf>;
  readonly parameters?: readonly Parameter[] | undefined;
  /** The type of each parameter; for a rest parameter, of one argument. */
  readonly args?: readonly TermOver<Leaf>[] | undefined;
  /** The names of its own type parameters. Where that is not said, a call infers all that it mentions. */
  readonly variables?: readonly string[] | undefined;
  /** What its first argument is when it returns true. */
  readonly guards?: TermOver<Leaf> | undefined;
}

/** A term in finished facts. Its leaf is `symbols[index]` of the same file. */
export type Term = TermOver<{ readonly op: "symbol"; readonly index: number }>;

export const UNKNOWN = { op: "unknown" } as const;
export const NOTHING = { op: "nothing" } as const;

/** The name of the variable that stands for the receiver's own type: `this`, `Self`. */
export const SELF = "self";

/** Longer literals are recorded by their type alone. */
export const MAX_LITERAL = 200;

/** The fields in which a term holds other terms. */
const OPERAND_FIELDS = [
  "of",
  "key",
  "extensions",
  "fallback",
  "guards",
  "to",
  "others",
  "args",
  "outer",
  "items",
] as const;

type Operands = { [Field in (typeof OPERAND_FIELDS)[number]]?: Term | readonly Term[] | undefined };

export function operandsOf(term: Term): readonly Term[] {
  return "of" in term || "items" in term
    ? OPERAND_FIELDS.flatMap((field) => (term as Operands)[field] ?? [])
    : [];
}

/** A copy with each operand replaced. */
export function withOperands(term: Term, replace: (operand: Term) => Term): Term {
  const copy: Record<string, unknown> = { ...term };
  for (const field of OPERAND_FIELDS) {
    const held = (term as Operands)[field];
    if (held) copy[field] = "op" in held ? replace(held) : held.map(replace);
  }
  return copy as Term;
}

/** The name of a type parameter of `owner`. A function's owner is its qualified name with `()` after it. */
export function typeVariableKey(owner: string, position: number): string {
  return `${owner} ${position}`;
}
