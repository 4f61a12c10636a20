import { getOrCreate } from "../base/collections.ts";
import type { ImportFact } from "../model/facts.ts";
import type { Language, ModuleResolution, ProjectFiles } from "../model/language.ts";
import { WHOLE_SCOPE, lookupKey } from "./keys.ts";
import { type FileOutline, scopeId } from "../model/outline.ts";
import { type ResolverHost, recordingFiles } from "./host.ts";
import { type Memo, type MemoTable, tableFor } from "./memo.ts";
import { ScopeIndex, wildcardsOf } from "./scope-index.ts";
import { type Evaluation, UNKNOWN_VALUE, type Value, mapAlternatives, unionOf } from "./values.ts";

type Module = Extract<Value, { is: "module" }>;

/** Finds names across files: imports, exports, wildcards and shared scopes. */
export class Modules {
  readonly #host: ResolverHost;
  readonly #memo: Memo;
  readonly #evaluation: Evaluation;
  readonly #files: ProjectFiles;
  readonly #scopes = new Map<string, ScopeIndex>();
  readonly #resolutions: MemoTable<string> = new Map();
  readonly #ownExports = new Map<string, MemoTable<string>>();
  readonly #exports = new Map<string, MemoTable<string>>();

  constructor(host: ResolverHost, memo: Memo, evaluation: Evaluation) {
    this.#host = host;
    this.#memo = memo;
    this.#evaluation = evaluation;
    this.#files = recordingFiles(host, memo);
  }

  /** A scope's files, for a question about `name`, on which the asker now depends. */
  ask(scope: string, name: string): ScopeIndex {
    this.#memo.record(lookupKey(scope, name));
    return getOrCreate(this.#scopes, scope, () => new ScopeIndex(this.#host.outlinesIn(scope)));
  }

  /** The module that an import's specifier means. */
  moduleOf(file: FileOutline, specifier: string): Value {
    const { language } = file;
    return this.#memo.remember(this.#resolutions, `${file.path}\0${specifier}`, UNKNOWN_VALUE, (): Value => {
      const resolution: ModuleResolution =
        specifier === "" ? { found: "opaque" } : language.modules.resolve(specifier, file.path, this.#files);
      if (resolution.found === "project") return moduleValue(language, resolution.scope);
      return resolution.found === "opaque" ? UNKNOWN_VALUE : { is: resolution.found, name: specifier };
    });
  }

  imported(file: FileOutline, fact: ImportFact): Value {
    const module = this.moduleOf(file, fact.specifier);
    if (fact.name === undefined) return module;
    if (!fact.orModule) return this.#evaluation.member(module, fact.name);
    if (module.is !== "module") return module;
    return this.#ownExport(module.scope, fact.name) ?? module;
  }

  /** A name that a file uses without binding it. */
  global(file: FileOutline, name: string): Value {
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
    for (const fact of file.imports) {
      const module = fact.namedByTarget ? this.moduleOf(file, fact.specifier) : undefined;
      if (module?.is !== "module") continue;
      if (this.ask(module.scope, WHOLE_SCOPE).files.some((each) => each.module.packageName === name))
        return module;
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
    if (found && found.is !== "unknown" && found.is !== "missing") return found;
    const { language } = module;
    const submodule = language.modules.submodule?.(
      module.scope.slice(language.family.length + 1),
      name,
      this.#files,
    );
    return submodule === undefined
      ? (found ?? { is: "missing", name, from: module })
      : moduleValue(language, submodule);
  }

  /** What `module.exports = value` made of the module. */
  wholeValue(module: Module): Value | undefined {
    const file = this.ask(module.scope, WHOLE_SCOPE).files.find((each) => each.module.value);
    const table = tableFor(this.#exports, module.scope);
    const term = file?.module.value;
    if (!term) return undefined;
    return this.#memo.remember(table, WHOLE_SCOPE, UNKNOWN_VALUE, () =>
      mapAlternatives(this.#evaluation.evaluate(term, file), (value) => {
        // Followed to its end here, where the memo notices modules that stand for each other.
        const held = this.#evaluation.read(value);
        return held.is === "module" ? (this.wholeValue(held) ?? held) : value;
      }),
    );
  }

  #ownExport(scope: string, name: string): Value | undefined {
    const exports = this.ask(scope, name).exportsNamed(name);
    if (exports.length === 0) return undefined;
    const table = tableFor(this.#ownExports, scope);
    return this.#memo.remember(table, name, UNKNOWN_VALUE, () =>
      unionOf(exports.map(({ term, file }) => this.#evaluation.evaluate(term, file))),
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
    const ofWhole = whole && this.#evaluation.member(whole, name);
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
      const source = fact.name === undefined ? whole : this.#evaluation.member(whole, fact.name);
      let found: Value | undefined = UNKNOWN_VALUE;
      if (source.is === "module")
        found = this.#takes(source, name) ? this.#exported(source, name, visited) : undefined;
      else if (source.is === "symbols") found = this.#evaluation.member(source, name);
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
