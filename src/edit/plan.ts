import { getOrCreate, groupBy } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import { compareText } from "../base/paths.ts";
import type { Span } from "../base/positions.ts";
import { isReadable, requireReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import type { Field, TextEdit } from "../model/editor.ts";
import { type ImportStep, addImports } from "./actions/add-import.ts";
import { deleteNode } from "./actions/delete-node.ts";
import { insertBeside, insertInto } from "./actions/insert.ts";
import { replaceBody, replaceNode } from "./actions/replace-node.ts";
import { replaceText } from "./actions/replace-text.ts";
import type { Step } from "./actions/step.ts";
import { updateField } from "./actions/update-field.ts";
import { type Aimed, aim, newPath, requireSeparateFiles, requireVacant } from "./aim.ts";
import {
  type FileChange,
  type PlannedEdit,
  createdFile,
  deletedFile,
  editedFile,
  movedBytes,
  movedFile,
  overlapError,
} from "./file-change.ts";
import type { Claim } from "./guards/grounding.ts";
import { foldedPath, requireOwnPath, requireWritable } from "./guards/paths.ts";
import { tidied } from "./layout/tidy.ts";
import { type OpenFile, openFile } from "./open-file.ts";
import type { Action, Patch } from "./patch.ts";
import { type Conclusion, type Job, REFACTORINGS, type Refactoring } from "./refactoring.ts";
import type { Leftover } from "./remaining.ts";

/** A change set that has passed every guard, against one view. Nothing has been written. */
export interface Plan {
  readonly view: IndexView;
  readonly aimed: readonly Aimed[];
  /** Every file that was aimed at or edited, even where its bytes stay the same. */
  readonly changes: readonly FileChange[];
  readonly conclusions: readonly Conclusion[];
  readonly leftovers: readonly Leftover[];
  readonly notes: readonly string[];
}

export interface PlanOptions {
  /** Where the caller stands, for paths that are relative to it. */
  readonly cwd?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly mayRun?: boolean;
  /** Throws unless the caller has seen what the patches are based on. */
  readonly ground?: (claims: readonly Claim[]) => void;
}

export async function planPatches(
  view: IndexView,
  patches: readonly Patch[],
  { cwd, signal, mayRun = false, ground }: PlanOptions = {},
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

  const aimed: Aimed[] = [];
  for (const [index, patch] of patches.entries())
    aimed.push(await numbered(index, () => aim(view, patch, cwd, open)));
  requireSeparateFiles(aimed);
  const claims = aimed.flatMap(({ patch, excerpt }) => (excerpt ? { patch, excerpt } : []));
  ground?.(claims);

  const notes = new Set<string>();
  const changes: FileChange[] = [];
  const edits = new Map<string, PlannedEdit[]>();
  const imports: [ImportStep, number][] = [];
  const refactorings: [Refactoring, number][] = [];
  const add = (path: string, patch: number, more: readonly TextEdit[], subject?: Span): void => {
    const list = getOrCreate(edits, path, () => []);
    const isTrusted = patches[patch]?.trust_syntax;
    for (const { start, end, text } of more) list.push({ start, end, text, patch, subject, isTrusted });
  };
  const adopt = (refactoring: Refactoring, index: number): void => {
    for (const [path, more] of refactoring.edits) add(path, index, more);
    refactorings.push([refactoring, index]);
  };
  const moves: [Job, number][] = [];
  for (const [index, { patch, path, excerpt, paths = [path] }] of aimed.entries()) {
    await numbered(index, async () => {
      const { action, value = "" } = patch;
      if (action === "CREATE_FILE")
        return changes.push(await createdFile(path, value, index, view.config, patch.trust_syntax));
      if (action === "DELETE_FILE") return changes.push(deletedFile(await open(path), index));
      const symbol = excerpt?.target.is === "symbol" ? excerpt.target.symbol : undefined;
      const note = (text: string): unknown => notes.add(text);
      const step = excerpt && { patch, value, file: await open(path), excerpt, symbol, note };
      const job = { view, patch, step, path, paths, cwd, signal, mayRun, open };
      if (action === "MOVE") return moves.push([job, index]);
      const refactor = action === "REPLACE_TEXT" && !patch.all ? undefined : REFACTORINGS[action];
      if (refactor) return adopt(await refactor(job), index);
      if (step && action === "ADD_IMPORT") return imports.push([step, index]);
      const editsOf = EDITS[action];
      if (!step || !editsOf) throw new PleatError("UNSUPPORTED", `${action} does not work on ${path}.`);
      return add(path, index, await editsOf(step), subjectOf(step));
    });
  }
  if (moves[0]) {
    const { planMoves } = await import("./move/move.ts");
    adopt(await planMoves([moves[0][0], ...moves.slice(1).map(([job]) => job)]), moves[0][1]);
  }
  for (const [refactoring, index] of refactorings) {
    const { patch } = aimed[index] as Aimed;
    for (const [path, values] of refactoring.imports ?? [])
      for (const value of values)
        imports.push([{ patch, value, file: await open(path), note: () => {} }, index]);
  }
  for (const [path, [first, ...rest]] of groupBy(imports, ([step]) => step.file.path)) {
    if (!first) continue;
    const more = await numbered(first[1], () => addImports([first[0], ...rest.map(([step]) => step)]));
    add(path, first[1], more);
  }
  const owners = new Map(changes.map(({ path, map }) => [foldedPath(path), map.edits[0]?.patch ?? 0]));
  for (const [{ created = [], moved = [], deleted = [] }, index] of refactorings) {
    await numbered(index, async () => {
      const more: FileChange[] = [];
      for (const [path, text] of created)
        more.push(await createdFile(newPath(view, path, undefined), text, index, view.config));
      for (const path of deleted) more.push(deletedFile(await open(path), index));
      for (const [path, to] of moved) {
        const [stored, arrival] = [view.requireFile(path), newPath(view, to, undefined)];
        if (stored.status === "withheld") requireReadable(stored);
        const planned = inStackingOrder(aimed, edits.get(path) ?? []);
        more.push(
          ...(isReadable(stored)
            ? await movedFile(await open(path), arrival, planned, index, view.config)
            : movedBytes(view.root, path, arrival)),
        );
      }
      for (const { path } of more) {
        const owner = owners.get(foldedPath(path));
        if (owner !== undefined && owner !== index) throw overlapError(path, owner, index);
        owners.set(foldedPath(path), index);
      }
      changes.push(...more);
    });
  }
  for (const [path, planned] of edits) {
    // A rename need not follow a reference into a file that the same set deletes.
    if (changes.some((change) => change.path === path)) continue;
    const file = await open(path);
    const change = await editedFile(file, inStackingOrder(aimed, planned), view.config);
    const tidy = await tidied(
      view,
      change,
      (index) => aimed[index]?.patch.action,
      (text) => notes.add(text),
    );
    changes.push(tidy ? await editedFile(file, tidy, view.config) : change);
  }
  for (const { path, before, after, ownership } of changes.filter(isEffective)) {
    requireOwnPath(view.root, path);
    if (before && ownership) requireWritable(view.root, path, ownership.mode);
    if (!before && after) requireVacant(view.root, path);
  }
  changes.sort((a, b) => compareText(a.path, b.path));
  const conclusions: Conclusion[] = [];
  for (const [refactoring, index] of refactorings)
    conclusions.push(await numbered(index, () => refactoring.finish(changes)));
  const leftovers = conclusions.flatMap((conclusion) => conclusion.leftovers ?? []);
  return { view, aimed, changes, conclusions, leftovers, notes: [...notes] };
}

export function isEffective({ before, after }: FileChange): boolean {
  return !before || !after || !before.equals(after);
}

/** The actions that change one target in one file. */
const EDITS: Partial<Record<Action, (step: Step) => TextEdit[] | Promise<TextEdit[]>>> = {
  REPLACE_TEXT: replaceText,
  REPLACE_NODE: replaceNode,
  REPLACE_BODY: replaceBody,
  INSERT_BEFORE: (step) => insertBeside(step, "before"),
  INSERT_AFTER: (step) => insertBeside(step, "after"),
  INSERT_INTO: insertInto,
  DELETE_NODE: deleteNode,
  UPDATE_FIELD: (step) => updateField(step, step.patch.field as Field),
};

function subjectOf({ patch: { action }, symbol }: Step): Span | undefined {
  if (!symbol || action === "REPLACE_TEXT") return undefined;
  const isBeside = action === "INSERT_BEFORE" || action === "INSERT_AFTER";
  // No symbol holds this one's start and the character before it, but those around it.
  return isBeside ? { start: symbol.start - 1, end: symbol.start } : symbol;
}

const BEFORE_A_SYMBOL = ["ADD_IMPORT", "INSERT_BEFORE", "docstring", "decorators", "modifiers"];
const AFTER_A_SYMBOL = ["name", "bases", "return_type", "value", "docstring", "INSERT_INTO", "INSERT_AFTER"];

/** Of insertions at one place, those that end what came before go first, innermost first. Then those that begin the next. */
function inStackingOrder(aimed: readonly Aimed[], edits: readonly PlannedEdit[]): PlannedEdit[] {
  const keyOf = (edit: PlannedEdit): [number, number] => {
    const { patch, excerpt } = aimed[edit.patch] as Aimed;
    const what = patch.field ?? patch.action;
    const start = excerpt?.span.start ?? 0;
    const isEnding = patch.action !== "ADD_IMPORT" && start < edit.start && AFTER_A_SYMBOL.includes(what);
    return isEnding ? [-start - 1, AFTER_A_SYMBOL.indexOf(what)] : [0, BEFORE_A_SYMBOL.indexOf(what)];
  };
  return edits.toSorted((a, b) => keyOf(a)[0] - keyOf(b)[0] || keyOf(a)[1] - keyOf(b)[1]);
}
