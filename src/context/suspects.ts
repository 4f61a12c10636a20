// What fails now and did not at the last commit is most likely in what has changed since.
import { diffArrays } from "diff";
import { PleatError } from "../base/errors.ts";
import type { IndexView } from "../index/view.ts";
import { languageOfPath } from "../languages/registry.ts";
import { changedFiles } from "../read/changed-files.ts";
import { mentionsDirective } from "../workspace/directives.ts";
import { findBase } from "../workspace/git-objects.ts";

/** A larger change points at nothing in particular. */
const MAX_FILES = 30;
const MAX_EDITS = 2000;

/** By path, the lines of source that are new since the last commit, or follow ones that are gone. */
export function uncommittedLines(view: IndexView): Map<string, Set<number>> {
  try {
    const base = findBase(view.root);
    const isSource = (path: string): boolean =>
      languageOfPath(path) !== undefined && view.files.get(path)?.status === "parsed";
    const changed = base.commit === undefined ? [] : changedFiles(view, base, isSource);
    // Comparing with restricted text would confirm a guess at it.
    const open =
      changed.length > MAX_FILES ? [] : changed.filter(({ text = "" }) => !mentionsDirective(text));
    return new Map(open.map(({ path, text = "" }) => [path, changedLines(text, view.source(path).text)]));
  } catch (error) {
    // This is only a hint. `status` says why git cannot be read.
    if (error instanceof PleatError && error.code === "IO_ERROR") return new Map();
    throw error;
  }
}

function changedLines(before: string, after: string): Set<number> {
  const lines = new Set<number>();
  let line = 1;
  for (const { added, removed, count } of diffArrays(before.split(/\r?\n/), after.split(/\r?\n/), {
    maxEditLength: MAX_EDITS,
  }) ?? []) {
    if (removed) lines.add(line);
    else for (const end = line + count; line < end; line++) if (added) lines.add(line);
  }
  return lines;
}
