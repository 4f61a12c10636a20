import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { DefinitionOracle } from "./oracle.ts";

export const goDefinitions: DefinitionOracle = (root, paths) => {
  const program = fileURLToPath(new URL("go.go", import.meta.url));
  const output = execFileSync("go", ["run", program, root], {
    input: paths.join("\n"),
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  return Promise.resolve(JSON.parse(output) as Awaited<ReturnType<DefinitionOracle>>);
};
