import { lstatSync, readFileSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join, sep } from "node:path";
import { groupBy } from "../../base/collections.ts";
import { directoryOf, fileNameOf } from "../../base/paths.ts";
import { findExecutable } from "../../base/processes.ts";
import { escapeRegExp, listed } from "../../base/text.ts";
import { asArgument, nearestWith } from "../../syntax/tool-output.ts";
import type {
  MissingTool,
  ScratchPlaces,
  ScratchProject,
  ToolRun,
  Toolchain,
} from "../../model/toolchain.ts";
import { isManifestName, isTestFile } from "./names.ts";
import { failuresIn, readBuild, readTests } from "./tools/output.ts";
import { hostTarget, labelOf, targetFor } from "./tools/platforms.ts";

export const toolchain: Toolchain = { isManifest: isManifestName, redirect, plan, failuresIn, folders: {} };

// Each compiles the standard library anew, the first time.
const MAX_OTHER_TARGETS = 3;
const STEPS = ["typecheck", "lint", "tests"] as const;

/** `use` and `replace` may name the original by its absolute path. */
function redirect({ original, root, files }: ScratchPlaces, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const mention = new RegExp(
    `(?<=^|[\\s"\`])${escapeRegExp(original)}(?=$|[\\s"\`${escapeRegExp(sep)}])`,
    "g",
  );
  for (const path of new Set(["go.work", ...files.filter((file) => isManifestName(fileNameOf(file)))])) {
    const file = join(root, path);
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    const text = readFileSync(file, "utf8");
    if (text.includes(original))
      writeFileSync(
        file,
        text.replace(mention, () => root),
      );
  }
  return { GOTOOLCHAIN: env.GOTOOLCHAIN ?? "local" };
}

function plan(copy: ScratchProject): Promise<(ToolRun | MissingTool)[]> {
  const go = findExecutable(["go"]);
  const modules = modulesReached(copy);
  if (!go || modules.length === 0) {
    const reason = go ? "no go.mod lies above the changed files" : "go is not installed";
    return Promise.resolve(STEPS.map((step) => ({ step, reason })));
  }
  const runs = modules.flatMap((directory): ToolRun[] => [
    // Without -e the compiler stops at ten errors, and old ones could hide a new one.
    {
      step: "typecheck",
      tool: "go build",
      directory,
      argv: [go, "build", "-gcflags=-e", "-o", devNull, "./..."],
      read: readBuild,
    },
    { step: "lint", tool: "go vet", directory, argv: [go, "vet", "./..."], read: readBuild },
    { step: "tests", tool: "go test", directory, argv: [go, "test", "-vet=off", "./..."], read: readTests },
  ]);
  const others = otherTargets(copy, go);
  return Promise.resolve([...runs, ...others]);
}

/** Builds the changed packages again for each platform or tag under which they have further files. */
function otherTargets({ root, files, changed, env }: ScratchProject, go: string): (ToolRun | MissingTool)[] {
  const [known, host] = [new Set(files), hostTarget(env)];
  const folders = new Set(changed.filter(isGo).map(directoryOf));
  const needs = [...new Set([...changed, ...files])]
    .filter((path) => isGo(path) && known.has(path) && folders.has(directoryOf(path)))
    .flatMap((path) => {
      const target = targetFor(path, readFileSync(join(root, path), "utf8"), host);
      const directory = nearestWith(known, path, ["go.mod"]);
      const isBuilt = target ? labelOf(target) === labelOf(host) : !changed.includes(path);
      return isBuilt || directory === undefined ? [] : { path, target, directory };
    });
  const groups = [
    ...groupBy(needs, ({ target, directory }) => `${target && labelOf(target)} ${directory}`).values(),
  ];
  const unbuilt: string[] = [];
  const runs: ToolRun[] = [];
  for (const group of groups) {
    const [{ target, directory }] = group as [(typeof needs)[number]];
    const paths = group.map(({ path }) => path);
    if (!target || runs.length === MAX_OTHER_TARGETS) {
      unbuilt.push(...paths);
      continue;
    }
    // Only vet reads test files without running them.
    const verb = paths.some(isTestFile) ? ["vet"] : ["build", "-gcflags=-e", "-o", devNull];
    const packages = new Set(paths.map((path) => `./${directoryOf(asArgument(directory, path))}`));
    runs.push({
      step: "typecheck",
      tool: `go ${verb[0]} for ${labelOf(target)}`,
      directory,
      argv: [go, ...verb, ...(target.tags.length > 0 ? [`-tags=${target.tags.join(",")}`] : []), ...packages],
      env: { GOOS: target.system, GOARCH: target.architecture },
      read: readBuild,
    });
  }
  const reason = `not built, for their build constraints: ${listed(unbuilt, 5, ", ")}`;
  return unbuilt.length > 0 ? [...runs, { step: "typecheck", reason }] : runs;
}

function isGo(path: string): boolean {
  return path.endsWith(".go") && !/(?:^|\/)(?:testdata|vendor)\//.test(path);
}

/** The modules that hold a changed file, and those that may take code from them on disk. */
function modulesReached({ root, files, changed }: ScratchProject): string[] {
  const known = new Set(files);
  const changedModules = changed.flatMap((path) => nearestWith(known, path, ["go.mod"]) ?? []);
  const workspace = lstatSync(join(root, "go.work"), { throwIfNoEntry: false })?.isFile()
    ? readFileSync(join(root, "go.work"), "utf8").split(/[\s"()]+/)
    : [];
  const users = files
    .filter((path) => fileNameOf(path) === "go.mod" && !/(?:^|\/)(?:testdata|vendor)\//.test(path))
    .map(directoryOf)
    .filter(
      (folder) =>
        workspace.some(
          (word) => word !== "" && join(root, folder) === join(word.startsWith(root) ? "" : root, word),
        ) || /=>\s*"?[./]/.test(readFileSync(join(root, folder, "go.mod"), "utf8")),
    );
  return [...new Set([...changedModules, ...users])];
}
