// Evidence that a name is misspelt, where its absence alone would prove too little.
import { distance } from "fastest-levenshtein";
import { escapeRegExp, wordSet } from "../base/text.ts";
import type { LocatedReference } from "../index/outline.ts";
import type { Value } from "../semantics/values.ts";
import { memberNames } from "../libraries/surface.ts";
import type { Subject } from "./subject.ts";

// Shorter names are one letter apart by design, as `getX` and `getY` are.
const MIN_LENGTH = 5;
/** Words that are another word with two letters swapped. */
const ANAGRAMS = wordSet(`form from trail trial trails trials unit uint unite untie salt slat warp wrap
  casual causal quite quiet angel angle filed field sign sing signed singed center centre meter metre meters metres
  fiber fibre liter litre bolt blot files flies tier tire tries tires complaint compliant lost lots`);

/**
 * A class that sets attributes by computed names may have any field. A call of a name that the project
 * declares nowhere, one keystroke from one of the class's methods, is a slip all the same. So is such a name
 * in one of the project's modules that makes names as it runs.
 */
export function isEvidentSlip(
  subject: Subject,
  { name, arguments: passed }: LocatedReference,
  owner: Value,
): boolean {
  const { resolver } = subject;
  if (name.length < MIN_LENGTH) return false;
  if (owner.is === "module" && !resolver.modules.isLibrary(owner))
    return (
      !subject.isTyped &&
      [...memberNames(resolver, owner)].some(
        (other) => isOneSlipApart(name, other) && !isSibling(name, other),
      ) &&
      !isDeclaredAnywhere(subject, name)
    );
  if (!passed || owner.is !== "instance") return false;
  const names = memberNames(resolver, owner);
  if (names.has(name) || resolver.around.rules.memberHooks?.some((hook) => names.has(hook))) return false;
  const isMethod = (other: string): boolean => {
    const found = resolver.member(owner, other);
    return found.is === "symbols" && found.symbols.some(({ kind }) => kind === "method");
  };
  return (
    [...names].some((other) => isOneSlipApart(name, other) && isMethod(other)) &&
    resolver.members.lineage(owner).every(({ value }) => value.is === "instance" || value.is === "builtin") &&
    !isDeclaredAnywhere(subject, name)
  );
}

/** Made names often differ from written ones at either end: `_name`, `aname`, `names`. */
function isSibling(a: string, b: string): boolean {
  return a[0] !== b[0] || a.at(-1) !== b.at(-1);
}

/**
 * The one of `names` that is meant by a name which no file declares. Libraries have names that are one keystroke
 * from the project's, such as `SetUp`, `setItem` or `readUInt`, so only keystrokes that make no other word count.
 */
export function misspeltFrom({ state }: Subject, name: string, names: readonly string[]): string | undefined {
  if (name.length < MIN_LENGTH) return undefined;
  const meant = names.find((other) => {
    // A letter before a name makes another, as in `fflush`.
    if (other.charAt(0) !== name.charAt(0) || name.slice(1) === other || other.slice(1) === name)
      return false;
    if (!isOneSlipApart(name, other)) return false;
    const at = name.split("").findIndex((letter, index) => letter !== other[index]);
    if (name.length === other.length && name[at + 1] !== other[at + 1]) return !isOtherWord(name, at);
    // Any other may well make one of a short word, or at a word's edge, or where several files agree.
    const isInLongWord = (text: string): boolean =>
      [...text.matchAll(/\p{Lu}?\p{Ll}{5,}/gu)].some(
        ({ 0: word, index }) => index < at && at < index + word.length - 1,
      );
    return isInLongWord(name) && isInLongWord(other) && state.filesMentioning(name).length <= 1;
  });
  return meant === undefined || names.includes(name) || state.symbolsNamed(name).length > 0
    ? undefined
    : meant;
}

function swapAt(name: string, at: number): string {
  return name.slice(0, at) + name.charAt(at + 1) + name.charAt(at) + name.slice(at + 2);
}

/** Two swapped digits, or letters of a short acronym, mean something else; so does `form` for `from`. */
function isOtherWord(name: string, swappedAt: number): boolean {
  const pair = name.slice(swappedAt, swappedAt + 2);
  const isInAcronym = [...name.matchAll(/(?<!\p{Lu})\p{Lu}{2,4}(?!\p{Lu})/gu)].some(
    ({ 0: acronym, index }) => index <= swappedAt && swappedAt + 2 <= index + acronym.length,
  );
  const isWord = [...name.matchAll(/\p{Lu}?\p{Ll}+/gu)].some(
    ({ 0: word, index }) =>
      index <= swappedAt && swappedAt < index + word.length && ANAGRAMS.has(word.toLowerCase()),
  );
  return /\d/.test(pair) || isInAcronym || isWord;
}

/** One letter added, dropped or replaced, or two swapped. Names that differ at their ends are often siblings. */
export function isOneSlipApart(a: string, b: string): boolean {
  if (a === b || Math.abs(a.length - b.length) > 1 || /\d/.test(a.slice(-1) + b.slice(-1))) return false;
  if (distance(a, b) === 1) return true;
  const at = a.split("").findIndex((letter, index) => letter !== b[index]);
  return swapAt(a, at) === b;
}

/** As a symbol, a key, the target of an assignment, or a string from which a member may be made. */
export function isDeclaredAnywhere({ state, file }: Subject, name: string): boolean {
  const word = escapeRegExp(name);
  const declares = new RegExp(`\\b${word}\\??\\s*(?::|=(?!=))|["'\`]${word}["'\`]`);
  return state.filesMentioning(name).some((path) => {
    const outline = state.outline(path);
    if (outline?.language.family !== file.language.family) return false;
    return outline.named(name).length > 0 || declares.test(state.text(path) ?? "");
  });
}
