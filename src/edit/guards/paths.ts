import { accessSync, constants, lstatSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { PleatError, systemCodeOf } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import { containedPath, relativeToRoot } from "../../workspace/containment.ts";

/** Version control, our own state, and the files through which an agent could widen its own permissions. */
const PROTECTED = [
  ".git",
  ".hg",
  ".svn",
  ".pleat",
  ".salc",
  ".claude",
  ".claude.json",
  ".mcp.json",
  ".codex",
  ".gemini",
  ".continue",
  ".opencode",
  "opencode.json",
  "opencode.jsonc",
  ".aider.conf.yml",
  ".cursor/mcp.json",
  ".cursor/hooks.json",
  ".cursor/cli.json",
  ".vscode/mcp.json",
  ".vscode/settings.json",
  ".zed/settings.json",
  ".windsurf/hooks.json",
  ".windsurf/mcp.json",
  ".roo/mcp.json",
  ".kiro/settings",
  ".kiro/hooks",
  ".clinerules/hooks",
  ".amazonq/mcp.json",
  ".github/hooks",
  ".github/mcp.json",
  ".copilot",
  ".agents/mcp_config.json",
  ".devin/mcp_config.json",
  ".agents/hooks.json",
  ".devin/config.json",
  ".devin/hooks.v1.json",
  ".amp/plugins",
  ".amp/settings.json",
  ".amp/settings.jsonc",
  ".junie/mcp",
  ".cline/data",
  ".codeium",
  ".hermes",
  ".config/goose",
  ".config/opencode",
  ".config/amp",
  ".config/zed/settings.json",
];

/** One spelling for all that Windows or macOS take to be the same path. */
export function foldedPath(path: string): string {
  return path
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .split(/[\\/]/)
    .map((name) => name.replace(/[:#].*|(?<=[^. ])[. ]+$/g, "").replace(/^(git|pleat|claude)~\d$/, ".$1"))
    .join("/");
}

/** Takes a project path, or a target that begins with one. */
export function isProtectedPath(root: string, path: string): boolean {
  const folded = foldedPath(path);
  return PROTECTED.some((each) => {
    const real = linkedPath(root, each);
    return `/${folded}/`.includes(`/${each}/`) || (real !== undefined && isWithin(foldedPath(real), folded));
  });
}

export function requireUnprotected(root: string, path: string): void {
  if (isProtectedPath(root, path)) {
    throw new PleatError(
      "PROTECTED_PATH",
      `${path} belongs to version control, Pleat or an agent's settings. Ask the user to change it.`,
    );
  }
}

/** Where a protected path that is a symlink leads. */
function linkedPath(root: string, path: string): string | undefined {
  try {
    const absolute = join(root, path);
    if (!lstatSync(absolute, { throwIfNoEntry: false })) return undefined;
    return relativeToRoot(root, realpathSync.native(absolute)) || undefined;
  } catch (error) {
    // A broken link leads to nothing that could be protected.
    if (systemCodeOf(error) === undefined) throw error;
    return undefined;
  }
}

/** Holds for every path that is written, restored or removed: it is itself, inside the root, and not protected. */
export function requireOwnPath(root: string, path: string): void {
  if (path === "" || foldedPath(containedPath(root, path)) !== foldedPath(path)) {
    throw new PleatError(
      "PATH_OUTSIDE_REPOSITORY",
      `${path} now leads elsewhere, through a symlink. Use the path that it leads to.`,
    );
  }
  requireUnprotected(root, path);
}

/** A rename would replace a read-only file without complaint, which is not what its owner meant. */
export function requireWritable(root: string, path: string, mode: number): void {
  try {
    accessSync(join(root, path), constants.W_OK);
    if (mode & 0o222) return;
  } catch (error) {
    if (!["EACCES", "EPERM", "EROFS"].includes(systemCodeOf(error) ?? "")) throw error;
  }
  throw new PleatError("IO_ERROR", `${path} is read-only. Make it writable first.`);
}
