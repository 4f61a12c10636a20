// Indexing would be nearly all of this benchmark's cost, so each version of a file is read once, for all tasks.
import { unreadRow } from "../../src/index/file-entry.ts";
import { sha256 } from "../../src/base/hashes.ts";
import { LineMap } from "../../src/base/positions.ts";
import { packOutline } from "../../src/index/documents/outline-document.ts";
import { packReferences } from "../../src/index/documents/references-document.ts";
import { UNREAD_OUTLINE, recordFacts, scopeOf } from "../../src/index/outline.ts";
import { countStems } from "../../src/index/stem-counts.ts";
import { isTestPath, languageOfText } from "../../src/languages/registry.ts";
import type { Extractor, Language } from "../../src/model/language.ts";
import { nameKey } from "../../src/semantics/keys.ts";
import type { FileRow } from "../../src/store/index-store.ts";
import { COUNT_STEPS } from "../../src/store/word-index.ts";
import { analyzeFile } from "../../src/workspace/analysis.ts";
import type { Config } from "../../src/workspace/config.ts";
import { signatureOf } from "../../src/workspace/signatures.ts";

export interface Documents {
  readonly outline: Uint8Array;
  readonly references: Uint8Array;
}

/** What the index would hold of one version of a file. */
export interface Version {
  readonly row: FileRow;
  readonly text: string;
  /** Sorted, as `entryOf` writes them. */
  readonly stems: Uint32Array;
  readonly names: Uint32Array;
  /** Few tests are ever opened, so theirs are left to `parseTest`. */
  readonly documents?: Documents;
}

export async function readVersion(path: string, bytes: Buffer, config: Config): Promise<Version> {
  const isTest = isTestPath(path);
  const analysis = await analyzeFile(path, bytes, isTest ? { ...config, languages: [] } : config);
  if (!("text" in analysis)) return unreadVersion(path, analysis.status);
  const { text, protections } = analysis;
  const lines = new LineMap(text);
  const counts = countStems(text);
  const language = languageOfText(path, text);
  const facts = language && analysis.status === "parsed" ? recordFacts(language, analysis, lines) : undefined;
  return {
    row: {
      path,
      stamp: "",
      hash: sha256(bytes),
      status: isTest ? "parsed" : analysis.status,
      reason: null,
      language: language?.id ?? null,
      scope: language ? scopeOf(path, language, facts?.outline ?? UNREAD_OUTLINE) : null,
      bytes: bytes.length,
      lines: text === "" ? 0 : lines.count,
      words: [...counts.values()].reduce((sum, count) => sum + count, 0),
      symbols: facts?.outline.symbols.length ?? 0,
      protections: protections.length > 0 ? JSON.stringify(protections) : null,
    },
    text,
    stems: new Uint32Array([...counts].map(([key, count]) => entryOf(key, count))).sort(),
    names: new Uint32Array(facts?.outline.symbols.map(({ name }) => entryOf(nameKey(name), 1)) ?? []).sort(),
    documents: facts && { outline: packOutline(facts.outline), references: packReferences(facts.references) },
  };
}

export function unreadVersion(path: string, status: FileRow["status"]): Version {
  const row = unreadRow(path, "", status, null);
  return { row, text: "", stems: new Uint32Array(), names: new Uint32Array() };
}

export function parseTest(path: string, text: string, language: Language, extractor: Extractor): Documents {
  const found = extractor.extract(text, path);
  const symbols = found.symbols.map((each) => ({
    ...each,
    signature: signatureOf(text, found, each, false),
  }));
  const { outline, references } = recordFacts(language, {
    text,
    facts: { ...found, symbols },
    protections: [],
  });
  return { outline: packOutline(outline), references: packReferences(references) };
}

/** A key in the high 29 bits, and the index's step for its count in the low three. */
function entryOf(key: number, count: number): number {
  return (key >>> 1) * 8 + COUNT_STEPS.findLastIndex((step) => count >= step);
}

/** About how often sorted entries have a key. */
export function countIn(entries: Uint32Array, key: number): number {
  const wanted = key >>> 1;
  for (let low = 0, high = entries.length - 1; low <= high;) {
    const middle = (low + high) >>> 1;
    const entry = entries[middle] ?? 0;
    if (entry >>> 3 === wanted) return COUNT_STEPS[entry & 7] ?? 0;
    if (entry >>> 3 < wanted) low = middle + 1;
    else high = middle - 1;
  }
  return 0;
}
