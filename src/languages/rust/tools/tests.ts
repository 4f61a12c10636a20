import { groupBy } from "../../../base/collections.ts";
import { childPath } from "../../../base/paths.ts";
import type { TestRules } from "../../../model/testing.ts";
import type { ToolOutcome } from "../../../model/toolchain.ts";
import {
  asArgument,
  counted,
  failedTest,
  nearestWith,
  sumOf,
  testedPackages,
} from "../../../syntax/tool-output.ts";

export const testRules: TestRules = {
  holdsTests: (path, declaresTests) => declaresTests() || /(?:^|\/)tests\/[^/]+$/.test(path),
  hasInlineTests: true,
  isSettings: (fileName) => /^(?:Cargo\.(?:toml|lock)|build\.rs|rust-toolchain(?:\.toml)?)$/.test(fileName),
  dynamicUse: /\b(?:concat_idents|paste|include)!/,
  commands: (project, selected) =>
    testedPackages(selected, (path) => nearestWith(project.files, path, ["Cargo.toml"])).map(
      ({ directory, ...tested }) => {
        // Only a file directly in `tests` is a target of its own, unless the manifest says otherwise.
        const targets = tested.selected.map(
          (path) => /^tests\/([^/]+)\.rs$/.exec(asArgument(directory, path))?.[1],
        );
        const isPlain = !/\[\[test\]\]|autotests/.test(project.textOf(childPath(directory, "Cargo.toml")));
        const chosen = isPlain && targets.every(Boolean) ? targets.map((name) => `--test=${name}`) : [];
        return { tool: "cargo test", directory, argv: ["cargo", "test", "--no-fail-fast", ...chosen], read };
      },
    ),
  failuresIn: (log) => [...read(log).failures],
};

function read(output: string): ToolOutcome {
  const reports = groupBy(
    [...output.matchAll(/^---- (.*) stdout ----\n([^]*?)(?=^---- .* stdout ----$|^failures:$)/gm)],
    ([, name]) => name,
  );
  const failures = [
    ...output.matchAll(/^test (.*?)(?: - should panic)? \.\.\. FAILED$|^(\S+) --- FAILED$/gm),
  ].map(([line, name, quiet = ""]) => {
    const [text = line, , body = ""] = reports.get(name ?? quiet)?.shift() ?? [];
    const message = body.split(/^thread .* panicked at .*:\n/m).at(-1) ?? "";
    return failedTest(
      name ?? quiet,
      text,
      message.split(/^(?:note: run with|stack backtrace:)/m)[0]?.split("\n") ?? [],
    );
  });
  const totals = output.match(/^test result: .*/gm)?.join() ?? "";
  return counted(failures, sumOf(totals, /(\d+) failed/g), sumOf(totals, /(\d+) passed/g));
}
