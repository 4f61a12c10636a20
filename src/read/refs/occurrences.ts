// Every place where a name stands in a language's files, with what the index and the syntax say of it.
import { groupBy } from "../../base/collections.ts";
import { contains } from "../../base/positions.ts";
import { wordPattern } from "../../base/words.ts";
import { blankedText } from "../../compilers/launch.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { extractFacts, languageOfFile } from "../../languages/registry.ts";
import type { Role, Word } from "../../model/naming.ts";
import { hasFlag } from "../../model/facts.ts";
import {
  type FileOutline,
  type IndexedSymbol,
  type LocatedReference,
  parentOf,
} from "../../model/outline.ts";
import { meantBy, referent } from "../../semantics/links.ts";
import type { Resolver } from "../../semantics/resolver.ts";
import { alternativesOf } from "../../semantics/values.ts";

export interface Occurrence {
  readonly path: string;
  readonly start: number;
  readonly line: number;
  readonly name: string;
  readonly file: FileOutline;
  /** A shorthand has two; a declaration, a local, a string or a comment has none. */
  readonly references: readonly LocatedReference[];
  readonly declares: readonly IndexedSymbol[];
  /** Present where the index knows neither a reference nor a declaration. */
  readonly word: Word | undefined;
  readonly role?: Role | undefined;
  readonly isData?: boolean | undefined;
}

/** The offsets of a word in every readable file that has it. */
export function offsetsOf(view: IndexView, name: string, paths?: ReadonlySet<string>): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const file of view.filesThatMayHold(name)) {
    if (!isReadable(file) || paths?.has(file.path) === false || !view.textToScan(file).text.includes(name))
      continue;
    const { text } = view.source(file.path);
    const words =
      languageOfFile(file)?.interpolatesNames && !name.includes("$") ? text.replaceAll("$", " ") : text;
    const offsets = [...words.matchAll(wordPattern(name))].map(({ index }) => index);
    if (offsets.length > 0) found.set(file.path, offsets);
  }
  return found;
}

export async function occurrencesIn(
  view: IndexView,
  file: FileOutline,
  name: string,
  offsets: readonly number[],
): Promise<Occurrence[]> {
  const { path } = file;
  const { lines } = view.source(path);
  const references = groupBy(
    view.references(path).filter((each) => each.name === name),
    ({ start }) => start,
  );
  const declared = groupBy(
    file.symbols.filter(
      (each) => (each.name === name && each.kind !== "test") || hasFlag(each, "constructor"),
    ),
    ({ nameStart }) => nameStart,
  );
  const isUnknown = (start: number): boolean => !references.has(start) && !declared.has(start);
  const words = await wordsAt(view, file, offsets);
  return offsets.map((start, at) => ({
    path,
    start,
    line: lines.lineOf(start),
    name,
    file,
    references: references.get(start) ?? [],
    declares: declared.get(start) ?? [],
    word: isUnknown(start) ? words[at] : undefined,
    role: words[at]?.role,
    isData: words[at]?.isData,
  }));
}

/** Of a language without naming rules, only comments are known. */
export async function wordsAt(
  view: IndexView,
  { path, language }: FileOutline,
  offsets: readonly number[],
): Promise<Word[]> {
  if (offsets.length === 0) return [];
  const [rules, text] = [await language.loadNaming?.(), blankedText(view, path)];
  if (rules) return rules.wordsAt(text, path, offsets);
  const { comments } = await extractFacts(language, text, path);
  return offsets.map((start) => {
    const span = comments.find((comment) => contains(comment, { start, end: start + 1 }));
    return span ? { role: "comment", span } : { role: "unknown" };
  });
}

/** Whether a reference means one of the symbols. */
export type Meaning = "certainly" | "possibly" | "not";

export function meaningOf(
  resolver: Resolver,
  file: FileOutline,
  reference: LocatedReference,
  symbols: ReadonlySet<IndexedSymbol>,
): Meaning {
  const meanings = alternativesOf(referent(resolver, file, reference)).map((value): Meaning => {
    if (value.is === "unknown" || value.is === "missing") return "possibly";
    // Scripts share their globals without importing them.
    if (value.is === "external") return reference.term.op === "global" ? "possibly" : "not";
    if (value.is !== "symbols") return "not";
    const ours = meantBy(reference, value.symbols).map(
      (symbol) => symbols.has(symbol) || isConstructorOf(symbol, symbols, reference.name),
    );
    return ours.includes(true) ? (ours.includes(false) ? "possibly" : "certainly") : "not";
  });
  const [first = "possibly"] = meanings;
  return meanings.every((meaning) => meaning === first) ? first : "possibly";
}

/** Whether it is a constructor that goes by the name of one of the types. */
export function isConstructorOf(
  symbol: IndexedSymbol,
  types: ReadonlySet<IndexedSymbol>,
  name: string,
): boolean {
  const type = hasFlag(symbol, "constructor") ? parentOf(symbol) : undefined;
  return type?.name === name && types.has(type);
}

/** The symbols that the resolver finds at a place, whether certainly or not. */
export function symbolsAt(view: IndexView, { file, references, declares }: Occurrence): IndexedSymbol[] {
  if (declares.length > 0) return [...declares];
  return references.flatMap((reference) =>
    alternativesOf(referent(view.resolver, file, reference)).flatMap((value) =>
      value.is === "symbols" ? meantBy(reference, value.symbols) : [],
    ),
  );
}

/** The call whose arguments a keyword is among. */
export function callOfKeyword(
  view: IndexView,
  { path }: Occurrence,
  { span }: Word,
): LocatedReference | undefined {
  const call = span && view.references(path).findLast((each) => each.start < span.start && each.arguments);
  // In `f(g())(a=1)`, the last call before the list is not the one that gets it.
  return call && !/[()]/.test(view.source(path).text.slice(call.start, span.start)) ? call : undefined;
}
