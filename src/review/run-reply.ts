import { clip } from "../base/text.ts";
import type { CommandRun } from "./run.ts";

export interface TestsRun {
  /** `passed` only where every command ran tests, and all of them passed. */
  verdict: CommandRun["status"];
  commands: CommandRun[];
}

/** How many failures a reply names, and of how many it has the assertion and frames. */
interface Shown {
  readonly names: number;
  readonly details: number;
}

const WORST_FIRST = ["failed", "error", "no tests", "passed"] as const;

export function verdictOf(runs: readonly CommandRun[]): TestsRun["verdict"] {
  return WORST_FIRST.find((status) => runs.some((run) => run.status === status)) ?? "no tests";
}

/** The end of a log counts as one more detail. */
export function runItems(runs: readonly CommandRun[]): Shown & { at(shown: Shown): TestsRun } {
  const names = runs.reduce((sum, { failures }) => sum + failures.length, 0);
  return {
    names,
    details: names + runs.filter(({ output }) => output !== undefined).length,
    at({ ...left }) {
      const logged = runs.map((run) =>
        run.output !== undefined && left.details-- > 0 ? run : { ...run, output: undefined },
      );
      const commands = logged.map((run) => ({
        ...run,
        failed: run.failed ?? run.failures.length,
        failures: run.failures
          .filter(() => left.names-- > 0)
          .map((failure) =>
            left.details-- > 0 ? failure : { name: failure.name, assertion: "", frames: [] },
          ),
      }));
      return { verdict: verdictOf(runs), commands };
    },
  };
}

export function describeRun({ commands }: TestsRun): string[] {
  if (commands.length === 0) return ["No tests ran, so nothing vouches for the change."];
  return commands.flatMap(({ command, status, reason, passed, failed, failures, output, artifact }) => {
    const counts = [failed && `${failed} failed`, passed && `${passed} passed`].filter(Boolean).join(", ");
    const outcome = {
      passed: "Tests pass",
      failed: "Tests FAIL",
      error: `ERROR, ${reason}`,
      "no tests": "No tests ran",
    }[status];
    return [
      `${outcome}${counts && ` (${counts})`}: ${clip(command, 120)}`,
      ...failures.flatMap(({ name, assertion, frames }) => [
        `FAIL ${name}`,
        ...(assertion === "" ? [] : assertion.split("\n").map((line) => `  ${line}`)),
        ...frames.map(({ path, line, source = "[not shown]" }) => `  ${path}:${line} ${source}`),
      ]),
      ...(output ? [output] : []),
      ...(artifact && status !== "passed" ? [`Whole log: artifact get ${artifact.slice(0, 12)}`] : []),
    ];
  });
}
