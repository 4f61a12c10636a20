// Plays through the loading of modules, to find the names that are used before they are defined.
import { getOrCreate } from "../../base/collections.ts";
import { contains, slice } from "../../base/positions.ts";
import { type FileFacts, type ImportFact, type ReferenceFact, isRoutineKind } from "../../model/facts.ts";
import type { ProjectFiles } from "../../model/language.ts";
import type { FileOutline } from "../../model/outline.ts";
import type { Term } from "../../model/terms.ts";
import { runsOnLoad } from "./pieces.ts";
import type { Relocation } from "./relocation.ts";

export interface Module {
  readonly facts: Pick<FileFacts, "symbols" | "imports" | "exports">;
  readonly references: readonly ReferenceFact[];
  readonly text: string;
}

export interface EarlyUse {
  readonly path: string;
  readonly name: string;
  /** The top-level symbol that it stands in. */
  readonly user: string | undefined;
  /** False where it rests on which methods of a class run, or on how the code is compiled. */
  readonly isCertain: boolean;
  /** The files that are being loaded, from the one that lacks the name to the one that uses it. */
  readonly cycle: readonly string[];
}

/** A point in a file's run. Hoisted imports come before offset 0. */
interface Point {
  readonly path: string;
  readonly at: number;
}

interface Origin {
  /** What must have run for the name to be there. */
  readonly after: readonly Point[];
  readonly module?: string | undefined;
  readonly symbol?: { readonly path: string; readonly index: number };
}

type Demand = Omit<EarlyUse, "cycle"> & Point & Pick<Origin, "after">;

const END = 2 ** 32;

export class Loading {
  readonly #move: Relocation;
  readonly #files: ProjectFiles;
  readonly #read: (path: string) => Module | undefined;
  readonly #modules = new Map<string, Module | undefined>();
  readonly #loads = new Map<string, Point[]>();
  readonly #demands = new Map<string, Demand[]>();
  /** Any file of the language, for its rules. */
  readonly #sample: FileOutline;

  constructor(move: Relocation, files: ProjectFiles, read: (path: string) => Module | undefined) {
    this.#move = move;
    this.#files = files;
    this.#read = read;
    this.#sample = [...move.origins.values()][0] as FileOutline;
  }

  has(path: string): boolean {
    return this.#module(path) !== undefined;
  }

  /** The files that loading this one loads, in order. */
  importsOf(path: string): string[] {
    return this.#loadsOf(path).flatMap((load) => (load.at < END ? load.path : []));
  }

  /** What goes wrong in the `watched` files when `entry` is the first to be loaded. */
  earlyUses(entry: string, watched: ReadonlySet<string>): EarlyUse[] {
    const progress = new Map<string, number>();
    const stack: string[] = [];
    const found: EarlyUse[] = [];
    const load = (path: string): void => {
      if (progress.has(path)) return;
      stack.push(path);
      const loads = this.#loadsOf(path).filter(({ at }) => at < END);
      const events: (Point | Demand)[] = watched.has(path)
        ? [...loads, ...this.#demandsOf(path)].sort((a, b) => a.at - b.at)
        : loads;
      for (const event of events) {
        progress.set(path, event.at);
        if (!("after" in event)) load(event.path);
        else {
          const late = event.after.find((point) => (progress.get(point.path) ?? Infinity) <= point.at);
          if (late) found.push({ ...event, cycle: stack.slice(stack.indexOf(late.path)) });
        }
      }
      progress.set(path, Infinity);
      stack.pop();
    };
    const later = this.#loadsOf(entry).map(({ path }) => path);
    [...this.#packagesOf(entry), entry, ...later].forEach(load);
    return found;
  }

  #module(path: string): Module | undefined {
    return getOrCreate(this.#modules, path, () => this.#read(path));
  }

  #packagesOf(path: string): string[] {
    return this.#move.rules.loadedBefore?.(path, this.#files) ?? [];
  }

  #timeOf({ facts, text }: Module, fact: ImportFact): number {
    const timing = this.#move.rules.timingOf?.(slice(text, fact));
    if (timing === "later" || facts.symbols.some((each) => isRoutineKind(each.kind) && contains(each, fact)))
      return END;
    return timing === "hoisted" ? fact.start - END : fact.start;
  }

  /** `name` is absent where the import stands for the module itself. */
  #targetOf(path: string, fact: ImportFact): { path: string; name?: string | undefined } | undefined {
    const scope = this.#move.locate(fact.specifier, path, this.#files, this.#sample);
    if (scope === undefined || fact.typeOnly) return undefined;
    const submodule = fact.name && this.#submodule(scope, fact.name);
    return submodule ? { path: submodule } : { path: scope, name: fact.name };
  }

  #submodule(scope: string, name: string): string | undefined {
    return this.#sample.language.modules.submodule?.(scope, name, this.#files);
  }

  #loadsOf(path: string): Point[] {
    return getOrCreate(this.#loads, path, () => {
      const module = this.#module(path);
      if (!module) return [];
      const own = this.#packagesOf(path);
      const loads = module.facts.imports.flatMap((fact, index) => {
        const target = this.#targetOf(path, fact);
        if (!target || this.#isErased(module, index)) return [];
        const at = this.#timeOf(module, fact);
        const packages = this.#packagesOf(target.path).filter((each) => !own.includes(each));
        return [...packages, target.path].map((each) => ({ path: each, at }));
      });
      return loads.sort((a, b) => a.at - b.at);
    });
  }

  /** An import that serves only types is dropped by the compiler. */
  #isErased({ references }: Module, index: number): boolean {
    if (this.#move.rules.cycles !== "use") return false;
    const uses = references.filter((each) => each.kind !== "import" && importIn(each.term) === index);
    return uses.length > 0 && uses.every(({ kind }) => kind === "type");
  }

  #demandsOf(path: string): Demand[] {
    return getOrCreate(this.#demands, path, () => {
      const module = this.#module(path);
      if (!module) return [];
      const called = new Set<string>();
      const uses = module.references.filter((each) => this.#runs(each) && runsOnLoad(module.facts, each));
      return [
        ...module.facts.imports.flatMap((fact) => this.#demandOfImport(path, module, fact) ?? []),
        ...uses.flatMap((use) => {
          const user = module.facts.symbols.find((each) => each.start <= use.start && use.start < each.end);
          return this.#needsOf(path, use, called).map((need) => ({
            ...need,
            path,
            at: use.start,
            user: user?.name,
          }));
        }),
      ].filter(({ after }) => after.length > 0);
    });
  }

  #runs({ kind }: ReferenceFact): boolean {
    return kind !== "import" && (kind !== "type" || this.#move.rules.cycles === "import");
  }

  /** An import that runs in its place copies what it takes. So may a wildcard, once it is compiled. */
  #demandOfImport(path: string, module: Module, fact: ImportFact): Demand | undefined {
    const [target, at] = [this.#targetOf(path, fact), this.#timeOf(module, fact)];
    const source = target && this.#module(target.path);
    if (!source || at >= END || fact.guarded) return undefined;
    const demand = {
      path,
      at: at + 0.5,
      user: undefined,
      name: target.name ?? target.path,
      isCertain: at >= 0,
    };
    if (at < 0) {
      const wildcards = source.facts.imports.filter(({ wildcard }) => wildcard && fact.wildcard);
      return {
        ...demand,
        after: wildcards.map((each) => ({ path: target.path, at: this.#timeOf(source, each) })),
      };
    }
    if (target.name !== undefined)
      return { ...demand, after: this.#exported(target.path, target.name)?.after ?? [] };
    const isWhole = fact.wildcard !== undefined || this.#move.rules.replacesModule?.test(source.text);
    return isWhole ? { ...demand, after: [{ path: target.path, at: END }] } : undefined;
  }

  /** First the use's own need, then those of all the code that it may call. */
  #needsOf(
    path: string,
    use: ReferenceFact,
    called: Set<string>,
  ): Pick<Demand, "name" | "after" | "isCertain">[] {
    const needs = [];
    const queue = [{ path, use, isCertain: true }];
    for (const { path: from, use: each, isCertain } of queue) {
      const { after = [], symbol } = this.#originOf(from, each.term) ?? {};
      // The order within one file is not the imports' doing.
      needs.push({ name: each.name, isCertain, after: after.filter((point) => point.path !== from) });
      if (!symbol || !each.arguments || called.size === called.add(`${symbol.index} ${symbol.path}`).size)
        continue;
      const { facts, references } = this.#module(symbol.path) as Module;
      const { start = 0, end = 0, kind } = facts.symbols[symbol.index] ?? {};
      for (const inner of references)
        if (start <= inner.start && inner.start < end && this.#runs(inner))
          queue.push({ path: symbol.path, use: inner, isCertain: isCertain && kind === "function" });
    }
    return needs;
  }

  #originOf(path: string, term: Term, seen = new Set<string>()): Origin | undefined {
    const module = this.#module(path);
    if (!module) return undefined;
    switch (term.op) {
      case "symbol": {
        const { index } = term;
        return { after: [{ path, at: module.facts.symbols[index]?.start ?? 0 }], symbol: { path, index } };
      }
      case "import":
        return this.#imported(path, module.facts.imports[term.index] as ImportFact, undefined, seen);
      case "global":
        return this.#throughWildcard(path, term.name, "export", seen);
      case "first":
      case "union":
        return term.items[0] && this.#originOf(path, term.items[0], seen);
      case "member": {
        const owner = this.#originOf(path, term.of, seen);
        if (owner?.module === undefined) return owner;
        const submodule = this.#submodule(owner.module, term.name);
        const member = submodule
          ? { after: [{ path: submodule, at: END }], module: submodule }
          : this.#exported(owner.module, term.name, seen);
        return member && { ...member, after: [...owner.after, ...member.after] };
      }
      default:
        return undefined;
    }
  }

  #imported(
    path: string,
    fact: ImportFact,
    wanted: string | undefined,
    seen: Set<string>,
  ): Origin | undefined {
    const target = this.#targetOf(path, fact);
    if (!target) return undefined;
    const [name, at] = [wanted ?? target.name, this.#timeOf(this.#module(path) as Module, fact)];
    const origin =
      name === undefined ? { after: [], module: target.path } : this.#exported(target.path, name, seen);
    return origin && { ...origin, after: [{ path, at }, ...origin.after] };
  }

  #exported(path: string, name: string, seen = new Set<string>()): Origin | undefined {
    if (seen.size === seen.add(`${name} ${path}`).size) return undefined;
    const own = this.#module(path)?.facts.exports.find((each) => each.name === name);
    if (!own) return this.#throughWildcard(path, name, "use", seen);
    if (/^(?:symbol|import|member|first|union)$/.test(own.term.op)) {
      const origin = this.#originOf(path, own.term, seen);
      const fact = own.term.op === "import" ? this.#module(path)?.facts.imports[own.term.index] : undefined;
      // What comes from a library is there once its import has run.
      return origin ?? (fact && { after: [{ path, at: fact.start }] });
    }
    return { after: [{ path, at: END }] };
  }

  #throughWildcard(path: string, name: string, except: string, seen: Set<string>): Origin | undefined {
    for (const fact of this.#module(path)?.facts.imports ?? []) {
      const origin = fact.wildcard && fact.wildcard !== except && this.#imported(path, fact, name, seen);
      if (origin) return origin;
    }
    return undefined;
  }
}

function importIn(term: Term): number | undefined {
  return term.op === "import" ? term.index : term.op === "member" ? importIn(term.of) : undefined;
}
