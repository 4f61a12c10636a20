// Runs the selected tests in the project itself, with the very commands that the reply shows.
import { delimiter, join } from "node:path";
import { uniqueBy } from "../base/collections.ts";
import { joinPath } from "../base/paths.ts";
import { clip } from "../base/text.ts";
import { placesInLine } from "../context/places.ts";
import { keepOutput } from "../edit/validate/excerpt.ts";
import { cannotStart, runTool, toolEnvironment } from "../edit/validate/run-tool.ts";
import { Secrets } from "../edit/validate/secrets.ts";
import { loadValidationSettings } from "../edit/validate/settings.ts";
import { StaleFileError, isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { isTestPath } from "../languages/registry.ts";
import type { TestCommand } from "../model/testing.ts";
import type { Failure } from "../model/toolchain.ts";
import { readGitList } from "../workspace/git.ts";
import { restrictedBy } from "../workspace/patterns.ts";
import type { StateDirectory } from "../workspace/state-directory.ts";
import { commandLine } from "./suite.ts";

export interface Frame {
  name: string;
  path: string;
  line: number;
  /** Absent where the line is restricted, or its file changed during the run. */
  source?: string;
}

export interface TestFailure {
  name: string;
  assertion: string;
  /** Those in the project's own files, in the runner's order. */
  frames: Frame[];
}

export interface CommandRun {
  command: string;
  /** `error`: it did not start, build or finish. `no tests`: it ended well, and no test passed. */
  status: "passed" | "failed" | "error" | "no tests";
  reason?: string;
  exit_code?: number;
  /** The runner's own counts, where it gives them. */
  passed?: number;
  failed?: number;
  failures: TestFailure[];
  /** The end of the log, where `failures` does not explain the outcome. */
  output?: string;
  /** The id of the artifact that holds the whole masked log. */
  artifact?: string;
}

const MAX_FRAMES = 4;
const ASSERTION_LINES = 8;
const LINE_LENGTH = 200;
const TAIL_LINES = 15;
const INSTALLED = /(?:^|\/)(?:node_modules|(?:site|dist)-packages|\.cargo|rustc|pkg\/mod)\//;

export async function runTests(
  view: IndexView,
  commands: readonly TestCommand[],
  { stateDirectory, signal }: { stateDirectory: StateDirectory; signal: AbortSignal | undefined },
): Promise<CommandRun[]> {
  const { root, config } = view;
  const { timeoutSeconds } = loadValidationSettings();
  const ignored = readGitList(root, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  const paths = [...view.files.all.map(({ path }) => path), ...(ignored ?? []).filter(restrictedBy(config))];
  const secrets = await Secrets.collect(root, config, paths, []);
  const runs: CommandRun[] = [];
  for (const test of commands) {
    const command = commandLine(test);
    const env = toolEnvironment();
    for (const [name, value] of Object.entries(test.env ?? {}))
      env[name] = [value, env[name] ?? []].flat().join(delimiter);
    const result = await runTool({
      root,
      cwd: join(root, test.directory),
      argv: test.argv,
      env,
      timeoutSeconds,
      signal,
    }).catch(cannotStart);
    if (typeof result === "string") {
      runs.push({ command, status: "error", reason: result, failures: [] });
      continue;
    }
    const { exitCode, output, stoppedBy } = result;
    const { tally, inconclusive, ...outcome } = test.read(output, exitCode);
    const failed = outcome.failures.filter(({ test: named }) => named);
    const hasFailed = failed.length > 0 || (tally?.failed ?? 0) > 0;
    const status = stoppedBy
      ? "error"
      : hasFailed
        ? "failed"
        : exitCode !== 0
          ? "error"
          : inconclusive
            ? "no tests"
            : "passed";
    const log = secrets.mask(output);
    const isExplained =
      status === "failed" &&
      failed.length === outcome.failures.length &&
      failed.length >= (tally?.failed ?? 0);
    runs.push({
      command,
      status,
      reason: stoppedBy
        ? `it ran out of time after ${timeoutSeconds} s (PLEAT_VALIDATE_TIMEOUT)`
        : status === "error"
          ? "it ended without a test's failure, as after a build error"
          : undefined,
      exit_code: exitCode,
      ...tally,
      failures: failed.map((failure) => describeFailure(view, test.directory, failure, secrets)),
      output: status === "passed" || isExplained ? undefined : tailOf(log),
      artifact: keepOutput(log, stateDirectory),
    });
  }
  return runs;
}

/** Build tools close with advice, so the lines that speak of errors are worth more than the last ones. */
function tailOf(log: string): string {
  const lines = log.split("\n").filter((line) => /\w/.test(line));
  const first = lines.findIndex((line) => /\berror\b|^\S+:\d+:\d+: /i.test(line));
  const shown = first < 0 ? lines.slice(-TAIL_LINES) : lines.slice(first, first + TAIL_LINES);
  return shown.map((line) => clip(line, LINE_LENGTH)).join("\n");
}

function describeFailure(
  view: IndexView,
  directory: string,
  { test, text }: Failure,
  secrets: Secrets,
): TestFailure {
  const places = text.split("\n").flatMap((line) => placesInLine(view, line));
  const frames = places.flatMap(({ written, paths, line }): Frame | [] => {
    // A runner gives paths from its own folder, or the file's name alone.
    const own = joinPath(directory, written) ?? "";
    const holdsTest = (path: string): boolean =>
      isTestPath(path) && (view.outline(path)?.named(test?.name.split("/")[0] ?? "").length ?? 0) > 0;
    const path =
      view.files.get(own) && written.includes("/")
        ? own
        : paths.length > 1
          ? paths.find(holdsTest)
          : paths[0];
    const file = path === undefined || INSTALLED.test(written) ? undefined : view.files.get(path);
    if (!file || line === undefined || line < 1 || line > file.lines || !isReadable(file)) return [];
    const source = lineOf(view, file.path, line);
    const name = view.outline(file.path)?.atLine(line)?.qualifiedName ?? "";
    return {
      name,
      path: file.path,
      line,
      source,
    };
  });
  const distinct = uniqueBy(frames, ({ path, line }) => `${line} ${path}`);
  const assertion = secrets
    .mask(test?.assertion ?? "")
    .split("\n")
    .slice(0, ASSERTION_LINES);
  return {
    name: secrets.mask(test?.name ?? ""),
    assertion: assertion.map((line) => clip(line, LINE_LENGTH)).join("\n"),
    // The test is at one end, and the cause at the other.
    frames: distinct.toSpliced(MAX_FRAMES / 2, Math.max(0, distinct.length - MAX_FRAMES)),
  };
}

function lineOf(view: IndexView, path: string, line: number): string | undefined {
  try {
    const text = view.source(path).lines.textOf(line).trim();
    return text.includes("\u2588") ? undefined : clip(text, LINE_LENGTH);
  } catch (error) {
    // The run's outcome must not be lost to a file that was saved meanwhile.
    if (error instanceof StaleFileError) return undefined;
    throw error;
  }
}
