import type { IndexView } from "../index/view.ts";
import { languageOfPath } from "../languages/registry.ts";
import type { GuardedDisk } from "../libraries/disk.ts";
import { ProjectState } from "../libraries/project-state.ts";
import { changedFiles } from "../read/changed-files.ts";
import type { Base } from "../workspace/git-objects.ts";
import { dependencyListsOf } from "./dependencies.ts";
import { holdsCode } from "./files.ts";
import type { CheckReport } from "./findings.ts";
import { checkChange } from "./introduced.ts";

/** What differs from the base is checked. Where there is no commit, all of the project is new. */
export async function checkSince(view: IndexView, disk: GuardedDisk, base: Base): Promise<CheckReport> {
  const changes = changedFiles(view, base, await mattersToCheck(view));
  const [before, after] = [await ProjectState.of(view, disk, changes), await ProjectState.of(view, disk)];
  return checkChange(
    before,
    after,
    changes.map(({ path }) => path),
  );
}

/** Code, and the files that say what its imports mean. */
export async function mattersToCheck({ files }: IndexView): Promise<(path: string) => boolean> {
  const dependencyLanguageOf = await dependencyListsOf(files);
  return (path) => {
    const file = files.get(path);
    return (
      (languageOfPath(path) ?? dependencyLanguageOf(path)) !== undefined ||
      (file !== undefined && holdsCode(file))
    );
  };
}
