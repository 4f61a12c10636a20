import { groupBy } from "../../../base/collections.ts";
import type { Failure, ToolOutcome } from "../../../model/toolchain.ts";
import { diagnosticsIn, failedTest } from "../../../syntax/tool-output.ts";

const DIAGNOSTIC = /^(?:vet: )?\S.*?\.go:\d+(?::\d+)?: /;

export function readBuild(output: string): ToolOutcome {
  const failures = diagnosticsIn(output, DIAGNOSTIC);
  const cannotLoad =
    /no required module provides|cannot find package|missing go\.sum|is not in std|matched no packages/;
  return { failures, inconclusive: cannotLoad.test(output) ? "packages could not be loaded" : undefined };
}

export function readTests(output: string, exitCode: number): ToolOutcome {
  const hasRun = /^ok\s(?!.*\[no tests to run\])|^--- FAIL/m.test(output);
  const isCutShort = /^panic: |\[(?:build|setup) failed\]/m.test(output);
  const inconclusive = isCutShort
    ? "some tests did not build, or panicked"
    : exitCode === 0 && !hasRun
      ? "no tests were found"
      : undefined;
  return { failures: failuresIn(output), inconclusive };
}

export function failuresIn(output: string): Failure[] {
  return [...diagnosticsIn(output, DIAGNOSTIC), ...testFailures(output)];
}

export function testFailures(output: string): Failure[] {
  // Each package's report ends with a line that names it.
  return output.split(/(?<=^(?:FAIL|ok)\s+\S+\s.*\n)/m).flatMap((report): Failure[] => {
    const name = /^FAIL[ \t]+(\S+)(?=\t| \[)/m.exec(report)?.[1];
    if (name === undefined || report.includes("[build failed]")) return [];
    const [tests = "", panic] = report.split(/^(?=panic: )/m);
    const blocks = tests.split(/\n(?=\S|\s*--- )/);
    // Under -v, what a test logs follows the line that starts it.
    const logs = groupBy(blocks, (block) => /^=== \w+ +(\S+)/.exec(block)?.[1]);
    const failed = blocks.filter((block) => /^\s*--- FAIL/.test(block));
    const found = failed.map((block, index): Failure => {
      const test = /--- FAIL: (\S+)/.exec(block)?.[1] ?? "";
      const crash = index === failed.length - 1 && panic?.includes("[recovered") ? panic.split("\n") : [];
      const logged = [...(logs.get(test) ?? []), block].flatMap((part) => part.split("\n").slice(1));
      const text = [block.trim().split("\n", 1)[0], ...logged, ...crash].join("\n");
      return { ...failedTest(test, text, [...logged, ...crash.slice(0, 1)]), key: `${name} ${test}` };
    });
    if (panic && !panic.includes("[recovered"))
      found.push({ ...failedTest(name, panic, panic.split("\n", 1)), key: `${name} panic` });
    return found.length > 0 ? found : [failedTest(name, report.trim(), report.split("\n"))];
  });
}
