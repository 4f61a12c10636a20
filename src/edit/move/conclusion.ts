import { lineStartAt, overlaps } from "../../base/positions.ts";
import { isReadable } from "../../index/source-text.ts";
import { isLockFile, isProseOrData, isSettings } from "../../languages/unparsed.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { mentionsOf, unsearchedFiles } from "../../read/unread.ts";
import { EditMap } from "../edit-map.ts";
import type { FileChange, PlannedEdit } from "../file-change.ts";
import type { Conclusion } from "../refactoring.ts";
import { conclude } from "../remaining.ts";
import type { Carried } from "./carry.ts";
import { dottedIn, pathsIn } from "./mentions.ts";
import type { Plan } from "./relocation.ts";

interface Outcome {
  readonly done: readonly Carried[];
  /** The families of languages whose files moved, and whose imports we cannot rewrite. */
  readonly unfollowed: readonly string[];
  readonly notes: readonly string[];
}

export function concludeMove(
  plan: Plan,
  { done, unfollowed, notes }: Outcome,
  changes: readonly FileChange[],
): Conclusion {
  const arrivals: FileChange[] = [];
  // A place inside moved code is found again by its line, in a change of its own that shifts nothing.
  const followed = (doubt: Doubt): Doubt => {
    const { path, start = -1 } = doubt;
    const piece = plan.pieces.find(
      ({ file, ...span }) => file.path === path && span.start <= start && start < span.end,
    );
    const change = piece && changes.find((each) => each.path === piece.to);
    if (!piece || !change?.result) return doubt;
    const { visible } = piece.file;
    const line = visible.slice(lineStartAt(visible, start)).split("\n", 1)[0]?.trim() ?? "";
    const texts = [line, visible.slice(start, start + 8).trim(), piece.symbols[0]?.name ?? ""];
    const from = { path: `${change.path}\0`, visible: "" };
    arrivals.push({ ...change, movedFrom: from, map: new EditMap<PlannedEdit>([]) });
    return {
      ...doubt,
      path: from.path,
      start: texts.map((each) => change.result?.visible.indexOf(each) ?? -1).find((at) => at >= 0) ?? 0,
    };
  };
  const doubts = [
    ...done.flatMap((each) => each.doubts),
    ...oldPlacesIn(plan, done),
    ...done.flatMap(unread),
    ...importsLeft(plan, unfollowed),
  ].map(followed);
  return conclude(plan.view, [...changes, ...arrivals], {
    uses: done.flatMap(({ counts }) =>
      [...counts].flatMap(([path, length]) => Array.from({ length }, () => ({ path }))),
    ),
    doubts,
    notes: [...notes, ...done.flatMap((each) => each.notes)],
    isAboutCode: () => true,
  });
}

/** The moved files themselves, and the files that import them. */
function importsLeft({ view, files }: Plan, families: readonly string[]): Doubt[] {
  return (families.length > 0 ? [...view.outlines()] : [])
    .filter(
      ({ path, language }) =>
        families.includes(language.family) &&
        (files.has(path) || view.importsOf(path).some((each) => files.has(each))),
    )
    .map(({ path, imports }) => ({
      path,
      start: imports[0]?.start ?? 0,
      kind: "code",
      reason: "imports are not rewritten in this language",
    }));
}

/** Old paths and full names, where no import has them. */
function oldPlacesIn(plan: Plan, done: readonly Carried[]): Doubt[] {
  const { view } = plan;
  return view.files.all.flatMap((file) => {
    const { path } = file;
    if (!isReadable(file) || isLockFile(path)) return [];
    const { text } = view.textToScan(file);
    const own = done.find(({ move }) => move.family === view.outline(path)?.language.family);
    const handled = [...(own?.edits.get(path) ?? []), ...(own?.specifiers.get(path) ?? [])];
    const starts = [
      ...pathsIn(plan, path, text).filter(
        (start) => !handled.some((span) => overlaps(span, { start, end: start + 1 })),
      ),
      ...dottedIn(
        text,
        done.flatMap((each) => (each === own ? [] : each.dotted)),
      ).map(({ start }) => start),
    ];
    return starts.map((start): Doubt => {
      const isProse =
        /\.(?:mdx?|rst|txt|adoc)$/i.test(path) ||
        (!file.language && isProseOrData(path) && !isSettings(path));
      const isComment =
        own !== undefined &&
        /^\s*(?:\/?\*|\/\/(?!\w)|#)/.test(text.slice(lineStartAt(text, start), start + 1));
      return { path, start, kind: isProse || isComment ? "prose" : "code", reason: "it names the old place" };
    });
  });
}

/** Code that was not parsed or not searched, and may use what has moved. */
function unread({ move }: Carried): Doubt[] {
  const { view, origins, pieces, rules } = move;
  const outlines = [...origins.values()];
  const moved = [
    ...pieces.flatMap(({ symbols }) => symbols),
    ...(rules.packages ? outlines.flatMap((each) => each.childrenOf()) : []),
  ];
  const mentions = moved
    .filter((symbol) => move.isRehomed(symbol))
    .flatMap((symbol) => mentionsOf(view, symbol));
  return [
    ...mentions.map(({ path, line, start, reason, isIndexed }): Doubt => ({
      path,
      ...(isIndexed ? { start } : { line }),
      kind: "code",
      reason: `not parsed: ${reason}`,
    })),
    ...unsearchedFiles(view, outlines[0]?.language).map(({ path, reason }): Doubt => ({
      path,
      kind: "unsearched",
      reason: `${reason}, so not searched`,
    })),
  ];
}
