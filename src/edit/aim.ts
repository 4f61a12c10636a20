// What a patch's target is, and whether a patch may be aimed at it at all.
import { join, resolve } from "node:path";
import { PleatError } from "../base/errors.ts";
import { lstatIfPresent } from "../base/files.ts";
import { ancestorsOf, isWithin } from "../base/paths.ts";
import { contains } from "../base/positions.ts";
import type { IndexView } from "../index/view.ts";
import { type Excerpt, excerptOf } from "../read/excerpt.ts";
import { filesMatching } from "../read/file-selection.ts";
import { projectPath } from "../read/paths.ts";
import { type Target, resolveTarget } from "../read/targets.ts";
import { containedPath, relativeToRoot } from "../workspace/containment.ts";
import { restrictedBy } from "../workspace/patterns.ts";
import { overlapError } from "./file-change.ts";
import { requireShowable } from "./guards/grounding.ts";
import { foldedPath, requireUnprotected } from "./guards/paths.ts";
import { protectionError } from "./guards/protections.ts";
import type { OpenFile } from "./open-file.ts";
import { type Action, type Patch, isSweep, requireArguments } from "./patch.ts";

/** A patch with what its target turned out to be. A new file, a folder and a glob have no excerpt. */
export interface Aimed {
  readonly patch: Patch;
  readonly path: string;
  readonly excerpt: Excerpt | undefined;
  /** The files of a folder or a glob. */
  readonly paths?: readonly string[];
}

const MAY_AIM_AT_FROZEN: ReadonlySet<Action> = new Set(["INSERT_BEFORE", "INSERT_AFTER", "ADD_IMPORT"]);

export async function aim(
  view: IndexView,
  patch: Patch,
  cwd: string | undefined,
  open: (path: string) => Promise<OpenFile>,
): Promise<Aimed> {
  requireArguments(patch);
  const { action, target_node: given } = patch;
  if (action === "CREATE_FILE") return { patch, path: newPath(view, given.trim(), cwd), excerpt: undefined };
  const many = isSweep(patch) || action === "MOVE" ? aimAtMany(view, patch, cwd) : undefined;
  if (many) return many;
  const found = targetOf(view, given, cwd);
  const { path } = found;
  requireUnprotected(view.root, path);
  if (action === "DELETE_FILE") {
    if (found.is !== "file")
      throw new PleatError("INVALID_INPUT", `${given} is not a file. Give a path, or use DELETE_NODE.`);
    if (
      [view.root, cwd ?? view.root].some((base) =>
        lstatIfPresent(resolve(base, given.trim()))?.isSymbolicLink(),
      )
    )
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

/** Undefined where the target is not a folder or a glob. A symbol of a folder's name needs `path#name`. */
function aimAtMany(view: IndexView, patch: Patch, cwd: string | undefined): Aimed | undefined {
  const given = patch.target_node.trim();
  if (given === "") return undefined;
  const path = projectPath(view, given, cwd);
  const isInFile = view.files.get(path) ?? view.files.get(path.replace(/#.*|:[\d:-]+$/, ""));
  const isGlob = !isInFile && patch.action !== "MOVE" && /[*?{[]|^!/.test(given);
  if (!isGlob && !view.files.hasDirectory(path)) return undefined;
  requireUnprotected(view.root, path);
  if (patch.based_on_content_hash)
    throw new PleatError("INVALID_INPUT", `${given} is many files, and has no hash. Leave the hash out.`);
  const paths = filesMatching(view, [given], cwd).map((file) => file.path);
  return { patch, path: path || ".", excerpt: undefined, paths };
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

// Node can create some of these, but then git and Explorer can neither open nor delete them.
const RESERVED_ON_WINDOWS = /[<>:"|?*]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?:[./]|$)/i;

/** The project path that a new file would have. Throws where no file may be created there. */
export function newPath(view: IndexView, given: string, cwd: string | undefined): string {
  const isFromCwd =
    cwd !== undefined && /^\.\.?[\\/]/.test(given) && relativeToRoot(view.root, cwd) !== undefined;
  const path = containedPath(view.root, given, isFromCwd ? cwd : view.root);
  if (path === "" || /[\\/]$|\p{Cc}/u.test(given))
    throw new PleatError(
      "INVALID_INPUT",
      `${JSON.stringify(given)} is not a file's path. Give one, as in src/new.ts.`,
    );
  requireUnprotected(view.root, path);
  if (process.platform === "win32" && RESERVED_ON_WINDOWS.test(path))
    throw new PleatError(
      "INVALID_INPUT",
      `Windows reserves the name ${path}, or a part of it. Choose another.`,
    );
  if (restrictedBy(view.config)(path))
    throw new PleatError(
      "ACCESS_RESTRICTED",
      `${path} is restricted by restrictPatterns. Do not retry; ask the user about it.`,
    );
  requireVacant(view.root, path);
  return path;
}

/** Asks the disk, as ignored files are not in the index. */
export function requireVacant(root: string, path: string): void {
  if (lstatIfPresent(join(root, path)))
    throw new PleatError("FILE_EXISTS", `${path} exists. Change it with REPLACE_TEXT or REPLACE_NODE.`);
  const blocker = ancestorsOf(path).find(
    (folder) => lstatIfPresent(join(root, folder))?.isDirectory() === false,
  );
  if (blocker)
    throw new PleatError(
      "FILE_EXISTS",
      `${blocker} is a file, so it cannot hold ${path}. Choose another path.`,
    );
}

/** A file that is created or deleted can have no other patch, under any spelling of its path. */
export function requireSeparateFiles(aimed: readonly Aimed[]): void {
  for (const [index, { patch, path }] of aimed.entries()) {
    if (patch.action !== "CREATE_FILE" && patch.action !== "DELETE_FILE") continue;
    const other = aimed.findIndex(
      (each, at) =>
        at !== index &&
        (each.path === path ||
          (each.patch.action === "CREATE_FILE" &&
            isWithin(foldedPath(path), foldedPath(each.path)) &&
            patch.action === "CREATE_FILE")),
    );
    if (other >= 0) throw overlapError(path, index, other);
  }
}
