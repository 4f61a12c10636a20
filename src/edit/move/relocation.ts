// What goes where: the project's files, scopes and symbols as they will be.
import { getOrCreate, groupBy } from "../../base/collections.ts";
import { directoryOf, extensionOf, fileNameOf, isWithin } from "../../base/paths.ts";
import type { Span } from "../../base/positions.ts";
import { FileTable } from "../../index/file-table.ts";
import { type FileOutline, type IndexedSymbol, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import type { ProjectFiles } from "../../model/language.ts";
import type { MoveRules, Precedent } from "../../model/moving.ts";
import type { OpenFile } from "../open-file.ts";

/** Whole statements that leave their file, with the comments above them. */
export interface Piece extends Span {
  readonly file: OpenFile;
  readonly symbols: readonly IndexedSymbol[];
  readonly to: string;
  /** The type that it goes into, where only types stand at the top level. */
  readonly holder: string | undefined;
}

export interface Plan {
  readonly view: IndexView;
  /** New paths by old. */
  readonly files: ReadonlyMap<string, string>;
  readonly folders: ReadonlyMap<string, string>;
  readonly pieces: readonly Piece[];
}

export function stemOf(path: string): string {
  return fileNameOf(path).slice(0, -extensionOf(path).length || undefined);
}

/** A scope's id as its language's rules know it. */
export function ownScope({ scope, language }: Pick<FileOutline, "scope" | "language">): string {
  return scope.slice(language.family.length + 1);
}

/** The move as the files of one family of languages see it. */
export class Relocation {
  readonly view: IndexView;
  readonly files: Plan["files"];
  readonly pieces: readonly Piece[];
  readonly rules: MoveRules;
  readonly before: ProjectFiles;
  readonly after: ProjectFiles;
  /** By each path that code arrives at: the file that the code was in. */
  readonly origins = new Map<string, FileOutline>();
  /** The names that default exports take in their new files, where they cannot stay defaults. */
  readonly defaultNames = new Map<IndexedSymbol, string>();
  readonly #folders: Plan["folders"];
  readonly family: string;
  /** The scopes that go as a whole. */
  readonly #scopes = new Map<string, string>();
  readonly #packages = new Map<string, string | undefined>();

  constructor({ view, files, folders, pieces }: Plan, family: string, rules: MoveRules) {
    this.view = view;
    this.files = files;
    this.rules = rules;
    this.#folders = folders;
    this.family = family;
    this.pieces = pieces.filter(({ file }) => file.outline?.language.family === family);
    const moved = [...files.keys()].flatMap((path) => this.#outline(path) ?? []);
    for (const outline of moved) this.origins.set(this.pathAfter(outline.path), outline);
    for (const { file, to } of this.pieces) getOrCreate(this.origins, to, () => file.outline);
    const rows = view.files.all.map((file) => ({ ...file, path: this.pathAfter(file.path) }));
    const isNew = (path: string): boolean => !rows.some((row) => row.path === path);
    const created = [...this.origins].filter(([to]) => isNew(to));
    rows.push(...created.map(([path, origin]) => ({ ...view.requireFile(origin.path), path })));
    this.before = projectFiles(view, view.files, (path) => path);
    for (const path of [...this.origins.keys()].flatMap((to) => rules.companions?.(to, this.before) ?? []))
      if (isNew(path) && rows[0]) rows.push({ ...rows[0], path });
    const oldPaths = new Map([...files].map(([from, to]) => [to, from]));
    this.after = projectFiles(view, new FileTable(rows), (path) => oldPaths.get(path) ?? path);
    for (const [scope, group] of groupBy(moved, (outline) => outline.scope)) {
      const arrivals = new Set(group.map(({ path }) => this.scopeAt(this.pathAfter(path))));
      const [to = "", ...others] = arrivals;
      const isMerged = view.files.inScope(`${family}:${to}`).some(({ path }) => !files.has(path));
      if (others.length === 0 && !isMerged && group.length === view.files.inScope(scope).length)
        this.#scopes.set(ownScope(group[0] as FileOutline), to);
    }
  }

  pieceAt(path: string, offset: number): Piece | undefined {
    return this.pieces.find(({ file, start, end }) => file.path === path && start <= offset && offset < end);
  }

  /** Where a file will be, or the code at an offset in it. */
  pathAfter(path: string, offset = -1): string {
    return this.pieceAt(path, offset)?.to ?? this.files.get(path) ?? path;
  }

  pathOf(symbol: IndexedSymbol): string {
    return this.pathAfter(symbol.file.path, symbol.nameStart);
  }

  /** What becomes of a name that the symbol is declared or exported under. */
  nameAfter(symbol: IndexedSymbol | undefined, name: string): string {
    return (symbol && name === "default" && this.defaultNames.get(symbol)) || name;
  }

  /** The file that will be at a path, as it is now. Undefined for a new one. */
  outlineAt(path: string): FileOutline | undefined {
    const origin = this.origins.get(path);
    return origin && this.files.get(origin.path) === path ? origin : this.#outline(path);
  }

  /** The names of the types that will be around a symbol, outermost first. */
  holdersOf(symbol: IndexedSymbol): string[] {
    const piece = this.pieceAt(symbol.file.path, symbol.nameStart);
    if (piece?.symbols.includes(symbol)) return piece.holder === undefined ? [] : [piece.holder];
    const parent = parentOf(symbol);
    return parent ? [...this.holdersOf(parent), parent.name] : [];
  }

  /** Whether the way to its module, or its type, is another than it was, even once the module is followed. */
  isRehomed(symbol: IndexedSymbol): boolean {
    const piece = this.pieceAt(symbol.file.path, symbol.nameStart);
    if (symbol.parent >= 0) return piece?.symbols.includes(symbol) ?? false;
    return this.scopeAt(this.pathOf(symbol)) !== this.scopeAfter(ownScope(symbol.file));
  }

  isTypeOnly({ file, name }: IndexedSymbol): boolean {
    const twins = file.named(name).filter(({ parent }) => parent < 0);
    return (
      twins.length > 0 &&
      twins.every((each) => this.rules.isTypeOnly?.(this.view.source(file.path).text, each))
    );
  }

  packageAt(path: string): string | undefined {
    return getOrCreate(this.#packages, path, () => {
      const [origin, { packages }] = [this.origins.get(path), this.rules];
      if (!origin || !packages || this.#outline(path)) return this.#outline(path)?.module.packageName;
      const name = origin.module.packageName ?? "";
      if (directoryOf(path) === directoryOf(origin.path)) return name || undefined;
      const neighbour = this.view.files
        .pathsIn(directoryOf(path))
        .flatMap((each) => (this.files.has(each) ? [] : (this.#outline(each) ?? [])))
        .find((each) => ownScope(each) !== each.path)?.module.packageName;
      const isWhole = this.view.files.inScope(origin.scope).every((file) => this.files.has(file.path));
      return packages.nameAt(path, { path: origin.path, name, isWhole }, neighbour) || undefined;
    });
  }

  /** The scope of the file that will be at a path. */
  scopeAt(path: string): string {
    const outline = this.outlineAt(path) ?? this.origins.get(path);
    if (!outline || !this.origins.has(path)) return outline ? ownScope(outline) : path;
    const { symbols, imports, exports, syntaxErrors } = outline;
    const module = { ...outline.module, packageName: this.packageAt(path) };
    return (
      outline.language.modules.scopeOf?.(path, { symbols, imports, exports, syntaxErrors, module }) ?? path
    );
  }

  /** What becomes of a module as a whole, or of another file that is imported. */
  scopeAfter(scope: string): string {
    if (this.rules.packages) return this.#scopes.get(scope) ?? scope;
    const [from, to] = [...this.#folders].find(([folder]) => isWithin(folder, scope)) ?? [];
    return this.files.get(scope) ?? (from === undefined ? scope : to + scope.slice(from.length));
  }

  /** The paths of the files that a scope will have. */
  pathsInScope(scope: string): string[] {
    const staying = this.view.files
      .inScope(`${this.family}:${scope}`)
      .filter(({ path }) => !this.files.has(path));
    const arriving = [...this.origins.keys()].filter((path) => this.scopeAt(path) === scope);
    return [...new Set([...staying.map(({ path }) => path), ...arriving])];
  }

  /** The top-level symbols of a name that a scope will have. */
  declaredIn(scope: string, name: string): IndexedSymbol[] {
    return this.view
      .symbolsNamed(name)
      .filter((each) => each.file.language.family === this.family && !each.owner && each.kind !== "test")
      .filter((each) => this.holdersOf(each).length === 0 && this.scopeAt(this.pathOf(each)) === scope);
  }

  locate(specifier: string, from: string, files: ProjectFiles, outline: FileOutline): string | undefined {
    if (this.rules.locate) return this.rules.locate(specifier, from, files);
    const resolution = outline.language.modules.resolve(specifier, from, files);
    return resolution.found === "project" ? resolution.scope : undefined;
  }

  /** How the file that will be at `from` can name a module; as the precedent does, if that still leads there. */
  specifierOf(
    scope: string,
    from: string,
    outline: FileOutline,
    like: Precedent | undefined,
  ): string | undefined {
    const candidates = [
      ...(like ? [like.specifier] : []),
      ...this.rules.specifiers(scope, from, this.after, like),
    ];
    return candidates.find((each) => this.locate(each, from, this.after, outline) === scope);
  }

  #outline(path: string): FileOutline | undefined {
    const outline = this.view.outline(path);
    return outline?.language.family === this.family ? outline : undefined;
  }
}

function projectFiles(view: IndexView, table: FileTable, oldPathOf: (path: string) => string): ProjectFiles {
  const { host } = view;
  const remembered = new Map<string, unknown>();
  return {
    ...host,
    hasFile: (path) => table.get(path) !== undefined,
    hasDirectory: (path) => table.hasDirectory(path),
    filesIn: (directory) => table.pathsIn(directory),
    filesNamed: (name) => table.pathsNamed(name),
    manifest: (path) => (table.get(path) ? host.manifest(oldPathOf(path)) : undefined),
    remember: <T>(key: string, compute: () => T) => getOrCreate(remembered, key, compute) as T,
  };
}
