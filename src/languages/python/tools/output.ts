import { diagnosticsIn } from "../../../syntax/tool-output.ts";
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

export function readPytest(output: string): ToolOutcome {
  const sections = new Map(
    [...output.matchAll(/^_+ (.+?) _+\n([^]*?)(?=^(?:_+ .+ _+|=+ .+ =+|-+ Captured .+ -+)$)/gm)].map(
      ([, title = "", body = ""]) => [title.replace(/^ERROR (?:collecting|at \w+ of) /, ""), body.trimEnd()],
    ),
  );
  const failures = [
    ...output.matchAll(/^(FAILED|ERROR) (\S+\.py(?:::[^\s[]+(?:\[.*?\](?= - |$))?)?).*/gm),
  ].map(([line, outcome = "", id = ""]): Failure => {
    const detail = sections.get(id.split("::").slice(1).join(".") || id);
    return { key: `${outcome} ${id}`, text: detail ? `${outcome} ${id}\n${detail}` : line };
  });
  return { failures, inconclusive: /\b\d+ passed\b/.test(output) ? undefined : whyNonePassed(failures) };
}

export function readUnittest(output: string): ToolOutcome {
  const failures = [
    ...output.matchAll(/^={70}\n((?:FAIL|ERROR): .*)\n(?:.*\n)??-{70}\n([^]*?)(?=\n(?:={70}|-{70})\n)/gm),
  ].map(([, title = "", body = ""]) => ({ key: title, text: `${title}\n${body.trimEnd()}` }));
  const count = Number(/^Ran (\d+) test/m.exec(output)?.[1] ?? 0);
  const skipped = Number(/^(?:OK|FAILED) \(.*skipped=(\d+)/m.exec(output)?.[1] ?? 0);
  const failed = new Set(failures.map(({ key }) => key.split(" ").slice(1, 3).join(" "))).size;
  return { failures, inconclusive: count > skipped + failed ? undefined : whyNonePassed(failures) };
}

function whyNonePassed(failures: readonly Failure[]): string {
  return failures.length > 0 ? "no test passes" : "no test ran";
}
