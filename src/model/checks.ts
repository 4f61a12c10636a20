import type { Outline, Parameter, ReferenceFact, SymbolFact } from "./facts.ts";

/** What `check` knows of a language: where its libraries are, and when a miss proves nothing. */
export interface CheckRules {
  /** The project's folder whose manifests decide which libraries a file sees. */
  environmentOf(path: string, project: CheckedProject): string;
  declaresDependencies(path: string): boolean;
  openLibraries(folder: string, project: CheckedProject): Libraries;
  /** Whether a compiler holds the file to its declared types, so that a subtype's member is a fault. */
  isStaticallyTyped(path: string): boolean;
  /** Whether the comments of a line tell checkers to pass over this kind of fault. */
  readonly isSuppressed?: (doubted: Doubted, line: string) => boolean;
  /** For a compiled language whose libraries cannot be read. These then judge every reference. */
  readonly declarations?: DeclarationRules;
  /** Why a name that was not found may exist all the same. */
  excuse(miss: Miss, project: CheckedProject): string | undefined;
  /** The name of the global type of a built-in value; `undefined` where there is none to look into. */
  typeOfBuiltin(name: string): string | undefined;
  /** The global types whose members every instance, every class and every function has. */
  readonly rootTypes: { readonly instance?: string; readonly class?: string; readonly function?: string };
  /** Whether built-in values have no members at all. */
  readonly builtinsAreBare: boolean;
  /** The built-in name of strings. */
  readonly textType: string;
  /** The built-in values that a loop cannot go over. */
  readonly notIterable: ReadonlySet<string>;
  /** The members that receive the arguments of a call of a class. */
  readonly constructorNames: readonly string[];
  /**
   * For a class whose constructor is generated, the parameter lists that a call must fit: none where they
   * cannot be told. `lineage` is the class and its ancestors; `isComplete` says that none is unknown.
   */
  readonly generatedConstructors?: (
    lineage: readonly ClassFacts[],
    isComplete: boolean,
  ) => Parameter[][] | undefined;
  /** The methods by which a class answers for members that it lacks. */
  readonly memberHooks?: readonly string[];
  /** Where untyped code may pass more arguments than a function takes, and often does to overridable methods. */
  readonly surplusArguments?: {
    /** Whether a method's comments tell of parameters that it does not list. */
    mentionsMoreParameters(method: SymbolFact, text: string): boolean;
    /** The arguments of the call whose callee's name ends at `offset`, where each is a plain name. */
    namesPassedAt(text: string, offset: number): readonly string[] | undefined;
  };
  /** Whether a file's text gives objects a member through a string, as `setattr` does. */
  readonly assignsByName?: (name: string, text: string) => boolean;
  /** Whether a file's text tests a variable before it calls it or loops over it. */
  readonly testsValue?: (name: string, text: string) => boolean;
  /** In untyped code: whether instances take no new member, at an assignment that follows `textBefore`. */
  readonly refusesNewMembers?: (lineage: readonly ClassFacts[], textBefore: string) => boolean;
  /** Matches each comment and string, whose words are no names to suggest. */
  readonly prose?: RegExp;
  /** What a method calls its receiver, where that is a name that a snippet may leave unbound. */
  readonly receiverName?: string;
  /** Whether `Type.method(object)` passes the receiver as its first argument. */
  readonly passesReceiverThroughType: boolean;
  /** Whether a dynamic module may also bind the bare names that its own code uses. */
  readonly bindsHiddenNames: boolean;
  /** The ways to make a whole file of a snippet, best first. Each keeps the snippet's lines as they are. */
  frameSnippet(code: string, hostText: string | undefined): SnippetFrame[];
  /** Why a text that does not parse may be right, as in a dialect that the parser does not know. */
  excuseSyntax?(text: string): string | undefined;
}

/** The members of a library's type, each with the most arguments that it takes. Undefined for a type that is not listed. */
export type KnownMembers = (type: string) => ReadonlyMap<string, number> | undefined;

export interface DeclarationRules {
  /** For the built-in types, and those of the stubs. */
  readonly standardMembers?: KnownMembers;
  /** Whether a library's type of this name may give the member to a subtype. By default any may. */
  readonly mayInherit?: (base: string, miss: Miss, project: CheckedProject) => boolean;
  /** Whether a dynamic module may declare the name. By default it may. */
  readonly mayGenerate?: (name: string, path: string, project: CheckedProject) => boolean;
  /** Whether the macros around a reference all take it as an expression. */
  readonly isEvaluated?: (reference: ReferenceFact, path: string, project: CheckedProject) => boolean;
  /** Whether a call that does not suit the nearest of its name goes on to others, values and types included. */
  readonly callsAnyNamesake?: boolean;
  /** The names that every file sees. */
  readonly predeclared: Pick<ReadonlySet<string>, "has">;
  /** Whether the language gives this member to a type. `types` is that type and its ancestors. */
  isImplicit(name: string, types: readonly DeclaredType[]): boolean;
  isUnchecked?(reference: ReferenceFact, text: string): boolean;
  /** The name that code writes for the key of an export. */
  readonly spell?: (key: string) => string;
  excuse(miss: Miss, project: CheckedProject, types: readonly DeclaredType[]): string | undefined;
}

export interface DeclaredType extends SymbolFact {
  readonly signature: string;
  readonly file: Outline & { readonly path: string };
}

export type Doubted = Miss["sought"] | "call";

export interface ClassFacts extends SymbolFact {
  readonly signature: string;
  readonly file: Outline;
  readonly members: readonly (SymbolFact & { readonly signature: string })[];
}

export interface SnippetFrame {
  readonly before: string;
  readonly code: string;
  readonly after: string;
}

export const BUILD_MAY_MAKE = "git would ignore its file, so a build may make it";

/** A name that is not where it should be. */
export interface Miss {
  readonly sought: "name" | "member" | "export" | "module";
  /** For a module, its specifier. */
  readonly name: string;
  readonly path: string;
  readonly reference?: ReferenceFact;
  /** Nothing in the project declares it, and it is one keystroke from a name that is there. */
  readonly isSlip?: boolean;
  /** The files of the modules in which it was sought. */
  readonly searched?: readonly string[];
  /** It is sought in a type or a namespace itself, not on a value. */
  readonly isStatic?: boolean;
  /** It is sought in an interface, and not in a type that implements one. */
  readonly isAbstract?: boolean;
  /** It is sought among the listed members of a standard type. */
  readonly isStandard?: boolean;
  /** The member is there, and takes another number of arguments. */
  readonly isCount?: boolean;
  /** Not just this module is missing, but the whole library that it would be part of. */
  readonly isAbsentPackage?: boolean;
  /** What lacks the member or export. */
  readonly owner?: {
    readonly is: "module" | "type" | "builtin";
    readonly isLibrary: boolean;
    /** The folders of the files that declare it. */
    readonly folders: readonly string[];
  };
  /** The qualified names of the owner's type and of all its ancestors. */
  readonly lineage?: readonly string[];
}

/** The project, perhaps with some files replaced, and the disk around it. */
export interface CheckedProject {
  readonly paths: readonly string[];
  hasFile(path: string): boolean;
  /** Whether a file is on disk, and not among the project's. */
  isIgnored(path: string): boolean;
  /** Whether a `.gitignore` covers a path, which need not exist. */
  wouldBeIgnored(path: string): boolean;
  filesIn(directory: string): readonly string[];
  filesNamed(fileName: string): readonly string[];
  /** Masked. */
  text(path: string): string | undefined;
  outline(path: string): Outline | undefined;
  /** The files, code or not, that hold an identifier. */
  filesMentioning(word: string): readonly string[];
  readonly disk: LibraryDisk;
}

/** The disk by absolute paths with forward slashes. It is only ever read. */
export interface LibraryDisk {
  readonly root: string;
  /** The folder of the stubs that ship with Pleat. */
  readonly assets: string;
  /** Allows reading below a folder. Pass only what the user's environment names, never what the project does. */
  trust(folder: string): void;
  isFile(path: string): boolean;
  isDirectory(path: string): boolean;
  /** The names in a folder, sorted; none where it cannot be listed. */
  list(folder: string): readonly string[];
  realPath(path: string): string | undefined;
  /** The real paths of the programs of this name on the user's PATH, outside the project. */
  programs(name: string): string[];
  /** Undefined for a file that is not there, is restricted, or lies where no library does. */
  text(path: string): string | undefined;
  /** What `compute` makes of a file's text, cached while the file stays the same. It must be plain JSON. */
  derive<T>(path: string, purpose: string, compute: (text: string) => T): T | undefined;
}

export interface Libraries {
  /** The absolute folder that lookups start from, where that matters. */
  readonly folder?: string;
  /** The folders of installed packages, in the order in which they are searched, for a language server. */
  readonly searchPath?: readonly string[];
  /** `fromPath` is absolute, and may be a library's file. */
  find(specifier: string, fromPath: string): LibraryLookup;
  /** The names of the modules that a package holds. */
  submodules?(scope: string): readonly string[];
  submodule?(scope: string, name: string): LibraryLookup | undefined;
  /** Specifiers that could be meant by one that was not found. */
  similarModules(specifier: string, fromPath: string): Iterable<string>;
  /** The specifiers that a bare name may stand for, where a snippet uses a module without importing it. */
  modulesCalled(name: string): string[];
  /** The ways to read a dotted API name as a module and members, best first. */
  splitApiName(name: string): { specifier: string; members: string[] }[];
  dependencies(): Dependency[];
  readonly globals: Globals;
  /** Blanks out what does not hold for this environment. `variant` names the outcome for the cache. */
  tailor?(path: string): { readonly variant: string; apply(text: string): string } | undefined;
  /** The source that a stub describes, which may define more than the stub admits. */
  sourceOfStub?(path: string, name?: string): string | undefined;
  /** Why another file may add `name` to one of the types, to the module in `paths`, or with neither to the globals. */
  augmentation?(name: string, typeNames: readonly string[], paths: readonly string[]): string | undefined;
  /** A library's type that adds nothing as a base, or that stands for any value. */
  roleOf?(symbol: SymbolFact, path: string): "marker" | "anything" | undefined;
}

/** The names that every file sees without an import. */
export interface Globals {
  /** Whether the declarations of one name in many files, the project's too, make one thing. */
  readonly areMerged: boolean;
  /** Library files that may declare the name. */
  filesDeclaring(name: string): readonly string[];
  /** Whether a symbol, of a library or of the project, is such a name. */
  isGlobal(
    symbol: SymbolFact & { readonly signature: string },
    file: Outline & { readonly path: string },
  ): boolean;
  /** Whether the language itself defines the name, without a declaration to read. */
  isPredeclared(name: string): boolean;
  names(): Iterable<string>;
}

export type LibraryLookup =
  /** `scope` is what the language's module rules make of the files' paths. */
  | { readonly found: "module"; readonly scope: string; readonly files: readonly string[] }
  /** The namespaces of this name in the files, as in `declare module "fs"`. */
  | { readonly found: "block"; readonly name: string; readonly files: readonly string[] }
  /** It is there, and has nothing to read, as with a compiled extension. */
  | { readonly found: "opaque"; readonly reason: string }
  | { readonly found: "unknown"; readonly reason: string }
  | { readonly found: "missing"; readonly reason?: string; readonly isAbsentPackage?: boolean };

export interface Dependency {
  readonly name: string;
  /** The project's file that declares it. */
  readonly manifest: string;
  readonly isInstalled: boolean;
  readonly version?: string | undefined;
  /** What code imports it as. */
  readonly specifiers: readonly string[];
}
