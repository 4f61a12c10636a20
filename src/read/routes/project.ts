import { BoundedCache, getOrCreate, groupBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import type { Code, Script } from "../../frameworks/code/code.ts";
import type { Project } from "../../frameworks/code/flow.ts";
import { type ReadScript, loadReader } from "../../frameworks/code/reader.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { isTestPath, languageOfPath } from "../../languages/registry.ts";
import type { Language } from "../../model/language.ts";
import type { IndexedSymbol, LocatedReference } from "../../model/outline.ts";
import { type Value, alternativesOf } from "../../semantics/values.ts";

/** A script depends on its file alone, so it serves later calls too. Its weight is its text's length. */
const scripts = new BoundedCache<string, Script>(4_000_000, ({ text }) => text.length);

/** The index, as frameworks ask it. */
export class IndexedProject implements Project {
  readonly paths: readonly string[];
  /** The files that were too much for the parser. */
  readonly unread = new Set<string>();
  readonly #view: IndexView;
  readonly #readers: ReadonlyMap<Language | undefined, ReadScript | undefined>;
  readonly #scripts = new Map<string, Script | undefined>();
  readonly #references = new Map<string, Map<number, LocatedReference[]>>();

  static async open(view: IndexView): Promise<IndexedProject> {
    const languages = new Set(view.files.all.flatMap(({ path }) => languageOfPath(path) ?? []));
    const readers = [...languages].map(async (language) => [language, await loadReader(language)] as const);
    return new IndexedProject(view, new Map(await Promise.all(readers)));
  }

  constructor(view: IndexView, readers: ReadonlyMap<Language, ReadScript | undefined>) {
    this.#view = view;
    this.#readers = readers;
    this.paths = view.files.all.map(({ path }) => path);
  }

  text(path: string): string | undefined {
    const file = this.#view.files.get(path);
    return file && isReadable(file) ? this.#view.textToScan(file).text : undefined;
  }

  script(path: string): Script | undefined {
    return getOrCreate(this.#scripts, path, () => {
      const [file, read] = [this.#view.files.get(path), this.#readers.get(languageOfPath(path))];
      if (file?.status !== "parsed" || !read) return undefined;
      try {
        return scripts.get(`${file.hash} ${file.protections} ${path}`, () =>
          read(path, this.#view.source(path).text),
        );
      } catch (error) {
        if (!(error instanceof RangeError || error instanceof PleatError)) throw error;
        this.unread.add(path);
        return undefined;
      }
    });
  }

  /** The symbols that a name or a member means, or that a definition is. */
  symbolsOf(code: Code): readonly IndexedSymbol[] {
    if (code.is === "name" || code.is === "member")
      return this.#meaningsOf(code).flatMap((value) => (value.is === "symbols" ? value.symbols : []));
    const { script, nameStart } = code;
    const named = [...script.bindings.values()].flat().filter(({ value }) => value === code);
    const symbols = this.#view.outline(script.path)?.symbols ?? [];
    const starts = [
      ...(code.is !== "call" && code.name ? [nameStart] : []),
      ...named.map((each) => each.nameStart),
    ];
    return symbols.filter((symbol) =>
      symbol.name === "default" ? script.exported === code : starts.includes(symbol.nameStart),
    );
  }

  declarationsOf(code: Code): Code[] {
    return this.#meaningsOf(code).flatMap((value) => {
      if (value.is === "symbols")
        return value.symbols.flatMap((symbol) => this.#declaration(symbol, code.script));
      const module = this.#scriptOf(value);
      return module ? (module.exported ?? module.top) : [];
    });
  }

  module({ path }: Script, specifier: string): Script | undefined {
    const file = this.#view.outline(path);
    return file && this.#scriptOf(this.#view.resolver.modules.moduleOf(file, specifier));
  }

  callsOf(routine: Code): Code[] {
    const view = this.#view;
    const { script } = routine;
    const links = this.symbolsOf(routine).flatMap((symbol) => {
      const named = view.linksTo(symbol);
      // A method that is only called through an interface is known by its name alone.
      const others = named.length === 0 && symbol.kind === "method" ? view.symbolsNamed(symbol.name) : [];
      const dispatched = others.filter(({ body }) => !body).flatMap((other) => view.linksTo(other));
      return [...named, ...dispatched].filter(({ isCall, path }) => isCall && !isTestPath(path));
    });
    const byName = links.flatMap(
      ({ path, start }) =>
        this.script(path)?.calls.filter((call) => call.name && call.nameStart === start) ?? [],
    );
    if (script.exported !== routine && script.valuesOf(script.exported?.name ?? "")[0] !== routine)
      return byName;
    // A module that is a function is often called where it is loaded, and so has no name there.
    const loads = ({ callee, script: from }: Code): boolean => {
      const loader = callee?.is === "name" ? from.valueAt(callee) : callee;
      return loader?.name === "require" && this.module(from, loader.items[0]?.name ?? "") === script;
    };
    const read = [...this.#scripts.values()].filter((each) => each && !isTestPath(each.path));
    return [...byName, ...read.flatMap((each) => each?.calls.filter(loads) ?? [])];
  }

  classesNamed(name: string): Code[] {
    const paths = new Set(this.#view.symbolsNamed(name).map(({ file }) => file.path));
    return [...paths].flatMap(
      (path) => this.script(path)?.classes.filter((each) => each.name === name) ?? [],
    );
  }

  #meaningsOf({ script: { path }, nameStart }: Code): readonly Value[] {
    const { resolver } = this.#view;
    const file = this.#view.outline(path);
    const byStart = getOrCreate(this.#references, path, () =>
      groupBy(this.#view.references(path), ({ start }) => start),
    );
    const reference = byStart.get(nameStart)?.find(({ name, shorthand }) => name && shorthand !== "key");
    if (!file || !reference) return [];
    return alternativesOf(resolver.evaluate(reference.term, file)).map((value) => {
      const whole = value.is === "module" ? resolver.modules.wholeValue(value) : undefined;
      return whole?.is === "symbols" ? whole : value;
    });
  }

  #scriptOf(value: Value): Script | undefined {
    const files = value.is === "module" ? this.#view.files.inScope(value.scope) : [];
    return files.length === 1 && files[0] ? this.script(files[0].path) : undefined;
  }

  #declaration({ file, name, nameStart, kind }: IndexedSymbol, asking: Script): Code[] {
    const script = this.script(file.path);
    if (!script) return [];
    if (name === "default" && script.exported) return [script.exported];
    const named = script.bindings.get(name) ?? [];
    const declared = named.find((each) => each.nameStart === nameStart);
    if (declared?.scope && declared.value.is !== "function")
      return script.valuesOf(name, declared.scope).slice(-1);
    if (declared) return [declared.value];
    // It is declared without a value, and set later.
    const assigned = [...new Set([...named, ...(asking.bindings.get(name) ?? [])])];
    return assigned.filter(({ scope }) => (kind === "field") === !scope).map(({ value }) => value);
  }
}
