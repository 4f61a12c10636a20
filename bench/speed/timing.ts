import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { builtFile } from "../../src/base/installation.ts";
import { codegraphCommand } from "../support/codegraph.ts";
import { run } from "../support/corpora.ts";

export interface Tool {
  argv: string[];
  env: NodeJS.ProcessEnv;
}

// The certificates slow each start of Node 20, so both sides go without.
export const PLEAT: Tool = {
  argv: [process.execPath, builtFile("pleat.cjs")],
  env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, PLEAT_DAEMON: "0" },
};

/** As users have it: the resident engine starts by itself. It ends when its copy of a corpus is removed. */
export const RESIDENT: Tool = { ...PLEAT, env: { ...PLEAT.env, PLEAT_DAEMON: undefined, CI: undefined } };

/** The built checkout of an earlier release that `--release PATH` names, if any. */
export function release(): Tool | undefined {
  const at = process.argv.indexOf("--release");
  return at < 0
    ? undefined
    : { ...PLEAT, argv: [process.execPath, resolve(process.argv[at + 1], "dist/pleat.cjs")] };
}

export function peer(): Tool {
  const { command, env } = codegraphCommand();
  return { argv: [command], env };
}

/** Runs a command that must succeed, and gives its wall time. */
export function milliseconds(
  { argv: [command, ...leading], env }: Tool,
  args: string[],
  cwd: string,
  input = "",
): number {
  const started = performance.now();
  const { status, stderr } = spawnSync(command, [...leading, ...args], {
    cwd,
    env,
    input,
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${status}: ${String(stderr)}`);
  return performance.now() - started;
}

/** Needs GNU time. The memory is the peak of the command's largest process. */
export function resources(
  { argv, env }: Tool,
  args: string[],
  cwd: string,
): { seconds: number; cpu: number; megabytes: number } {
  const { status, stderr } = spawnSync("time", ["--format=%e %U %S %M", ...argv, ...args], {
    cwd,
    env,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`${argv.join(" ")} exited with ${status}: ${stderr}`);
  const [seconds, user, system, kilobytes] = stderr.trim().split(/\s+/).slice(-4).map(Number);
  return { seconds, cpu: user + system, megabytes: kilobytes / 1024 };
}

export function folderMegabytes(folder: string): number {
  const sizes = readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
    (path) => statSync(join(folder, path)).size,
  );
  return sizes.reduce((sum, size) => sum + size, 0) / 2 ** 20;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values: number[]): number => quantile(values, 0.5);

export const times = (ratio: number): string => `${ratio.toFixed(2)}×`;

/** Real projects are under git, and both tools use it. */
export function underGit(root: string): string {
  run("git", ["init", "--quiet"], root);
  run("git", ["add", "--all"], root);
  run(
    "git",
    [
      "-c",
      "user.name=bench",
      "-c",
      "user.email=bench@example.invalid",
      "-c",
      "gc.auto=0",
      "commit",
      "--quiet",
      "-m",
      "corpus",
    ],
    root,
  );
  return root;
}
