import { uniqueBy } from "../../base/collections.ts";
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
import { dottedIn, listingIn, pathsIn } from "./mentions.ts";
import type { Plan } from "./relocation.ts";

interface Outcome {
  readonly done: readonly Carried[];
  readonly cycles: readonly Doubt[];
  /** Examples and declarations that have lost what they are about. */
  readonly stranded: readonly Doubt[];
  /** The families of languages whose files moved, and whose imports we cannot rewrite. */
  readonly unfollowed: readonly string[];
  readonly notes: readonly string[];
}

export function concludeMove(
  plan: Plan,
  { done, cycles, stranded, unfollowed, notes }: Outcome,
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
    ...stranded,
    ...oldPlacesIn(plan, done),
    ...listsOfSources(plan),
    ...done.flatMap(unread),
    ...importsLeft(plan, unfollowed),
  ].map(followed);
  return conclude(plan.view, [...changes, ...arrivals], {
    uses: done.flatMap(({ counts }) =>
      [...counts].flatMap(([path, length]) => Array.from({ length }, () => ({ path }))),
    ),
    doubts: [...doubts, ...cycles],
    examples: done.reduce((sum, each) => sum + each.examples, 0),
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
      const isComment =
        own !== undefined &&
        /^\s*(?:\/?\*|\/\/(?!\w)|#)/.test(text.slice(lineStartAt(text, start), start + 1));
      return {
        path,
        start,
        kind: isDocument(file) || isComment ? "prose" : "code",
        reason: "it names the old place",
      };
    });
  });
}

/** Where the file that code came from is listed, its new file may have to be too. */
function listsOfSources(plan: Plan): Doubt[] {
  const { view, pieces } = plan;
  const splits = uniqueBy(
    pieces.filter(({ to }) => !view.files.get(to)),
    ({ to }) => to,
  );
  return (splits.length > 0 ? view.files.all : []).flatMap((file) => {
    const { path } = file;
    if (!isReadable(file) || isLockFile(path) || isDocument(file)) return [];
    const { text } = view.textToScan(file);
    return splits.flatMap(({ file: { path: old }, to }): Doubt | [] => {
      const start = listingIn(plan, old, text);
      const isImport = view
        .outline(path)
        ?.imports.some((fact) => start !== undefined && fact.start <= start && start < fact.end);
      if (start === undefined || isImport) return [];
      return { path, start, kind: "code", reason: `it lists ${old}, and may need ${to} too` };
    });
  });
}

function isDocument({ path, language }: { path: string; language: string | null }): boolean {
  return /\.(?:mdx?|rst|txt|adoc)$/i.test(path) || (!language && isProseOrData(path) && !isSettings(path));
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
