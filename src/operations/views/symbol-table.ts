import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { sha256 } from "../../base/hashes.ts";
import { isLocal } from "../../index/outline.ts";
import { requireReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import { contractOf } from "../../read/contracts/contract.ts";
import { type SymbolContract, describeContract } from "../../read/contracts/render.ts";
import { displayText } from "../../read/excerpt.ts";
import { missingFileError, projectPath } from "../../read/paths.ts";
import { findTargets } from "../../read/targets.ts";
import { defineView } from "./view-operation.ts";

export interface TableSymbol extends SymbolContract {
  /** Absent for a restricted symbol. */
  source?: string;
  content_hash: string;
  has_members: boolean;
}

export interface SymbolTable {
  path: string;
  language: string;
  /** Of the file's text, with restricted code masked. */
  sha256: string;
  imports: { specifier: string; raw: string }[];
  symbols: TableSymbol[];
  /** Why some symbols may be missing. */
  problem?: string;
}

/** A file's symbols, each with its contract and source: all of them, or those that `name` can mean. */
export const symbolTable = defineView(
  "symbol-table",
  { path: z.string(), name: z.string().optional() },
  (view, { path: given, name }): SymbolTable => {
    const path = existingPath(view, given);
    const { status, reason } = view.requireFile(path);
    const outline = status === "parsed" ? view.outline(path) : undefined;
    if (!outline)
      throw new PleatError("UNSUPPORTED", `${path} has no symbols (${reason ?? "it is not code"}).`);
    const source = view.source(path);
    const symbols =
      name === undefined
        ? outline.symbols.filter((symbol) => !isLocal(symbol) && !hasFlag(symbol, "implicit"))
        : findTargets(view, `${path}#${name}`).flatMap((each) => (each.is === "symbol" ? each.symbol : []));
    const imports = new Map(
      outline.imports
        .filter(({ specifier }) => specifier !== "")
        .map((each) => [`${each.start} ${each.specifier}`, each]),
    );
    return {
      path,
      language: outline.language.id,
      sha256: sha256(source.text),
      ...(reason && { problem: reason }),
      imports: [...imports.values()].map((each) => ({
        specifier: each.specifier,
        raw: displayText(view, source, each),
      })),
      symbols: symbols.map((symbol) => ({
        ...describeContract(view, symbol, contractOf(view, symbol)),
        ...(!symbol.isRestricted && { source: displayText(view, source, symbol) }),
        content_hash: symbol.contentHash,
        has_members: outline.childrenOf(symbol).some((child) => !isLocal(child)),
      })),
    };
  },
  ({ path }) => [path],
);

/** The hash of any text file, with restricted code masked; null where there is no such file. */
export const fileHash = defineView("file-hash", { path: z.string() }, (view, { path: given }) => {
  const path = projectPath(view, given);
  return { sha256: view.files.get(path) ? sha256(view.source(existingPath(view, path)).text) : null };
});

function existingPath(view: IndexView, given: string): string {
  const path = projectPath(view, given);
  const file = view.files.get(path);
  if (!file) throw missingFileError(view, path);
  requireReadable(file);
  return path;
}
