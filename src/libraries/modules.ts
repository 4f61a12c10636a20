import { getOrCreate } from "../base/collections.ts";
import { type FileOutline, type IndexedSymbol, scopeId } from "../index/outline.ts";
import type { ResolverHost } from "../semantics/host.ts";
import type { Memo, MemoTable } from "../semantics/memo.ts";
import { Modules } from "../semantics/modules.ts";
import { type Evaluation, UNKNOWN_VALUE, type Value, symbolsValue } from "../semantics/values.ts";
import type { CheckRules, Libraries, LibraryLookup } from "../model/checks.ts";
import { type ImportFact, hasFlag } from "../model/facts.ts";
import type { Language } from "../model/language.ts";
import type { FileDetails } from "./details/files.ts";
import { isLibraryFile } from "../model/outline.ts";
import type { LibraryOutlines } from "./outlines.ts";

export type Module = Extract<Value, { is: "module" }>;

/** All that one language's code sees in one part of the project. */
export interface Surroundings {
  readonly language: Language;
  readonly rules: CheckRules;
  readonly libraries: Libraries;
  readonly outlines: LibraryOutlines;
  readonly host: ResolverHost;
  /** With forward slashes. */
  readonly root: string;
  /** The detailed facts of one of the project's files, where it has any. */
  detailsOf(file: FileOutline): FileDetails | undefined;
  /** The project's symbols. */
  symbolsNamed(name: string): readonly IndexedSymbol[];
}

/** Goes on into libraries and built-in names, where the index's resolution stops. */
export class LibraryModules extends Modules {
  /** Gives a meaning to names that nothing binds. */
  onUnbound: ((file: FileOutline, name: string) => Value | undefined) | undefined;
  readonly #around: Surroundings;
  readonly #memo: Memo;
  readonly #evaluation: Evaluation;
  readonly #filesByScope: Map<string, readonly string[]>;
  readonly #lookups = new Map<string, LibraryLookup>();
  readonly #blocks: MemoTable<string> = new Map();
  readonly #globals = new Map<string, readonly IndexedSymbol[]>();

  constructor(around: Surroundings, memo: Memo, evaluation: Evaluation) {
    const filesByScope = new Map<string, readonly string[]>();
    const outlinesIn = (scope: string): readonly FileOutline[] => {
      const outlines = filesByScope.get(scope)?.flatMap((path) => around.outlines.get(path) ?? []);
      return outlines?.filter((outline) => outline.scope === scope) ?? around.host.outlinesIn(scope);
    };
    super({ ...around.host, outlinesIn }, memo, evaluation);
    this.#around = around;
    this.#memo = memo;
    this.#evaluation = evaluation;
    this.#filesByScope = filesByScope;
  }

  override moduleOf(file: FileOutline, specifier: string): Value {
    const lookup = this.lookupOf(file, specifier);
    return lookup ? this.moduleFrom(lookup, specifier) : super.moduleOf(file, specifier);
  }

  /** Undefined where the specifier is the project's own business. */
  lookupOf(file: FileOutline, specifier: string): LibraryLookup | undefined {
    const isLibrary = isLibraryFile(file);
    if (!isLibrary && super.moduleOf(file, specifier).is !== "external") return undefined;
    const from = isLibrary ? file.path : `${this.#around.root}/${file.path}`;
    return getOrCreate(this.#lookups, `${from}\0${specifier}`, () =>
      this.#around.libraries.find(specifier, from),
    );
  }

  moduleFrom(lookup: LibraryLookup, specifier: string): Value {
    const { language } = this.#around;
    switch (lookup.found) {
      case "module": {
        const scope = scopeId(language, lookup.scope);
        this.#filesByScope.set(scope, lookup.files);
        return { is: "module", scope, language };
      }
      case "block":
        return this.#memo.remember(this.#blocks, lookup.name, UNKNOWN_VALUE, () => this.#block(lookup));
      case "missing":
        return { is: "missing", name: specifier };
      default:
        return UNKNOWN_VALUE;
    }
  }

  override imported(file: FileOutline, fact: ImportFact): Value {
    // A package that imports from itself means its submodule, even if it binds that name too.
    const source =
      fact.name !== undefined && isLibraryFile(file) ? this.moduleOf(file, fact.specifier) : undefined;
    const isOwn = source?.is === "module" && source.scope === file.scope;
    const submodule = isOwn && this.#around.libraries.submodule?.(ownScopeOf(source), fact.name ?? "");
    if (submodule) return this.moduleFrom(submodule, fact.specifier);
    const value = super.imported(file, fact);
    if (!fact.orModule || !fact.name || this.lookupOf(file, fact.specifier)?.found !== "block") return value;
    const named = this.#evaluation.member(value, fact.name);
    return named.is === "symbols" ? named : value;
  }

  override global(file: FileOutline, name: string): Value {
    const isPredeclared = this.#around.libraries.globals.isPredeclared(name);
    // The usual search would read every imported package for its name.
    if (isPredeclared && this.ask(file.scope, name).exportsNamed(name).length === 0)
      return { is: "external", name };
    const value = super.global(file, name);
    if (value.is !== "external") return value;
    const declarations = this.globalDeclarations(name);
    if (declarations.length > 0) return symbolsValue(declarations);
    return this.#inMergedNamespace(file, name) ?? this.onUnbound?.(file, name) ?? { is: "missing", name };
  }

  globalDeclarations(name: string): readonly IndexedSymbol[] {
    const { libraries, language } = this.#around;
    const { globals } = libraries;
    return getOrCreate(this.#globals, name, () =>
      [
        ...globals.filesDeclaring(name).flatMap((path) => this.#loneFile(path)?.named(name) ?? []),
        ...(globals.areMerged ? this.#around.symbolsNamed(name) : []),
      ].filter(
        (symbol) => symbol.file.language.family === language.family && globals.isGlobal(symbol, symbol.file),
      ),
    );
  }

  override member(module: Module, name: string): Value {
    const found = super.member(module, name);
    if ((found.is !== "missing" && found.is !== "unknown") || !this.isLibrary(module)) return found;
    const submodule = this.#around.libraries.submodule?.(ownScopeOf(module), name);
    if (submodule) return this.moduleFrom(submodule, name);
    // The other parts of a namespace package may not be installed.
    return this.#filesByScope.get(module.scope)?.length === 0 ? UNKNOWN_VALUE : found;
  }

  isLibrary(module: Module): boolean {
    return this.#filesByScope.has(module.scope);
  }

  /** Inside a global namespace, a bare name may come from another file's part of it. */
  #inMergedNamespace(file: FileOutline, name: string): Value | undefined {
    const { globals } = this.#around.libraries;
    const own = globals.areMerged
      ? file.symbols.filter((each) => each.kind === "namespace" && globals.isGlobal(each, file))
      : [];
    return own
      .map((namespace) =>
        this.#evaluation.member(symbolsValue(this.globalDeclarations(namespace.name)), name),
      )
      .find(({ is }) => is === "symbols");
  }

  #loneFile(path: string): FileOutline | undefined {
    const outline = this.#around.outlines.get(path);
    if (outline) this.#filesByScope.set(outline.scope, [path]);
    return outline;
  }

  #block({ name, files }: { name: string; files: readonly string[] }): Value {
    const blocks = files
      .flatMap((path) => this.#loneFile(path)?.named(name) ?? [])
      .filter(({ parent }) => parent < 0);
    const exportsNothing = blocks.every((block) =>
      block.file.childrenOf(block).every((child) => !hasFlag(child, "exported") || child.name === "global"),
    );
    const standIn = blocks.find((block) => block.holds);
    if (standIn?.holds && (exportsNothing || standIn.holds.op !== "import"))
      return this.#evaluation.evaluate(standIn.holds, standIn.file);
    return blocks.length > 0 ? symbolsValue(blocks) : UNKNOWN_VALUE;
  }
}

/** The scope as the language's own rules name it. */
export function ownScopeOf({ scope, language }: Module): string {
  return scope.slice(language.family.length + 1);
}
