import { uniqueBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import {
  LineMap,
  type Span,
  contains,
  isFirstOnLine,
  lineStartAt,
  overlaps,
  partitionPoint,
  slice,
} from "../../base/positions.ts";
import { clip, listed, plural } from "../../base/text.ts";
import { wordPattern } from "../../base/words.ts";
import { languageOfFile } from "../../languages/registry.ts";
import { isProseOrData } from "../../languages/unparsed.ts";
import { isRoutineKind } from "../../model/facts.ts";
import { withinTimeLimit } from "../../read/search/regex.ts";
import { spellTarget } from "../../read/targets.ts";
import { type Parse, hasGrammar, loadGrammar } from "../../syntax/tree-sitter.ts";
import type { FileChange } from "../file-change.ts";
import { trimCode } from "../layout/fit.ts";
import { leadingBlanks } from "../layout/indentation.ts";
import type { OpenFile } from "../open-file.ts";
import type { Job, Refactoring } from "../refactoring.ts";
import { placesOf } from "../report.ts";
import { type Code, nodesOf, tokenize } from "./code-tokens.ts";
import { keepGroups } from "./grouping.ts";
import { type Match, Matcher, type Pattern, type Range, parsePattern, requireSomeCode } from "./pattern.ts";
import { type Found, concludeSweep } from "./sweep.ts";
import { FIXED_BREAK, Filling, spanOf, unmark } from "./template.ts";

interface Place {
  readonly path: string;
  readonly start: number;
}

interface Rewritten {
  readonly edits: readonly Found[];
  readonly droppedComments: readonly Span[];
  /** Where the new code may bind to its neighbours in a way that the old did not. */
  readonly doubtful: readonly Span[];
  /** Where `vanishing` is still a word of the code. */
  readonly missed: readonly Span[];
}

const MAX_LISTED = 8;
/** `$_X` is a hole that captures nothing, and also how some languages spell their own variables. */
const UNNAMED_HOLE = /^\$_./;

export async function rewrite(job: Job): Promise<Refactoring> {
  const { view, patch, step, paths, open, signal } = job;
  const [old, replacement] = [dedented(patch.old ?? ""), dedented(patch.new ?? "")];
  const general = parsePattern(old, () => false);
  requireSomeCode(general);
  requireCaptured(
    general,
    parsePattern(replacement, (name) => UNNAMED_HOLE.test(name)),
  );
  const words = general.flatMap(
    (piece) => (typeof piece === "string" && piece.match(/[\p{L}_][\p{L}\p{N}_]*/gu)) || [],
  );
  // The name that the rewrite does away with. Where it is left, the pattern may have been too narrow.
  const vanishing = words.findLast((word) => !wordPattern(word).test(replacement));

  const files = paths.map((path) => view.requireFile(path));
  const results = new Map<string, Rewritten>();
  const [unparsed, inMarkup]: [string[], string[]] = [[], []];
  for (const stored of files.filter(({ status }) => status === "parsed" || status === "text")) {
    const { path } = stored;
    const { text } = view.textToScan(stored);
    const holdsAll = words.every((word) => text.includes(word));
    if (!holdsAll && !(vanishing && text.includes(vanishing))) continue;
    const language = stored.status === "parsed" ? languageOfFile(stored) : undefined;
    const grammar = language?.grammar ?? language?.id;
    if (grammar === undefined || !hasGrammar(grammar)) {
      if (holdsAll && (step || (!isProseOrData(path) && words.length > 0))) unparsed.push(path);
      continue;
    }
    signal?.throwIfAborted();
    const [file, parse] = [await open(path), await loadGrammar(grammar)];
    const held = (await language?.loadHeldCode?.())?.(file.raw) ?? file.raw;
    const markup =
      held === file.raw
        ? ""
        : file.visible.replace(/[^]/g, (each, at: number) =>
            held[at] === each || each === "\u2588" ? " " : each,
          );
    if (/\S/.test(markup) && words.every((word) => wordPattern(word).test(markup))) inMarkup.push(path);
    results.set(path, rewriteFile(file, held, parse, { old, replacement, vanishing }, step?.excerpt.span));
  }
  if (step && unparsed.length > 0)
    throw new PleatError(
      "UNSUPPORTED",
      `${job.path} is not parsed, so it has no code to match. Use REPLACE_TEXT with all.`,
    );

  const placesOfKind = (kind: Exclude<keyof Rewritten, "edits">): (Place & Span)[] =>
    [...results].flatMap(([path, result]) => result[kind].map(({ start, end }) => ({ path, start, end })));
  const isImport = ({ path, ...span }: Place & Span): number =>
    Number(view.outline(path)?.imports.some((each) => contains(each, span)) ?? false);
  const missed = placesOfKind("missed").sort((a, b) => isImport(a) - isImport(b));
  const remaining = (changes: readonly FileChange[]): string[] => [
    ...quoted(job, `Not matched, with ${vanishing} in the code`, missed, changes),
    ...(inMarkup.length > 0
      ? [`The markup is not rewritten, and may hold a match: ${listed(inMarkup, MAX_LISTED, " ")}`]
      : []),
    ...(unparsed.length > 0
      ? [`Not parsed, and may hold a match: ${listed(unparsed, MAX_LISTED, " ")}`]
      : []),
  ];
  const notFound = (): PleatError => {
    const where = step ? spellTarget(step.excerpt.target) : `${job.path} (${plural(paths.length, "file")})`;
    const advice =
      "A pattern is one whole expression, statement or definition; $X is one node, $$$XS any number.";
    return new PleatError(
      "TEXT_NOT_FOUND",
      [`The pattern matches nothing in ${where}. ${advice}`, ...remaining([])].join("\n"),
    );
  };
  const found = new Map([...results].map(([path, { edits }]) => [path, edits]));
  const comments = placesOfKind("droppedComments").map(({ path, ...span }) => {
    const { text, lines } = view.source(path);
    return `${path}:${lines.lineOf(span.start)} ${clip(slice(text, span), 200)}`;
  });
  const remarks = (changes: readonly FileChange[]): string[] => [
    ...remaining(changes),
    ...quoted(job, "Check how this binds to the code around it", placesOfKind("doubtful"), changes),
    ...(comments.length > 0 ? [`Dropped with the old code: ${listed(comments, MAX_LISTED, "\n ")}`] : []),
  ];
  return concludeSweep(job, { found, files, notFound, remarks });
}

function rewriteFile(
  file: OpenFile,
  text: string,
  parse: Parse,
  { old, replacement, vanishing }: { old: string; replacement: string; vanishing: string | undefined },
  within: Span = { start: 0, end: file.raw.length },
): Rewritten {
  const code = tokenize(text, parse(text), file.masked);
  const pattern = parsePattern(old, (name) => UNNAMED_HOLE.test(name) && file.visible.includes(name));
  const template = parsePattern(inUnits(replacement, file.indentUnit), (name) => UNNAMED_HOLE.test(name));
  const routines = new Map(
    file.outline?.symbols.filter(({ kind }) => isRoutineKind(kind)).map((each) => [each.nameStart, each]),
  );
  const isWanted = (range: Range): boolean => {
    const { start, end } = spanOf(code, range);
    if (text !== file.raw && text.slice(start, end) !== file.raw.slice(start, end)) return false;
    // In some languages, the head of a definition is a node that reads like a call.
    return range.end - range.first === 1 || end > (routines.get(start)?.body?.start ?? 0);
  };
  const matcher = new Matcher(code, pattern, isWanted);
  const range = {
    first: partitionPoint(code.tokens, ({ start }) => start < within.start),
    end: partitionPoint(code.tokens, ({ end }) => end <= within.end),
  };
  const filled = withinTimeLimit(
    () =>
      matcher
        .matchesIn(range)
        .map((match) => ({ match, filling: new Filling(code, template, matcher, match) })),
    "pattern",
  );
  const planned = filled.map(({ match, filling }) => {
    const written = unmark(filling.text);
    return { ...placeOf(code, match, written.text), ...written, count: filling.count };
  });
  const { edits, doubtful } = keepGroups(text, planned, parse);
  const isName = ({ text: word, isMasked, isQuoted, parts }: Code["tokens"][number]): boolean =>
    word === vanishing && !isMasked && !isQuoted && parts.at(-1)?.node.isNamed === true;
  return {
    edits,
    doubtful,
    droppedComments: filled
      .flatMap(({ filling }) => filling.droppedComments)
      .filter((comment) => !file.masked.some((mask) => overlaps(mask, comment))),
    missed: code.tokens
      .slice(range.first, range.end)
      .filter((token) => isName(token) && !edits.some((edit) => contains(edit, token))),
  };
}

/** A match leaves out its statement's semicolon, unless that would be one too many. A deletion takes its line. */
function placeOf(code: Code, match: Match, replacement: string): Span {
  const { text, tokens } = code;
  const span = spanOf(code, match);
  const semicolon = tokens[match.end]?.text === ";" ? tokens[match.end] : undefined;
  const end = semicolon?.end ?? span.end;
  if (replacement.endsWith(";")) return { ...span, end };
  const [outermost] = nodesOf(code, match.first, match.end);
  const previous = outermost?.siblings[outermost.position - 1]?.node;
  // Without the sole statement of an `if` or an `else`, the next one would take its place.
  const isOneOfMany =
    outermost?.node.fieldName === undefined &&
    (!previous || previous.isNamed || /^[{;:]$/.test(previous.type));
  const rest = /^[ \t]*(?:\r?\n|$)/.exec(text.slice(end, end + 200))?.[0];
  if (replacement !== "" || !isOneOfMany || rest === undefined || !isFirstOnLine(text, span.start))
    return span;
  return { start: lineStartAt(text, span.start), end: end + rest.length };
}

function requireCaptured(pattern: Pattern, template: Pattern): void {
  const names = new Set(pattern.flatMap((piece) => (typeof piece === "string" ? [] : (piece.name ?? []))));
  for (const piece of template) {
    if (typeof piece === "string" || names.has(piece.name ?? "")) continue;
    const written = piece.isMany ? `$$$${piece.name ?? ""}` : `$${piece.name ?? "_"}`;
    throw new PleatError(
      "INVALID_INPUT",
      `"new" has ${written}, which "old" does not capture. Write \\$ for a dollar sign.`,
    );
  }
}

function dedented(code: string): string {
  const trimmed = trimCode(code);
  const indent = leadingBlanks(trimmed);
  return trimmed.slice(indent.length).replaceAll(`\n${indent}`, "\n");
}

/** With the file's own step of indentation, but for lines in a string. */
function inUnits(template: string, unit: string): string {
  const fixed = template.replace(/("""|'''|`)[^]*?\1/g, (literal) => literal.replaceAll("\n", FIXED_BREAK));
  const [own] = (fixed.match(/(?<=\n)[ \t]+(?=\S)/g) ?? []).toSorted((a, b) => a.length - b.length);
  return own === undefined
    ? fixed
    : fixed.replace(/(?<=\n)[ \t]+/g, (blanks) => blanks.replaceAll(own, unit));
}

/** The first places with their lines as they will be, and the rest by number. */
function quoted(
  { view }: Job,
  heading: string,
  places: readonly Place[],
  changes: readonly FileChange[],
): string[] {
  const maps = new Map(
    changes.map(({ path, result }) => [
      path,
      result && "text" in result.analysis ? new LineMap(result.analysis.text) : undefined,
    ]),
  );
  const all = places.map(({ path, start }) => {
    const lines = maps.get(path) ?? view.source(path).lines;
    const line = lines.lineOf(changes.find((change) => change.path === path)?.map.start(start) ?? start);
    return {
      path,
      line,
      text: clip(
        lines
          .textOf(line)
          .replace(/\u2588+/g, "[restricted]")
          .trim(),
        120,
      ),
    };
  });
  const rows = uniqueBy(all, ({ path, line }) => `${line} ${path}`);
  if (rows.length === 0) return [];
  return [
    `${heading}:`,
    ...rows.slice(0, MAX_LISTED).map(({ path, line, text }) => ` ${path}:${line} ${text}`),
    ...(rows.length > MAX_LISTED ? [` and ${placesOf(rows.slice(MAX_LISTED))}`] : []),
  ];
}
