import { ancestorsOf, childPath } from "../../../base/paths.ts";
import { parse } from "jsonc-parser";
import { escapeRegExp } from "../../../base/text.ts";
import type { TestCommand, TestRules, TestedProject } from "../../../model/testing.ts";
import { type TestedPackage, asArgument, nearestWith, testedPackages } from "../../../syntax/tool-output.ts";
import { type JsonObject, asObject } from "../modules/manifests.ts";
import { readTests, testFailures } from "./output.ts";

const RUNNERS = {
  vitest: { script: /\bvitest\b/, import: /["']vitest["']/ },
  jest: { script: /\bjest\b/, import: /["']@jest\/globals["']/ },
  mocha: { script: /\b_?mocha\b/, import: /["']mocha["']/ },
  node: { script: /\b(?:node|tsx)\b[^&;|]* --test\b/, import: /["']node:test["']/ },
};
type Runner = keyof typeof RUNNERS;

const NAMED_AS_TESTS = /[._-](?:test|spec)\.\w+$/;
const SETTINGS =
  /^(?:package(?:-lock)?\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|[tj]sconfig.*\.json|(?:vite(?:st)?|jest|babel)\.(?:config|workspace|setup)\..*|\.(?:babelrc|swcrc|mocharc).*)$/;
/** The options of a test script without which its files would not load. */
const NEEDED_OPTION =
  /(?<=\s)(?:(?:--config|-c|--env|--environment|--import|--require|-r|--loader|--ui|--env-file|--conditions)[= ][\w@./-]+|--experimental-(?!test-coverage)[\w-]+|--globals)(?=\s|$)/g;

export const testRules: TestRules = {
  holdsTests: (path, declaresTests) => NAMED_AS_TESTS.test(path) || declaresTests(),
  isSettings: (fileName) => SETTINGS.test(fileName),
  erasesTypes: true,
  implicitNames: /^(?:toString|toJSON|valueOf|then|next|return|\[.*)$/,
  dynamicUse:
    /[\w$)\]](?:\?\.)?\[[^\]\n]*[\w$`)]\](?:\?\.)?\(|\b(?:import|require)\(\s*(?![\s"'])|import\.meta\.glob|require\.context|import \* as ([\w$]+)(?=[^]*?(?:\b\1\[|\(\1[,)]))/,
  commands: (project, selected) =>
    testedPackages(selected, (path) => homeOf(project, path)).map((tested) => commandFor(project, tested)),
  failuresIn: testFailures,
};

function manifestIn(project: TestedProject, folder: string): JsonObject {
  return asObject(parse(project.textOf(childPath(folder, "package.json")))) ?? {};
}

/** The test script first, then the others that it may call. */
function scriptsIn(project: TestedProject, folder: string): string[] {
  return Object.entries(asObject(manifestIn(project, folder).scripts) ?? {})
    .flatMap(([name, script]) => (/^test\b/.test(name) && typeof script === "string" ? { name, script } : []))
    .filter(({ script }) => !script.includes("no test specified"))
    .sort((a, b) => Number(b.name === "test") - Number(a.name === "test"))
    .map(({ script }) => script);
}

/** A package without a test script is tested from one around it. */
function homeOf(project: TestedProject, path: string): string | undefined {
  return (
    ancestorsOf(path).find((folder) => scriptsIn(project, folder).length > 0) ??
    nearestWith(project.files, path, ["package.json"])
  );
}

function commandFor(project: TestedProject, { directory, selected, paths }: TestedPackage): TestCommand {
  const scripts = scriptsIn(project, directory);
  const names = Object.keys(RUNNERS) as Runner[];
  const scriptOf = (name: Runner): string | undefined =>
    scripts.find((script) => RUNNERS[name].script.test(script));
  const declared = ancestorsOf(childPath(directory, "_")).flatMap((folder) => {
    const { dependencies, devDependencies } = manifestIn(project, folder);
    return Object.keys({ ...asObject(dependencies), ...asObject(devDependencies) });
  });
  const runner =
    names.find((name) => RUNNERS[name].import.test(project.textOf(selected[0] ?? ""))) ??
    scripts.flatMap((script) => names.filter((name) => RUNNERS[name].script.test(script)))[0] ??
    (scripts.length > 0 ? undefined : (names.find((name) => declared.includes(name)) ?? "node"));
  const command = (...argv: string[]): TestCommand => ({
    tool: runner ?? "npm test",
    directory,
    argv,
    read: readTests,
  });
  if (!runner) return command("npm", "test");

  const script =
    scriptOf(runner)
      ?.split(/&&|\|\||;/)
      .find((part) => RUNNERS[runner].script.test(part)) ?? "";
  const options = (script.match(NEEDED_OPTION) ?? []).flatMap((option) => option.split(" "));
  const files = selected.map((path) => asArgument(directory, path));
  const installed = ["npx", "--no-install"];
  if (runner === "vitest") return command(...installed, "vitest", "run", ...options, ...paths);
  if (runner === "mocha") return command(...installed, "mocha", ...options, ...files);
  if (runner === "node")
    return command(
      ...(!/\bnode\b/.test(script) && /\btsx\b/.test(script) ? [...installed, "tsx"] : ["node"]),
      ...options,
      "--test",
      ...files,
    );
  // Without this option, Jest takes each path for a regex.
  const chosen = paths.length === files.length ? ["--runTestsByPath", ...files] : paths.map(escapeRegExp);
  const needsScript = script.includes("--experimental-vm-modules");
  return command(...(needsScript ? ["npm", "test", "--"] : [...installed, "jest", ...options]), ...chosen);
}
