// What a project's own compiler says of it. An error's key has no place in it, so that code may move.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export interface Judge {
  readonly family: string;
  readonly extension: string;
  prepare?(root: string): void;
  errors(root: string): { key: string; line: string }[];
}

const inPackage = (name: string, path: string) =>
  join(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)), path);

export function filesBelow(root: string): string[] {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(root.length + 1))
    .filter((path) => !/^\.(?:git|pleat)\//.test(path))
    .sort();
}

function errorsOf(root: string, pattern: RegExp, command: string, ...args: string[]) {
  const { stdout, stderr, error } = spawnSync(command, args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (error) throw error;
  return (stdout + stderr).split("\n").flatMap((line) => {
    const key = pattern.exec(line)?.[1];
    return key === undefined ? [] : { key, line };
  });
}

/** Each module is imported first once, as a cycle may fail from one side only. */
const IMPORT_EACH = `
import importlib, sys
sys.dont_write_bytecode = True
sys.path[:0] = ["src", "."]
names = [path.removeprefix("src/")[:-3].replace("/", ".").removesuffix(".__init__") for path in sys.argv[1:]]
tops = {name.split(".")[0] for name in names}
for name in names:
    for loaded in [each for each in sys.modules if each.split(".")[0] in tops]: del sys.modules[loaded]
    try: importlib.import_module(name)
    except BaseException as error: print(f"{name}: failed {type(error).__name__}: {error}")`;

const compilerOptions = {
  noEmit: true,
  strict: true,
  noUnusedLocals: true,
  allowImportingTsExtensions: true,
  module: "preserve",
  target: "esnext",
  types: [],
};

export const JUDGES: Judge[] = [
  {
    family: "javascript",
    extension: ".ts",
    prepare: (root) => writeFileSync(join(root, "tsconfig.json"), JSON.stringify({ compilerOptions })),
    errors: (root) =>
      errorsOf(
        root,
        /error (TS\d+)/,
        process.execPath,
        inPackage("typescript", "bin/tsc"),
        "--pretty",
        "false",
      ),
  },
  {
    family: "python",
    extension: ".py",
    errors(root) {
      const modules = filesBelow(root).filter(
        (path) => path.endsWith(".py") && !path.endsWith("__main__.py"),
      );
      const importable = modules.filter((path) => existsSync(join(root, dirname(path), "__init__.py")));
      const { stdout } = spawnSync(
        process.execPath,
        [inPackage("pyright", "index.js"), "--outputjson", "."],
        {
          cwd: root,
          encoding: "utf8",
          maxBuffer: 2 ** 28,
        },
      );
      type Diagnostic = { severity: string; rule?: string; file: string; message: string };
      const found = (JSON.parse(stdout).generalDiagnostics as Diagnostic[]).filter(
        ({ severity, rule }) => severity === "error" || rule === "reportUnsupportedDunderAll",
      );
      return [
        ...found.map(({ rule = "", file, message }) => ({
          key: rule,
          line: `${file.slice(root.length + 1)}: ${message}`,
        })),
        ...errorsOf(root, /: failed (\w+)/, "python3", "-c", IMPORT_EACH, ...importable),
      ];
    },
  },
  {
    family: "go",
    extension: ".go",
    // With one quick analyzer, vet is a type check that covers the tests too.
    errors: (root) =>
      errorsOf(
        root,
        /^(?:.*\.go:\d+:\d+: |package .*?: |\s+imports .*?: )(.*)/,
        "go",
        "vet",
        "-trimpath",
        "-bools",
        "./...",
      ),
  },
  {
    family: "java",
    extension: ".java",
    errors(root) {
      const classes = mkdtempSync(join(tmpdir(), "pleat-classes-"));
      const sources = filesBelow(root).filter(
        (path) => path.endsWith(".java") && !path.endsWith("module-info.java"),
      );
      const flags = [
        "-J-XX:TieredStopAtLevel=1",
        "-J-XX:+UseSerialGC",
        "-proc:none",
        "-XDshould-stop.ifError=FLOW",
        "-Xmaxerrs",
        "10000",
        "-encoding",
        "UTF-8",
      ];
      const errors = errorsOf(root, /: error: (.*)/, "javac", ...flags, "-d", classes, ...sources);
      rmSync(classes, { recursive: true });
      return errors;
    },
  },
];
