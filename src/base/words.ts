import { stemmer } from "stemmer";
import { BoundedCache } from "./collections.ts";

const IDENTIFIER = /[\p{L}_][\p{L}\p{N}_]*/gu;
const WORD = /\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}]+\p{N}*/gu;
// Anything longer is data, such as base64.
const MAX_IDENTIFIER_LENGTH = 64;

const stemsByIdentifier = new BoundedCache<string, readonly string[]>(200_000, () => 1);

export function identifiersIn(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** `parseHTTPHeaders` gives `parse`, `http` and `headers`. */
export function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** The stems of an identifier's words; for a compound, also the whole of it. */
export function stemsOf(identifier: string): readonly string[] {
  if (identifier.length > MAX_IDENTIFIER_LENGTH) return [];
  return stemsByIdentifier.get(identifier, () => {
    const words = wordsOf(identifier);
    const stems = words.filter((word) => word.length > 1).map((word) => stemmer(word));
    return words.length > 1 ? [...stems, stemmer(words.join(""))] : stems;
  });
}

/** How often each stem occurs. */
export function countStems(text: string): Map<string, number> {
  const identifiers = new Map<string, number>();
  for (const identifier of identifiersIn(text))
    identifiers.set(identifier, (identifiers.get(identifier) ?? 0) + 1);
  const stems = new Map<string, number>();
  for (const [identifier, count] of identifiers) {
    for (const stem of stemsOf(identifier)) stems.set(stem, (stems.get(stem) ?? 0) + count);
  }
  return stems;
}
