import { isAbsolute } from "node:path";
import { groupBy } from "../base/collections.ts";
import { contains } from "../base/positions.ts";
import {
  type ExportFact,
  type ImportFact,
  type ModuleFacts,
  type Outline,
  type ReferenceFact,
  type SymbolFact,
  type SyntaxProblem,
  hasFlag,
  isRoutineKind,
} from "./facts.ts";
import type { Language } from "./language.ts";

/** A symbol's facts, with all that the index derives from its file. */
export interface SymbolRecord extends SymbolFact {
  /** Its header on one line, without what is restricted. */
  readonly signature: string;
  /** Unique in its file, and unchanged by edits to the symbol or its neighbours. */
  readonly key: number;
  /** `Calculator.add`. */
  readonly qualifiedName: string;
  /** The qualified name, with `~1`, `~2`… where the file has several. `path#label` always means this one. */
  readonly label: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly contentHash: string;
  /** The first line of its doc comment. */
  readonly summary?: string;
  readonly isFrozen: boolean;
  readonly isRestricted: boolean;
}

export interface IndexedSymbol extends SymbolRecord {
  readonly file: FileOutline;
  readonly index: number;
}

export interface OutlineRecord extends Outline {
  readonly symbols: readonly SymbolRecord[];
}

export interface LocatedReference extends ReferenceFact {
  readonly line: number;
}

/** A file's symbols, imports and exports, ready to be looked up by name. It never changes. */
export class FileOutline implements Outline {
  readonly path: string;
  readonly language: Language;
  /** The id of its scope, under its family's name. */
  readonly scope: string;
  readonly symbols: readonly IndexedSymbol[];
  readonly imports: readonly ImportFact[];
  readonly exports: readonly ExportFact[];
  readonly syntaxErrors: readonly SyntaxProblem[];
  readonly module: ModuleFacts;
  #byName: Map<string, IndexedSymbol[]> | undefined;
  #byKey: Map<number, IndexedSymbol> | undefined;
  #byParent: Map<number, IndexedSymbol[]> | undefined;

  /** Takes over the record's symbols. */
  constructor(path: string, language: Language, record: OutlineRecord) {
    this.path = path;
    this.language = language;
    this.scope = scopeOf(path, language, record);
    this.symbols = record.symbols.map((symbol, index) => {
      const adopted = symbol as SymbolRecord & { file: FileOutline; index: number };
      adopted.file = this;
      adopted.index = index;
      return adopted;
    });
    this.imports = record.imports;
    this.exports = record.exports;
    this.syntaxErrors = record.syntaxErrors;
    this.module = record.module;
  }

  named(name: string): readonly IndexedSymbol[] {
    return (this.#byName ??= groupBy(this.symbols, (symbol) => symbol.name)).get(name) ?? [];
  }

  withKey(key: number): IndexedSymbol | undefined {
    return (this.#byKey ??= new Map(this.symbols.map((symbol) => [symbol.key, symbol]))).get(key);
  }

  /** Without an argument, the top-level symbols. */
  childrenOf(parent?: IndexedSymbol): readonly IndexedSymbol[] {
    return (
      (this.#byParent ??= groupBy(this.symbols, (symbol) => symbol.parent)).get(parent?.index ?? -1) ?? []
    );
  }

  /** The innermost symbol that a line is part of; of two that share the line, the first. */
  atLine(line: number): IndexedSymbol | undefined {
    let found: IndexedSymbol | undefined;
    for (const symbol of this.symbols) {
      if (symbol.startLine > line) break;
      if (symbol.endLine < line || hasFlag(symbol, "implicit")) continue;
      // On a one-line class or object, the line means the whole of it.
      if (!found || (contains(found, symbol) && found.startLine < found.endLine)) found = symbol;
    }
    return found;
  }
}

export function scopeId(language: Language, scope: string): string {
  return `${language.family}:${scope}`;
}

export function scopeOf(path: string, language: Language, outline: Outline): string {
  return scopeId(language, language.modules.scopeOf?.(path, outline) ?? path);
}

export function parentOf(symbol: IndexedSymbol): IndexedSymbol | undefined {
  return symbol.file.symbols[symbol.parent];
}

/** Declared inside a function, so that no other code can name it. Test cases are not. */
export function isLocal(symbol: IndexedSymbol): boolean {
  const parent = parentOf(symbol);
  return parent !== undefined && symbol.kind !== "test" && (isRoutineKind(parent.kind) || isLocal(parent));
}

/** The target that always means this symbol. */
export function addressOf(symbol: IndexedSymbol): string {
  return `${symbol.file.path}#${symbol.label}`;
}

/** Stands in for a source file that has no facts, so that nothing is thought missing from it. */
export const UNREAD_OUTLINE: OutlineRecord = {
  symbols: [],
  imports: [],
  exports: [],
  syntaxErrors: [],
  module: { isDynamic: true },
};

/** A project's paths are relative, and a library's absolute. */
export function isLibraryFile({ path }: { readonly path: string }): boolean {
  return isAbsolute(path);
}
