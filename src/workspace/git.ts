import { spawnSync } from "node:child_process";

// A repository's own config can name programs for git to run. These switch off the ones that reading
// can reach. Clean filters cannot be switched off, so never run `status` or `diff` on the work tree.
const SAFE_SETTINGS = ["core.fsmonitor=false", "protocol.allow=never", "log.showSignature=false"];

// Inside a git hook these point at the hook's repository, whatever directory we ask about.
const REDIRECTIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;

/** Runs a git command that only reads. Undefined means no git, no repository, or no such object. */
export function readGit(root: string, args: readonly string[], input?: string): Buffer | undefined {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTIONS.test(name));
  const settings = SAFE_SETTINGS.flatMap((setting) => ["-c", setting]);
  const { status, stdout } = spawnSync("git", ["-C", root, "--no-pager", ...settings, ...args], {
    input,
    env: {
      ...Object.fromEntries(inherited),
      GIT_OPTIONAL_LOCKS: "0",
      GIT_NO_LAZY_FETCH: "1",
      GIT_ALLOW_PROTOCOL: "",
      GIT_LITERAL_PATHSPECS: "1",
    },
    maxBuffer: 2 ** 30,
    timeout: 120_000,
    windowsHide: true,
  });
  return status === 0 ? stdout : undefined;
}

/** The entries of a command that was given `-z`. */
export function readGitList(root: string, args: readonly string[]): string[] | undefined {
  return readGit(root, args)?.toString().split("\0").slice(0, -1);
}

export function firstCommit(root: string): string | undefined {
  const roots = readGit(root, ["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"]);
  return roots?.toString().trim() || undefined;
}
