import type { Editor } from "./editor.ts";
import type { NamingRules } from "./naming.ts";
import type { TestRules } from "./testing.ts";
import type { Toolchain } from "./toolchain.ts";
import type { EffectRules } from "./effects.ts";
import type { CheckRules } from "./checks.ts";
import type { LivenessRules } from "./liveness.ts";
import type { FileFacts, Outline } from "./facts.ts";

/** All that the engine knows of a language. This object is light; parsers load on demand. */
export interface Language {
  /** Its name in `config.json`, and part of every symbol id. */
  readonly id: string;
  /** Languages of one family can refer to each other's symbols. */
  readonly family: string;
  /** Other families whose symbols its code can use, unseen by the resolver. A name of theirs in it is a possible use. */
  readonly alsoUses?: readonly string[];
  /** Code in any language may name its symbols, as it does a table in SQL or a class in CSS. */
  readonly isNamedFromAnywhere?: boolean;
  readonly extensions: readonly string[];
  readonly modules: ModuleRules;
  isTestFile(path: string): boolean;
  /** The encoding that a file declares for itself, given its first lines as Latin-1. */
  declaredEncoding?(head: string): string | undefined;
  /** For a file that stores its code as data, as a notebook does: the text that is read and patched in its place. */
  readonly unpack?: (stored: string) => Unpacked | undefined;
  loadExtractor(): Promise<Extractor>;
  /** The tree-sitter grammar with which code patterns are matched, where its name is not the `id`. */
  readonly grammar?: string;
  /** For a file that holds another language: gives its text with all but that code blank. */
  loadHeldCode?(): Promise<(text: string) => string>;
  /** A `$` is no part of the name after it, as in `"$total"`. */
  readonly interpolatesNames?: boolean;
  /** Its parser is known to reject some valid code, so a `PARSE_ERROR` says how to get past it. */
  readonly hasGrammarGaps?: boolean;
  /** How its code is changed. Without this, only text and whole nodes can be replaced. */
  loadEditor?(): Promise<Editor>;
  /** How its names are spelt and used. Without this, RENAME is refused. */
  loadNaming?(): Promise<NamingRules>;
  /** The linters, type checkers and test runners that validate a change. */
  loadToolchain?(): Promise<Toolchain>;
  /** How its tests are found and run. Without this, `diff` lists tests and has no command for them. */
  loadTestRules?(): Promise<TestRules>;
  /** Which of its library calls touch the outside world. */
  readonly effects?: EffectRules;
  /** Where its libraries are, and what `check` may conclude. Without this, its files are reported as skipped. */
  loadCheckRules?(): Promise<CheckRules>;
  /** Its `check` knows only the project's own declarations. */
  readonly hasUnreadLibraries?: boolean;
  /** Its `check` covers so few names that a patch without findings must not seem to have passed one. */
  readonly isBarelyChecked?: boolean;
  /**
   * Where its libraries cannot be read: declarations, in the language itself, of the generic types that values
   * pass through. By the specifier that imports them, and under "" those that need no import.
   */
  loadStubs?(): Promise<Readonly<Record<string, string>>>;
  /** What keeps its code alive without a reference. Without this, `dead-code` reports its files as skipped. */
  loadLivenessRules?(): Promise<LivenessRules>;
}

export interface Unpacked {
  readonly text: string;
  /** What is stored for a changed `text`. Throws where that cannot hold the change. */
  readonly pack: (text: string, path: string) => string;
}

export interface Extractor {
  /**
   * Only the file's name may be read from `path`. Broken text gives facts with `syntaxErrors`;
   * text past one of `LIMITS` throws `LIMIT_EXCEEDED`.
   */
  extract(text: string, path: string): FileFacts;
  /** For a parser that gives up on broken text: finds the symbols that are still there. */
  recover?(text: string, path: string, broken: FileFacts): Promise<FileFacts>;
}

/**
 * How a language's files find each other. A *scope* is a set of files that share their top-level
 * names, under an id of the rules' choosing. By default each file is a scope, and its path the id.
 */
export interface ModuleRules {
  /** Whether module rules read this file, as they do `go.mod`. */
  isManifest(path: string): boolean;
  scopeOf?(path: string, outline: Outline): string;
  /** Must learn about the project through `files` alone, and keep nothing between calls. */
  resolve(specifier: string, fromPath: string, files: ProjectFiles): ModuleResolution;
  /** The specifiers of the modules whose names the build shows to a file. */
  implicitImports?(fromPath: string, files: ProjectFiles): readonly string[];
  /** The file of declarations that would lie beside a module, and may add names to it. */
  declarationsOf?(scope: string): string;
  /** The module that `name` means as a member of `scope`, where packages hold modules. */
  submodule?(scope: string, name: string, files: ProjectFiles): string | undefined;
  /** Whether a wildcard import of the module takes this name. By default it takes all. */
  wildcardTakes?(name: string, outline: Outline): boolean;
  /** The dotted name that users may put before a symbol: `pkg.core` for `src/pkg/core.py`. */
  moduleName(path: string): string;
  /** Which inherited member wins: the first in the order of the bases, or the least deeply embedded. */
  readonly inheritance: "linearized" | "shallowest";
  /** Members of one name are different things: a field and methods, of which `overloads` differ by parameters. */
  readonly namesakes?: "members" | "overloads";
  /** Whether a type implements an interface just by having its methods. */
  readonly implementsImplicitly?: boolean;
  /** Whether statics, instances' members and types each have names of their own, which hide no other's. */
  readonly keepsNamesApart?: boolean;
  /** Whether a lambda can stand for an interface that has one method without a body. */
  readonly hasFunctionalInterfaces?: boolean;
  /** Where no code can define a conversion: the types that each final built-in type fits. A `?` marks a last resort. */
  readonly conversions?: Readonly<Record<string, readonly string[]>>;
  readonly protocols?: Protocols;
}

/** How a value of a named type takes part in the language's syntax. */
export interface Protocols {
  /** Generic types whose first argument is what a loop over them, or over a subtype, yields. */
  readonly iterables?: readonly string[];
  /** Generic types whose first argument is what awaiting them gives. */
  readonly awaitables?: readonly string[];
  /** The methods that a loop, its iterator, an index and a call invoke. */
  readonly iterate?: string;
  readonly next?: string;
  readonly index?: string;
  readonly call?: string;
  /** What an asynchronous loop invokes in place of `iterate`. */
  readonly iterateLater?: string;
  /** The method by which the value of a class's field takes over being read. */
  readonly read?: string;
}

export type ModuleResolution =
  /** A scope may have no file of its own, as with a namespace package. */
  | { readonly found: "project"; readonly scope: string }
  /** Not the project's: a library, whether or not it is installed. */
  | { readonly found: "external" }
  /** It can only mean a file of the project, and there is none. */
  | { readonly found: "missing" }
  /** It exists but has no symbols, as with a stylesheet, or the rules cannot tell. */
  | { readonly found: "opaque" };

/**
 * The project as module rules see it. Every question is recorded, so that a file is resolved again
 * exactly when an answer that it relied on changes.
 */
export interface ProjectFiles {
  /** The name of the root directory, which is a package's name when the root is that package. */
  readonly rootName: string;
  hasFile(path: string): boolean;
  /** Whether any file lies below the directory. */
  hasDirectory(path: string): boolean;
  /** The paths of the files directly in a directory, sorted. */
  filesIn(directory: string): readonly string[];
  /** The paths of all files of this name, sorted. */
  filesNamed(fileName: string): readonly string[];
  /** The text of a file for which `isManifest` holds. */
  manifest(path: string): string | undefined;
  /** Keeps what `compute` derives from the project, and replays its questions for each later asker. */
  remember<T>(key: string, compute: () => T): T;
}
