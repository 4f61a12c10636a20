import { ancestorsOf, directoryOf, fileNameOf } from "../base/paths.ts";
import type {
  Failure,
  MissingTool,
  ScratchProject,
  ToolOutcome,
  ToolRun,
  Toolchain,
} from "../model/toolchain.ts";

/** A program that builds and tests a whole project, such as Cargo or Maven. */
export interface BuildTool {
  readonly name: string;
  readonly manifest: RegExp;
  /** The start of the command that runs a verb for a folder of the copy. Undefined where the tool is not installed. */
  command(copy: ScratchProject, directory: string, verb: string): readonly string[] | undefined;
  /** A verb, and what follows the start of its command. */
  readonly compile: readonly string[];
  readonly test: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
  /** Whether a manifest further up builds the projects below it too. By default it does. */
  includes?(copy: ScratchProject, directory: string): boolean;
  /** Match one compiler error, and one failed test. The groups make its key. */
  readonly errors: RegExp;
  readonly failedTests: RegExp;
  /** Matches output that shows a test to have run. */
  readonly ranTests: RegExp;
}

/** The first of the tools that has a manifest above a changed file builds it. */
export function buildToolchain(caches: readonly string[], ...tools: BuildTool[]): Toolchain {
  return {
    isManifest: (name) => tools.some(({ manifest }) => manifest.test(name)),
    redirect: () => ({}),
    plan: (copy) => Promise.resolve(plan(copy, tools)),
    failuresIn: (output) =>
      tools.flatMap(({ errors, failedTests }) => [
        ...matchesOf(output, errors),
        ...matchesOf(output, failedTests),
      ]),
    folders: { caches },
  };
}

function plan(copy: ScratchProject, tools: readonly BuildTool[]): (ToolRun | MissingTool)[] {
  const missing = (reason: string): MissingTool[] => [
    { step: "typecheck", reason },
    { step: "tests", reason },
  ];
  for (const tool of tools) {
    const homes = new Set(copy.files.filter((path) => tool.manifest.test(fileNameOf(path))).map(directoryOf));
    // The outermost project holds the users of what changed.
    const directories = copy.changed.flatMap((path) => {
      const above = ancestorsOf(path).filter((folder) => homes.has(folder));
      return above.findLast((folder) => tool.includes?.(copy, folder) ?? true) ?? above[0] ?? [];
    });
    if (directories.length === 0) continue;
    return [...new Set(directories)].flatMap((directory): (ToolRun | MissingTool)[] => {
      if (!tool.command(copy, directory, "")) return missing(`${tool.name} is not installed`);
      const run = (step: ToolRun["step"], [verb = "", ...words]: readonly string[]): ToolRun => ({
        step,
        tool: `${tool.name} ${verb}`,
        directory,
        argv: [...(tool.command(copy, directory, verb) ?? []), ...words],
        env: tool.env,
        read: (output, exitCode) => outcomeOf(tool, step, output, exitCode),
      });
      return [run("typecheck", tool.compile), run("tests", tool.test)];
    });
  }
  return missing(`no project of ${tools.map(({ name }) => name).join(" or ")} lies above the changed files`);
}

function outcomeOf(tool: BuildTool, step: ToolRun["step"], output: string, exitCode: number): ToolOutcome {
  const errors = matchesOf(output, tool.errors);
  // A compiler that has found one error skips its later phases, and the projects that depend on this one.
  if (step !== "tests" || errors.length > 0)
    return { failures: errors, inconclusive: exitCode === 0 ? undefined : "it does not build" };
  const failures = matchesOf(output, tool.failedTests);
  // These tools print much that we do not recognise, so the failures need not be all.
  return {
    failures,
    isScript: true,
    inconclusive: failures.length > 0 || tool.ranTests.test(output) ? undefined : "no tests were run",
  };
}

/** A tool may repeat its errors in a summary. */
function matchesOf(output: string, pattern: RegExp): Failure[] {
  const byText = new Map(
    [...output.matchAll(pattern)].map(([text, ...groups]) => [text.trim(), groups.join(" ")]),
  );
  return [...byText].map(([text, key]) => ({ key, text }));
}
