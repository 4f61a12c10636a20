import { readFileSync } from "node:fs";
import { join } from "node:path";
import { childPath, isWithin } from "../../base/paths.ts";
import { findExecutable } from "../../base/processes.ts";
import { asArgument, nearestWith } from "../../syntax/tool-output.ts";
import type { MissingTool, ScratchProject, ToolRun, Toolchain } from "../../model/toolchain.ts";
import { holdsTestCases } from "./test-files.ts";
import { INTERPRETERS, programFolders } from "./tools/environment.ts";
import { readMypy, readPyright, readPytest, readRuff, readUnittest } from "./tools/output.ts";
import { MANIFESTS, redirect } from "./tools/redirect.ts";
import { snippets } from "./tools/snippets.ts";

export const toolchain: Toolchain = {
  isManifest: (fileName) => MANIFESTS.includes(fileName),
  redirect,
  plan,
  snippets,
  failuresIn: (output) =>
    [readRuff, readMypy, readPyright, readPytest, readUnittest].flatMap((read) => read(output).failures),
  folders: {
    caches: ["__pycache__", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".tox", ".nox"],
    immovableWith: "pyvenv.cfg",
  },
};

/** One folder with a manifest, and the programs that go with it. */
interface Package {
  readonly copy: ScratchProject;
  readonly directory: string;
  readonly python: string | undefined;
  readonly hasEnvironment: boolean;
  readonly find: (name: string) => string | undefined;
  readonly read: (fileName: string) => string;
}

async function plan(copy: ScratchProject): Promise<(ToolRun | MissingTool)[]> {
  const files = new Set(copy.files);
  const sources = copy.changed.filter(isSource);
  const homes = (sources.length > 0 ? sources : copy.changed).map(
    (path) => nearestWith(files, path, MANIFESTS) ?? "",
  );
  const runs: (ToolRun | MissingTool)[] = [];
  for (const directory of new Set(homes)) {
    const folders = programFolders(copy.original, directory);
    const project: Package = {
      copy,
      directory,
      python: findExecutable(INTERPRETERS, folders),
      hasEnvironment: folders.length > 0,
      find: (name) => findExecutable([name], folders),
      read: (name) =>
        files.has(childPath(directory, name)) ? readFileSync(join(copy.root, directory, name), "utf8") : "",
    };
    runs.push(lint(project), typecheck(project), await tests(project));
  }
  return runs;
}

function isSource(path: string): boolean {
  return /\.pyi?$/.test(path);
}

function filesOf({ copy, directory }: Package, test: (path: string) => boolean): string[] {
  return copy.files
    .filter((path) => isWithin(directory, path) && test(path))
    .map((path) => asArgument(directory, path));
}

function lint(project: Package): ToolRun | MissingTool {
  const ruff = project.find("ruff");
  const paths = filesOf(project, (path) => isSource(path) && project.copy.changed.includes(path));
  if (!ruff) return { step: "lint", reason: "ruff is not installed" };
  if (paths.length === 0) return { step: "lint", reason: "no Python file to lint" };
  return {
    step: "lint",
    tool: "ruff",
    directory: project.directory,
    argv: [ruff, "check", "--no-fix", "--no-cache", "--force-exclude", "--output-format=concise", ...paths],
    read: (output) => ({
      ...readRuff(output),
      inconclusive: output.includes("No Python files found")
        ? "its config excludes the changed files"
        : undefined,
    }),
  };
}

/** The whole package is checked, since a change breaks its callers more often than itself. */
function typecheck(project: Package): ToolRun | MissingTool {
  const { directory, python, find, read } = project;
  const [mypy, pyright] = [find("mypy"), find("pyright") ?? find("basedpyright")];
  const prefersPyright =
    read("pyrightconfig.json") !== "" || /^\[tool\.(?:based)?pyright/m.test(read("pyproject.toml"));
  if (pyright && (prefersPyright || !mypy)) {
    const argv = [pyright, ...(python ? ["--pythonpath", python] : [])];
    return { step: "typecheck", tool: "pyright", directory, argv, read: readPyright };
  }
  if (!mypy) return { step: "typecheck", reason: "neither mypy nor pyright is installed" };
  const settings = [
    /^\[tool\.mypy\]([^]*?)(?=^\[|$(?![^]))/m.exec(read("pyproject.toml"))?.[1],
    read("mypy.ini"),
    read(".mypy.ini"),
  ];
  const namesItsFiles = settings.some((text) => /^(?:files|packages|modules)\s*=/m.test(text ?? ""));
  // Naming modules from their import roots avoids mypy's refusal of two files with one module name.
  const targets = namesItsFiles ? [] : ["--explicit-package-bases", "."];
  const isSourceLayout =
    filesOf(project, isSource).some((path) => path.startsWith("src/")) &&
    !project.copy.files.includes(childPath(directory, "src/__init__.py"));
  const interpreter = python && project.hasEnvironment ? ["--python-executable", python] : [];
  const env = isSourceLayout && !namesItsFiles ? { MYPYPATH: "src" } : undefined;
  return {
    step: "typecheck",
    tool: "mypy",
    directory,
    argv: [mypy, "--no-pretty", ...interpreter, ...targets],
    env,
    read: readMypy,
  };
}

async function tests(project: Package): Promise<ToolRun | MissingTool> {
  const { copy, directory, python } = project;
  if (!python) return { step: "tests", reason: "python is not installed" };
  const isImportable = await copy.succeeds([python, "-c", "import pytest"]);
  // One from outside the virtual environment would not see its packages.
  const program = project.hasEnvironment ? undefined : project.find("pytest");
  const pytest = isImportable
    ? [python, "-m", "pytest"]
    : program && (await copy.succeeds([program, "--version"])) && [program];
  if (pytest) {
    // With -x in the project's options, an old failure would hide every test after it.
    const options = [
      "--tb=short",
      "-rfE",
      "--color=no",
      "--maxfail=1000000",
      "--continue-on-collection-errors",
    ];
    return { step: "tests", tool: "pytest", directory, argv: [...pytest, ...options], read: readPytest };
  }
  const paths = filesOf(project, holdsTestCases);
  if (paths.length === 0) return { step: "tests", reason: "no Python tests were found" };
  const needsPytest = paths.some((path) => /^(?:async )?def test/m.test(project.read(path)));
  return {
    step: "tests",
    tool: "unittest",
    directory,
    argv: [python, "-m", "unittest", ...paths],
    read(output) {
      const outcome = readUnittest(output);
      return needsPytest
        ? { ...outcome, inconclusive: "some tests need pytest, which is not installed" }
        : outcome;
    },
  };
}
