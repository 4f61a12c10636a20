import { BoundedCache } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { sha256 } from "../../base/hashes.ts";
import type { FileOutline, LocatedReference } from "../../index/outline.ts";
import type { SymbolTerms } from "../../semantics/values.ts";
import type { SourceText } from "../../index/source-text.ts";
import type { DetailedExtractor } from "../../model/checks.ts";
import type { ProjectState } from "../project-state.ts";

/** A file's terms with their details. They stand in for those of the index, whose symbols and imports they refer to. */
export interface FileDetails {
  /** In the order of the file's symbols. */
  readonly symbols: readonly SymbolTerms[];
  readonly references: readonly LocatedReference[];
}

const CACHED_CHARACTERS = 4_000_000;

// Never on disk, where they would outlive a directive that restricts their text.
const cache = new BoundedCache<string, FileDetails & { characters: number }>(
  CACHED_CHARACTERS,
  ({ characters }) => characters + 200,
);

/** Parses a project's file again, so that indexing need not pay for what only `check` uses. */
export function detailsOf(
  state: ProjectState,
  file: FileOutline,
  extractInDetail: DetailedExtractor,
): FileDetails | undefined {
  const { path } = file;
  const stored = state.files.get(path);
  if (stored?.status !== "parsed") return undefined;
  const source = file.syntaxErrors.length === 0 ? state.source(path) : undefined;
  if (!source || source.masked.length > 0) return undefined;
  try {
    return cache.get(`${stored.hash || sha256(source.text)} ${path}`, () => extract(source, extractInDetail));
  } catch (error) {
    // The index's own terms serve, only less well.
    if (error instanceof PleatError && error.code === "LIMIT_EXCEEDED") return undefined;
    throw error;
  }
}

function extract(
  { text, path, lines }: SourceText,
  extractInDetail: DetailedExtractor,
): FileDetails & { characters: number } {
  const { symbols, references } = extractInDetail(text, path);
  return {
    symbols: symbols.map(({ holds, returns, bases }) => ({ holds, returns, bases })),
    references: references.map((reference) => ({ ...reference, line: lines.lineOf(reference.start) })),
    characters: text.length,
  };
}
