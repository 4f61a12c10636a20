import { CLIENTS } from "./clients.ts";
import { serverAt, wordsOf } from "./registration.ts";
import { inProject } from "./user-files.ts";

/** Whether a client's config in the checkout at `root` starts Pleat with `--project project`. */
export function isPinnedByCheckout(root: string, project: string): boolean {
  return CLIENTS.some((client) =>
    client.projectConfigs?.some((path) =>
      wordsOf(serverAt(inProject(root, path), client) ?? {}).includes(project),
    ),
  );
}
