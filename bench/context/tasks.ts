import { existsSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parsePatch } from "diff";
import { languageOfPath } from "../../src/languages/registry.ts";
import { isProseOrData } from "../../src/languages/unparsed.ts";
import { readGit } from "../../src/workspace/git.ts";
import { run } from "../support/corpora.ts";

/** One change that was really made, and the words that asked for it. */
export interface Task {
  readonly id: string;
  readonly repository: string;
  /** The git repository that holds `base`. */
  readonly origin: string;
  readonly base: string;
  readonly text: string;
  /** A `report` is an issue's whole text; a `subject` is the first line of a commit's message. */
  readonly kind: "report" | "subject";
  readonly patch: string;
}

/** A task without any of its project's text. */
export interface TaskLabel extends Pick<Task, "id" | "repository" | "kind"> {
  readonly language: string;
}

export interface Hunk {
  readonly path: string;
  /** Its context and removed lines, trimmed, without the blank ones. */
  readonly oldLines: readonly string[];
  /** The numbers of the removed lines, and of the last line with text above each insertion. */
  readonly changedLines: readonly number[];
}

interface TaskRow {
  instance_id: string;
  repo: string;
  base_commit: string;
  problem_statement: string;
  patch: string;
}

const FAMILIES: Readonly<Record<string, string>> = { c: "c, cpp", cpp: "c, cpp", tsx: "typescript" };
const IMPORT_LINE = /^\s*(?:$|import\b|from\s+\S+\s+import\b|(?:[\w.]+ )?"[\w./-]+"$|\}? ?from ["'])/;
const FIX = /\bfix(?:e[sd])?\b/i;
const NOT_ABOUT_CODE =
  /\b(?:typos?|docs?|godoc|comments?|readme|lint\w*|tests?|ci|www|examples?|spelling|grammar)\b/i;
// SWE-bench Lite keeps the fixes that change one file in at most three places. So do we.
const MAX_HUNKS = 3;

/** A file of SWE-bench rows, without those whose commit is not in `clones`, which holds each repository as `owner__name`. */
export function tasksFromFile(file: string, clones: string): Task[] {
  const rows = readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line) => (line.trim() === "" ? [] : (JSON.parse(line) as TaskRow)));
  return rows.flatMap(({ instance_id: id, repo, base_commit: base, problem_statement: text, patch }) => {
    const origin = resolve(clones, repo.replace("/", "__"));
    if (!existsSync(origin) || !readGit(origin, ["cat-file", "-e", base])) return [];
    return { id, repository: basename(origin), origin, base, text, kind: "report", patch };
  });
}

/** The latest fixes of a repository. Each subject is a task, to be done on the commit before. */
export function tasksFromHistory(folder: string, limit: number): Task[] {
  const origin = resolve(folder);
  const repository = basename(origin);
  const git = (...args: string[]): string => run("git", ["-c", "core.quotePath=false", ...args], origin);
  const tasks: Task[] = [];
  for (const line of git("log", "--no-merges", "--min-parents=1", "--format=%H %P %s").split("\n")) {
    const [, commit, base = "", subject = ""] = /^(\S+) (\S+) (.*)/.exec(line) ?? [];
    if (tasks.length >= limit) break;
    if (!commit || !FIX.test(subject) || NOT_ABOUT_CODE.test(subject)) continue;
    const [path, ...others] = git("diff", "--name-only", "--no-renames", base, commit)
      .split("\n")
      .filter((each) => languageOfPath(each)?.isTestFile(each) === false && !isProseOrData(each));
    if (!path || others.length > 0) continue;
    const patch = git("diff", "--no-ext-diff", "--no-color", "--diff-filter=M", base, commit, "--", path);
    const hunks = hunksOf(patch);
    if (hunks.length === 0 || hunks.length > MAX_HUNKS) continue;
    const text = subject.replace(/\s*\(#\d+\)/g, "");
    const id = `${repository}-${commit.slice(0, 10)}`;
    tasks.push({ id, repository, origin, base, text, kind: "subject", patch });
  }
  return tasks;
}

export function labelOf({ id, repository, kind, patch }: Task): TaskLabel {
  const language = hunksOf(patch).flatMap(({ path }) => languageOfPath(path)?.id ?? [])[0] ?? "other";
  return { id, repository, kind, language: FAMILIES[language] ?? language };
}

/** Leaves out the hunks that only change imports. */
export function hunksOf(patch: string): Hunk[] {
  return parsePatch(patch).flatMap(({ oldFileName = "", hunks }) =>
    hunks
      .filter(({ lines }) => lines.some((line) => /^[+-]/.test(line) && !IMPORT_LINE.test(line.slice(1))))
      .map(({ oldStart, lines }) => {
        const changedLines = new Set<number>();
        let next = oldStart;
        let lastCode = oldStart;
        for (const line of lines) {
          if (/^[ -]\s*\S/.test(line)) lastCode = next;
          if (/^[+-]\s*\S/.test(line)) changedLines.add(lastCode);
          if (/^[ -]/.test(line)) next++;
        }
        const oldLines = lines.flatMap((line) => (/^[ -]/.test(line) && line.slice(1).trim()) || []);
        return { path: oldFileName.replace(/^a\//, ""), oldLines, changedLines: [...changedLines] };
      }),
  );
}
