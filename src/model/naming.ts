import type { Span } from "../base/positions.ts";
import type { SymbolFact } from "./facts.ts";
import type { FileOutline, IndexedSymbol } from "./outline.ts";

/** How a language spells and uses names. Give it only where certain references are sound: RENAME rests on it. */
export interface NamingRules {
  /** What stands at each offset, by syntax alone. Facts leave out locals, strings and comments; this tells them apart. */
  wordsAt(text: string, path: string, offsets: readonly number[]): Word[];
  /** Whether it is an identifier and no keyword. Without a symbol, for a local variable. */
  isValidName(name: string, symbol?: SymbolFact): boolean;
  /** Spells out a shorthand such as `{ a }`, once its key and value differ. */
  readonly longhand?: (key: string, value: string) => string;
  /** For a place where the name is written another way, as `unitPrice` is `unit-price` in a template. */
  respell?(text: string, place: Respelling): Spelled | undefined;
  /** Unrelated types are compatible when their members' names agree, and a string can name a member. */
  readonly isStructural?: boolean;
  /** A name's spelling decides whether other scopes can reach it. */
  readonly exportsBySpelling?: boolean;
  /** Whether syntax alone shows that a word does not mean the symbol, as when a call cannot mean a field. */
  cannotMean?(symbol: IndexedSymbol, role: Role, isCall: boolean): boolean;
  /** Whether the language keeps all of a file's code from using the symbol. */
  isHiddenFrom?(symbol: IndexedSymbol, file: FileOutline): boolean;
  /** The names of the built-in types whose values cannot be called. Give it where a call may mean a field. */
  readonly dataTypes?: RegExp;
  /** Matches a type's code that turns data into members, or members into data. Needed for `Word.isData`. */
  readonly mapsMembers?: RegExp;
  /** Its compiler chooses a member by the receiver's declared type, and by the number of arguments. */
  readonly isNominal?: boolean;
  /** Give it where a module can be passed around as an object. */
  readonly modules?: {
    /** Whether a file's names can be reached only by importing it. */
    isClosed(text: string): boolean;
    /** Matches a file that gets modules in a way that its imports do not show. */
    readonly unfollowed: RegExp;
  };
  /** Matches a line that looks members up by name. Without `isStructural`, a plain word in any other string is prose. */
  readonly reflection?: RegExp;
  /** Whether a member is its type's own, whatever its bases have. */
  overridesNothing?(symbol: IndexedSymbol): boolean;
  /** The ending of a file that only declares what the file beside it defines. */
  readonly stubEnding?: RegExp;
  /** Matches a comment's line up to a name that a link in it points to. Its group is the name before that one. */
  readonly docLink?: RegExp;
  /** As `docLink`, for a list of related names: matches the comment from its start. */
  readonly docList?: RegExp;
  /** Matches a comment's line up to a name that documents a parameter. */
  readonly docParameter?: RegExp;
  /** Matches a comment's line up to a name that tools read as code. */
  readonly codeInComment?: RegExp;
  /** Without this, code in comments is only listed. */
  readonly examples?: ExampleRules;
  /** Matches a doc comment up to the place where, by convention, it names its symbol. */
  readonly docOpening?: RegExp;
  /** A top-level type lives in a file of its name. */
  readonly namesFileAfterType?: boolean;
  /** Why the symbol must keep its name, where that is certain. */
  dictatedBy?(symbol: IndexedSymbol, context: NamingContext): string | undefined;
  /** Why code that never spells the name, such as a library or the runtime, may depend on it. */
  hiddenUse?(symbol: IndexedSymbol, context: NamingContext): string | undefined;
  /** What the symbol would do differently under the new name, though all its uses follow. */
  sideEffect?(symbol: IndexedSymbol, name: string, context: NamingContext): string | undefined;
}

/** How a language's comments show code. */
export interface ExampleRules {
  /** Matches what follows a fence that holds this language. A fence with no word may hold any. */
  readonly fence: RegExp;
  /** Matches the prompt of an example that tests run. Its group is present where a statement begins. */
  readonly prompt?: RegExp;
  /** Matches a comment whose fenced examples tests run. */
  readonly tested?: RegExp;
  /** Matches the mark before a fenced line that runs, and is not shown. */
  readonly hidden?: RegExp;
  /** What to put before and after the code to make a file of it, in the order in which to try. By default, nothing. */
  readonly frames?: readonly (readonly [head: string, tail: string])[];
}

export interface Respelling {
  readonly start: number;
  readonly old: string;
  readonly name: string;
  /** In a shorthand, the only part that takes the new name. */
  readonly role: "key" | "value" | undefined;
}

/** The text for a span, and where in it the new name begins. */
export interface Spelled extends Span {
  readonly text: string;
  readonly nameOffset: number;
}

export interface NamingContext {
  /** Of the symbol's file. */
  readonly text: string;
  /** It overrides or implements a member of the project. */
  readonly overridesOwn: boolean;
  /** The simple names of the libraries' types that its type, or a subtype, extends or implements. */
  readonly libraryBases: () => string[];
  /** Whether its type, or one that extends or embeds that, may have a member of this name. */
  readonly mayHave: (name: string) => boolean;
  /** Whether a file of its language in the project imports such a module. */
  readonly isImported: (specifier: RegExp) => boolean;
  /** Whether the symbol's own file imports such a module from outside the project. */
  readonly importsLibrary: (specifier: RegExp) => boolean;
}

export type Role =
  | "comment"
  /** Text in a literal. */
  | "string"
  /** Part of the path of an imported module. */
  | "module"
  /** A bare name, in a language whose facts list every bare name that is no local. */
  | "variable"
  /** A bare name that may also be a member of the type around it. */
  | "name"
  /** Declares a parameter or local. */
  | "binding"
  /** After a dot, or a key. */
  | "member"
  /** Both key and variable, as in `{ a }`. */
  | "shorthand"
  /** Names an argument. */
  | "keyword"
  /** The `b` of `a as b` in an import or export. */
  | "alias"
  /** A string that names a member of a type, as in `Pick<Cart, "total">`. */
  | "key"
  /** The name of a macro that is invoked. */
  | "macro"
  | "label"
  | "unknown";

export interface Word {
  readonly role: Role;
  /** The whole comment or string; a keyword's list of arguments; what an alias stands for; the name of a key's type. */
  readonly span?: Span;
  /** A dictionary's key or a keyword, with nothing around it that would make a member of it. */
  readonly isData?: boolean;
}
