// Follows a change backwards, from each symbol to what uses it, until it comes to tests. Where code can be
// reached without its name, the step goes to the next larger whole: the type, the file, the package.
import { getOrCreate } from "../base/collections.ts";
import { directoryOf, fileNameOf, isWithin } from "../base/paths.ts";
import { escapeRegExp } from "../base/text.ts";
import { type IndexedSymbol, isLocal, parentOf } from "../index/outline.ts";
import { isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { languageOfPath } from "../languages/registry.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import type { Term } from "../model/terms.ts";
import { containerOf, supertypesOf } from "../read/refs/hierarchy.ts";
import type { Link } from "../semantics/links.ts";
import type { Suite } from "./suite.ts";

/** A symbol, or by its path a whole file. */
export type Node = IndexedSymbol | string;

export interface Step {
  readonly to: Node;
  /** Why, where no reference shows the way. */
  readonly doubt?: string;
}

export function pathOf(node: Node): string {
  return typeof node === "string" ? node : node.file.path;
}

/** The edges of the graph, from what is used to its users. */
export class Users {
  readonly #view: IndexView;
  readonly #suite: Suite;
  readonly #importers = new Map<string, string[]>();
  readonly #dynamicUses = new Map<string, Node[]>();
  readonly #quoting = new Map<string, readonly Node[]>();
  readonly #readFamilies = new Set<string>();

  constructor(view: IndexView, suite: Suite) {
    this.#view = view;
    this.#suite = suite;
  }

  of(node: Node): Step[] {
    return typeof node === "string" ? this.#ofFile(node) : this.#ofSymbol(node);
  }

  /** The code that has this word in a string, as a path, a module or a method is named there. */
  quoting(word: string): readonly Node[] {
    return getOrCreate(this.#quoting, word, () => {
      const name = escapeRegExp(word);
      // It starts with the word, which is far rarer than a quote.
      const pattern = new RegExp(
        `${name}(?:(?<=["'\`](?:[^"'\`\\s]*[./\\\\:#])?${name})(?:[./\\\\:][^"'\`\\s]*)?["'\`]|(?<=embed .*${name}))`,
        "g",
      );
      return this.#view
        .filesThatMayHold(word)
        .flatMap(({ path, status }) => (status === "parsed" ? this.#matching(path, pattern) : []));
    });
  }

  importersOf(path: string): readonly string[] {
    const view = this.#view;
    const family = languageOfPath(path)?.family;
    if (family !== undefined && this.#readFamilies.size < this.#readFamilies.add(family).size) {
      for (const { path: importer, status } of view.files.all) {
        if (status !== "parsed" || languageOfPath(importer)?.family !== family) continue;
        for (const imported of view.importsOf(importer))
          getOrCreate(this.#importers, imported, () => []).push(importer);
      }
    }
    return this.#importers.get(path) ?? [];
  }

  /** A file's top level runs for all that load it, and may set up what any of its symbols use. */
  #ofFile(path: string): Step[] {
    const view = this.#view;
    const outline = view.outline(path);
    if (!outline) return [];
    const importers = this.importersOf(path);
    const peers = view.files.inScope(outline.scope).map((file) => file.path);
    const loaders = outline.language.modules.scopeOf
      ? peers.filter((peer) => this.#suite.holdsTests(peer) && directoryOf(peer) === directoryOf(path))
      : [];
    const inner = this.#suite.rulesFor(path)?.packageFile?.test(path)
      ? view.files.all.flatMap((file) =>
          file.language === outline.language.id && isWithin(directoryOf(path), file.path) ? file.path : [],
        )
      : [];
    const steps = [...outline.childrenOf(), ...importers, ...loaders, ...inner].map((to) => ({ to }));
    return this.#suite.holdsTests(path) ? steps : [...steps, ...this.#loadersOf(path)];
  }

  #ofSymbol(symbol: IndexedSymbol): Step[] {
    const view = this.#view;
    const { name, file, kind } = symbol;
    const parent = containerOf(view, symbol) ?? parentOf(symbol);
    // A test of a mixin runs in the classes that take it in.
    if (kind === "test") return parent && isTypeKind(parent.kind) ? this.#usersAt(view.linksTo(parent)) : [];
    const rules = this.#suite.rulesFor(file.path);
    const isErased = (link: Link): boolean => {
      const origin =
        link.kind === "type" &&
        rules?.erasesTypes &&
        kind !== "interface" &&
        kind !== "type" &&
        view.originOf(link);
      return (
        origin !== false &&
        origin !== undefined &&
        !hasFlag(origin, "constructor") &&
        !origin.decorators?.length
      );
    };
    const named = view.linksTo(symbol).filter((link) => link.kind !== "import" && !isErased(link));
    const loose = (): Link[] =>
      view.looseLinks(name).filter((link) => languageOfPath(link.path)?.family === file.language.family);
    const steps = this.#usersAt(named).filter(({ to }) => to !== symbol);
    const isImplicit = rules?.implicitNames?.test(name) === true;
    const isInTests = this.#suite.holdsTests(file.path);
    const isDecorated = (symbol.decorators?.length ?? 0) > 0;

    if (parent && parent.kind !== "namespace" && !symbol.receiver) {
      // Whoever has an instance has named its type, however the member is then called.
      const mayGoUnnamed =
        isImplicit ||
        isInTests ||
        isDecorated ||
        !isRoutineKind(kind) ||
        !isTypeKind(parent.kind) ||
        hasFlag(symbol, "constructor") ||
        (parent.bases?.length ?? 0) > 0 ||
        parent.file !== file ||
        file.language.modules.implementsImplicitly === true ||
        loose().length > 0;
      const [dynamic] = mayGoUnnamed || steps.length > 0 ? [] : this.#dynamicUsers(symbol);
      return mayGoUnnamed ? [...steps, { to: parent }] : dynamic ? [{ ...dynamic, to: parent }] : steps;
    }
    const isNear = ({ path }: Link): boolean =>
      symbol.owner !== undefined ||
      symbol.receiver !== undefined ||
      !this.#isMemberUse(path, name) ||
      view.importsOf(path).includes(file.path);
    steps.push(...this.#usersAt(loose().filter(isNear)));
    const isUsed = steps.some(({ to }) => to !== symbol);
    if (isImplicit || this.#isRegistered(symbol) || (!isUsed && isDecorated && !isInTests))
      return [...steps, { to: file.path, doubt: `${symbol.qualifiedName} is called without its name` }];
    if (isUsed || isInTests) return steps;
    const bases = isTypeKind(kind) ? supertypesOf(view, symbol).slice(0, 1) : [];
    return [
      ...bases.map((to) => ({ to, doubt: `${name} is used only through ${to.name}` })),
      ...this.#dynamicUsers(symbol),
      ...this.#strayUsers(symbol),
      ...(this.importersOf(file.path).length === 0 ? this.#loadersOf(file.path) : []),
    ];
  }

  /** Tests that import its name from somewhere that we cannot follow, such as a build's output. */
  #strayUsers({ name, file }: IndexedSymbol): Step[] {
    const view = this.#view;
    return view.filesThatMayHold(name).flatMap(({ path, status }) => {
      if (
        status !== "parsed" ||
        languageOfPath(path)?.family !== file.language.family ||
        !this.#suite.holdsTests(path)
      )
        return [];
      const linked = new Set(view.linksFrom(path).flatMap((link) => (link.target ? link.start : [])));
      return view
        .references(path)
        .filter(
          (use) =>
            use.name === name &&
            use.kind !== "import" &&
            importOf(use.term) !== undefined &&
            !linked.has(use.start),
        )
        .map(({ within }) => ({
          to: wholeAround(view.outline(path)?.symbols[within]) ?? path,
          doubt: `${path} imports a ${name} that may be the one in ${file.path}`,
        }));
    });
  }

  /** Whether a file uses a name only after a dot, where it most likely belongs to something else. */
  #isMemberUse(path: string, name: string): boolean {
    return this.#view.references(path).every((each) => each.name !== name || each.term.op === "member");
  }

  /** A decorator that is a member of one of the project's objects, as `@app.get` is, files the symbol there. */
  #isRegistered({ decorators, file, start, nameStart }: IndexedSymbol): boolean {
    if (!decorators?.length) return false;
    const links = this.#view
      .linksFrom(file.path)
      .filter((link) => start <= link.start && link.start < nameStart);
    return links.some((link) => this.#view.targetOf(link)?.kind === "variable");
  }

  #usersAt(links: readonly Link[]): Step[] {
    return links.map((link) => ({ to: wholeAround(this.#view.originOf(link)) ?? link.path }));
  }

  /** For a symbol that nothing names: code that has its name in a string, or that picks from its file at run time. */
  #dynamicUsers({ name, file, qualifiedName }: IndexedSymbol): Step[] {
    const near = [file.path, ...this.importersOf(file.path)];
    return [
      ...this.quoting(name).map((to) => ({ to, doubt: `${pathOf(to)} has "${name}" in a string` })),
      ...near.flatMap((path) =>
        this.#dynamicIn(path).map((to) => ({
          to,
          doubt: `${path} may call ${qualifiedName} by dynamic dispatch`,
        })),
      ),
    ];
  }

  /** For a file that nothing imports: code that has its name in a string, or loads from its folder at run time. */
  #loadersOf(path: string): Step[] {
    if (this.importersOf(path).length > 0) return [];
    const [stem, folder] = [fileNameOf(path).replace(/\.[^.]*$/, ""), fileNameOf(directoryOf(path))];
    const siblings = this.#view.files.pathsIn(directoryOf(path));
    return [
      ...this.quoting(stem),
      ...(folder === "" ? [] : this.quoting(folder).flatMap((node) => this.#dynamicIn(pathOf(node)))),
      ...siblings.flatMap((other) => this.#dynamicIn(other)),
    ].map((to) => ({ to, doubt: `${pathOf(to)} may load ${path} at run time` }));
  }

  #dynamicIn(path: string): Node[] {
    return getOrCreate(this.#dynamicUses, path, () => {
      const pattern = this.#suite.rulesFor(path)?.dynamicUse;
      return pattern ? this.#matching(path, new RegExp(pattern, "g")) : [];
    });
  }

  #matching(path: string, pattern: RegExp): Node[] {
    const file = this.#view.requireFile(path);
    const source = isReadable(file) ? this.#view.textToScan(file) : undefined;
    const lines = [...(source?.text.matchAll(pattern) ?? [])].map(
      ({ index }) => source?.lines.lineOf(index) ?? 0,
    );
    return [...new Set(lines.map((line) => wholeAround(this.#view.outline(path)?.atLine(line)) ?? path))];
  }
}

/** What is local to a function, or first assigned in one, counts as that function. */
export function wholeAround(symbol: IndexedSymbol | undefined): IndexedSymbol | undefined {
  if (!symbol || !hasFlag(symbol, "implicit"))
    return symbol && isLocal(symbol) ? wholeAround(parentOf(symbol)) : symbol;
  return wholeAround(symbol.file.atLine(symbol.startLine));
}

/** The index of the import that a use starts from. */
export function importOf(term: Term): number | undefined {
  return term.op === "import" ? term.index : "of" in term && term.of ? importOf(term.of) : undefined;
}
