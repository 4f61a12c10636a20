// New imports go where an import sorter would put them, as far as the file shows that one is in use.
import { groupBy } from "../../base/collections.ts";
import { compareText } from "../../base/paths.ts";
import { type Span, isFirstOnLine, lineEndAt, lineStartAt, slice } from "../../base/positions.ts";
import type { TextEdit } from "../../model/editor.ts";
import { indentAt, insertion, linesAfter, linesBefore, replacement } from "./text-edits.ts";

export interface Ranked {
  /** Its group's place: the standard library comes before packages, say. */
  readonly rank: number;
  readonly module: string;
  /** Orders a group. By default, the module does. */
  readonly key?: string;
}

type Added = Ranked & { readonly line: string };

const keyOf = ({ key, module }: Ranked): string => key ?? module;
const byKey = (a: Ranked, b: Ranked): number => a.rank - b.rank || compareText(keyOf(a), keyOf(b));
const hasGap = (text: string, a: Span, b: Span): boolean => /\n\s*\n/.test(text.slice(a.end, b.start));

function isSorted<T>(items: readonly T[], compare: (a: T, b: T) => number): boolean {
  return items.slice(1).every((item, index) => compare(items[index] as T, item) <= 0);
}

/** The imports of a file that has none yet. */
export function importBlock(added: readonly Added[], gap = "\n"): string {
  const groups = groupBy(added.toSorted(byKey), ({ rank }) => rank).values();
  return [...groups].map((group) => group.map(({ line }) => line).join("\n")).join(`\n${gap}`);
}

/** `present` must not be empty. `isGrouped` is the custom, for a file that shows none of its own. */
export function placeImports(
  text: string,
  present: readonly (Ranked & Span)[],
  added: readonly Added[],
  isGrouped: boolean,
): TextEdit[] {
  const borders = present.flatMap((each, index) => {
    const previous = present[index - 1];
    return previous && previous.rank !== each.rank ? hasGap(text, previous, each) : [];
  });
  const gap = (borders.length > 0 ? borders.includes(true) : isGrouped) ? "\n" : "";
  return [...groupBy(added.toSorted(byKey), ({ rank }) => rank)].flatMap(([rank, group]) => {
    const alike = present.filter((each) => each.rank === rank);
    if (alike.length > 0) return group.map((each) => amongAlike(text, alike, each));
    const previous = present.findLast((each) => each.rank < rank);
    if (previous) return linesAfter(text, previous.end, gap + importBlock(group));
    return linesBefore(text, present[0]?.start ?? 0, importBlock(group) + gap);
  });
}

/** In the paragraph of the import that is most like it. */
function amongAlike(text: string, alike: readonly (Ranked & Span)[], added: Added): TextEdit {
  const words = added.module.split(/[./]/);
  const likeness = ({ module }: Ranked): number =>
    [...module.split(/[./]/), undefined].findIndex((word, at) => word === undefined || word !== words[at]);
  let count = 0;
  const paragraphs = groupBy(alike, (each) => {
    const previous = alike[alike.indexOf(each) - 1];
    return previous && hasGap(text, previous, each) ? ++count : count;
  });
  const best = Math.max(...alike.map(likeness));
  const run = [...paragraphs.values()].findLast((all) => all.some((each) => likeness(each) === best)) ?? [];
  const previous = isSorted(run, byKey) ? run.findLast((each) => byKey(each, added) <= 0) : run.at(-1);
  if (previous) return linesAfter(text, previous.end, added.line);
  return linesBefore(text, run[0]?.start ?? 0, added.line);
}

/** Each run of one-line imports, for `sortRuns`. */
function runsOf<T extends Span>(text: string, imports: readonly T[]): T[][] {
  const runs: T[][] = [];
  for (const each of imports.filter(({ start }) => isFirstOnLine(text, start))) {
    const last = runs.at(-1)?.at(-1);
    const follows =
      last && /^\r?\n$/.test(text.slice(lineEndAt(text, last.end), lineStartAt(text, each.start)));
    if (follows) runs.at(-1)?.push(each);
    else runs.push([each]);
  }
  return runs;
}

/** Puts adjacent imports back in order, if they were in order before. Only where the order has no effect. */
export function sortRuns(
  before: string,
  after: string,
  read: (text: string) => (Ranked & Span)[],
): TextEdit[] {
  if (!runsOf(before, read(before)).every((run) => isSorted(run, byKey))) return [];
  const lineOf = ({ start, end }: Span): Span => ({ start, end: lineEndAt(after, end) });
  return runsOf(after, read(after)).flatMap((run) =>
    run.toSorted(byKey).flatMap((each, index) => {
      const place = run[index] as Span;
      return each === place ? [] : replacement(lineOf(place), slice(after, lineOf(each)));
    }),
  );
}

const caseOf = (name: string): number => (/^[A-Z\d_]{2,}\b/.test(name) ? 0 : /^[A-Z]/.test(name) ? 1 : 2);
const foldedOrder = (a: string, b: string): number => compareText(a.toLowerCase(), b.toLowerCase());
const NAME_ORDERS = [
  (a: string, b: string): number => caseOf(a) - caseOf(b) || foldedOrder(a, b),
  foldedOrder,
  compareText,
];

/** Adds names to a list that is in order. Returns the edits, and the names that belong at its end. */
export function intoOrderedList(
  text: string,
  items: readonly Span[],
  names: readonly string[],
): [edits: TextEdit[], atEnd: string[]] {
  const bare = (item: string): string => item.replace(/^type\s+/, "");
  const present = items.map((item) => bare(slice(text, item)));
  const order = NAME_ORDERS.find((compare) => isSorted(present, compare));
  const [edits, atEnd]: [TextEdit[], string[]] = [[], []];
  for (const name of order ? names.toSorted((a, b) => order(bare(a), bare(b))) : names) {
    const next = order && items[present.findIndex((other) => order(other, bare(name)) > 0)];
    const isOwnLine = next && isFirstOnLine(text, next.start);
    if (next)
      edits.push(insertion(next.start, `${name},${isOwnLine ? `\n${indentAt(text, next.start)}` : " "}`));
    else atEnd.push(name);
  }
  return [edits, atEnd];
}
