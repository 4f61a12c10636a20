import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { DefinitionOracle } from "./oracle.ts";

/** Definitions as Python's `ast` module sees them. */
export const pythonDefinitions: DefinitionOracle = async (root, paths) =>
  JSON.parse(
    execFileSync("python3", ["-I", fileURLToPath(new URL("python.py", import.meta.url))], {
      cwd: root,
      input: JSON.stringify(paths),
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    }),
  );
