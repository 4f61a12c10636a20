import { stemmer } from "stemmer";
import { BoundedCache } from "./collections.ts";
import { escapeRegExp } from "./text.ts";

const IDENTIFIER = /[\p{L}_][\p{L}\p{N}_]*/gu;
const WORD = /\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}]+\p{N}*/gu;
// The same rules, several times as fast.
const BEYOND_ASCII = /[\u0080-\uFFFF]/;
const ASCII_IDENTIFIER = /[A-Za-z_]\w*/g;
const ASCII_WORD = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g;
// Anything longer is data, such as base64.
const MAX_IDENTIFIER_LENGTH = 64;

const stemsByIdentifier = new BoundedCache<string, readonly string[]>(100_000, () => 1);
const stemByWord = new BoundedCache<string, string>(50_000, () => 1);

export function identifiersIn(text: string): string[] {
  return text.match(BEYOND_ASCII.test(text) ? IDENTIFIER : ASCII_IDENTIFIER) ?? [];
}

/** `parseHTTPHeaders` gives `parse`, `http` and `headers`. */
export function wordsOf(text: string): string[] {
  return (text.match(BEYOND_ASCII.test(text) ? WORD : ASCII_WORD) ?? []).map((word) => word.toLowerCase());
}

/** The stems of an identifier's words; for a compound, also the whole of it. */
export function stemsOf(identifier: string): readonly string[] {
  if (identifier.length > MAX_IDENTIFIER_LENGTH) return [];
  return stemsByIdentifier.get(identifier, splitIntoStems);
}

/** `stemsOf`, for a caller that remembers the result itself. */
export function splitIntoStems(identifier: string): string[] {
  if (identifier.length > MAX_IDENTIFIER_LENGTH) return [];
  const words = wordsOf(identifier);
  const stems = words.filter((word) => word.length > 1).map((word) => stemByWord.get(word, stemmer));
  if (words.length > 1) stems.push(stemmer(words.join("")));
  return stems;
}

export function stemsInText(text: string): Set<string> {
  return new Set(identifiersIn(text).flatMap(stemsOf));
}

/** Finds a name where it is not part of a longer one. */
export function wordPattern(name: string): RegExp {
  const word = escapeRegExp(name);
  // The word comes first, so that the engine can skip ahead to it.
  return new RegExp(`${word}(?<![\\p{ID_Continue}$]${word})(?![\\p{ID_Continue}$])`, "gu");
}
