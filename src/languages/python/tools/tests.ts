import { join, relative } from "node:path";
import { childPath, fileNameOf, isWithin } from "../../../base/paths.ts";
import { findExecutable } from "../../../base/processes.ts";
import type { TestCommand, TestRules, TestedProject } from "../../../model/testing.ts";
import { type TestedPackage, asArgument, nearestWith, testedPackages } from "../../../syntax/tool-output.ts";
import { holdsTestCases } from "../test-files.ts";
import { INTERPRETERS, programFolders } from "./environment.ts";
import { readPytest, readUnittest } from "./output.ts";
import { MANIFESTS } from "./redirect.ts";

const SETTINGS =
  /^(?:conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|(?:.*[-_])?requirements.*\.txt|(?:uv|poetry|Pipfile)\.lock)$/;

export const testRules: TestRules = {
  holdsTests: holdsTestCases,
  isSettings,
  implicitNames: /^__\w+__$/,
  packageFile: /(?:^|\/)__init__\.py$/,
  dynamicUse:
    /\bgetattr\([^,\n]+,\s*(?!\s|["']\w+["']\s*[,)])|\b(?:globals|vars|import_module|import_string|__import__|getmembers|iter_modules|walk_packages|spec_from_file_location|entry_points|eval)\(|__subclasses__/,
  commands: (project, selected) =>
    testedPackages(selected, (path) =>
      nearestWith(project.files, path, [...MANIFESTS, "pytest.ini", "manage.py"]),
    ).map((tested) => commandFor(project, tested)),
  failuresIn: (log) => [...readPytest(log).failures, ...readUnittest(log).failures],
};

function isSettings(fileName: string): boolean {
  return MANIFESTS.includes(fileName) || SETTINGS.test(fileName);
}

function commandFor(project: TestedProject, tested: TestedPackage): TestCommand {
  const { directory, selected, paths } = tested;
  const has = (name: string): boolean => project.files.has(childPath(directory, name));
  const python = interpreterFor(project.root, directory);
  const sources = childPath(directory, "src");
  // An installed copy may be another checkout's, as it is in a worktree.
  const hasSourceRoot =
    !has("src/__init__.py") &&
    [...project.files].some((path) => isWithin(sources, path) && path.endsWith(".py"));
  const common = { directory, env: hasSourceRoot ? { PYTHONPATH: "src" } : undefined };
  if (usesPytest(project, tested))
    return {
      ...common,
      tool: "pytest",
      argv: [python, "-m", "pytest", "--tb=short", ...paths],
      read: readPytest,
    };
  const files = selected.map((path) => asArgument(directory, path));
  const labels = paths.map((path) => path.replace(/\.py$/, "").replaceAll("/", "."));
  const argv = has("manage.py") ? ["manage.py", "test", ...labels] : ["-m", "unittest", ...files];
  return { ...common, tool: "unittest", argv: [python, ...argv], read: readUnittest };
}

/** unittest would pass over a plain function or class in silence. */
function usesPytest(project: TestedProject, { directory, selected }: TestedPackage): boolean {
  const settings = [...project.files].filter(
    (path) => isWithin(directory, path) && isSettings(fileNameOf(path)),
  );
  return (
    settings.some(
      (path) => /conftest|pytest/.test(fileNameOf(path)) || project.textOf(path).includes("pytest"),
    ) ||
    selected.some((path) =>
      /^(?:async )?def test|^class Test\w*(?:\(\)|\(object\))?:|\bpytest\b/m.test(project.textOf(path)),
    )
  );
}

function interpreterFor(root: string, directory: string): string {
  const folders = programFolders(root, directory);
  const found = findExecutable(INTERPRETERS, folders) ?? "python3";
  const isOwn = folders.some((folder) => found.startsWith(folder));
  return isOwn
    ? relative(join(root, directory), found).replaceAll("\\", "/")
    : (/\w+(?=(?:\.\w+)?$)/.exec(found)?.[0] ?? found);
}
