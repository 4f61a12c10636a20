import { existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync, appendFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Project, openProject } from "../../dist/index.js";
import { run } from "../support/corpora.ts";

export type Git = (...args: string[]) => string;

export function gitIn(folder: string): Git {
  const settings = ["user.name=bench", "user.email=bench@example.invalid", "commit.gpgsign=false"];
  return (...args) => run("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], folder);
}

/** Lends a clone of the checkout's HEAD, which shares its installed packages. */
export async function withClone<T>(
  origin: string,
  work: (pleat: Project, git: Git) => Promise<T>,
): Promise<T> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "pleat-review-")));
  run("git", ["clone", "--quiet", "--shared", origin, root]);
  const installed = resolve(origin, "node_modules");
  if (existsSync(installed)) symlinkSync(installed, join(root, "node_modules"), "junction");
  appendFileSync(join(root, ".git/info/exclude"), "node_modules\n");
  const pleat = openProject({ root });
  try {
    return await work(pleat, gitIn(root));
  } finally {
    await pleat.close();
    rmSync(root, { recursive: true, force: true });
  }
}

// The benchmark's own idea of a test, apart from Pleat's.
export const TEST_CASES = /(?:^|\/)test_[^/]*\.py$|_test\.(?:py|go)$|\.(?:test|spec)\.[jt]sx?$|Tests?\.java$/;
export const TEST_MATERIAL = /(?:^|\/)(?:tests?|__tests__|testdata|runtime[-_]tests)\//;

export function isSource(path: string): boolean {
  const isAside = /(?:^|\/)(?:docs?|examples?|bench\w*|scripts|misc)\/|\.d\.ts$|\.config\.|setup\.py$/.test(
    path,
  );
  return (
    /\.(?:py|tsx?|go|java)$/.test(path) && !TEST_CASES.test(path) && !TEST_MATERIAL.test(path) && !isAside
  );
}
