import { groupBy } from "../base/collections.ts";
import { ancestorsOf, childPath, directoryOf, fileNameOf } from "../base/paths.ts";
import type { Failure, ToolOutcome } from "../model/toolchain.ts";

/** One failure for each line that matches, with the indented lines below it. */
export function diagnosticsIn(output: string, firstLine: RegExp): Failure[] {
  return output
    .split(/\n(?![ \t]+\S)/)
    .filter((block) => firstLine.test(block))
    .map((text) => ({ key: withoutPositions(text.split("\n", 1)[0] ?? ""), text: text.trimEnd() }));
}

/** An edit moves the lines below it, which makes no failure new. */
export function withoutPositions(text: string): string {
  return text.replace(/(?<=\.\w+)(?::\d+){1,2}|\(\d+,\d+\)|\blines? \d+/g, "");
}

/** The innermost folder above `path` that holds one of these files. */
export function nearestWith(
  files: ReadonlySet<string>,
  path: string,
  names: readonly string[],
): string | undefined {
  return ancestorsOf(path).find((folder) => names.some((name) => files.has(childPath(folder, name))));
}

/** Relative to a folder that holds it, and never mistaken for a flag. */
export function asArgument(directory: string, path: string): string {
  const relative = path.slice(childPath(directory, "").length);
  return /^[-@]/.test(relative) ? `./${relative}` : relative;
}

/** The sum of the numbers that a global pattern's first group captures. */
export function sumOf(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].reduce((sum, match) => sum + Number(match[1]), 0);
}

/** Longer lists cost a reply more than they save a run. */
const MAX_LISTED_TESTS = 40;

export interface TestedPackage {
  readonly directory: string;
  /** Project paths. */
  readonly selected: readonly string[];
  /** As arguments: the files, or their folders if they are many. None stands for the whole package. */
  readonly paths: readonly string[];
}

/** Tests by the innermost folder that `homeOf` finds for them. */
export function testedPackages(
  selected: readonly string[],
  homeOf: (path: string) => string | undefined,
): TestedPackage[] {
  return [...groupBy(selected, (path) => homeOf(path) ?? "")].map(([directory, inside]) => {
    const folders = [...new Set(inside.map(directoryOf))];
    const outermost = folders.filter((folder) => !ancestorsOf(folder).some((each) => folders.includes(each)));
    const listed = [inside, outermost].find(
      (list) => list.length <= MAX_LISTED_TESTS && !list.includes(directory),
    );
    return { directory, selected: inside, paths: (listed ?? []).map((path) => asArgument(directory, path)) };
  });
}

/** For a runner that takes the names of classes: those of the files. None stands for all. */
export function classesOf({ selected }: TestedPackage): string[] {
  const names = new Set(selected.map((path) => fileNameOf(path).replace(/\..*/, "")));
  return names.size <= MAX_LISTED_TESTS ? [...names] : [];
}

/** A failed test. `assertion` is the lines of its report that say what was wrong. */
export function failedTest(name: string, text: string, assertion: readonly string[]): Failure {
  const lines = assertion.map((line) => line.trim()).filter((line) => line !== "");
  return { key: name, text: text.trimEnd(), test: { name, assertion: lines.join("\n") } };
}

/** The outcome of a runner that counts its tests. */
export function counted(failures: readonly Failure[], failed: number, passed: number): ToolOutcome {
  const why = failures.length + failed > 0 ? "no test passes" : "no test ran";
  return { failures, tally: { failed, passed }, inconclusive: passed > 0 ? undefined : why };
}
