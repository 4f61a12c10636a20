import { BoundedCache, getOrCreate, groupBy } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import type { Span } from "../base/positions.ts";
import { identifiersIn, stemsOf } from "../base/words.ts";
import type { IndexStore, StoredFile, SymbolChange } from "../store/index-store.ts";
import type { Config } from "../workspace/config.ts";
import type { DocumentCache } from "./document-cache.ts";
import type { FileTable } from "./file-table.ts";
import { formatId, parseId } from "./ids.ts";
import { looseKey, nameKey, stemKey, targetKey } from "../semantics/keys.ts";
import type { FileOutline, IndexedSymbol, LocatedReference } from "./outline.ts";
import type { ResolverHost } from "../semantics/host.ts";
import { indexHost } from "./index-host.ts";
import { type Link, isDeferred, linksOf } from "../semantics/links.ts";
import { Resolver } from "../semantics/resolver.ts";
import { type SourceText, readSource } from "./source-text.ts";

const CACHED_NAMES = 50_000;

interface ViewParts {
  readonly root: string;
  readonly config: Config;
  readonly store: IndexStore;
  readonly documents: DocumentCache;
  readonly files: FileTable;
  readonly identity: () => string;
  /** Takes work to do once the view is no longer used. */
  readonly onRelease: (work: () => void) => void;
}

/** Edges that no name in the text shows, and that a framework makes. */
export interface ImpliedLinks {
  /** None of them is certain. */
  readonly areGuesses?: boolean;
  to(symbol: IndexedSymbol): readonly Link[];
  from(path: string): readonly Link[];
}

/** The project at one moment, for the length of one call, unless `resume`d. Nothing that it returns holds restricted text. */
export class IndexView {
  readonly root: string;
  readonly config: Config;
  readonly files: FileTable;
  /** Rises with every change to a file. */
  readonly version: number;
  /** Changes before this version are not on record. */
  readonly oldestVersion: number;
  readonly #parts: ViewParts;
  /** Stands for the call under way. Key on it what is read from outside the index. */
  call: object = {};
  readonly #sources = new Map<string, SourceText>();
  readonly #references = new BoundedCache<string, Map<string, LocatedReference[]>>(
    CACHED_NAMES,
    ({ size }) => size,
  );
  readonly #outlines = new Map<string, FileOutline | undefined>();
  readonly #settled = new Map<string, readonly Link[]>();
  readonly #implied = new Map<string, ImpliedLinks>();
  #surroundingsOf: ResolverHost["surroundingsOf"];
  #closeLibraries: (() => void) | undefined;
  #identity: string | undefined;
  #resolver: Resolver | undefined;

  constructor(parts: ViewParts) {
    this.#parts = parts;
    this.root = parts.root;
    this.config = parts.config;
    this.files = parts.files;
    const meta = parts.store.meta();
    this.version = Number(meta.version);
    this.oldestVersion = Number(meta.oldestVersion);
  }

  /** For a later call that found the same `files`. What was worked out stays, and text is read again. */
  resume(): this {
    this.call = {};
    this.#sources.clear();
    if (this.#closeLibraries) this.#parts.onRelease(this.#closeLibraries);
    return this;
  }

  requireFile(path: string): StoredFile {
    const file = this.files.get(path);
    if (!file)
      throw new PleatError(
        "TARGET_NOT_FOUND",
        `The project has no file ${path}. Find it with graph or search.`,
      );
    return file;
  }

  /** Text to show. It is read from disk in this call, and its hash checked against the index. */
  source(path: string): SourceText {
    return getOrCreate(this.#sources, path, () => readSource(this.root, this.requireFile(path)));
  }

  /** Text to scan, from memory where possible. Call `source` before showing any of it. */
  textToScan(file: StoredFile): SourceText {
    return this.#parts.documents.text(file);
  }

  /** Undefined for a file in no language that we know. Within one view, a symbol is always one object. */
  outline(path: string): FileOutline | undefined {
    return getOrCreate(this.#outlines, path, () => {
      const file = this.files.get(path);
      return file && this.#parts.documents.outline(file);
    });
  }

  /** Every parsed file's outline, in the order of their paths. */
  *outlines(): Generator<FileOutline> {
    for (const file of this.files.all) {
      const outline = file.status === "parsed" ? this.outline(file.path) : undefined;
      if (outline) yield outline;
    }
  }

  symbolsNamed(name: string): IndexedSymbol[] {
    const files = this.files.withIds(this.#parts.store.filesWithKey("names", nameKey(name)));
    return files.flatMap((file) => this.outline(file.path)?.named(name) ?? []);
  }

  /** Every distinct name of a symbol. */
  symbolNames(): Set<string> {
    return new Set(
      this.#parts.store.symbolNames().flatMap(({ names }) => (names === "" ? [] : names.split("\n"))),
    );
  }

  idOf(symbol: { readonly key: number; readonly file: { readonly path: string } }): string {
    return formatId((this.#identity ??= this.#parts.identity()), symbol.file.path, symbol.key);
  }

  symbolsWithId(id: string): IndexedSymbol[] {
    const { pathBits, key } = parseId((this.#identity ??= this.#parts.identity()), id);
    return this.files.withPathBits(pathBits).flatMap(({ path }) => this.outline(path)?.withKey(key) ?? []);
  }

  /** The files that hold a word's stem, each with about how often. */
  filesWithStem(stem: string): [StoredFile, number][] {
    const counts = this.#parts.store.filesWithStem(stemKey(stem));
    return this.files.withIds(counts.keys()).map((file) => [file, counts.get(file.id) ?? 0]);
  }

  /** Among them are all the readable files in which a word stands. */
  filesThatMayHold(word: string): readonly StoredFile[] {
    const stem = stemsOf(identifiersIn(word)[0] ?? "").at(-1);
    return stem === undefined ? this.files.all : this.filesWithStem(stem).map(([file]) => file);
  }

  /** Every name that a file uses, resolved or not. */
  references(path: string): LocatedReference[] {
    return this.#parts.documents.references(this.requireFile(path));
  }

  /** The edges that leave a file, or a part of it, in the order of its text. */
  linksFrom(path: string, part?: Span): readonly Link[] {
    const implied = [...this.#implied.values()].flatMap((links) => links.from(path));
    const written = this.#linksIn(this.requireFile(path), undefined, part);
    const all = implied.length > 0 ? [...written, ...implied].sort((a, b) => a.start - b.start) : written;
    return part ? all.filter((link) => startsIn(part, link)) : all;
  }

  writtenLinksFrom(path: string): readonly Link[] {
    return this.#linksIn(this.requireFile(path));
  }

  /** `linksFrom`, without the work of finding those that are only ever possible. */
  certainLinksFrom(path: string, part: Span): Link[] {
    const implied = [...this.#implied.values()].flatMap((links) =>
      links.areGuesses ? [] : links.from(path),
    );
    return [...this.#linksIn(this.requireFile(path), undefined, part), ...implied]
      .filter((link) => link.isCertain && startsIn(part, link))
      .sort((a, b) => a.start - b.start);
  }

  /** The project's files that a file imports. */
  importsOf(path: string): string[] {
    const { importedScopes } = this.#parts.documents.resolved(this.requireFile(path));
    return importedScopes.flatMap((scope) => this.files.inScope(scope).map((file) => file.path));
  }

  /** The edges, certain or possible, that name this very symbol as their target. */
  linksTo(symbol: IndexedSymbol): Link[] {
    const { key, name } = symbol;
    const { path } = symbol.file;
    return [
      ...this.#linksWith(
        name,
        ({ target }) => target?.key === key && target.path === path,
        targetKey(path, key),
      ),
      ...[...this.#implied.values()].flatMap((links) => links.to(symbol)),
    ];
  }

  /** From now on, these are among the edges. */
  implyLinks(kind: string, links: ImpliedLinks): void {
    this.#implied.set(kind, links);
  }

  /** The uses of a name whose target is not known, in every language. */
  looseLinks(name: string): Link[] {
    return this.#linksWith(name, (link) => !link.target && link.name === name);
  }

  /** From now on, a use that the index leaves possible gets a closer look, into the libraries if need be. */
  useLibraries(surroundingsOf: ResolverHost["surroundingsOf"], close: () => void): void {
    this.#surroundingsOf = surroundingsOf;
    this.#parts.onRelease((this.#closeLibraries = close));
  }

  targetOf({ target }: Link): IndexedSymbol | undefined {
    return target && this.outline(target.path)?.withKey(target.key);
  }

  /** The symbol that a link stands in; undefined at the top level of its file. */
  originOf({ path, within }: Link): IndexedSymbol | undefined {
    return this.outline(path)?.symbols[within];
  }

  changesSince(version: number): SymbolChange[] {
    return this.#parts.store.changesSince(version);
  }

  /** Wrap this to resolve against files that are not on disk. */
  get host(): ResolverHost {
    const host = indexHost(this.root, this.files, this.#parts.documents);
    return {
      ...host,
      surroundingsOf: (file) => this.#surroundingsOf?.(file),
      outlinesIn: (scope) => this.files.inScope(scope).flatMap(({ path }) => this.outline(path) ?? []),
    };
  }

  get resolver(): Resolver {
    return (this.#resolver ??= new Resolver(this.host));
  }

  /** Searches the files that have an edge to `target`, and those in which `name` is loose and may turn out to be one. */
  #linksWith(name: string, test: (link: Link) => boolean, target?: number): Link[] {
    const { store, documents } = this.#parts;
    const filesWith = (key: number): number[] => [...store.filesWithKey("targets", key)];
    const loose = new Set(target === undefined || this.#surroundingsOf ? filesWith(looseKey(name)) : []);
    const ids = new Set([...loose, ...(target === undefined ? [] : filesWith(target))]);
    return this.files.withIds(ids).flatMap((file) => {
      const { links } = documents.resolved(file);
      const isSettled = !loose.has(file.id) && links.every((link) => link.isCertain || link.name !== name);
      return (isSettled ? links : this.#linksIn(file, name)).filter(test);
    });
  }

  /** The stored edges, after a closer look at those that are not certain: all of them, or those of one name or part. */
  #linksIn(file: StoredFile, name?: string, part?: Span): readonly Link[] {
    const { links } = this.#parts.documents.resolved(file);
    const outline = this.#surroundingsOf && this.outline(file.path);
    if (!outline) return links;
    return getOrCreate(this.#settled, `${name ?? ""} ${part?.start} ${part?.end} ${file.path}`, () => {
      const isAsked = (use: { name: string; start: number }): boolean =>
        (name === undefined || use.name === name) && (!part || startsIn(part, use));
      const doubted = new Set(
        links.filter((link) => !link.isCertain && isAsked(link)).map(({ start }) => start),
      );
      const named =
        name === undefined
          ? this.references(file.path)
          : this.#references
              .get(file.path, () => groupBy(this.references(file.path), (each) => each.name))
              .get(name);
      const references = named?.filter(isAsked) ?? [];
      for (const reference of references) if (isDeferred(reference)) doubted.add(reference.start);
      const fresh = linksOf(
        this.resolver,
        outline,
        references.filter(({ start }) => doubted.has(start)),
      );
      const kept = links.filter((link) => !doubted.has(link.start) || !isAsked(link));
      return [...kept, ...fresh].sort((a, b) => a.start - b.start);
    });
  }
}

function startsIn(part: Span, { start }: { start: number }): boolean {
  return part.start <= start && start < part.end;
}
