import { wordPattern } from "../../base/words.ts";
import type { FileOutline, IndexedSymbol, LocatedReference } from "../../index/outline.ts";
import { meantBy, referent } from "../../semantics/links.ts";
import type { Resolver } from "../../semantics/resolver.ts";
import { alternativesOf } from "../../semantics/values.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";

/** Whether a reference means the family. */
export type Meaning = "certainly" | "possibly" | "not";

export function meaningOf(
  resolver: Resolver,
  file: FileOutline,
  reference: LocatedReference,
  family: ReadonlySet<IndexedSymbol>,
): Meaning {
  const meanings = alternativesOf(referent(resolver, file, reference)).map((value): Meaning => {
    if (value.is === "unknown" || value.is === "missing") return "possibly";
    // Scripts share their globals without importing them.
    if (value.is === "external") return reference.term.op === "global" ? "possibly" : "not";
    if (value.is !== "symbols") return "not";
    const ours = meantBy(reference, value.symbols).map((symbol) => family.has(symbol));
    return ours.includes(true) ? (ours.includes(false) ? "possibly" : "certainly") : "not";
  });
  const [first = "possibly"] = meanings;
  return meanings.every((meaning) => meaning === first) ? first : "possibly";
}

/** The offsets of a word in every readable file that has it. */
export function occurrencesOf(
  view: IndexView,
  name: string,
  paths?: ReadonlySet<string>,
): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const file of view.files.all) {
    if (!isReadable(file) || paths?.has(file.path) === false || !view.textToScan(file).text.includes(name))
      continue;
    const offsets = [...view.source(file.path).text.matchAll(wordPattern(name))].map(({ index }) => index);
    if (offsets.length > 0) found.set(file.path, offsets);
  }
  return found;
}
