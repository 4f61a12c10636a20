import { isLookup } from "../base/bundle-loader.ts";
import { listFilesAhead } from "../workspace/git.ts";
import { enclosingWorkTree, findRoot } from "../workspace/root.ts";

/**
 * Lets git list the project while the rest of the CLI loads. Only lookups do, since they wait for no
 * input that the listing could grow old behind. A wrong guess of the root only wastes the work.
 */
export async function listProjectAhead(args: readonly string[]): Promise<void> {
  if (!isLookup(args[0])) return;
  try {
    const flag = args.indexOf("--project");
    const root = findRoot(flag < 0 ? undefined : args[flag + 1], process.cwd());
    if (enclosingWorkTree(root) !== undefined) await listFilesAhead(root);
  } catch {
    // The command meets the same failure, and reports it.
  }
}
