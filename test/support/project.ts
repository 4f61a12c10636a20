import { execFileSync, spawn, spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { PleatError, openProject } from "../../src/index.ts";

export const BINARY = fileURLToPath(new URL("../../dist/pleat.cjs", import.meta.url));

export type Files = string | Record<string, string | Uint8Array>;

/** Reads a whole project from one indented string, in which `//- path` starts each file. */
export function parseFiles(files: Files): Record<string, string | Uint8Array> {
  if (typeof files !== "string") return files;
  const indent = /^( *)\/\/- /m.exec(files)?.[1] ?? "";
  const text = files.replace(new RegExp(`^${indent}`, "gm"), "");
  return Object.fromEntries(
    text
      .split(/^\/\/- /m)
      .slice(1)
      .map((part) => [
        part.slice(0, part.indexOf("\n")),
        `${part.slice(part.indexOf("\n") + 1).trimEnd()}\n`,
      ]),
  );
}

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "pleat-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A PATH on which `pleat` is the built CLI, as after a global install. */
export function pathWithPleat() {
  const folder = scratchFolder();
  if (process.platform === "win32") writeFileSync(join(folder, "pleat.cmd"), `@node "${BINARY}" %*`);
  else symlinkSync(BINARY, join(folder, "pleat"));
  return `${folder}${delimiter}${process.env.PATH}`;
}

export function writeFiles(root: string, files: Files) {
  for (const [path, content] of Object.entries(parseFiles(files))) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** Without `cwd` it runs in an empty folder. In ours, it would take this checkout for its project. */
export function runCli(
  args: string[],
  options: { cwd?: string; input?: string; env?: NodeJS.ProcessEnv } = {},
) {
  const cwd = options.cwd ?? mkdtempSync(join(tmpdir(), "pleat-test-"));
  const { status, stdout, stderr } = spawnSync(process.execPath, [BINARY, ...args], {
    ...options,
    cwd,
    env: { ...process.env, ...options.env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (options.cwd === undefined) rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
  return { status, stdout, stderr };
}

/** Like `runCli`, for running several at once. */
export function startCli(args: string[], cwd: string) {
  const child = spawn(process.execPath, [BINARY, ...args], { cwd });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (output.stdout += chunk));
  child.stderr.on("data", (chunk) => (output.stderr += chunk));
  return new Promise<typeof output & { status: number | null }>((resolve) =>
    child.on("close", (status) => resolve({ ...output, status })),
  );
}

/** A project on disk, opened through the library, with the built CLI at hand. */
export function createProject(files: Files, root = scratchFolder()) {
  writeFiles(root, files);
  const pleat = openProject({ root });
  onTestFinished(() => pleat.close());
  const git = (...args: string[]) =>
    execFileSync(
      "git",
      [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
        ...args,
      ],
      { cwd: root, encoding: "utf8", stdio: "pipe" },
    );
  return {
    root,
    pleat,
    git,
    write: (more: Files) => writeFiles(root, more),
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    remove: (path: string) => rmSync(join(root, path), { recursive: true }),
    cli: (...args: string[]) => runCli(args, { cwd: root }),
    commit: (message = "commit") => {
      git("init", "-q", "-b", "main");
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "-m", message);
    },
  };
}

/** The error of a call that must fail, as the CLI prints it under `--json`. */
export async function failureOf(call: Promise<unknown>) {
  const outcome = await call.then(
    (result) => new Error(`Expected a failure, got ${JSON.stringify(result)}`),
    (error) => error,
  );
  if (!(outcome instanceof PleatError)) throw outcome;
  return { ...outcome.details, code: outcome.code, message: outcome.message } as Record<string, unknown> & {
    code: string;
    message: string;
  };
}
