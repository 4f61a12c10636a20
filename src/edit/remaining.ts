// How a refactor's reply ends: that it is complete, or each place that is left, ready to act on.
import { getOrCreate, groupBy, uniqueBy } from "../base/collections.ts";
import { LineMap } from "../base/positions.ts";
import { clip, listed, plural } from "../base/text.ts";
import type { IndexView } from "../index/view.ts";
import { isProseOrData } from "../languages/unparsed.ts";
import type { Doubt } from "../read/refs/doubts.ts";
import type { FileChange } from "./file-change.ts";
import type { Conclusion } from "./refactoring.ts";

/** Something that a refactor left, and that may depend on what it changed. */
export interface Leftover {
  /** Both path and line are those after the change. */
  path: string;
  /** Absent for a whole file that could not be searched. */
  line?: number;
  kind: Doubt["kind"];
  reason: string;
  /** Its line of source. */
  text?: string;
}

export interface Outcome {
  /** The file of each use that was changed. */
  readonly uses: readonly { readonly path: string }[];
  /** In the order in which they are to be listed, and by their offsets before the change. */
  readonly doubts: readonly Doubt[];
  /** How many uses were changed in the code that comments show. */
  readonly examples?: number;
  readonly notes?: readonly string[];
  /** Whether prose seems to speak of the code, given the text before and after the word. The rest is only counted. */
  readonly isAboutCode?: (before: string, after: string) => boolean;
}

const MAX_QUOTED = { code: 30, unsearched: 0, prose: 3 };
const MAX_LISTED_FILES = 12;
const MAX_LISTED_LINES = 12;
const MAX_LINE_LENGTH = 110;

export function conclude(view: IndexView, changes: readonly FileChange[], outcome: Outcome): Conclusion {
  const { uses, doubts, examples = 0, notes = [], isAboutCode } = outcome;
  const located = uniqueBy(
    locate(view, changes, doubts),
    ({ left }) => `${left.line ?? left.reason} ${left.kind} ${left.path}`,
  );
  const leftovers = located.map(({ left }) => left);
  const open = leftovers.filter(({ kind }) => kind !== "prose");
  const files = new Set(uses.map(({ path }) => path)).size;
  const done = `${plural(uses.length, "use")} in ${plural(files, "file")}${examples > 0 ? ` and ${examples} in comments` : ""}`;
  const lines = [
    open.length === 0
      ? `Complete: ${done}, none in doubt.`
      : `Changed ${done}. Left in doubt: ${open.length}.`,
  ];
  let quoted = 0;
  for (const [reason, group] of groupBy(open, (left) => left.reason)) {
    const room = Math.max(0, MAX_QUOTED[group[0]?.kind ?? "code"] - quoted);
    const isChanged = doubts.some((doubt) => doubt.isChanged && doubt.reason === reason);
    lines.push(...describe(isChanged ? `Changed, but ${reason}:` : `Not changed (${reason}):`, group, room));
    quoted += Math.min(room, group.length);
  }
  const prose = located
    .flatMap(({ left, before, after }) => (left.kind === "prose" && isAboutCode?.(before, after) ? left : []))
    .sort((a, b) => Number(isProseOrData(a.path)) - Number(isProseOrData(b.path)));
  // A few quotes out of many would not save a search.
  const room = prose.length > 2 * MAX_QUOTED.prose ? 0 : MAX_QUOTED.prose;
  if (prose.length > 0) lines.push(...describe("Comments and documents that still name it:", prose, room, 4));
  return { lines: [...lines, ...notes], leftovers };
}

function describe(
  title: string,
  group: readonly Leftover[],
  room: number,
  maxFiles = MAX_LISTED_FILES,
): string[] {
  const quotable = group.filter(({ text }) => text !== undefined);
  const shown = uniqueBy(quotable, ({ path, text }) => `${path}\0${text}`).slice(0, room);
  const rest = [
    ...groupBy(
      group.filter((left) => !shown.includes(left)),
      ({ path }) => path,
    ),
  ].map(([path, inFile]) => {
    const numbers = inFile.flatMap(({ line }) => line?.toString() ?? []);
    return numbers.length > 0 ? `${path}:${listed(numbers, MAX_LISTED_LINES, ",")}` : path;
  });
  const more = listed(rest, maxFiles, " ");
  if (shown.length === 0) return [`${title} ${more}`];
  return [
    title,
    ...shown.map(({ path, line, text }) => ` ${path}:${line} ${text}`),
    ...(more ? [` also ${more}`] : []),
  ];
}

/** With the text of its line before the word, and from the word on. */
interface Located {
  readonly left: Leftover;
  readonly before: string;
  readonly after: string;
}

function locate(view: IndexView, changes: readonly FileChange[], doubts: readonly Doubt[]): Located[] {
  const changed = new Map(
    changes
      .toSorted((a, b) => Number(!b.after) - Number(!a.after))
      .map((change) => [change.movedFrom?.path ?? change.path, change]),
  );
  const lineMaps = new Map<string, LineMap>();
  return doubts.flatMap(({ path: old, start, line: given, kind, reason }): Located | [] => {
    const change = changed.get(old);
    if (change && !change.after) return [];
    const path = change?.path ?? old;
    if (start === undefined)
      return {
        left: { path, ...(given !== undefined && { line: given }), kind, reason },
        before: "",
        after: "",
      };
    const { analysis } = change?.result ?? {};
    // A file that can no longer be read is not quoted.
    const text = analysis ? ("text" in analysis ? analysis.text : undefined) : view.source(old).text;
    const lines = getOrCreate(lineMaps, path, () => new LineMap(text ?? change?.result?.visible ?? ""));
    const offset = change?.result ? change.map.start(start) : start;
    const line = lines.lineOf(offset);
    const span = lines.spanOf(line);
    const [before, after] = [
      text?.slice(span.start, offset).trimStart() ?? "",
      text?.slice(offset, span.end) ?? "",
    ];
    const lead =
      before.length > MAX_LINE_LENGTH - 40 ? `…${before.slice(-50).replace(/^[\uDC00-\uDFFF]/, "")}` : before;
    const quote = clip((lead + after).trimEnd().replace(/\u2588+/g, "[restricted]"), MAX_LINE_LENGTH);
    return {
      left: { path, line, kind, reason, ...(text !== undefined && { text: quote }) },
      before,
      after,
    };
  });
}
