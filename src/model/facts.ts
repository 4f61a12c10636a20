import type { Span } from "../base/positions.ts";
import type { Term } from "./terms.ts";

/** All that one file's text says. It depends on no other file, so it stays true while the text does. */
export interface FileFacts extends Outline {
  /** Sorted by position. */
  readonly references: readonly ReferenceFact[];
  /** Sorted. Python's docstrings count. */
  readonly comments: readonly Span[];
  /** The default values of parameters, which a restricted signature must not show. */
  readonly defaultValues: readonly Span[];
}

/** The part of the facts that other files can depend on. */
export interface Outline {
  /** Sorted by position, so a parent comes before its children. */
  readonly symbols: readonly SymbolFact[];
  readonly imports: readonly ImportFact[];
  /** The names that other files can reach. A name may occur several times. */
  readonly exports: readonly ExportFact[];
  readonly syntaxErrors: readonly SyntaxProblem[];
  readonly module: ModuleFacts;
}

export interface ModuleFacts {
  /** The package or namespace that the file declares itself part of. */
  readonly packageName?: string;
  /** What the module as a whole stands for, after `module.exports = value`. */
  readonly value?: Term;
  /** The names that a wildcard import takes, where the file lists them (`__all__`). */
  readonly wildcardNames?: readonly string[];
  /** It may export names that its text does not show, so a miss proves nothing. */
  readonly isDynamic?: boolean;
  /** How its code begins, where it has code and no symbol. */
  readonly summary?: string | undefined;
  /** Facts that only the language's own module rules read, such as a build constraint. */
  readonly traits?: readonly string[];
}

export type SymbolKind =
  | "function"
  | "method"
  | "class"
  | "struct"
  | "interface"
  | "enum"
  | "type"
  | "namespace"
  | "field"
  | "variable"
  | "constant"
  | "macro"
  | "test";

export const SymbolFlag = {
  /** Meant for other modules: exported, public or capitalised, as the language has it. */
  exported: 1 << 0,
  /** A member that is not meant for use outside its type. A subtype sees it only if it inherits no other. */
  private: 1 << 1,
  async: 1 << 2,
  static: 1 << 3,
  /** A signature without a body: abstract, declared, or an overload. */
  declaration: 1 << 4,
  /** Reading it runs it, so it stands for its `returns`. */
  getter: 1 << 5,
  setter: 1 << 6,
  constructor: 1 << 7,
  /** A field that a method creates by assignment. Its range is that statement, inside the method. */
  implicit: 1 << 8,
  /** Its range holds other symbols too, as in `a, b = 1, 2`, so it cannot be removed alone. */
  sharesStatement: 1 << 9,
  /** A type that may have members which its text does not show. */
  dynamic: 1 << 10,
  /** A decorator may have replaced it, so its parameters prove nothing. */
  wrapped: 1 << 11,
  /** A type that is only another name for its `holds`. */
  alias: 1 << 12,
} as const;

export interface Parameter {
  readonly name: string;
  readonly passed: "position" | "keyword" | "either" | "rest" | "keywordRest";
  readonly optional?: boolean;
  /** Where overloads differ by it: its type as written, without arguments. Absent for a type parameter. */
  readonly type?: string;
}

/** The range holds decorators, `export`, keyword and semicolon, and no comment above them. */
export interface SymbolFact extends Span {
  readonly name: string;
  readonly kind: SymbolKind;
  /** A sum of `SymbolFlag`s. */
  readonly flags: number;
  /** The index of the symbol that it is declared in or a member of, or -1. */
  readonly parent: number;
  /** For a member declared outside its type, as Go's methods are: that type's name. */
  readonly owner?: string;
  readonly nameStart: number;
  /** The text of the signature: from after the decorators to before the body or value. */
  readonly header: Span;
  /** Words that the header lacks, such as `const` for one entry of a group. */
  readonly headerPrefix?: string;
  /** The block with its braces, if it has any, or a variable's value. */
  readonly body?: Span;
  /** The comment above it, or its docstring. */
  readonly doc?: Span;
  /** What a variable or field holds, or what a value of an alias or defined type is. */
  readonly holds?: Term;
  /** What calling a function gives. */
  readonly returns?: Term;
  /** The types that it extends, implements or embeds. */
  readonly bases?: readonly Term[];
  /** Its decorators, annotations or attributes. One with arguments is a `call` that has them. */
  readonly decorators?: readonly Term[];
  /** A generic type's parameters, in order. Those that turn out to be no `variable`, or repeat one, do not count. */
  readonly typeParameters?: readonly Term[];
  /** A function's `callable` terms, one for each of `parameterLists`. */
  readonly signatures?: readonly Term[];
  /** For an extension member: a value of the type that it extends. */
  readonly receiver?: Term;
  /** One list for each overload, without a receiver that callers do not pass. */
  readonly parameterLists?: readonly (readonly Parameter[])[];
}

/** One binding of an import statement. The range is the statement. */
export interface ImportFact extends Span {
  /** The module as written: `./tax`, `..models`, `net/http`. */
  readonly specifier: string;
  /** The name taken from the module; absent where the module itself is bound. */
  readonly name?: string;
  /** Where the module has no such name, the module itself is meant, as with a default import of CommonJS. */
  readonly orModule?: boolean;
  /** Takes every name: for this file's own use, for its importers, or both. */
  readonly wildcard?: "use" | "export" | "both";
  /** The binding is called whatever the imported package calls itself, which this file can only guess. */
  readonly namedByTarget?: boolean;
  /** The file expects that the import may fail, as under `try`. */
  readonly guarded?: boolean;
  /** Binds a type only, and is gone at run time. */
  readonly typeOnly?: boolean;
}

export interface ExportFact {
  readonly name: string;
  readonly term: Term;
}

export type ReferenceKind =
  | "call"
  | "read"
  | "write"
  /** In an annotation, a cast or a type argument. */
  | "type"
  /** A base in a type's declaration. */
  | "extends"
  /** The name in an import or export statement. */
  | "import"
  /** The class of a thrown error. A call of it is this kind too. */
  | "throw";

export interface CallArguments {
  readonly positional: number;
  readonly keywords?: readonly string[];
  /** Some arguments are unpacked, so their number is not known. */
  readonly spread?: boolean;
}

/** One occurrence of a name that may mean something outside its function. Locals are left out. */
export interface ReferenceFact {
  readonly kind: ReferenceKind;
  /** The identifier as it is written at `start`. */
  readonly name: string;
  readonly start: number;
  /** What the identifier stands for: for `b` in `a.b()`, that is `member(name("a"), "b")`. */
  readonly term: Term;
  /** The index of the innermost symbol around it, or -1. */
  readonly within: number;
  /** Present where it is called or constructed. */
  readonly arguments?: CallArguments;
  /** Where overloads are symbols of their own: the arguments, as in a `call` term. */
  readonly args?: readonly Term[];
  /** In `{ a }` one word is both key and value; this says which of the two the term describes. */
  readonly shorthand?: "key" | "value";
  /** It counts only if it resolves, as with a keyword argument that may name a field. */
  readonly tentative?: boolean;
  /** The code tests for it or expects it to be missing, as with `typeof x`, or a receiver that is not known may have it. */
  readonly guarded?: boolean;
}

/** A call of a constant, or a loop over one, is recorded as a nameless, tentative reference whose term is that constant. */
export function isUseOfConstant({ tentative, term, arguments: passed }: ReferenceFact): boolean {
  return tentative === true && !passed && isConstant(term);
}

export function isConstant(term: Term): boolean {
  if (term.op === "collection") return term.name !== undefined;
  return term.op === "nothing" || term.op === "builtin" || term.op === "tuple";
}

export interface SyntaxProblem {
  readonly start: number;
  /** Quotes no source, which may be restricted. */
  readonly message: string;
}

const TYPE_KINDS: ReadonlySet<SymbolKind> = new Set(["class", "struct", "interface", "enum", "type"]);

export function isTypeKind(kind: SymbolKind): boolean {
  return TYPE_KINDS.has(kind);
}

/** Whether the symbol's body runs, so that what is declared in it is local. */
export function isRoutineKind(kind: SymbolKind): boolean {
  return kind === "function" || kind === "method" || kind === "test";
}

export function hasFlag(symbol: { readonly flags: number }, flag: keyof typeof SymbolFlag): boolean {
  return (symbol.flags & SymbolFlag[flag]) !== 0;
}
