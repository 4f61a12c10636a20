// What the actions that change every match share: which matches may not change, and the account of it all.
import { groupBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { type Span, overlaps, slice } from "../../base/positions.ts";
import { lineRange, listed, plural } from "../../base/text.ts";
import { isReadable, protectionsOf } from "../../index/source-text.ts";
import type { TextEdit } from "../../model/editor.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { maskedSpans } from "../../workspace/analysis.ts";
import type { FileChange } from "../file-change.ts";
import { isProtectedPath, requireUnprotected } from "../guards/paths.ts";
import { protectionError } from "../guards/protections.ts";
import { withLineFeeds } from "../layout/fit.ts";
import type { Job, Refactoring } from "../refactoring.ts";
import { placesOf } from "../report.ts";

/** One edit may stand for several matches, where they nest. */
export type Found = TextEdit & { readonly count?: number };

export interface Sweep {
  /** By path, and none in restricted text. */
  readonly found: ReadonlyMap<string, readonly Found[]>;
  /** The files of the target that could have held a match. */
  readonly files: readonly StoredFile[];
  readonly notFound: () => PleatError;
  /** What else keeps it from being all done. */
  readonly remarks?: (changes: readonly FileChange[]) => string[];
}

const MAX_NAMED = 5;
const HOLDS_NO_TEXT = /^(?:binary|a (?:broken )?symlink)/;

export async function concludeSweep(
  job: Job,
  { found, files, notFound, remarks }: Sweep,
): Promise<Refactoring> {
  const { view } = job;
  const edits = new Map<string, Found[]>();
  const left: { path: string; line: number; reason: string }[] = [];
  let refuse: (() => Promise<void> | void) | undefined;
  for (const [path, matches] of found) {
    if (matches.length === 0) continue;
    const { lines, text } = view.source(path);
    const isProtected = isProtectedPath(view.root, path);
    const frozen = protectionsOf(view.requireFile(path)).filter(({ kind }) => kind === "freeze");
    const free = matches.filter((match) => {
      const freeze = frozen.find((span) => span.isWholeFile || overlaps(span, match));
      if (!freeze && !isProtected) return true;
      if (withLineFeeds(slice(text, match)) === match.text) return false;
      left.push({ path, line: lines.lineOf(match.start), reason: isProtected ? "protected" : "frozen" });
      refuse ??= async (): Promise<void> => {
        requireUnprotected(view.root, path);
        if (freeze) throw protectionError(await job.open(path), freeze, "no match is free to change");
      };
      return false;
    });
    if (free.length > 0) edits.set(path, free);
  }
  const unsearched = unsearchedLines(job, files);
  if (edits.size === 0) {
    await refuse?.();
    const error = notFound();
    error.message = [error.message, ...unsearched].join("\n");
    throw error;
  }
  const count = [...edits.values()].flat().reduce((sum, edit) => sum + (edit.count ?? 1), 0);
  const exceptions = [
    ...[...groupBy(left, ({ reason }) => reason)].map(
      ([reason, places]) => `Not changed (${reason}; ask the user): ${placesOf(places)}`,
    ),
    ...unsearched,
  ];
  const tally = `${plural(count, "match", "matches")} in ${plural(edits.size, "file")}`;
  return {
    edits,
    finish(changes) {
      const rest = [...exceptions, ...(remarks?.(changes) ?? [])];
      return { lines: rest.length > 0 ? [`Replaced ${tally}.`, ...rest] : [`Complete: ${tally}.`] };
    },
  };
}

/** Named whether or not there is a match in there: to say which would tell of restricted text. */
function unsearchedLines({ view, step }: Job, files: readonly StoredFile[]): string[] {
  const isInTarget = (span: Span): boolean => !step || overlaps(step.excerpt.span, span);
  const places = files.flatMap((file): { name: string; reason: string }[] => {
    const { path, status, reason } = file;
    if (status === "withheld") return [{ name: path, reason: "restricted" }];
    if (!isReadable(file))
      return HOLDS_NO_TEXT.test(reason ?? "") ? [] : [{ name: path, reason: reason ?? status }];
    return maskedSpans(protectionsOf(file))
      .filter(isInTarget)
      .map((span) => {
        const { lines } = view.source(path);
        return {
          name: `${path}:${lineRange(lines.lineOf(span.start), lines.lastLineOf(span))}`,
          reason: "restricted",
        };
      });
  });
  return [...groupBy(places, ({ reason }) => reason)].map(
    ([reason, group]) =>
      `Not searched (${reason}): ${listed(
        group.map(({ name }) => name),
        MAX_NAMED,
        " ",
      )}`,
  );
}
