import { PleatError } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { isReadable } from "../../index/source-text.ts";
import type { TextEdit } from "../../model/editor.ts";
import { withinTimeLimit } from "../../read/search/regex.ts";
import { forEachText } from "../../read/search/scan.ts";
import { inFileStyle, matchesInTarget, textNotFound } from "../actions/replace-text.ts";
import { textFinder } from "../actions/text-finder.ts";
import type { Job, Refactoring } from "../refactoring.ts";
import { concludeSweep } from "./sweep.ts";

export async function replaceAll(job: Job): Promise<Refactoring> {
  const { view, patch, step, paths, open } = job;
  const find = textFinder(patch);
  const files = paths.map((path) => view.requireFile(path));
  const matches = new Map<string, TextEdit[]>();
  if (step)
    matches.set(
      job.path,
      withinTimeLimit(() => matchesInTarget(step, find)),
    );
  else
    forEachText(view, files.filter(isReadable), ({ path, text, masked }) =>
      matches.set(path, find(text, masked)),
    );

  const found = new Map<string, TextEdit[]>();
  for (const [path, inFile] of matches) {
    if (inFile.length === 0) continue;
    const file = await open(path);
    found.set(
      path,
      inFile.map((match) => ({ ...match, text: inFileStyle(file, match, match.text) })),
    );
  }
  const notFound = (): PleatError => {
    if (step) return textNotFound(step);
    const advice = !patch.regex && /[|\\]|\.[*+]/.test(patch.old ?? "") ? " Set regex if it is one." : "";
    return new PleatError(
      "TEXT_NOT_FOUND",
      `"old" is not in ${job.path} (${plural(paths.length, "file")}).${advice}`,
    );
  };
  return concludeSweep(job, { found, files, notFound });
}
