import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PleatError } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import { requireUnprotected } from "../../edit/guards/paths.ts";
import { loadConfig } from "../../workspace/config.ts";
import { relativeToRoot } from "../../workspace/containment.ts";
import { discoverFiles } from "../../workspace/discovery.ts";
import { restrictedBy } from "../../workspace/patterns.ts";

export { relativeToRoot };
export { enclosingWorkTree } from "../../workspace/root.ts";

/**
 * A caller who may choose a root must not shed a guard by choosing one below the rule that sets it.
 * `allowed` is the folder that the user opened to such callers, and holds `root`.
 */
export function requireGuardsKept(root: string, allowed: string): void {
  requireUnprotected(allowed, relativeToRoot(allowed, root) ?? "");
  for (let above = root; !existsSync(join(above, ".git")) && dirname(above) !== above;) {
    above = dirname(above);
    const config = loadConfig(above);
    const isRestricted = restrictedBy(config);
    const folder = relativeToRoot(above, root) ?? "";
    const isRestrictedAnyway = restrictedBy({ ...loadConfig(root), restrictions: [] });
    const isExposed = (path: string): boolean =>
      isWithin(folder, path) && isRestricted(path) && !isRestrictedAnyway(path.slice(folder.length + 1));
    const exposes =
      (isRestricted(`${folder}/`) && relativeToRoot(allowed, above) !== undefined) ||
      (config.restrictPatterns.length > 0 &&
        [...discoverFiles(above, { ...config, ignorePatterns: [] }).keys()].some(isExposed));
    if (exposes)
      throw new PleatError(
        "ACCESS_RESTRICTED",
        `${root} holds files that the restrictPatterns of ${above} hide. Open that project instead.`,
      );
  }
}
