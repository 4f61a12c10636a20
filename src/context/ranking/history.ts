import { getOrCreate } from "../../base/collections.ts";
import { readGit } from "../../workspace/git.ts";
import { type Query, stemsIn } from "./query.ts";

const MAX_COMMITS = 400;
// A larger commit is a sweep, and says nothing of any one file.
const MAX_FILES = 12;

// A file that was last changed this many commits ago counts as half recent.
const RECENT_COMMITS = 3;

export interface FileHistory {
  /** How much the subject of a commit that changed it resembles the task. */
  likeness: number;
  /** 1 where the latest commit changed it. */
  readonly recency: number;
}

/** By path. It reads only what leads up to HEAD. Without git, or without commits, it is empty. */
export function readHistory(root: string, { terms }: Query): Map<string, FileHistory> {
  const flags = ["--no-merges", "--no-renames", "--name-only", "--relative", "-z", "--format=%x01%s"];
  const log = readGit(root, ["log", `-${MAX_COMMITS}`, ...flags, "HEAD", "--"])?.toString() ?? "";
  const histories = new Map<string, FileHistory>();
  for (const [age, commit] of log.split("\x01").slice(1).entries()) {
    const [subject = "", ...paths] = commit.replaceAll("\0\n", "\0").split("\0").slice(0, -1);
    if (paths.length > MAX_FILES) continue;
    const shared = [...new Set(stemsIn(subject))].flatMap((stem) => terms.get(stem) ?? []);
    const score = shared.reduce((sum, { weight, rarity }) => sum + weight * rarity, 0) / paths.length ** 0.25;
    for (const path of paths) {
      const history = getOrCreate(histories, path, () => ({
        likeness: 0,
        recency: 1 / (1 + age / RECENT_COMMITS),
      }));
      history.likeness = Math.max(history.likeness, score);
    }
  }
  return histories;
}
