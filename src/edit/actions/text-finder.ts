import { PleatError } from "../../base/errors.ts";
import { type Span, partitionPoint, slice } from "../../base/positions.ts";
import type { TextEdit } from "../../model/editor.ts";
import { compileRegex } from "../../read/search/regex.ts";
import { withLineFeeds } from "../layout/fit.ts";
import type { Patch } from "../patch.ts";

/** Each match of `old` with its replacement. Run it within a time limit. */
export type TextFinder = (text: string, masked: readonly Span[], within?: Span) => TextEdit[];

const REFERENCE = /\$(?:([$&])|(\d\d?)|\{(\w+)\}|<(\w+)>)/g;

/**
 * It is given no masked text, not even the blots: a right guess at restricted text, or at its length, is
 * as good as a wrong one. Any line ending reads as a line feed.
 */
export function textFinder(patch: Patch): TextFinder {
  const [old, text] = [withLineFeeds(patch.old ?? ""), withLineFeeds(patch.new ?? "")];
  if (old === "")
    throw new PleatError("INVALID_INPUT", '"old" is empty. Quote the text to replace, or use INSERT_AFTER.');
  // Where it must occur once, two occurrences that overlap are two.
  const find = patch.regex ? regexMatches(old, text) : literalMatches(old, text, patch.all ? old.length : 1);
  return (whole, masked, within = { start: 0, end: whole.length }) =>
    unmasked(within, masked).flatMap((part) => {
      const written = slice(whole, part);
      const matches = find(withLineFeeds(written));
      if (matches.length === 0) return [];
      // The offsets of the line feeds that lost a carriage return.
      const shortened = [...written.matchAll(/\r\n/g)].map(({ index }, count) => index - count);
      const restored = (at: number): number =>
        part.start + at + partitionPoint(shortened, (each) => each < at);
      return matches.map((match) => ({ ...match, start: restored(match.start), end: restored(match.end) }));
    });
}

function unmasked(within: Span, masked: readonly Span[]): Span[] {
  const starts = [within.start, ...masked.map(({ end }) => Math.max(end, within.start))];
  return starts
    .map((start, index) => ({ start, end: Math.min(within.end, masked[index]?.start ?? Infinity) }))
    .filter(({ start, end }) => start < end);
}

function literalMatches(old: string, text: string, stride: number): (source: string) => TextEdit[] {
  return (source) => {
    const found: TextEdit[] = [];
    for (let start = source.indexOf(old); start >= 0; start = source.indexOf(old, start + stride))
      found.push({ start, end: start + old.length, text });
    return found;
  };
}

function regexMatches(old: string, template: string): (source: string) => TextEdit[] {
  const regex = compileRegex(old);
  const fill = filler(regex, template);
  // A final newline starts no further line for `^` and `$` to match.
  const meansEndOfText = /\\[zZ]/.test(old);
  const splitsCharacter = (source: string, at: number): boolean => /[\uDC00-\uDFFF]/.test(source.charAt(at));
  return (source) =>
    [...source.matchAll(regex)]
      .filter(({ index }) => index < source.length || !source.endsWith("\n") || meansEndOfText)
      .map((match) => {
        const [start, end] = [match.index, match.index + match[0].length];
        if (splitsCharacter(source, start) || splitsCharacter(source, end))
          throw new PleatError(
            "INVALID_INPUT",
            "The regex matches half of an emoji or the like. Quote the character.",
          );
        return { start, end, text: fill(match) };
      });
}

/** `$1`, `${1}`, `$<name>`, `${name}`, `$&` and `$$`. A mistake is refused, as it would be written everywhere. */
function filler(regex: RegExp, template: string): (match: RegExpExecArray) => string {
  const blank = new RegExp(`|${regex.source}`, regex.flags).exec("") as RegExpExecArray;
  const groups = blank.length - 1;
  for (const [reference, , digits, braced, name] of template.matchAll(REFERENCE)) {
    const number = Number(digits ?? braced);
    if (number > groups || (name !== undefined && !(name in (blank.groups ?? {}))))
      throw new PleatError(
        "INVALID_INPUT",
        `"new" has ${reference}, and the regex has no such group. Write $$ for a dollar sign, and \${1}0 for a group before a digit.`,
      );
  }
  if (groups > 0 && /(?<!\\)\\[1-9]/.test(template) && !/\$[\d{<]/.test(template))
    throw new PleatError("INVALID_INPUT", 'In "new", write a group as $1, not as \\1.');
  return (match) =>
    template.replace(
      REFERENCE,
      (reference, sign?: string, digits?: string, braced?: string, name?: string) => {
        if (sign) return sign === "$" ? "$" : match[0];
        const key = digits ?? braced ?? name ?? "";
        if (/^\d+$/.test(key)) return match[Number(key)] ?? "";
        // Many languages write `${x}` themselves.
        return match.groups && key in match.groups ? (match.groups[key] ?? "") : reference;
      },
    );
}
