// What an edit by another tool broke. The edit is over, so the text before it must be found again.
import type { IndexView } from "../index/view.ts";
import { languageOfPath } from "../languages/registry.ts";
import { withLibraryDisk } from "../libraries/environments.ts";
import { ProjectState, type TextChange } from "../libraries/project-state.ts";
import { changedFiles } from "../read/changed-files.ts";
import { rememberText, rememberedText } from "../store/edited-files.ts";
import type { StateDatabase } from "../store/state-database.ts";
import { readRawFile } from "../workspace/disk.ts";
import { decodeFile } from "../workspace/encoding.ts";
import { type Base, findBase } from "../workspace/git-objects.ts";
import type { Finding } from "./findings.ts";
import { checkChange } from "./introduced.ts";

/** What is known of an edit to one file. Only the path is certain to be. */
export interface FileEdit {
  readonly path: string;
  /** The whole text before it; "" for a new file. */
  readonly before?: string | undefined;
  /** In the order in which they were made. */
  readonly replacements?: readonly { readonly old: string; readonly new: string }[] | undefined;
}

export async function findingsAfterEdit(
  view: IndexView,
  state: StateDatabase,
  edits: readonly FileEdit[],
): Promise<Finding[]> {
  const base = findBase(view.root);
  const head = base.commit ?? "";
  return withLibraryDisk(view, async (disk) => {
    const after = await ProjectState.of(view, disk);
    const earlier = edits
      .filter(({ path }) => !after.isIgnored(path))
      .map((edit) => {
        const { path } = edit;
        const sources = [
          () => edit.before ?? withoutReplacements(after, edit),
          () => rememberedText(state, path, head),
        ];
        return { path, texts: earlierTexts(sources, () => committedText(after, base, path)) };
      });
    const changes: TextChange[] = earlier.map(({ path, texts }) => ({ path, text: texts.next().value }));
    let before = await ProjectState.of(view, disk, changes);
    // Names cannot be checked in text that does not parse, so its old faults would all seem new.
    for (const [at, { path, texts }] of earlier.entries()) {
      while (isBroken(before, path) && !isBroken(after, path)) {
        const older = texts.next();
        if (older.done) break;
        changes[at] = { path, text: older.value };
        before = await ProjectState.of(view, disk, changes);
      }
    }
    const paths = changes.map(({ path }) => path);
    const { findings } = await checkChange(before, after, paths, { isPatch: true });
    for (const path of paths.filter((each) => !isBroken(after, each))) {
      const source = after.source(path);
      rememberText(state, path, head, source?.masked.length === 0 ? source.text : undefined);
    }
    return findings;
  });
}

/** The latest first, each found only when it is needed. The last is undefined for a file that is new. */
function* earlierTexts(
  sources: readonly (() => string | undefined)[],
  committed: () => string | undefined,
): Generator<string | undefined, undefined> {
  for (const source of sources) {
    const text = source();
    if (text !== undefined) yield text;
  }
  yield committed();
}

/** Undefined unless the new text of each replacement stands at exactly one place. */
function withoutReplacements(now: ProjectState, { path, replacements = [] }: FileEdit): string | undefined {
  // Clients write line feeds, whatever the file has.
  const plain = (text: string): string => text.replaceAll("\r\n", "\n");
  let text = replacements.length > 0 ? unmaskedText(now, path) : undefined;
  for (const replacement of replacements.toReversed()) {
    const parts = replacement.new === "" ? [] : plain(text ?? "").split(plain(replacement.new));
    if (parts.length !== 2) return undefined;
    text = parts.join(plain(replacement.old));
  }
  return text;
}

function committedText(now: ProjectState, base: Base, path: string): string | undefined {
  const [change] = changedFiles(now.view, base, (each) => each === path);
  return change ? change.text : unmaskedText(now, path);
}

/** It goes to `ProjectState.of` alone, which masks it. */
function unmaskedText(now: ProjectState, path: string): string | undefined {
  if (!now.source(path)) return undefined;
  const decoded = decodeFile(readRawFile(now.view.root, path).bytes, languageOfPath(path));
  return "text" in decoded ? decoded.text : undefined;
}

function isBroken(project: ProjectState, path: string): boolean {
  return (project.outline(path)?.syntaxErrors.length ?? 0) > 0;
}
