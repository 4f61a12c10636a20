import { groupBy } from "../../../base/collections.ts";
import { counted, diagnosticsIn, failedTest, sumOf } from "../../../syntax/tool-output.ts";
import type { Failure, ToolOutcome } from "../../../model/toolchain.ts";

export function readRuff(output: string): ToolOutcome {
  // The name of a rule's fix may come and go with the rest of the file.
  return {
    failures: diagnosticsIn(output.replaceAll(" [*] ", " "), /^.+?\.pyi?:\d+:\d+: (?!error|note|warning)/),
  };
}

export function readMypy(output: string): ToolOutcome {
  const isBlocked = output.includes("errors prevented further checking");
  return {
    failures: diagnosticsIn(output, /^.+?\.pyi?(?::\d+){0,2}: error: /),
    inconclusive: isBlocked ? "an error stops mypy before it checks types" : undefined,
  };
}

export function readPyright(output: string): ToolOutcome {
  return {
    failures: diagnosticsIn(output.replace(/^ {2}(?=\S.*:\d+:\d+ - )/gm, ""), /^.+?\.pyi?:\d+:\d+ - error: /),
  };
}

const PYTEST_SECTION = /^_+ (.+?) _+\n([^]*?)(?=^(?:_+ (?!_ ).+ _+|=+ .+ =+|-+ Captured .+ -+)$|$(?![^]))/gm;
// A subtest's label stands before the test's id here, and after its name in the section's title.
const PYTEST_FAILURE =
  /^(?:SUB)?(FAILED|ERROR)([[(].*?[\])])? ([^\s:][^:\n]*?\.\w+(?:::[^\s[]+(?:\[.*?\](?= - |$))?)?)(?: - .*)?$/gm;

export function readPytest(output: string): ToolOutcome {
  const sections = groupBy(
    [...output.matchAll(PYTEST_SECTION)].filter(([, title]) => !/^[_ ]+$/.test(title ?? "")),
    ([, title = ""]) => title.replace(/^ERROR (?:collecting|at \w+ of) /, ""),
  );
  const [, summary] = output.split(/^=+ short test summary info =+$/m);
  const named = [...(summary ?? output).matchAll(PYTEST_FAILURE)].map(([line, outcome, label, id = ""]) => {
    const subtest = label ? ` ${label}` : "";
    // Tests of one name in several files have sections of one title, in the order of the summary.
    const detail = sections.get((id.split("::").slice(1).join(".") || id) + subtest)?.shift()?.[2];
    return pytestFailure(`${outcome} `, id + subtest, detail ?? line.split(" - ").slice(1).join(" - "));
  });
  // The summary can be switched off.
  const isUnnamed = named.length === 0 && /^=+ (?:FAILURES|ERRORS) =+$/m.test(output);
  const failures = isUnnamed
    ? [...sections].flatMap(([title, found]) =>
        found.map(([, , detail = ""]) => pytestFailure("", title, detail)),
      )
    : named;
  const totals = output.match(/^=* ?\d+ [a-z][\w ,]* in [\d.]+s.*/gm)?.at(-1) ?? "";
  return counted(
    failures,
    sumOf(totals, /(\d+) (?:subtests? )?(?:failed|error)/g),
    sumOf(totals, /(\d+) passed/g),
  );
}

function pytestFailure(outcome: string, name: string, detail: string): Failure {
  const marked = detail.match(/(?<=^E ) .*/gm) ?? detail.trim().split("\n").slice(-1);
  return { ...failedTest(name, `${outcome}${name}\n${detail}`, marked), key: outcome + name };
}

export function readUnittest(output: string): ToolOutcome {
  const failures = [
    ...output.matchAll(/^={70}\n((?:FAIL|ERROR): .*)\n(?:.*\n)??-{70}\n([^]*?)(?=\n(?:={70}|-{70})\n)/gm),
    ...output.matchAll(/^(UNEXPECTED SUCCESS: .*)/gm),
  ].map(([, title = "", body = ""]): Failure => {
    const raised = /^(?!Traceback)\S[^]*/m.exec(body.split(/^ {2}File .*\n/m).at(-1) ?? "")?.[0] ?? "";
    return {
      ...failedTest(title.replace(/^.*?: /, ""), `${title}\n${body}`, raised.split("\n")),
      key: title,
    };
  });
  const count = Number(/^Ran (\d+) test/m.exec(output)?.[1] ?? 0);
  const totals = /^(?:OK|FAILED) \((.*)\)$/m.exec(output)?.[1] ?? "";
  const failing = new Set(failures.map(({ key }) => /: \S+ \S+/.exec(key)?.[0])).size;
  const failed = sumOf(totals, /(?:(?<!expected )failures|errors|unexpected successes)=(\d+)/g);
  return counted(failures, failed, Math.max(0, count - sumOf(totals, /skipped=(\d+)/g) - failing));
}
