// The compilers that judge a changed project. None needs the network, or the project's dependencies.
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { run } from "../support/corpora.ts";

export interface CompilerError {
  path: string;
  line: number;
  /** The same wherever the code stands, so that it may move. */
  kind: string;
  message: string;
}

export interface Judge {
  readonly family: string;
  readonly extension: string;
  /** The files that its compiler needs at the root. */
  readonly settings?: Record<string, string>;
  /** `output` is a folder for what the compiler writes. */
  errors(root: string, output: string): CompilerError[];
}

const inPackage = (name: string, path: string) =>
  join(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)), path);

export function filesBelow(root: string): string[] {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll("\\", "/"))
    .filter((path) => !/^\.(?:git|pleat)\//.test(path))
    .sort();
}

export function copyProject(from: string, to: string): void {
  const filter = (path: string) => !/^(?:\.git|\.pleat|node_modules)$/.test(basename(path));
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter });
}

/** It lasts as long as the process. */
export function scratchCopyOf(folder: string) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "pleat-refactor-")));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  const root = join(scratch, "project");
  copyProject(folder, root);
  run("chmod", ["-R", "u+w", root]);
  return { scratch, root };
}

/** A copy of a folder, with the judge of its commonest language. */
export function trialOf(folder: string) {
  const { scratch, root } = scratchCopyOf(folder);
  const output = join(scratch, "output");
  mkdirSync(output);
  const paths = filesBelow(root);
  const sizeOf = ({ extension }: Judge) => paths.filter((path) => path.endsWith(extension)).length;
  const judge = JUDGES.reduce((best, each) => (sizeOf(each) > sizeOf(best) ? each : best));
  if (sizeOf(judge) === 0) throw new Error(`${folder} has no code in a language that we can judge`);
  for (const [path, text] of Object.entries(judge.settings ?? {})) writeFileSync(join(root, path), text);
  return { scratch, root, judge, errorsIn: (project: string) => judge.errors(project, output) };
}

function outputOf(root: string, [program = "", ...args]: string[]) {
  const env = {
    ...process.env,
    GOPROXY: "off",
    GOTOOLCHAIN: "local",
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    DOTNET_gcServer: "0",
    DOTNET_TieredPGO: "0",
  };
  const result = spawnSync(program, args, { cwd: root, env, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (result.error) throw result.error;
  return result;
}

/** The pattern's groups are named after the fields of an error. Without a `kind`, the message is one. */
function errorsOf(root: string, pattern: RegExp, command: string[]): CompilerError[] {
  const { stdout, stderr, status } = outputOf(root, command);
  const lines = new Set((stdout + stderr).split(/\r?\n/));
  const errors = [...lines].flatMap((text) => {
    const { path = "", line = "0", message, kind = message } = pattern.exec(text)?.groups ?? {};
    if (message === undefined || kind === undefined) return [];
    const inRoot = relative(root, resolve(root, path)).replaceAll("\\", "/");
    return { path: inRoot, line: Number(line), kind, message };
  });
  if (status !== 0 && errors.length === 0)
    throw new Error(`${command[0]} failed, and named no error:\n${(stdout + stderr).slice(0, 2000)}`);
  return errors;
}

const FAILED_LOAD = /^(?<path>\S+): (?<message>failed to load: (?<kind>\w+).*)/;

/** Each module is imported first once, as a cycle may fail from one side only. */
const IMPORT_EACH = `
import importlib, sys
sys.dont_write_bytecode = True
sys.path[:0] = ["src", "."]
names = [path.removeprefix("src/")[:-3].replace("/", ".").removesuffix(".__init__") for path in sys.argv[1:]]
tops = {name.split(".")[0] for name in names}
for path, name in zip(sys.argv[1:], names):
    for loaded in [each for each in sys.modules if each.split(".")[0] in tops]: del sys.modules[loaded]
    try: importlib.import_module(name)
    except BaseException as error: print(f"{path}: failed to load: {type(error).__name__}: {error}")`;

/** A compiler does not see a cycle that fails while loading. */
const IMPORT_ENTRY = `
const entry = process.argv[1];
try { require("./" + entry); } catch (error) { console.log(entry + ": failed to load: " + error); }
process.exit();`;

function scriptJudge(extension: string, options: object): Judge {
  const compilerOptions = {
    noEmit: true,
    noUnusedLocals: true,
    module: "preserve",
    target: "esnext",
    types: [],
  };
  return {
    family: "javascript",
    extension,
    settings: { "tsconfig.json": JSON.stringify({ compilerOptions: { ...compilerOptions, ...options } }) },
    errors(root) {
      const entry = ["src/index", "index"]
        .map((stem) => stem + extension)
        .find((each) => existsSync(join(root, each)));
      const loader = [
        process.execPath,
        "--require",
        inPackage("tsx", "dist/cjs/index.cjs"),
        "-e",
        IMPORT_ENTRY,
      ];
      return [
        ...errorsOf(root, /^(?<path>.+?)\((?<line>\d+),\d+\): error (?<message>(?<kind>TS\d+).*)/, [
          process.execPath,
          inPackage("typescript", "bin/tsc"),
          ..."--pretty false --singleThreaded".split(" "),
        ]),
        ...(entry ? errorsOf(root, FAILED_LOAD, [...loader, entry]) : []),
      ];
    },
  };
}

interface PyrightDiagnostic {
  severity: string;
  rule?: string;
  file: string;
  message: string;
  range?: { start: { line: number } };
}

/** csc stops before method bodies where a declaration lacks a package. Its library does not. */
const CSHARP_JUDGE = `
using System; using System.IO; using System.Linq; using Microsoft.CodeAnalysis; using Microsoft.CodeAnalysis.CSharp;
var defined = new[] { "NET", "NETCOREAPP", "DEBUG" }.Concat(Enumerable.Range(5, 6).Select(n => $"NET{n}_0_OR_GREATER"));
var syntax = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: defined);
var usings = "System System.Collections.Generic System.IO System.Linq System.Threading System.Threading.Tasks".Split(' ');
var trees = args.Skip(1).Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), syntax, path))
  .Append(CSharpSyntaxTree.ParseText(string.Concat(usings.Select(name => $"global using {name};")), syntax));
var libraries = Directory.GetFiles(args[0], "*.dll").Select(path => MetadataReference.CreateFromFile(path));
var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true, concurrentBuild: false, warningLevel: 0);
foreach (var each in CSharpCompilation.Create("judged", trees, libraries, options).GetDiagnostics()) Console.WriteLine(each);`;

function csharpErrors(root: string, output: string): CompilerError[] {
  const sdks = outputOf(output, ["dotnet", "--list-sdks"]).stdout.trim();
  const [, version = "", home = ""] = /(\S+) \[(.*)\]$/.exec(sdks) ?? [];
  const roslyn = join(home, version, "Roslyn/bincore");
  const lastIn = (folder: string) => join(folder, readdirSync(folder).at(-1) ?? "");
  const standard = lastIn(join(lastIn(join(home, "../packs/Microsoft.NETCore.App.Ref")), "ref"));
  if (!existsSync(join(output, "judge.dll"))) {
    const own = ["Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"];
    for (const name of own) cpSync(join(roslyn, name), join(output, name));
    cpSync(join(roslyn, "csc.runtimeconfig.json"), join(output, "judge.runtimeconfig.json"));
    writeFileSync(join(output, "judge.cs"), CSHARP_JUDGE);
    const libraries = readdirSync(standard).flatMap((name) =>
      name.endsWith(".dll") ? join(standard, name) : [],
    );
    const references = [...own, ...libraries].map((path) => `-r:${path}`);
    const built = outputOf(output, [
      "dotnet",
      join(roslyn, "csc.dll"),
      "-out:judge.dll",
      "judge.cs",
      ...references,
    ]);
    if (built.status !== 0) throw new Error(built.stdout + built.stderr);
  }
  return errorsOf(root, /^(?<path>.+?)\((?<line>\d+),\d+\): error (?<message>(?<kind>CS\d+).*)/, [
    "dotnet",
    join(output, "judge.dll"),
    standard,
    ...filesBelow(root).filter((path) => path.endsWith(".cs")),
  ]);
}

/** Without its dependencies cargo does not start, while rustc checks all that does not rest on them. */
function rustErrors(root: string, output: string): CompilerError[] {
  const pattern = /^(?<path>.+?):(?<line>\d+):\d+: (?<message>error.*)/;
  if (outputOf(root, "cargo metadata --offline --format-version 1".split(" ")).status === 0)
    return errorsOf(root, pattern, [
      ..."cargo check --offline --all-targets --keep-going --message-format short --target-dir".split(" "),
      output,
    ]);
  const manifest = readFileSync(join(root, "Cargo.toml"), "utf8");
  const edition = /^edition\s*=\s*"(\d+)"/m.exec(manifest)?.[1] ?? "2021";
  const features = /^default\s*=\s*\[([^\]]*)/m.exec(manifest)?.[1]?.match(/"[\w-]+"/g) ?? [];
  return errorsOf(root, pattern, [
    ..."rustc src/lib.rs --test --emit=metadata --error-format short --cap-lints allow".split(" "),
    `--edition=${edition}`,
    `--out-dir=${output}`,
    ...features.map((name) => `--cfg=feature=${name}`),
  ]);
}

const JUDGES: Judge[] = [
  scriptJudge(".ts", { strict: true, allowImportingTsExtensions: true }),
  scriptJudge(".js", { strict: false, allowJs: true, checkJs: true }),
  {
    family: "python",
    extension: ".py",
    errors(root) {
      const importable = filesBelow(root).filter(
        (path) => /(?<!__main__)\.py$/.test(path) && existsSync(join(root, dirname(path), "__init__.py")),
      );
      const { stdout } = outputOf(root, [
        process.execPath,
        inPackage("pyright", "index.js"),
        "--outputjson",
        ".",
      ]);
      const found = (JSON.parse(stdout).generalDiagnostics as PyrightDiagnostic[]).filter(
        ({ severity, rule }) => severity === "error" || rule === "reportUnsupportedDunderAll",
      );
      return [
        ...found.map(({ rule = "", file, message, range }) => ({
          path: relative(root, file).replaceAll("\\", "/"),
          line: (range?.start.line ?? -1) + 1,
          kind: rule,
          message,
        })),
        ...errorsOf(root, FAILED_LOAD, ["python3", "-c", IMPORT_EACH, ...importable]),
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
        /^(?:(?:vet: )?(?<path>.*\.go):(?<line>\d+):\d+: |package .*?: |\s+imports .*?: )(?<message>.*)/,
        "go vet -trimpath -bools ./...".split(" "),
      ),
  },
  {
    family: "java",
    extension: ".java",
    errors: (root, output) =>
      errorsOf(root, /^(?<path>.+?):(?<line>\d+): error: (?<message>.*)/, [
        ..."javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -proc:none -nowarn -encoding UTF-8".split(" "),
        ..."-XDshould-stop.ifError=FLOW -XDshould-stop.ifNoError=FLOW -Xmaxerrs 1000000 -d".split(" "),
        output,
        ...filesBelow(root).filter((path) => /(?<!module-info)\.java$/.test(path)),
      ]),
  },
  { family: "csharp", extension: ".cs", errors: csharpErrors },
  { family: "rust", extension: ".rs", errors: rustErrors },
];
