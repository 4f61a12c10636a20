import { directoryOf } from "../../../base/paths.ts";
import type { TestRules } from "../../../model/testing.ts";
import { asArgument, nearestWith, testedPackages } from "../../../syntax/tool-output.ts";
import { isManifestName, isTestFile } from "../names.ts";
import { readTests, testFailures } from "./output.ts";

export const testRules: TestRules = {
  holdsTests: isTestFile,
  isSettings: (fileName) => isManifestName(fileName) || fileName === "go.sum",
  implicitNames: /^(?:init|TestMain|_)$/,
  dynamicUse: /\b(?:Method|Field)ByName\(|\/\/go:linkname/,
  commands: ({ files }, selected) =>
    testedPackages(selected, (path) => nearestWith(files, path, ["go.mod"])).map(
      ({ directory, paths, ...tested }) => {
        const packages = new Set(
          tested.selected.map((path) => `./${directoryOf(asArgument(directory, path))}`),
        );
        const chosen = paths.length > 0 || packages.size === 1 ? packages : ["./..."];
        return { tool: "go test", directory, argv: ["go", "test", ...chosen], read: readTests };
      },
    ),
  failuresIn: testFailures,
};
