// What check is measured on: the four corpora, and real projects with their dependencies installed.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { CACHE, type CorpusName, corpus, goRoot, npmPackages, run } from "../support/corpora.ts";

export interface Project {
  name: string;
  language: "python" | "typescript" | "javascript" | "go";
  /** Whether faults are seeded in it, and not only false findings counted. */
  isSeeded?: boolean;
  fill(root: string): void;
}

const PYTHON_PACKAGES = ["python=3.12", "numpy", "pandas", "requests", "flask", "httpx", "rich", "pyflakes"];
const NPM_PACKAGES = [
  "express@5",
  "@types/express@5",
  "zod@4",
  "react@19",
  "@types/react@19",
  "@types/node@22",
  "rxjs@7",
  "@tanstack/react-query@5",
];

export function pythonEnvironment(): string {
  const prefix = join(CACHE, "conda-check");
  // A conda environment cannot be made in one place and moved to another.
  if (!existsSync(prefix))
    run("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...PYTHON_PACKAGES]);
  return prefix;
}

export function nodeModules(): string {
  return join(npmPackages("check", NPM_PACKAGES), "node_modules");
}

function ofCorpus(name: CorpusName, language: Project["language"]): Project {
  return {
    name,
    language,
    isSeeded: name !== "go",
    fill: (root) => cpSync(corpus(name), root, { recursive: true, verbatimSymlinks: true }),
  };
}

/** Any folder. TypeScript's faults are seeded below `src`. */
export function ofCheckout(folder: string): Project {
  const has = (name: string) => existsSync(join(folder, name));
  const filter = (path: string) => ![".git", ".pleat"].includes(basename(path));
  return {
    name: basename(folder),
    language: has("go.mod") ? "go" : has("package.json") ? "typescript" : "python",
    isSeeded: true,
    fill: (root) => cpSync(folder, root, { recursive: true, verbatimSymlinks: true, filter }),
  };
}

function ofPythonPackages(name: string, packages: string[]): Project {
  const fill = (root: string) => {
    const installed = join(pythonEnvironment(), "lib/python3.12/site-packages");
    for (const each of packages)
      cpSync(join(installed, each), join(root, each), {
        recursive: true,
        filter: (path) => !/__pycache__|\/tests$/.test(path),
      });
    // What each package declares, its extras included.
    const metadata = readdirSync(installed).filter((entry) =>
      packages.some((each) => entry.toLowerCase().startsWith(`${each}-`)),
    );
    const declared = metadata.flatMap(
      (entry) =>
        readFileSync(join(installed, entry, "METADATA"), "utf8").match(/(?<=^Requires-Dist: ).*/gm) ?? [],
    );
    writeFileSync(join(root, "requirements.txt"), declared.join("\n"));
    symlinkSync(pythonEnvironment(), join(root, ".venv"));
  };
  return { name, language: "python", fill };
}

function ofNpmPackage(name: string, language: Project["language"], entries: string[]): Project {
  const fill = (root: string) => {
    for (const entry of [...entries, "package.json"])
      cpSync(join(nodeModules(), name, entry), join(root, entry), {
        recursive: true,
        filter: (path) => !/\/(?:tests|benchmarks)$/.test(path),
      });
    symlinkSync(nodeModules(), join(root, "node_modules"));
  };
  return { name: name.replace(/.*\//, ""), language, fill };
}

/** Go ships pprof and its one dependency among the sources of its tools. */
function fillWithPprof(root: string): void {
  const vendored = join(goRoot(), "src/cmd/vendor");
  const dependency = "github.com/ianlancetaylor/demangle";
  cpSync(join(vendored, "github.com/google/pprof"), root, { recursive: true });
  cpSync(join(vendored, dependency), join(root, "vendor", dependency), { recursive: true });
  writeFileSync(
    join(root, "go.mod"),
    `module github.com/google/pprof\n\ngo 1.24\n\nrequire ${dependency} v0.0.1\n`,
  );
  writeFileSync(
    join(root, "vendor/modules.txt"),
    `# ${dependency} v0.0.1\n## explicit; go 1.13\n${dependency}\n`,
  );
}

export const PROJECTS: Project[] = [
  ofCorpus("django", "python"),
  ofCorpus("effect", "typescript"),
  ofCorpus("three", "javascript"),
  ofCorpus("go", "go"),
  ofPythonPackages("flask", ["flask", "werkzeug", "jinja2", "click"]),
  ofPythonPackages("requests", ["requests", "httpx", "rich"]),
  ofNpmPackage("express", "javascript", ["index.js", "lib"]),
  ofNpmPackage("zod", "typescript", ["src"]),
  ofNpmPackage("rxjs", "typescript", ["src"]),
  ofNpmPackage("@tanstack/react-query", "typescript", ["src"]),
  { name: "pprof", language: "go", isSeeded: true, fill: fillWithPprof },
];

/** A scratch copy for the length of `work`. */
export async function withCopy<T>(
  { name, fill }: Pick<Project, "name" | "fill">,
  work: (root: string) => Promise<T>,
): Promise<T> {
  mkdirSync(CACHE, { recursive: true });
  const root = mkdtempSync(join(CACHE, `check-${name}-`));
  try {
    fill(root);
    return await work(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
