import { existsSync } from "node:fs";
import { join } from "node:path";
import { ancestorsOf, childPath } from "../../../base/paths.ts";

export const INTERPRETERS = process.platform === "win32" ? ["python", "python3"] : ["python3", "python"];

/** Where the programs of the project's virtual environment are, or else those of the active one. */
export function programFolders(root: string, directory: string): string[] {
  const own = ancestorsOf(childPath(directory, "_")).flatMap((folder) =>
    [".venv", "venv", "env"].map((name) => join(root, folder, name)),
  );
  const environment = [...own, process.env.VIRTUAL_ENV].find(
    (folder) => folder && existsSync(join(folder, "pyvenv.cfg")),
  );
  return environment ? [join(environment, "bin"), join(environment, "Scripts")] : [];
}
