import { getOrCreate, groupBy } from "../base/collections.ts";
import type { ImportFact } from "../model/facts.ts";
import type { Term } from "../model/terms.ts";
import type { FileOutline, IndexedSymbol } from "../model/outline.ts";

export interface Export {
  readonly file: FileOutline;
  readonly name: string;
  readonly term: Term;
}

export interface ImportIn {
  readonly file: FileOutline;
  readonly fact: ImportFact;
}

type MemberTable = Map<string, Map<string, IndexedSymbol[]>>;

// An outline never changes, and a library's is large and outlives many calls.
const membersByFile = new WeakMap<FileOutline, MemberTable>();

/** The files of one scope, by what can be asked of them. */
export class ScopeIndex {
  readonly files: readonly FileOutline[];
  /** The wildcard imports that it passes on, last first, as the last one wins. */
  readonly reexports: readonly ImportIn[];
  /** Whether a miss proves nothing. */
  readonly isOpen: boolean;
  /** The files that may define names which their facts do not show. */
  readonly dynamicFiles: readonly FileOutline[];
  readonly packageNames: readonly (string | undefined)[];
  /** The file that makes the module a single value. */
  readonly fileWithValue: FileOutline | undefined;
  readonly #exports: Map<string, Export[]>;
  #members: MemberTable | undefined;

  constructor(files: readonly FileOutline[]) {
    this.files = files;
    const exports = files.flatMap((file) => file.exports.map(({ name, term }) => ({ file, name, term })));
    this.#exports = groupBy(exports, ({ name }) => name);
    this.reexports = files.flatMap((file) => wildcardsOf(file, "export").map((fact) => ({ file, fact })));
    this.dynamicFiles = files.filter((file) => file.module.isDynamic);
    this.packageNames = [...new Set(files.map((file) => file.module.packageName))];
    this.fileWithValue = files.find((file) => file.module.value);
    this.isOpen = this.dynamicFiles.length > 0 || files.some((file) => file.syntaxErrors.length > 0);
  }

  exportsNamed(name: string): readonly Export[] {
    return this.#exports.get(name) ?? [];
  }

  exportNames(): Iterable<string> {
    return this.#exports.keys();
  }

  /** The members of the symbols with this qualified name, wherever in the scope they are declared. */
  membersOf(qualifiedName: string): ReadonlyMap<string, readonly IndexedSymbol[]> | undefined {
    const [only] = this.files;
    if (!this.#members && only && this.files.length === 1) {
      this.#members = membersByFile.get(only) ?? membersIn(only.symbols);
      membersByFile.set(only, this.#members);
    }
    this.#members ??= membersIn(this.files.flatMap((file) => file.symbols));
    return this.#members.get(qualifiedName);
  }
}

function membersIn(symbols: readonly IndexedSymbol[]): MemberTable {
  const table: MemberTable = new Map();
  for (const symbol of symbols) {
    const container = containerNameOf(symbol);
    if (container === undefined) continue;
    const members = getOrCreate(table, container, () => new Map<string, IndexedSymbol[]>());
    getOrCreate(members, symbol.name, () => []).push(symbol);
  }
  return table;
}

/** Last first. */
export function wildcardsOf(file: FileOutline, purpose: "use" | "export"): ImportFact[] {
  return file.imports.filter(({ wildcard }) => wildcard === purpose || wildcard === "both").reverse();
}

/** The qualified name of what the symbol is a member of. What a function declares is no member of it. */
export function containerNameOf(symbol: IndexedSymbol): string | undefined {
  const parent = symbol.file.symbols[symbol.parent];
  // Unless it is a method, its name is only a title.
  if (symbol.kind === "test" && !(parent?.kind === "class" && symbol.parameterLists)) return undefined;
  if (symbol.owner !== undefined) return parent ? `${parent.qualifiedName}.${symbol.owner}` : symbol.owner;
  const isMember = symbol.kind === "field" || symbol.kind === "method";
  const isInRoutine = parent?.kind === "function" || parent?.kind === "method" || parent?.kind === "test";
  return isMember || !isInRoutine ? parent?.qualifiedName : undefined;
}
