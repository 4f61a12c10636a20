import { diagnosticsIn, failedTest, sumOf } from "../../../syntax/tool-output.ts";
import type { Failure, ToolOutcome } from "../../../model/toolchain.ts";

export function compilerFailures(output: string): Failure[] {
  return diagnosticsIn(output, /^(?:\S.*?\(\d+,\d+\): )?error TS\d+: /);
}

/** ESLint's default format: a file's name, then its problems. Warnings fail nothing. */
export function eslintFailures(output: string): Failure[] {
  return output.split(/\n(?=\S)/).flatMap((block) => {
    const [file] = block.split("\n", 1);
    return [...block.matchAll(/^\s+(\d+:\d+)\s+error\s+(.*)/gm)].map(([, position, rest = ""]) => {
      const message = rest.replace(/\s+/g, " ");
      return { key: `${file} ${message}`, text: `${file}:${position} ${message}` };
    });
  });
}

export function oxlintFailures(output: string): Failure[] {
  return diagnosticsIn(output, /^\S.*?:\d+:\d+: .*\[Error/);
}

const NOISE =
  /^\s*(?:(?:duration_ms|type|failureType|stack): |---$|\.\.\.$|.*(?:node:internal|node:async_hooks|node_modules[\\/]))/;

const SOURCE_OR_STACK = /^\s*(?:at |❯ |>? *\d+ ?\|)/;

/** The failed tests in the reports of TAP, Node's runner, Vitest, Jest and Mocha. */
export function testFailures(output: string): Failure[] {
  const tap = [
    ...output.matchAll(/^ *not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.*)\n((?: +---\n[^]*?^ +\.\.\.$)?)/gm),
  ];
  // A suite fails with its tests, and is not counted as another.
  if (tap.length > 0)
    return tap
      .filter(([, , body]) => !body?.includes("type: 'suite'") || !body.includes("subtestsFailed"))
      .map(asFailure);
  const recap = output.split("✖ failing tests:")[1];
  if (recap !== undefined)
    return [...recap.matchAll(/^✖ (.*?)(?: \([\d.]+ms\))?\n((?:(?: .*)?\n)*)/gm)].map(asFailure);
  const vitest = [...output.matchAll(/^ FAIL {2}(.*)\n([^]*?)(?=^ FAIL {2}|^⎯)/gm)];
  // Tests that fail alike stand together above one report.
  if (vitest.length > 0)
    return vitest.map(([whole, title], index) =>
      asFailure([whole, title, vitest.find(([, , body], at) => at >= index && body)?.[2]]),
    );
  const mocha = output.split(/^ +\d+ failing$/m)[1];
  if (mocha !== undefined)
    return [...mocha.matchAll(/^ {2}\d+\) ([^]*?):\n([^]*?)(?=^ {2}\d+\) |$(?![^]))/gm)].map(asFailure);
  const jest = output.split("Summary of all failing tests")[0] ?? "";
  return jest.split(/^(?=FAIL |PASS )/m).flatMap((report) => {
    const file = /^FAIL +(\S+)/.exec(report)?.[1];
    const failed = file ? [...report.matchAll(/^ {2}● (?!Console)(.*)\n((?:(?: {4}.*)?\n)*)/gm)] : [];
    return failed.map(([whole, title, body]) => asFailure([whole, `${file} ${title}`, body]));
  });
}

function asFailure([, title = "", body = ""]: readonly (string | undefined)[]): Failure {
  const key = title.replace(/\s+/g, " ");
  const lines = body.split("\n").filter((line) => line.trim() !== "" && !NOISE.test(line));
  const message = /^( *)error: (?:\|-?\n)?(.*(?:\n(?:\1 .*|$))*)/m.exec(body)?.[2]?.split("\n") ?? lines;
  const end = message.findIndex((line) => SOURCE_OR_STACK.test(line));
  return failedTest(key, [`FAIL ${key}`, ...lines].join("\n"), end < 0 ? message : message.slice(0, end));
}

// The closing lines of Node's runner, of Vitest and Jest, and of Mocha.
const FAILED =
  /^(?:(?:#|ℹ) (?:fail|cancelled) | *(?:Tests:?|Errors) +(?=\d+ (?:failed|error))| +(?=\d+ failing$))(\d+)/gm;
const PASSED = /^(?:(?:#|ℹ) pass | *Tests:? .*?\b(?=\d+ passed)| +(?=\d+ passing))(\d+)/gm;

export function readTests(output: string, exitCode: number): ToolOutcome {
  const failures = [...testFailures(output), ...compilerFailures(output)];
  const tally = { failed: sumOf(output, FAILED), passed: sumOf(output, PASSED) };
  const nonePassed =
    /^(?:#|ℹ) pass 0$|^ +0 passing|^No test(?:s| files) found|^ *Tests:? +(?:\d+ (?:skipped|todo)|no tests|0 total)/m.test(
      output,
    );
  const somePassed =
    tally.passed > 0 || /(?<!Test (?:Files|Suites:).*)\b[1-9]\d* pass(?:ed|ing)\b/m.test(output);
  const isConclusive = somePassed || (exitCode === 0 && !nonePassed);
  return {
    failures,
    tally,
    isScript: true,
    inconclusive: isConclusive ? undefined : exitCode === 0 ? "no test ran" : "no test passes",
  };
}
