import { CLIENTS } from "./clients.ts";
import { serverIn, wordsOf } from "./registration.ts";
import { inProject, readUserFile } from "./user-files.ts";

/** Whether a client's config in the checkout at `root` starts Pleat with `--project project`. */
export function isPinnedByCheckout(root: string, project: string): boolean {
  return CLIENTS.some((client) => {
    try {
      const entry =
        client.projectConfig && serverIn(readUserFile(inProject(root, client.projectConfig)).text, client);
      return entry ? wordsOf(entry).includes(project) : false;
    } catch {
      // No client was started from a config that cannot be read.
      return false;
    }
  });
}
