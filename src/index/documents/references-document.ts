import type { ReferenceKind } from "../../languages/facts.ts";
import type { LocatedReference } from "../outline.ts";
import { Numbering, pack, unpack } from "./packing.ts";
import { type TermRow, TermWriter, readTerms } from "./term-table.ts";

type Rare = Pick<LocatedReference, "shorthand" | "tentative" | "guarded" | "arguments">;

interface ReferencesDocument {
  terms: TermRow[];
  words: string[];
  /** `WIDTH` numbers for each reference. Positions are steps from the one before, which compress well. */
  numbers: number[];
  /** By the reference's position in the list. */
  rare: Record<number, Rare | undefined>;
}

const WIDTH = 7;

export function packReferences(references: readonly LocatedReference[]): Uint8Array {
  const terms = new TermWriter();
  const words = new Numbering<string>();
  const document: ReferencesDocument = { terms: terms.rows, words: words.values, numbers: [], rare: {} };
  references.forEach((reference, index) => {
    const {
      kind,
      name,
      start,
      line,
      term,
      within,
      shorthand,
      tentative,
      guarded,
      arguments: given,
    } = reference;
    const previous = references[index - 1] ?? { start: 0, line: 0 };
    document.numbers.push(
      words.of(kind),
      words.of(name),
      start - previous.start,
      line - previous.line,
      terms.add(term),
      within,
      given?.positional ?? -1,
    );
    if (shorthand || tentative || guarded || given?.keywords?.length || given?.spread) {
      document.rare[index] = { shorthand, tentative, guarded, arguments: given };
    }
  });
  return pack(document);
}

export function unpackReferences(bytes: Uint8Array): LocatedReference[] {
  const { terms, words, numbers, rare } = unpack(bytes) as ReferencesDocument;
  const termAt = readTerms(terms);
  const references: LocatedReference[] = [];
  let at = 0;
  const next = (): number => numbers[at++] ?? 0;
  for (let start = 0, line = 0; at < numbers.length;) {
    const extra = rare[at / WIDTH];
    const kind = words[next()] as ReferenceKind;
    const name = words[next()] ?? "";
    start += next();
    line += next();
    const term = termAt(next());
    const within = next();
    const positional = next();
    references.push({
      kind,
      name,
      start,
      line,
      term,
      within,
      arguments: extra?.arguments ?? (positional < 0 ? undefined : { positional }),
      shorthand: extra?.shorthand,
      tentative: extra?.tentative,
      guarded: extra?.guarded,
    });
  }
  return references;
}
