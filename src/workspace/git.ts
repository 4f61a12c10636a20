import { type CommonSpawnOptions, spawn, spawnSync } from "node:child_process";

// A repository's own config can name programs for git to run. These switch off the ones that reading
// can reach. Clean filters cannot be switched off, so never run `status` or `diff` on the work tree.
const SAFE_SETTINGS = ["core.fsmonitor=false", "protocol.allow=never", "log.showSignature=false"];

// Inside a git hook these point at the hook's repository, whatever directory we ask about.
const REDIRECTIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;

/** What every call asks: the project's files, and whether git tracks any of our state. */
export const LIST_FILES = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
export const LIST_TRACKED_STATE = ["ls-files", "-z", "--", ".pleat"];

const MAX_OUTPUT_BYTES = 2 ** 30;

/** By command line. Each serves one call of `readGit`. */
const readAhead = new Map<string, Buffer>();

/** Runs a git command that only reads. Undefined means no git, no repository, or no such object. */
export function readGit(root: string, args: readonly string[], input?: string): Buffer | undefined {
  const command = commandOf(root, args);
  const key = command.join("\0");
  const early = readAhead.get(key);
  if (readAhead.delete(key)) return early;
  const { status, stdout } = spawnSync("git", command, { ...options(), input, maxBuffer: MAX_OUTPUT_BYTES });
  return status === 0 ? stdout : undefined;
}

/**
 * Runs a command beside this thread's own work, for the next `readGit` of it. That must follow at once,
 * within the same call. A failure is left for `readGit` to meet.
 */
export function readGitAhead(root: string, args: readonly string[]): Promise<void> {
  const command = commandOf(root, args);
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const child = spawn("git", command, { ...options(), stdio: ["ignore", "pipe", "ignore"] });
    child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
    child.on("error", () => resolve());
    child.on("close", (status) => {
      if (status === 0) readAhead.set(command.join("\0"), Buffer.concat(chunks));
      resolve();
    });
  });
}

function commandOf(root: string, args: readonly string[]): string[] {
  return ["-C", root, "--no-pager", ...SAFE_SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
}

function options(): CommonSpawnOptions {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTIONS.test(name));
  return {
    env: {
      ...Object.fromEntries(inherited),
      GIT_OPTIONAL_LOCKS: "0",
      GIT_NO_LAZY_FETCH: "1",
      GIT_ALLOW_PROTOCOL: "",
      GIT_LITERAL_PATHSPECS: "1",
    },
    timeout: 120_000,
    windowsHide: true,
  };
}

/** The entries of a command that was given `-z`. */
export function readGitList(root: string, args: readonly string[]): string[] | undefined {
  return readGit(root, args)?.toString().split("\0").slice(0, -1);
}

export function firstCommit(root: string): string | undefined {
  const roots = readGit(root, ["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"]);
  return roots?.toString().trim() || undefined;
}
