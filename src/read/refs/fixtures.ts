// The uses of a test fixture, which name it by a parameter and so are no references.
import { getOrCreate } from "../../base/collections.ts";
import { contains } from "../../base/positions.ts";
import {
  BUILT_IN,
  type Fixture,
  UNFOLLOWED,
  PLUGIN_LIST,
  filesSearchedFrom,
  fixtureOf,
  isFixtureLanguage,
  isInReach,
  parameterTaking,
  pluginsIn,
  stringsAsking,
} from "../../frameworks/pytest.ts";
import { isMasked, isReadable } from "../../index/source-text.ts";
import type { ImpliedLinks, IndexView } from "../../index/view.ts";
import type { FileOutline, IndexedSymbol } from "../../model/outline.ts";
import type { Link } from "../../semantics/links.ts";
import { type Value, alternativesOf } from "../../semantics/values.ts";
import type { Occurrence } from "./occurrences.ts";

/** A test or a fixture that asks for another. */
export interface Taking {
  readonly taker: IndexedSymbol;
  readonly parameter: number | undefined;
  readonly strings: readonly number[];
  /** Otherwise it may get a namesake, depending on the test that runs. */
  readonly isCertain: boolean;
}

const byView = new WeakMap<IndexView, Fixtures>();

export function fixturesOf(view: IndexView): Fixtures {
  return getOrCreate(byView, view, () => new Fixtures(view));
}

export class Fixtures implements ImpliedLinks {
  readonly #view: IndexView;
  readonly #takings = new Map<IndexedSymbol, Taking[]>();
  #loaded: FileOutline[] | undefined;

  constructor(view: IndexView) {
    this.#view = view;
  }

  of(symbol: IndexedSymbol): Fixture | undefined {
    return fixtureOf(symbol, () => this.#text(symbol.file));
  }

  takingsOf(symbol: IndexedSymbol): Taking[] {
    return getOrCreate(this.#takings, symbol, () => {
      const name = this.of(symbol)?.name;
      if (name === undefined) return [];
      const files = this.#view.filesThatMayHold(name).filter(({ status }) => status === "parsed");
      const takers = files.flatMap(({ path }) => this.#takersIn(path));
      return takers.flatMap((taker): Taking | [] => {
        const text = this.#text(taker.file);
        const [parameter, strings] = [parameterTaking(taker, name, text), stringsAsking(taker, name, text)];
        if (taker === symbol || (parameter === undefined && strings.length === 0)) return [];
        const given = this.#givenTo(taker, name);
        const isCertain = given.includes(symbol);
        // A fixture or a mixin also runs for tests further down, where a namesake takes the place of its own.
        const isShared = taker.kind !== "test" || (given.length === 0 && taker.parent >= 0);
        const isAbove = isInReach(symbol.file.path, taker.file.path) || given.length === 0;
        const mayGet = isShared && isAbove && this.of(taker)?.name !== name;
        return isCertain || mayGet ? { taker, parameter, strings, isCertain } : [];
      });
    });
  }

  to(symbol: IndexedSymbol): Link[] {
    const fixture = this.of(symbol);
    if (!fixture) return [];
    const asked = this.takingsOf(symbol).flatMap(({ taker, parameter, strings, isCertain }) =>
      [parameter ?? [], strings]
        .flat()
        .map((start) => this.#link(taker, start, fixture.name, symbol, isCertain)),
    );
    const isShared = symbol.parent < 0 && this.#plugins().some(({ path }) => path === symbol.file.path);
    const paths = fixture.isAutomatic ? this.#view.files.all.map(({ path }) => path) : [];
    const unasked = paths
      .filter((path) => isShared || isInReach(path, symbol.file.path))
      .flatMap((path) => this.#takersIn(path))
      .filter(({ kind }) => kind === "test");
    return [
      ...asked,
      ...unasked.map((test) => this.#link(test, test.nameStart, fixture.name, symbol, false)),
    ];
  }

  from(path: string): Link[] {
    return this.#takersIn(path).flatMap((taker) =>
      (taker.parameterLists?.[0] ?? []).flatMap(({ name }) => {
        const start = parameterTaking(taker, name, this.#text(taker.file));
        if (start === undefined) return [];
        return this.#givenTo(taker, name).map((given) => this.#link(taker, start, name, given, true));
      }),
    );
  }

  /** Whether it is a fixture and its links are all its uses. A library's fixture may ask for one of the project's. */
  hasKnownTakers(symbol: IndexedSymbol): boolean {
    const view = this.#view;
    if (this.takingsOf(symbol).length === 0) return false;
    const isUnfollowed = Object.entries(UNFOLLOWED).some(([word, pattern]) =>
      view
        .filesThatMayHold(word)
        .some((file) => isReadable(file) && pattern.test(view.textToScan(file).text)),
    );
    const isOwn = (taker: IndexedSymbol, name: string): boolean =>
      BUILT_IN.test(name) ||
      parameterTaking(taker, name, this.#text(taker.file)) === undefined ||
      this.#givenTo(taker, name).length > 0;
    const takesOwn = (taker: IndexedSymbol): boolean =>
      (taker.parameterLists?.[0] ?? []).every(({ name }) => isOwn(taker, name));
    return (
      !isUnfollowed &&
      view.files.all
        .filter(({ path }) => isInReach(path, symbol.file.path))
        .every((file) => !isMasked(file) && this.#takersIn(file.path).every(takesOwn))
    );
  }

  /** How a word that the index knows nothing of stands to the fixtures among some symbols. */
  verdictOn(
    { path, start, name, word }: Occurrence,
    symbols: Iterable<IndexedSymbol>,
  ): "certain" | "possible" | undefined {
    const takings = [...symbols]
      .filter((symbol) => word && this.of(symbol)?.name === name)
      .flatMap((symbol) => this.takingsOf(symbol))
      .filter(({ taker, parameter, strings }) => {
        const isInside =
          parameter !== undefined && contains({ start: parameter, end: taker.end }, { start, end: start });
        return (
          taker.file.path === path && (strings.includes(start) || (isInside && word?.role === "variable"))
        );
      });
    return takings.some(({ isCertain }) => isCertain)
      ? "certain"
      : takings.length > 0
        ? "possible"
        : undefined;
  }

  /** The fixtures of its name that it takes the place of, or that take its place, for some tests. */
  namesakesOf(symbol: IndexedSymbol, name = symbol.name): IndexedSymbol[] {
    if (this.of(symbol)?.name !== symbol.name) return [];
    const { path } = symbol.file;
    const plugins = this.#plugins();
    return this.#view
      .symbolsNamed(name)
      .filter((other) => other !== symbol && this.of(other)?.name === name)
      .filter((other) => other.parent < 0 || symbol.parent < 0)
      .filter(
        ({ file }) =>
          isInReach(path, file.path) ||
          isInReach(file.path, path) ||
          [file, symbol.file].some((each) => plugins.includes(each)),
      );
  }

  #takersIn(path: string): IndexedSymbol[] {
    const file = this.#view.outline(path);
    if (!file || !isFixtureLanguage(file)) return [];
    return file.symbols.filter((symbol) => symbol.kind === "test" || this.of(symbol));
  }

  /** The nearest: of its class, its module, the shared files above it, and then the plug-ins. */
  #givenTo(taker: IndexedSymbol, name: string): IndexedSymbol[] {
    const { resolver } = this.#view;
    const type = taker.file.symbols[taker.parent];
    const among = (owner: Value, declared: readonly IndexedSymbol[]): IndexedSymbol[] => {
      const named = alternativesOf(resolver.member(owner, name)).flatMap((each) =>
        each.is === "symbols" ? each.symbols : [],
      );
      return [...new Set([...named, ...declared])].filter(
        (each) => each !== taker && this.of(each)?.name === name,
      );
    };
    const inClass = type ? among({ is: "instance", types: [type] }, taker.file.childrenOf(type)) : [];
    if (inClass.length > 0) return inClass;
    const searched = filesSearchedFrom(taker.file.path).flatMap((path) => this.#view.outline(path) ?? []);
    for (const file of [...searched, ...this.#plugins()]) {
      const found = among({ is: "module", scope: file.scope, language: file.language }, file.childrenOf());
      if (found.length > 0) return found;
    }
    return [];
  }

  #plugins(): FileOutline[] {
    const view = this.#view;
    return (this.#loaded ??= view.symbolsNamed(PLUGIN_LIST).flatMap(({ file }) =>
      pluginsIn(this.#text(file)).flatMap((specifier) => {
        const module = view.resolver.modules.moduleOf(file, specifier);
        return (module.is === "module" ? view.files.inScope(module.scope) : []).flatMap(
          ({ path }) => view.outline(path) ?? [],
        );
      }),
    ));
  }

  #text({ path }: FileOutline): string {
    return this.#view.source(path).text;
  }

  #link(
    taker: IndexedSymbol,
    start: number,
    name: string,
    { file, key }: IndexedSymbol,
    isCertain: boolean,
  ): Link {
    const { path } = taker.file;
    const line = this.#view.source(path).lines.lineOf(start);
    const target = { path: file.path, key };
    return {
      path,
      kind: "read",
      name,
      start,
      line,
      within: taker.index,
      isCall: false,
      isCertain,
      isImplied: true,
      target,
    };
  }
}
