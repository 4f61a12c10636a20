// The compilers that judge a changed project. None needs the network, or the project's dependencies.
import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { sourcePaths } from "../refs/oracle.ts";

const PACKAGES = fileURLToPath(new URL("../../node_modules", import.meta.url));

export interface CompilerError {
  path: string;
  line: number;
  message: string;
}

const CSHARP_PROJECT = `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
  <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework><ImplicitUsings>enable</ImplicitUsings>
  <AllowUnsafeBlocks>true</AllowUnsafeBlocks><GenerateAssemblyInfo>false</GenerateAssemblyInfo><NuGetAudit>false</NuGetAudit>
  <EnableNETAnalyzers>false</EnableNETAnalyzers>
</PropertyGroup></Project>`;

/** By our language's id. `scratch` is for what they write. */
const COMMANDS: Record<string, (root: string, scratch: string) => string[]> = {
  typescript: () => [process.execPath, join(PACKAGES, "typescript/bin/tsc"), "--noEmit", "--pretty", "false"],
  python: () => [process.execPath, join(PACKAGES, "pyright/index.js"), "--level", "error", "."],
  go: () => ["go", "vet", "-assign", "./..."],
  java: (root, scratch) => [
    ..."javac -encoding UTF-8 -proc:none -nowarn -XDshould-stop.ifError=FLOW -Xmaxerrs 1000000 -d".split(" "),
    scratch,
    ...sourcePaths(root, /(?<!-info)\.java$/),
  ],
  csharp(root, scratch) {
    if (!existsSync(join(root, "judged.csproj"))) writeFileSync(join(root, "judged.csproj"), CSHARP_PROJECT);
    const flags =
      "--disable-build-servers -p:ImportDirectoryBuildProps=false -p:ImportDirectoryBuildTargets=false";
    return [
      "dotnet",
      "build",
      "judged.csproj",
      ...flags.split(" "),
      "--source",
      scratch,
      "--artifacts-path",
      scratch,
    ];
  },
  rust: (_, scratch) => [
    ..."cargo check --offline --all-targets --keep-going --message-format short --target-dir".split(" "),
    scratch,
  ],
};

export const JUDGED_LANGUAGES = Object.keys(COMMANDS);

export function compilerErrors(language: string, root: string, scratch: string): CompilerError[] {
  const [program = "", ...args] = COMMANDS[language]?.(root, scratch) ?? [];
  const env = { ...process.env, GOPROXY: "off", GOTOOLCHAIN: "local", DOTNET_CLI_TELEMETRY_OPTOUT: "1" };
  const { stdout, stderr, error, status } = spawnSync(program, args, {
    cwd: root,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (error) throw error;
  const output = stdout + stderr;
  const errors = [...output.matchAll(/^\s*(?:vet: )?(\S+\.\w+)[(:](\d+)[\d,:)]* (?!warning)(.*)/gm)].map(
    ([, path = "", line, message = ""]) => ({
      path: relative(root, resolve(root, path)).replaceAll("\\", "/"),
      line: Number(line),
      message,
    }),
  );
  if (status !== 0 && errors.length === 0)
    throw new Error(`${program} failed, and named no line:\n${output.slice(0, 2000)}`);
  if (/error TS5\d{3}/.test(output))
    throw new Error(`tsc checks nothing with this tsconfig.json:\n${output.slice(0, 2000)}`);
  return errors;
}
