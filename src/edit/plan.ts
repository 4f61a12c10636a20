import { lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { getOrCreate, groupBy } from "../base/collections.ts";
import { PleatError, isMissingPath } from "../base/errors.ts";
import { ancestorsOf, compareText, isWithin } from "../base/paths.ts";
import { contains } from "../base/positions.ts";
import type { IndexView } from "../index/view.ts";
import type { TextEdit } from "../languages/editor.ts";
import { type Excerpt, excerptOf } from "../read/excerpt.ts";
import { projectPath } from "../read/paths.ts";
import { type Target, resolveTarget } from "../read/targets.ts";
import { containedPath } from "../workspace/containment.ts";
import { restrictedBy } from "../workspace/patterns.ts";
import { addImports } from "./actions/add-import.ts";
import { deleteNode } from "./actions/delete-node.ts";
import { insertBeside, insertInto } from "./actions/insert.ts";
import { replaceBody, replaceNode } from "./actions/replace-node.ts";
import { replaceText } from "./actions/replace-text.ts";
import type { Step } from "./actions/step.ts";
import { updateField } from "./actions/update-field.ts";
import {
  type FileChange,
  type PlannedEdit,
  createdFile,
  deletedFile,
  editedFile,
  overlapError,
} from "./file-change.ts";
import { requireGrounded, requireShowable } from "./guards/grounding.ts";
import { foldedPath, requireOwnPath, requireUnprotected, requireWritable } from "./guards/paths.ts";
import { protectionError } from "./guards/protections.ts";
import { type OpenFile, openFile } from "./open-file.ts";
import { type Action, type EditCall, type Patch, requireArguments } from "./patch.ts";
import type { Leftover } from "./rename/leftovers.ts";

/** A patch with what its target turned out to be. A file that is to be created has no excerpt. */
export interface Aimed {
  readonly patch: Patch;
  readonly path: string;
  readonly excerpt: Excerpt | undefined;
}

/** A change set that has passed every guard, against one view. Nothing has been written. */
export interface Plan {
  readonly view: IndexView;
  readonly aimed: readonly Aimed[];
  /** Every file that was aimed at or edited, even where its bytes stay the same. */
  readonly changes: readonly FileChange[];
  readonly leftovers: readonly Leftover[];
  readonly notes: readonly string[];
}

/** `shown`: this very call shows the targets. `settled`: a proposal, whose files are known to be unchanged. */
export type Grounding = "required" | "shown" | "settled";

const MAY_AIM_AT_FROZEN: ReadonlySet<Action> = new Set(["INSERT_BEFORE", "INSERT_AFTER", "ADD_IMPORT"]);

export async function planPatches(
  call: EditCall,
  view: IndexView,
  patches: readonly Patch[],
  grounding: Grounding,
): Promise<Plan> {
  const files = new Map<string, Promise<OpenFile>>();
  const open = (path: string): Promise<OpenFile> => getOrCreate(files, path, () => openFile(view, path));
  const numbered = async <T>(index: number, work: () => T | Promise<T>): Promise<T> => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof PleatError) || patches.length === 1) throw error;
      throw new PleatError(error.code, `Patch ${index + 1}: ${error.message}`, {
        ...error.details,
        patch_index: index,
      });
    }
  };

  const cwd = grounding === "settled" ? undefined : call.cwd;
  const aimed: Aimed[] = [];
  for (const [index, patch] of patches.entries())
    aimed.push(await numbered(index, () => aim(view, patch, cwd, open)));
  requireSeparateFiles(aimed);
  const claims = aimed.flatMap(({ patch, excerpt }) => (excerpt ? { patch, excerpt } : []));
  if (grounding !== "settled") requireGrounded(view, call.state, claims, grounding === "shown");

  const notes = new Set<string>();
  const changes: FileChange[] = [];
  const edits = new Map<string, PlannedEdit[]>();
  const imports: [Step, number][] = [];
  const renames: import("./rename/rename.ts").Rename[] = [];
  const add = (path: string, patch: number, isStructural: boolean, more: readonly TextEdit[]): void => {
    const list = getOrCreate(edits, path, () => []);
    for (const { start, end, text } of more) list.push({ start, end, text, patch, isStructural });
  };
  for (const [index, { patch, path, excerpt }] of aimed.entries()) {
    await numbered(index, async () => {
      const { action, value = "" } = patch;
      if (!excerpt) return changes.push(await createdFile(path, value, index, call.config));
      const file = await open(path);
      if (action === "DELETE_FILE") return changes.push(deletedFile(file, index));
      const symbol = excerpt.target.is === "symbol" ? excerpt.target.symbol : undefined;
      const step: Step = { patch, value, file, excerpt, symbol, note: (text) => notes.add(text) };
      if (action === "ADD_IMPORT") return imports.push([step, index]);
      if (action !== "RENAME")
        return add(path, index, symbol !== undefined && action !== "REPLACE_TEXT", await editsOf(step));
      const rename = await (await import("./rename/rename.ts")).planRename(view, step, open);
      for (const [renamedIn, more] of rename.edits) add(renamedIn, index, false, more);
      return renames.push(rename);
    });
  }
  for (const [path, [first, ...rest]] of groupBy(imports, ([step]) => step.file.path)) {
    if (!first) continue;
    const more = await numbered(first[1], () => addImports([first[0], ...rest.map(([step]) => step)]));
    // Where an import and other code go to the same place, the import comes first.
    const planned = more.map((edit) => ({ ...edit, patch: first[1], isStructural: false }));
    edits.set(path, [...planned, ...(edits.get(path) ?? [])]);
  }
  for (const [path, planned] of edits) {
    // A rename need not follow a reference into a file that the same set deletes.
    if (!changes.some((change) => change.path === path))
      changes.push(await editedFile(await open(path), planned, call.config));
  }
  for (const { path, before, after, ownership } of changes.filter(isEffective)) {
    requireOwnPath(call.root, path);
    if (before && ownership) requireWritable(call.root, path, ownership.mode);
    if (!before && after) requireVacant(call.root, path);
  }
  changes.sort((a, b) => compareText(a.path, b.path));
  const leftovers = renames.flatMap((rename) => rename.verify(changes));
  return { view, aimed, changes, leftovers, notes: [...notes] };
}

export function isEffective({ before, after }: FileChange): boolean {
  return !before || !after || !before.equals(after);
}

function editsOf(step: Step): TextEdit[] | Promise<TextEdit[]> {
  const { action, field } = step.patch;
  if (field && action === "UPDATE_FIELD") return updateField(step, field);
  if (action === "REPLACE_TEXT") return replaceText(step);
  if (action === "REPLACE_NODE") return replaceNode(step);
  if (action === "REPLACE_BODY") return replaceBody(step);
  if (action === "DELETE_NODE") return deleteNode(step);
  if (action === "INSERT_INTO") return insertInto(step);
  return insertBeside(step, action === "INSERT_BEFORE" ? "before" : "after");
}

async function aim(
  view: IndexView,
  patch: Patch,
  cwd: string | undefined,
  open: (path: string) => Promise<OpenFile>,
): Promise<Aimed> {
  requireArguments(patch);
  const { action, target_node: given } = patch;
  if (action === "CREATE_FILE") return { patch, path: newPath(view, given.trim(), cwd), excerpt: undefined };
  const found = targetOf(view, given, cwd);
  const { path } = found;
  requireUnprotected(view.root, path);
  if (action === "DELETE_FILE") {
    if (found.is !== "file")
      throw new PleatError("INVALID_INPUT", `${given} is not a file. Give a path, or use DELETE_NODE.`);
    if ([view.root, cwd ?? view.root].some((base) => statOf(resolve(base, given.trim()))?.isSymbolicLink()))
      throw new PleatError(
        "UNSUPPORTED",
        `${given} is a symlink to ${path}. Name that file, or remove the link with another tool.`,
      );
  }
  const excerpt = excerptOf(view, action === "ADD_IMPORT" ? { is: "file", path } : found);
  const file = await open(path);
  const frozen = file.protections.find(
    (each) =>
      each.kind === "freeze" &&
      (each.isWholeFile || (!MAY_AIM_AT_FROZEN.has(action) && contains(each, excerpt.span))),
  );
  if (frozen) throw protectionError(file, frozen);
  requireShowable({ patch, excerpt });
  return { patch, path, excerpt };
}

/** Most protected files are not indexed, and must not pass for merely missing. */
function targetOf(view: IndexView, given: string, cwd: string | undefined): Target {
  try {
    return resolveTarget(view, given, cwd);
  } catch (error) {
    if (error instanceof PleatError && error.code !== "AMBIGUOUS_TARGET") {
      if (error.code === "PATH_OUTSIDE_REPOSITORY") throw error;
      requireUnprotected(view.root, given.trim().replace(view.root, ""));
      if (error.code === "TARGET_NOT_FOUND")
        requireUnprotected(view.root, projectPath(view, given.trim(), cwd));
    }
    throw error;
  }
}

function newPath(view: IndexView, given: string, cwd: string | undefined): string {
  const isFromCwd = cwd !== undefined && /^\.\.?[\\/]/.test(given) && resolve(cwd).startsWith(view.root);
  const path = containedPath(view.root, given, isFromCwd ? cwd : view.root);
  if (path === "" || /[\\/]$|\p{Cc}/u.test(given))
    throw new PleatError(
      "INVALID_INPUT",
      `${JSON.stringify(given)} is not a file's path. Give one, as in src/new.ts.`,
    );
  requireUnprotected(view.root, path);
  if (restrictedBy(view.config)(path))
    throw new PleatError(
      "ACCESS_RESTRICTED",
      `${path} is restricted by restrictPatterns. Do not retry; ask the user about it.`,
    );
  requireVacant(view.root, path);
  return path;
}

/** Asks the disk, as ignored files are not in the index. */
function requireVacant(root: string, path: string): void {
  if (statOf(join(root, path)))
    throw new PleatError("FILE_EXISTS", `${path} exists. Change it with REPLACE_TEXT or REPLACE_NODE.`);
  const blocker = ancestorsOf(path).find((folder) => statOf(join(root, folder))?.isDirectory() === false);
  if (blocker)
    throw new PleatError(
      "FILE_EXISTS",
      `${blocker} is a file, so it cannot hold ${path}. Choose another path.`,
    );
}

function statOf(path: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(path);
  } catch (error) {
    if (isMissingPath(error)) return undefined;
    throw error;
  }
}

/** A file that is created or deleted can have no other patch, under any spelling of its path. */
function requireSeparateFiles(aimed: readonly Aimed[]): void {
  for (const [index, { patch, path }] of aimed.entries()) {
    if (patch.action !== "CREATE_FILE" && patch.action !== "DELETE_FILE") continue;
    const other = aimed.findIndex(
      (each, at) =>
        at !== index &&
        (each.path === path ||
          (!each.excerpt &&
            isWithin(foldedPath(path), foldedPath(each.path)) &&
            patch.action === "CREATE_FILE")),
    );
    if (other >= 0) throw overlapError(path, index, other);
  }
}
