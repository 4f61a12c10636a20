import type { Span } from "../base/positions.ts";
import type { EditSource, TextEdit } from "./editor.ts";
import type { SymbolFact } from "./facts.ts";
import type { ProjectFiles } from "./language.ts";

/** One name that a file takes from a module, or the module itself. */
export interface Import {
  readonly specifier: string;
  /** `*` for all; absent for the module itself. */
  readonly name?: string | undefined;
  /** A path to a member of `name`, as `.of` is in `import static java.util.List.of`. */
  readonly rest?: string | undefined;
  /** What the file calls it, or passes it on as. */
  readonly local?: string | undefined;
  /**
   * `passesOn`: a re-export. `mentions`: it names the module and binds nothing, as a mock does.
   * `lists`: no import, but the file's own `name` in a list of its exports.
   */
  readonly role: "binds" | "passesOn" | "mentions" | "lists";
  /** A module's `local` is spelled out, rather than implied. */
  readonly isAliased?: boolean | undefined;
  readonly isTypeOnly?: boolean | undefined;
  /** Which of its ways to write an import the language used. */
  readonly form?: string | undefined;
}

/** Its range is its own item in the statement. */
export interface WrittenImport extends Import, Span {
  readonly statement: Span;
  /** An inner list that holds the item, and goes with its last one. */
  readonly brackets?: Span | undefined;
  /** Absent where the specifier cannot be changed alone. */
  readonly specifierSpan?: Span | undefined;
  /** It stands where `addImport` would put it, rather than in a function or under a condition. */
  readonly isLeading: boolean;
  /** It may be there for its effects, or for other files, and stays when nothing uses it. */
  readonly isKept?: boolean | undefined;
  /** Its statement stays when its last item goes. */
  readonly mayBeEmpty?: boolean;
}

/** An import of the same module, whose way to spell it is to be followed. */
export interface Precedent {
  readonly specifier: string;
  readonly scope: string;
  readonly from: string;
}

export type Visibility = "public" | "subtypes" | "scope" | "type";

/** How a language's imports are read and written. Modules go by the ids of their scopes. */
export interface MoveRules {
  importsIn(text: string, path: string): WrittenImport[];
  /** One statement for imports that differ only in their names, in the style of the file `like`. */
  writeImport(imports: readonly [Import, ...Import[]], like: { text: string; path: string }): string;
  /** The ways to name a module, best first. The engine takes the first that leads there. */
  specifiers(scope: string, from: string, files: ProjectFiles, like: Precedent | undefined): string[];
  /** Where a specifier leads, if the module rules leave some of that out, such as images. */
  locate?(specifier: string, from: string, files: ProjectFiles): string | undefined;
  /** What an import calls a module unless told otherwise. By default, its package's name. */
  moduleLocal?(module: Import): string;
  /** The same import, should its `name` turn out to be a module. */
  asModule?(entry: Import): Import;
  /** A module's name where strings and code can spell it out with dots. */
  readonly dottedName?: (scope: string, files: ProjectFiles) => string | undefined;
  /** The names that a comment uses, so that their imports are needed. */
  namesInComment?(comment: string): string[];
  /** Spells out a shorthand such as `{ a }`, once its key and value differ. */
  longhand?(key: string, value: string): string;
  /** Which cycles of imports fail: all, those that take a name, or those that use one while loading. */
  readonly cycles?: "all" | "import" | "use";
  /** When an import statement runs: before all of its file's code, or after. By default, in its place. */
  timingOf?(statement: string): "hoisted" | "later" | undefined;
  /** The files that are loaded before this one whenever it is, outermost first. */
  loadedBefore?(path: string, files: ProjectFiles): string[];
  /** Matches a file that puts another object in its module's place, so that an early importer keeps the wrong one. */
  readonly replacesModule?: RegExp;
  /** Text whose meaning depends on the folder of its file. */
  readonly placeBound?: RegExp;

  /** Matches the comment that turns a file's type checks off. A new file gets it too. */
  readonly unchecked?: RegExp;

  /** What a new file begins with, given the file that its code comes from. */
  preamble(origin: EditSource, packageName: string | undefined): string;
  /** The start of the code that must stay at the end of a file. */
  readonly ending?: RegExp;
  /** The empty files that a new file needs around it. */
  companions?(path: string, files: ProjectFiles): string[];
  /** All that must go with a symbol, where that is not just its own range. */
  statementOf?(source: EditSource, symbol: SymbolFact): Span | undefined;
  /** Whether a top-level symbol is gone at run time, so that it is imported as a type. */
  isTypeOnly?(text: string, symbol: SymbolFact): boolean;
  /** Why code cannot go from one file to the other. `text` is undefined for a new file. */
  objection?(code: string, from: EditSource, to: { path: string; text?: string }): string | undefined;
  /** Whether the file's exports are a package's public face, which a move must not change. */
  isEntry?(path: string, files: ProjectFiles): boolean;
  /** Lets other files import `local` as `name`. `origin` is the file that it was in. */
  expose?(source: EditSource, local: string, name: string, origin: EditSource): TextEdit[];
  /** Makes a default export's declaration that of a named export. */
  namedDefault?(source: EditSource, symbol: SymbolFact, name: string): TextEdit[];
  /** Puts right what adding and removing imports left, such as an empty block. */
  mend?(before: string, after: string, path: string): TextEdit[];

  readonly packages?: PackageRules;
}

/** Where files declare a package, and share its names without imports. */
export interface PackageRules {
  /** Where the file names its package. */
  namesIn(text: string): Span[];
  /** The package of a file at `path`. `neighbour` is that of the files there already; `isWhole`, that all of the old one comes. */
  nameAt(
    path: string,
    origin: { path: string; name: string; isWhole: boolean },
    neighbour: string | undefined,
  ): string;
  visibilityOf(symbol: SymbolFact & { readonly signature: string }): Visibility;
  /** Opens a private member to its package. Undefined where that would change more than who can use it. */
  widen?(source: EditSource, symbol: SymbolFact): TextEdit | undefined;
  /** Other packages' names are written `package.name`, and never imported singly. */
  readonly isQualified?: boolean;
  /** Why a file may not import a package. */
  barrier?(from: string, to: { path: string; name: string }): string | undefined;
  /** Where only types stand at the top level: an empty one, which a file of its name gives to members. */
  holder?(name: string): string;
}
