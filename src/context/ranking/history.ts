import { readGit } from "../../workspace/git.ts";
import { type Query, stemsIn } from "./query.ts";

const MAX_COMMITS = 400;
// A larger commit is a sweep, and says nothing of any one file.
const MAX_FILES = 12;

/**
 * By path: how much the subject of a commit that changed it resembles the task. It reads only what leads
 * up to HEAD. Without git, or without commits, it is empty.
 */
export function readHistory(root: string, { terms }: Query): Map<string, number> {
  const flags = ["--no-merges", "--no-renames", "--name-only", "--relative", "-z", "--format=%x01%s"];
  const log = readGit(root, ["log", `-${MAX_COMMITS}`, ...flags, "HEAD", "--"])?.toString() ?? "";
  const likeness = new Map<string, number>();
  for (const commit of log.split("\x01")) {
    const [subject = "", ...paths] = commit.replaceAll("\0\n", "\0").split("\0").slice(0, -1);
    if (paths.length > MAX_FILES) continue;
    const shared = [...new Set(stemsIn(subject))].flatMap((stem) => terms.get(stem) ?? []);
    const score = shared.reduce((sum, { weight, rarity }) => sum + weight * rarity, 0) / paths.length ** 0.25;
    for (const path of paths) likeness.set(path, Math.max(likeness.get(path) ?? 0, score));
  }
  return likeness;
}
