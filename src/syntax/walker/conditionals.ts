// A grammar reads `#if` only between whole declarations and statements, but a preprocessor allows it anywhere.
import { type Span, mergeSpans, partitionPoint } from "../../base/positions.ts";
import type { Parse } from "../tree-sitter.ts";
import type { ParsedFile } from "./description.ts";

/** The text between one `#if` and its `#endif`, branch by branch. */
type Group = Span[];

const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif)\w*(?:\\\r?\n|[^\n])*/gm;
const NEVER = /^\s*#\s*if\s+(?:0|false)\s*(?:$|\/[/*])/;

/** Each group that is tried alone costs a parse. */
const MAX_TRIALS = 32;

/**
 * Parses the text as it is or, failing that, without its conditional lines. Where the branches of a group
 * cannot follow each other, the tree holds the first, and the others are checked for errors only.
 */
export function parseConditionals(parse: Parse, text: string): ParsedFile {
  const plain = parse(text);
  if (plain.errors.length === 0) return plain;
  const { lines, groups, dead } = findConditionals(text, plain.comments);
  if (lines.length === 0) return plain;

  const parseWith = (split: readonly Group[], chosen = 0): ParsedFile => {
    const others = split.flatMap((group) =>
      group.filter((_, at) => at !== Math.min(chosen, group.length - 1)),
    );
    const unread = [...dead, ...others];
    const tree = parse(blankOut(text, [...lines, ...unread]));
    // A directive for Pleat must not go unnoticed in text that was not parsed.
    const directives = [...lines, ...unread].filter(({ start, end }) => /@ai:/i.test(text.slice(start, end)));
    return { ...tree, comments: [...tree.comments, ...mergeSpans(directives)], unread };
  };

  const whole = parseWith([]);
  if (whole.errors.length === 0) return whole;
  let split = groups.filter((group) => group.length > 1);
  let best = split.length > 0 ? parseWith(split) : whole;
  if (best.errors.length > 0)
    return [plain, whole, best].reduce((a, b) => (b.errors.length < a.errors.length ? b : a));
  for (const group of split.slice(0, MAX_TRIALS)) {
    const fewer = split.filter((each) => each !== group);
    const tried = parseWith(fewer);
    if (tried.errors.length === 0) [split, best] = [fewer, tried];
  }
  const branches = Math.min(MAX_TRIALS, Math.max(...split.map((group) => group.length)));
  for (let chosen = 1; chosen < branches; chosen++) {
    const others = split.flatMap((group) => group[chosen] ?? []);
    const lineAfter = (span: Span): number =>
      (/\n\s*\S.*/.exec(text.slice(span.end))?.[0].length ?? 0) + span.end;
    // An error elsewhere may only mean that these branches are never compiled together.
    const own = parseWith(split, chosen).errors.filter(({ start }) =>
      others.some((span) => start >= span.start && start <= lineAfter(span)),
    );
    best.errors.push(...own);
  }
  return best;
}

/** Replaces the spans with spaces, so that every offset and line stays where it was. */
function blankOut(text: string, spans: readonly Span[]): string {
  let result = "";
  for (const { start, end } of mergeSpans(spans))
    result += text.slice(result.length, start) + text.slice(start, end).replace(/[^\r\n]/g, " ");
  return result + text.slice(result.length);
}

function findConditionals(
  text: string,
  comments: readonly Span[],
): { lines: Span[]; groups: Group[]; dead: Span[] } {
  const lines: Span[] = [];
  const groups: Group[] = [];
  const dead: Span[] = [];
  const open: { group: Group; start: number; isDead: boolean }[] = [];
  for (const { 0: written, 1: word, index: start } of text.matchAll(CONDITIONAL)) {
    const comment = comments[partitionPoint(comments, (each) => each.end <= start)];
    if (comment && comment.start < start) continue;
    const end = start + written.length;
    const ended = word === "if" ? undefined : open.pop();
    // A stray line stays in the text, where it is an error.
    if (word !== "if" && !ended) continue;
    lines.push({ start, end });
    if (ended) (ended.isDead ? dead : ended.group).push({ start: ended.start, end: start });
    if (word !== "endif") open.push({ group: ended?.group ?? [], start: end, isDead: NEVER.test(written) });
    else if (ended) groups.push(ended.group);
  }
  return open.length > 0 ? { lines: [], groups: [], dead: [] } : { lines, groups, dead };
}
