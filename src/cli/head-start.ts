import { isLookup } from "../base/bundle-loader.ts";
import { listFilesAhead } from "../workspace/git.ts";
import { enclosingWorkTree, findRoot } from "../workspace/root.ts";
import { guessProject } from "./arguments.ts";

/**
 * Lets git list the project while the rest of the CLI loads. A wrong guess of the root only wastes
 * the work. A command that waits for input gets no head start, as the listing would grow old meanwhile.
 */
export async function listProjectAhead(args: readonly string[]): Promise<void> {
  const mayWait = args.some((arg) => arg === "-" || arg.startsWith("--evidence"));
  if (!isLookup(args[0]) && (args[0] !== "context" || mayWait)) return;
  try {
    const root = findRoot(guessProject(args), process.cwd());
    if (enclosingWorkTree(root) !== undefined) await listFilesAhead(root);
  } catch {
    // The command meets the same failure, and reports it.
  }
}
