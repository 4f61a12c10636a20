import { type CommonSpawnOptions, spawnSync } from "node:child_process";
import { parse } from "node:path";
import { enclosingWorkTree } from "./root.ts";

// A repository's own config can name programs for git to run. These switch off the ones that reading
// can reach. Clean filters cannot be switched off, so never run `status` or `diff` on the work tree.
const SAFE_SETTINGS = ["core.fsmonitor=false", "protocol.allow=never", "log.showSignature=false"];

// Inside a git hook these point at the hook's repository, whatever directory we ask about.
const REDIRECTIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;

const TIMEOUT_MILLISECONDS = 120_000;

const LIST_FILES = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];

/** Runs a git command that only reads. Undefined means no git, no repository, or no such object. */
export function readGit(root: string, args: readonly string[], input?: string): Buffer | undefined {
  const { status, stdout } = spawnSync("git", commandOf(root, args), {
    ...options(),
    input,
    maxBuffer: 2 ** 30,
  });
  return status === 0 ? stdout : undefined;
}

/** Why git will not read the repository at `root`, as when another user owns it. */
export function gitRefusal(root: string): string | undefined {
  if (enclosingWorkTree(root) === undefined) return undefined;
  const { status, stderr, error } = spawnSync("git", commandOf(root, ["rev-parse", "--git-dir"]), options());
  if (status === 0) return undefined;
  if (error) return `Git could not be started (${error.message}). Install it.`;
  const said = stderr
    .toString()
    .replace(/^fatal: /, "")
    .replace(/\s+/g, " ")
    .trim();
  return `Git refuses this repository: ${said}`;
}

/** The files that git tracks or does not ignore. */
export function listFiles(root: string): string[] | undefined {
  return readGitList(root, LIST_FILES);
}

/** The files under a folder that git tracks. */
export function trackedFiles(root: string, folder: string): string[] | undefined {
  return readGitList(root, ["ls-files", "-z", "--", folder]);
}

function commandOf(root: string, args: readonly string[]): string[] {
  return ["-C", root, "--no-pager", ...SAFE_SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
}

function options(): CommonSpawnOptions {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTIONS.test(name));
  return {
    // Windows looks for a program in the working directory first, and a checkout may hold a git.exe.
    cwd: parse(process.execPath).root,
    env: {
      ...Object.fromEntries(inherited),
      GIT_OPTIONAL_LOCKS: "0",
      GIT_NO_LAZY_FETCH: "1",
      GIT_ALLOW_PROTOCOL: "",
      GIT_LITERAL_PATHSPECS: "1",
    },
    timeout: TIMEOUT_MILLISECONDS,
    windowsHide: true,
  };
}

/** The entries of a command that was given `-z`. */
export function readGitList(root: string, args: readonly string[]): string[] | undefined {
  const output = readGit(root, args);
  return output && entriesOf(output);
}

function entriesOf(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}

export function firstCommit(root: string): string | undefined {
  const roots = readGit(root, ["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"]);
  return roots?.toString().trim() || undefined;
}
