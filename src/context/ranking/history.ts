import { getOrCreate } from "../../base/collections.ts";
import { readGit } from "../../workspace/git.ts";
import { type Facets, type Query, stemsIn } from "./query.ts";

const MAX_COMMITS = 400;
// A larger commit is a sweep, and says nothing of any one file.
const MAX_FILES = 12;

// A file that was last changed this many commits ago counts as half recent.
const RECENT_COMMITS = 3;
const FIX = /\b(?:fix|bug|handle|correct|avoid|prevent)/i;

export interface FileHistory {
  /** How much the subjects of the commits that changed it resemble the task, as a sum of squares. */
  squaredLikeness: number;
  /** The most that one of them resembles the title. */
  titleLikeness: number;
  /** 1 where the latest commit changed it. */
  readonly recency: number;
  /** The commits that changed it. Each is shared among its files. */
  changes: number;
  /** The same, of those that call themselves fixes. */
  fixes: number;
}

export interface Commit {
  readonly subject: string;
  readonly paths: readonly string[];
}

/** The latest first. Without git, or without commits, there are none. */
export function readLog(root: string, revision = "HEAD"): Commit[] {
  const flags = ["--no-merges", "--no-renames", "--name-only", "--relative", "-z", "--format=%x01%s"];
  const log = readGit(root, ["log", `-${MAX_COMMITS}`, ...flags, revision, "--"])?.toString() ?? "";
  return log
    .split("\x01")
    .slice(1)
    .map((commit) => {
      const [subject = "", ...paths] = commit.replaceAll("\0\n", "\0").split("\0").slice(0, -1);
      return { subject, paths };
    });
}

/** By path. */
export function historyOf(commits: readonly Commit[], { terms }: Query): Map<string, FileHistory> {
  const histories = new Map<string, FileHistory>();
  for (const [age, { subject, paths }] of commits.entries()) {
    if (paths.length > MAX_FILES) continue;
    const shared = [...new Set(stemsIn(subject))].flatMap((stem) => terms.get(stem) ?? []);
    const likenessTo = (facet: keyof Facets): number =>
      shared.reduce((sum, { weights, rarity }) => sum + weights[facet] * rarity, 0) / paths.length ** 0.25;
    for (const path of paths) {
      const history = getOrCreate(histories, path, () => ({
        titleLikeness: 0,
        squaredLikeness: 0,
        recency: 1 / (1 + age / RECENT_COMMITS),
        changes: 0,
        fixes: 0,
      }));
      history.squaredLikeness += likenessTo("all") ** 2;
      history.titleLikeness = Math.max(history.titleLikeness, likenessTo("title"));
      history.changes += 1 / Math.sqrt(paths.length);
      if (FIX.test(subject)) history.fixes += 1 / Math.sqrt(paths.length);
    }
  }
  return histories;
}
