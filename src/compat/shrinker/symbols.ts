// Code Shrinker's spelling of symbols: ids, revisions and contracts.
import { PleatError } from "../../base/errors.ts";
import { sha256 } from "../../base/hashes.ts";
import { type SymbolTable, type TableSymbol, symbolTable } from "../../operations/views/symbol-table.ts";
import { type RequestOptions, ToolFailure, dataOf } from "../tool.ts";
import type { Repository } from "./repositories.ts";

const SYMBOL_ID = /^sym_[\da-f]{12}$/;
const PROPERTIES = new Set(["transaction", "locking"]);

export function shortHash(fullHash: string): string {
  return fullHash.slice(0, 12);
}

/** Made from the engine's id, so it lasts as long, and differs between repositories. */
export function symbolId(id: string): string {
  return `sym_${shortHash(sha256(id))}`;
}

export function revisionOf({ signature, source = "" }: TableSymbol): string {
  const parameters = /\(.*\)/s.exec(signature)?.[0] ?? "";
  return shortHash(sha256(`${parameters}::${source}`));
}

export function contractFields(symbol: TableSymbol): object {
  const kinds: string[] = symbol.effects.map(({ kind }) => kind);
  const mayWrite = kinds.some((kind) => !kind.endsWith("-read"));
  return {
    signature: symbol.signature,
    effects: kinds.filter((kind) => !PROPERTIES.has(kind)),
    throws: symbol.throws.map(({ name }) => name),
    calls: symbol.calls.map(({ name }) => name),
    properties: {
      async: symbol.async,
      transactional: kinds.includes("transaction"),
      usesLocking: kinds.includes("locking"),
    },
    confidence: { effects: symbol.confidence, idempotent: mayWrite ? 0 : symbol.confidence, async: 1 },
    ...(symbol.restricted && { restricted: true }),
  };
}

export function fullContract(symbol: TableSymbol, handle: string = `@${symbol.name}`): object {
  return {
    id: symbolId(symbol.id),
    revision: revisionOf(symbol),
    handle,
    kind: symbol.kind,
    visibility: symbol.visibility,
    ...contractFields(symbol),
    range: [symbol.start_line, symbol.end_line],
  };
}

/** The file's table with only the symbols that a name, handle or id can mean, which may be none. */
export async function symbolsCalled(
  { engine }: Repository,
  path: string,
  name: string,
  options: RequestOptions,
): Promise<SymbolTable> {
  if (!SYMBOL_ID.test(name)) {
    try {
      return await dataOf(engine, symbolTable, { path, name }, options);
    } catch (error) {
      // Where it is the file that is missing, the next call says so.
      if (!(error instanceof PleatError) || error.code !== "TARGET_NOT_FOUND") throw error;
    }
  }
  const table = await dataOf(engine, symbolTable, { path }, options);
  return { ...table, symbols: table.symbols.filter(({ id }) => symbolId(id) === name) };
}

/** Never a guess: several matches are an error. */
export function onlySymbol({ symbols, path }: SymbolTable, name: string): TableSymbol {
  const [symbol, ...others] = symbols;
  if (!symbol) throw new ToolFailure(`Symbol not found: ${name} in ${path}`);
  if (others.length === 0) return symbol;
  const choices = symbols.map(({ target }) => target.slice(path.length + 1));
  throw new PleatError(
    "AMBIGUOUS_TARGET",
    `${name} names several symbols. Choose one of ${choices.join(", ")}.`,
  );
}

export function requireSource({ source, name }: TableSymbol): string {
  if (source !== undefined) return source;
  throw new PleatError("ACCESS_RESTRICTED", `${name} is restricted. Do not retry; ask the user about it.`);
}
