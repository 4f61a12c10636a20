import { dirname, join } from "node:path";
import { groupBy } from "../../base/collections.ts";
import { ancestorsOf, childPath } from "../../base/paths.ts";
import { findExecutable } from "../../base/processes.ts";
import { asArgument, nearestWith } from "../../syntax/tool-output.ts";
import type { MissingTool, ScratchProject, ToolRun, Toolchain } from "../../model/toolchain.ts";
import { asObject } from "./modules/manifests.ts";
import { CODE_EXTENSION } from "./modules/source-files.ts";
import { compilerFailures, eslintFailures, oxlintFailures, readTests, testFailures } from "./tools/output.ts";
import { packagesReached, readSettings } from "./tools/packages.ts";
import { snippets } from "./tools/snippets.ts";

export const toolchain: Toolchain = {
  isManifest: (fileName) => fileName === "package.json" || fileName === "tsconfig.json",
  // Links between workspaces are pointed at the copy as it is made.
  redirect: () => ({
    npm_config_update_notifier: "false",
    // Before a script, pnpm 11 installs what it finds out of date, and so runs `prepare`.
    pnpm_config_verify_deps_before_run: "false",
    COREPACK_ENABLE_NETWORK: "0",
    COREPACK_ENABLE_AUTO_PIN: "0",
  }),
  plan,
  snippets,
  failuresIn: (output) =>
    [compilerFailures, eslintFailures, oxlintFailures, testFailures].flatMap((find) => find(output)),
  folders: {
    dependencies: ["node_modules"],
    caches: [".turbo", ".parcel-cache", ".vite", ".vite-temp", ".next"],
  },
};

type Planned = ToolRun | MissingTool;

const LINTERS = [
  {
    tool: "eslint",
    configs: [
      ...["js", "mjs", "cjs", "ts", "mts", "cts"].map((extension) => `eslint.config.${extension}`),
      ...["", ".js", ".cjs", ".json", ".yml", ".yaml"].map((extension) => `.eslintrc${extension}`),
    ],
    options: ["--format", "stylish", "--no-color"],
    find: eslintFailures,
  },
  { tool: "oxlint", configs: [".oxlintrc.json"], options: ["--format", "unix"], find: oxlintFailures },
];

const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn" };

function plan(copy: ScratchProject): Promise<Planned[]> {
  const files = new Set(copy.files);
  const packages = [...packagesReached(copy).keys()].map((folder) => childPath(folder, "package.json"));
  const orMissing = (runs: Planned[], step: Planned["step"], reason: string): Planned[] =>
    runs.length > 0 ? runs : [{ step, reason }];
  return Promise.resolve([
    ...orMissing(lint(copy, files), "lint", "no ESLint or Oxlint config covers the change"),
    ...orMissing(typecheck(copy, files, packages), "typecheck", "no tsconfig.json covers the change"),
    ...orMissing(tests(copy, files, packages), "tests", "no package.json has a test script"),
  ]);
}

function findTool({ root }: ScratchProject, directory: string, name: string): string | undefined {
  const folders: string[] = [];
  for (let folder = join(root, directory); dirname(folder) !== folder; folder = dirname(folder))
    folders.push(join(folder, "node_modules", ".bin"));
  return findExecutable([name], folders);
}

function lint(copy: ScratchProject, files: ReadonlySet<string>): Planned[] {
  const sources = copy.changed.filter((path) => CODE_EXTENSION.test(path) && files.has(path));
  return LINTERS.flatMap(({ tool, configs, options, find }) =>
    [...groupBy(sources, (path) => nearestWith(files, path, configs))].flatMap(
      ([directory, paths]): Planned[] => {
        if (directory === undefined) return [];
        const program = findTool(copy, directory, tool);
        if (!program) return [{ step: "lint", reason: `${tool} is not installed` }];
        const read: ToolRun["read"] = (output) => ({
          failures: find(output),
          inconclusive:
            output.match(/warning +File ignored/g)?.length === paths.length
              ? "its config ignores the changed files"
              : undefined,
        });
        return [
          {
            step: "lint",
            tool,
            directory,
            argv: [program, ...options, ...paths.map((path) => asArgument(directory, path))],
            read,
          },
        ];
      },
    ),
  );
}

function typecheck(copy: ScratchProject, files: ReadonlySet<string>, packages: readonly string[]): Planned[] {
  const homeOf = (path: string): string | undefined => nearestWith(files, path, ["tsconfig.json"]);
  return [...new Set([...copy.changed, ...packages].flatMap((path) => homeOf(path) ?? []))].map(
    (directory) => {
      const tsc = findTool(copy, directory, "tsc");
      if (!tsc) return { step: "typecheck", reason: "tsc is not installed" };
      // Without --build, a config that only lists references checks nothing.
      const { references } = readSettings(copy.root, childPath(directory, "tsconfig.json"));
      const mode = Array.isArray(references) && references.length > 0 ? ["--build", "--force"] : ["--noEmit"];
      const sources = copy.changed.filter((path) => CODE_EXTENSION.test(path) && homeOf(path) === directory);
      const isOnlyEdited = sources.length > 0 && sources.every((path) => files.has(path));
      return {
        step: "typecheck",
        tool: "tsc",
        directory,
        argv: [tsc, ...mode, "--pretty", "false", "--listFiles"],
        read(output) {
          const listed = new Set(output.split("\n"));
          if (isOnlyEdited && !sources.some((path) => listed.has(path)))
            return {
              failures: compilerFailures(output),
              inconclusive: "tsconfig.json leaves the changed files out",
            };
          // Errors of syntax (the 1000s, up to the checker's own) and of options stop it before it checks types.
          const isBlocked =
            /^error TS|\.json\(\d+,\d+\): error|error TS1(?:0[0-2]\d|1[0-3]\d|160|161|434):/m.test(output);
          return {
            failures: compilerFailures(output),
            inconclusive: isBlocked ? "an error stops tsc before it checks types" : undefined,
          };
        },
      };
    },
  );
}

/** Each package's own script; for one that has none, the script of a package around it. */
function tests(copy: ScratchProject, files: ReadonlySet<string>, packages: readonly string[]): Planned[] {
  const hasScript = (folder: string): boolean => {
    const path = childPath(folder, "package.json");
    const script = files.has(path) && asObject(readSettings(copy.root, path).scripts)?.test;
    return typeof script === "string" && script.trim() !== "" && !script.includes("no test specified");
  };
  return [...new Set(packages.flatMap((path) => ancestorsOf(path).find(hasScript) ?? []))].map(
    (directory) => {
      const preferred = Object.entries(LOCKFILES).find(
        ([name]) => nearestWith(files, childPath(directory, name), [name]) !== undefined,
      )?.[1];
      const tool = preferred && findExecutable([preferred]) ? preferred : "npm";
      const program = findExecutable([tool]);
      if (!program) return { step: "tests", reason: "npm is not installed" };
      return {
        step: "tests",
        tool: `${tool} test`,
        directory,
        argv: [program, "run", "test"],
        read: readTests,
      };
    },
  );
}
