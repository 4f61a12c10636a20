import { readGit } from "../../workspace/git.ts";
import { type Query, stemsIn } from "./query.ts";

/** What the latest commits say about each file. */
export interface History {
  /** How often it changed, the latest changes counting most. */
  readonly churn: ReadonlyMap<string, number>;
  /** How much the subjects of its commits resemble the task. */
  readonly likeness: ReadonlyMap<string, number>;
}

const MAX_COMMITS = 400;
const HALF_LIFE_COMMITS = 50;
// A larger commit is a sweep, and says nothing of any one file.
const MAX_FILES = 12;

/** Reads only what leads up to HEAD. Without git, or without commits, both maps are empty. */
export function readHistory(root: string, { terms }: Query): History {
  const flags = ["--no-merges", "--no-renames", "--name-only", "--relative", "-z", "--format=%x01%s"];
  const log = readGit(root, ["log", `-${MAX_COMMITS}`, ...flags, "HEAD", "--"])?.toString() ?? "";
  const churn = new Map<string, number>();
  const likeness = new Map<string, number>();
  for (const [age, commit] of log.split("\x01").entries()) {
    const [subject = "", ...paths] = commit.split(/\0\n?/).slice(0, -1);
    if (paths.length > MAX_FILES) continue;
    let shared = 0;
    for (const stem of new Set(stemsIn(subject))) {
      const term = terms.get(stem);
      if (term) shared += term.weight * term.rarity;
    }
    for (const path of paths) {
      churn.set(path, (churn.get(path) ?? 0) + 0.5 ** (age / HALF_LIFE_COMMITS) / Math.sqrt(paths.length));
      likeness.set(path, Math.max(likeness.get(path) ?? 0, shared / paths.length ** 0.25));
    }
  }
  return { churn, likeness };
}
