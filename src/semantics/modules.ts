import { getOrCreate } from "../base/collections.ts";
import type { LibraryLookup } from "../model/checks.ts";
import { type ImportFact, hasFlag } from "../model/facts.ts";
import type { Language, ModuleResolution, ProjectFiles } from "../model/language.ts";
import { type FileOutline, type IndexedSymbol, isLibraryFile, scopeId } from "../model/outline.ts";
import { type ResolverHost, recordingFiles } from "./host.ts";
import { WHOLE_SCOPE, lookupKey } from "./keys.ts";
import { type Memo, type MemoTable, tableFor } from "./memo.ts";
import type { Resolver } from "./resolver.ts";
import { ScopeIndex, wildcardsOf } from "./scope-index.ts";
import {
  type Module,
  UNKNOWN_VALUE,
  type Value,
  isUnresolved,
  mapAlternatives,
  symbolsValue,
  unionOf,
} from "./values.ts";

/** Finds names across files: imports, exports, wildcards, shared scopes and globals. It asks the project, then its libraries. */
export class Modules {
  /** Gives a meaning to names that nothing binds. */
  onUnbound: ((file: FileOutline, name: string) => Value | undefined) | undefined;
  readonly #host: ResolverHost;
  readonly #memo: Memo;
  readonly #resolver: Resolver;
  readonly #files: ProjectFiles;
  readonly #scopes = new Map<string, ScopeIndex>();
  readonly #resolutions = new Map<string, MemoTable<string>>();
  readonly #blocks: MemoTable<string> = new Map();
  readonly #ownExports = new Map<string, MemoTable<string>>();
  readonly #exports = new Map<string, MemoTable<string>>();
  readonly #libraryFiles = new Map<string, readonly string[]>();
  readonly #lookups = new Map<string, LibraryLookup>();
  readonly #globals = new Map<string, readonly IndexedSymbol[]>();

  constructor(host: ResolverHost, resolver: Resolver) {
    this.#host = host;
    this.#memo = resolver.memo;
    this.#resolver = resolver;
    this.#files = recordingFiles(host, resolver.memo);
  }

  /** A scope's files, for a question about `name`, on which the asker now depends. */
  ask(scope: string, name: string): ScopeIndex {
    this.#memo.record(lookupKey(scope, name));
    return getOrCreate(this.#scopes, scope, () => {
      const { around } = this.#resolver;
      const installed = this.#libraryFiles.get(scope)?.flatMap((path) => around?.outline(path) ?? []);
      const outlines = [...(installed ?? this.#host.outlinesIn(scope)), ...(around?.stubs ?? [])];
      return new ScopeIndex([...new Set(outlines)].filter((outline) => outline.scope === scope));
    });
  }

  /** The module that an import's specifier means. */
  moduleOf(file: FileOutline, specifier: string): Value {
    const lookup = this.lookupOf(file, specifier);
    return lookup ? this.moduleFrom(lookup, specifier) : this.#projectModule(file, specifier);
  }

  /** What the libraries have for a specifier. Undefined where it is the project's own business. */
  lookupOf(file: FileOutline, specifier: string): LibraryLookup | undefined {
    const { around } = this.#resolver;
    if (!around) return undefined;
    const isLibrary = isLibraryFile(file) && !around.stubs.includes(file);
    if (!isLibrary && this.#projectModule(file, specifier).is !== "external") return undefined;
    const from = isLibrary ? file.path : `${around.root}/${file.path}`;
    return getOrCreate(this.#lookups, `${from}\0${specifier}`, () => around.libraries.find(specifier, from));
  }

  moduleFrom(lookup: LibraryLookup, specifier: string): Value {
    const language = this.#resolver.around?.language;
    if (lookup.found === "module" && language) {
      this.#libraryFiles.set(scopeId(language, lookup.scope), lookup.files);
      return moduleValue(language, lookup.scope);
    }
    if (lookup.found === "block")
      return this.#memo.remember(this.#blocks, lookup.name, UNKNOWN_VALUE, () => this.#block(lookup));
    return lookup.found === "missing" ? { is: "missing", name: specifier } : UNKNOWN_VALUE;
  }

  isLibrary(module: Module): boolean {
    return this.#libraryFiles.has(module.scope);
  }

  /** The scopes that an import loads: its module, and a submodule that it takes from there. */
  loadedBy(file: FileOutline, { specifier, name }: ImportFact): string[] {
    const module = this.moduleOf(file, specifier);
    if (module.is !== "module") return [];
    const own = name && module.language.modules.submodule?.(ownScopeOf(module), name, this.#files);
    return own ? [module.scope, scopeId(module.language, own)] : [module.scope];
  }

  imported(file: FileOutline, { specifier, name, orModule }: ImportFact): Value {
    const module = this.moduleOf(file, specifier);
    if (name === undefined) return module;
    // A package that imports from itself means its submodule, even if it binds that name too.
    const submodule =
      module.is === "module" && module.scope === file.scope && this.#installedSubmodule(module, name);
    if (submodule) return submodule;
    if (!orModule) return this.#resolver.member(module, name);
    if (module.is === "module") return this.#ownExport(module.scope, name) ?? module;
    const named = module.is === "symbols" ? this.#resolver.member(module, name) : undefined;
    return named?.is === "symbols" ? named : module;
  }

  /** A name that a file uses without binding it. */
  global(file: FileOutline, name: string): Value {
    const globals = this.#resolver.around?.libraries.globals;
    // The usual search would read every imported package for its name.
    if (globals?.isPredeclared(name) && this.ask(file.scope, name).exportsNamed(name).length === 0)
      return { is: "external", name };
    const value = this.#inScope(file, name);
    if (
      !globals ||
      (value.is !== "external" && !(value.is === "unknown" && this.#resolver.around?.stubs.length))
    )
      return value;
    const declarations = this.globalDeclarations(name);
    if (declarations.length > 0) return symbolsValue(declarations);
    if (value.is === "unknown") return value;
    // Inside a global namespace, a bare name may come from another file's part of it.
    const namespaces = globals.areMerged
      ? file.symbols.filter((each) => each.kind === "namespace" && globals.isGlobal(each, file))
      : [];
    const merged = namespaces
      .map((namespace) => this.#resolver.member(symbolsValue(this.globalDeclarations(namespace.name)), name))
      .find(({ is }) => is === "symbols");
    return merged ?? this.onUnbound?.(file, name) ?? { is: "missing", name };
  }

  globalDeclarations(name: string): readonly IndexedSymbol[] {
    const { around } = this.#resolver;
    if (!around) return [];
    const { globals } = around.libraries;
    return getOrCreate(this.#globals, name, () =>
      [
        ...globals.filesDeclaring(name).flatMap((path) => this.#loneFile(path)?.named(name) ?? []),
        ...(globals.areMerged ? around.symbolsNamed(name) : []),
      ].filter(
        (symbol) =>
          symbol.file.language.family === around.language.family && globals.isGlobal(symbol, symbol.file),
      ),
    );
  }

  implicitModules(file: FileOutline): Module[] {
    const specifiers = file.language.modules.implicitImports?.(file.path, this.#files) ?? [];
    return specifiers.map((each) => this.#projectModule(file, each)).filter((each) => each.is === "module");
  }

  #inScope(file: FileOutline, name: string): Value {
    const index = this.ask(file.scope, WHOLE_SCOPE);
    if (file.language.modules.scopeOf) {
      const shared = this.#ownExport(file.scope, name);
      if (shared) return shared;
    }
    const viaWildcard = this.#throughWildcards(
      wildcardsOf(file, "use").map((fact) => ({ file, fact })),
      name,
      new Set(),
    );
    if (viaWildcard && viaWildcard.is !== "unknown") return viaWildcard;
    const implicit = this.implicitModules(file).flatMap(({ scope }) => this.#ownExport(scope, name) ?? []);
    if (implicit.length > 0) return unionOf(implicit);
    for (const fact of file.imports) {
      const module = fact.namedByTarget ? this.moduleOf(file, fact.specifier) : undefined;
      if (module?.is !== "module") continue;
      if (this.ask(module.scope, WHOLE_SCOPE).packageNames.includes(name)) return module;
    }
    // A sibling that could not be read may define it.
    const isUnsure = viaWildcard !== undefined || index.dynamicFiles.some((each) => each.path !== file.path);
    return isUnsure ? UNKNOWN_VALUE : { is: "external", name };
  }

  member(module: Module, name: string): Value {
    const table = tableFor(this.#exports, module.scope);
    const found = this.#memo.remember(table, name, UNKNOWN_VALUE, () =>
      this.#exported(module, name, new Set()),
    );
    // A package that imports its own submodule asks itself for that name, which is a cycle.
    if (found && !isUnresolved(found)) return found;
    const declared = this.#declaredBeside(module, name);
    if (declared) return declared;
    const own = module.language.modules.submodule?.(ownScopeOf(module), name, this.#files);
    const submodule =
      own === undefined ? this.#installedSubmodule(module, name) : moduleValue(module.language, own);
    // The other parts of a namespace package may not be installed.
    const isPartial = this.#libraryFiles.get(module.scope)?.length === 0;
    return submodule ?? (isPartial ? UNKNOWN_VALUE : (found ?? { is: "missing", name, from: module }));
  }

  /** What `module.exports = value` made of the module. */
  wholeValue(module: Module): Value | undefined {
    const file = this.ask(module.scope, WHOLE_SCOPE).fileWithValue;
    const term = file?.module.value;
    if (!term) return undefined;
    return this.#memo.remember(tableFor(this.#exports, module.scope), WHOLE_SCOPE, UNKNOWN_VALUE, () =>
      mapAlternatives(this.#resolver.evaluate(term, file), (value) => {
        // Followed to its end here, where the memo notices modules that stand for each other.
        const held = this.#resolver.read(value);
        return held.is === "module" ? (this.wholeValue(held) ?? held) : value;
      }),
    );
  }

  #projectModule(file: FileOutline, specifier: string): Value {
    const { language } = file;
    return this.#memo.remember(
      tableFor(this.#resolutions, file.path),
      specifier,
      UNKNOWN_VALUE,
      (): Value => {
        const resolution: ModuleResolution =
          specifier === ""
            ? { found: "opaque" }
            : language.modules.resolve(specifier, file.path, this.#files);
        if (resolution.found === "project") return moduleValue(language, resolution.scope);
        return resolution.found === "opaque" ? UNKNOWN_VALUE : { is: resolution.found, name: specifier };
      },
    );
  }

  #declaredBeside(module: Module, name: string): Value | undefined {
    const { language } = module;
    const scope = this.isLibrary(module) ? undefined : language.modules.declarationsOf?.(ownScopeOf(module));
    return scope && this.#files.hasFile(scope) ? this.#ownExport(scopeId(language, scope), name) : undefined;
  }

  #installedSubmodule(module: Module, name: string): Value | undefined {
    const lookup =
      this.isLibrary(module) && this.#resolver.around?.libraries.submodule?.(ownScopeOf(module), name);
    return lookup ? this.moduleFrom(lookup, name) : undefined;
  }

  #loneFile(path: string): FileOutline | undefined {
    const { around } = this.#resolver;
    const outline = around?.outline(path);
    // A stub may share its scope with the project's files, as in C#'s global namespace.
    if (outline && !around?.stubs.includes(outline)) this.#libraryFiles.set(outline.scope, [path]);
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
      return this.#resolver.evaluate(standIn.holds, standIn.file);
    return blocks.length > 0 ? symbolsValue(blocks) : UNKNOWN_VALUE;
  }

  #ownExport(scope: string, name: string): Value | undefined {
    const exports = this.ask(scope, name).exportsNamed(name);
    if (exports.length === 0) return undefined;
    const table = tableFor(this.#ownExports, scope);
    return this.#memo.remember(table, name, UNKNOWN_VALUE, () =>
      // A fault is reported where it is written, and not again wherever it is imported.
      mapAlternatives(
        unionOf(exports.map(({ term, file }) => this.#resolver.evaluate(term, file))),
        (value) => (value.is === "missing" ? UNKNOWN_VALUE : value),
      ),
    );
  }

  /** Undefined where the module certainly has no such name. */
  #exported(module: Module, name: string, visited: Set<string>): Value | undefined {
    if (visited.has(module.scope)) return undefined;
    visited.add(module.scope);
    const own = this.#ownExport(module.scope, name);
    if (own) return own;
    const index = this.ask(module.scope, WHOLE_SCOPE);
    const passedOn = this.#throughWildcards(index.reexports, name, visited);
    if (passedOn) return passedOn;
    const whole = this.wholeValue(module);
    const ofWhole = whole && this.#resolver.member(whole, name);
    if (ofWhole && ofWhole.is !== "missing") return ofWhole;
    return index.isOpen ? UNKNOWN_VALUE : undefined;
  }

  #throughWildcards(
    wildcards: ScopeIndex["reexports"],
    name: string,
    visited: Set<string>,
  ): Value | undefined {
    let fallback: Value | undefined;
    for (const { file, fact } of wildcards) {
      const whole = this.moduleOf(file, fact.specifier);
      const source = fact.name === undefined ? whole : this.#resolver.member(whole, fact.name);
      let found: Value | undefined = UNKNOWN_VALUE;
      if (source.is === "module")
        found = this.#takes(source, name) ? this.#exported(source, name, visited) : undefined;
      else if (source.is === "symbols") found = this.#resolver.member(source, name);
      if (found?.is === "unknown") fallback = found;
      else if (found && found.is !== "missing") return found;
    }
    return fallback;
  }

  #takes({ scope, language }: Module, name: string): boolean {
    const { files } = this.ask(scope, WHOLE_SCOPE);
    return files.length === 0 || files.some((file) => language.modules.wildcardTakes?.(name, file) ?? true);
  }
}

function moduleValue(language: Language, scope: string): Value {
  return { is: "module", scope: scopeId(language, scope), language };
}

/** The scope as the language's own rules name it. */
export function ownScopeOf({ scope, language }: Module): string {
  return scope.slice(language.family.length + 1);
}
