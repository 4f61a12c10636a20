import { ancestorsOf, childPath } from "../../../base/paths.ts";
import type { TestCommand, TestRules, TestedProject } from "../../../model/testing.ts";
import type { Failure, ToolOutcome } from "../../../model/toolchain.ts";
import {
  type TestedPackage,
  asArgument,
  classesOf,
  counted,
  failedTest,
  nearestWith,
  sumOf,
  testedPackages,
} from "../../../syntax/tool-output.ts";

const GRADLE_BUILDS = ["build.gradle", "build.gradle.kts"];
const GRADLE_SETTINGS = ["settings.gradle", "settings.gradle.kts"];
const BUILDS = ["pom.xml", ...GRADLE_BUILDS];

export const testRules: TestRules = {
  holdsTests: (path, declaresTests) =>
    declaresTests() || /(?:^|\/)src\/test\/.*(?:Tests?|Spec|Suite)\.\w+$/.test(path),
  isSettings: (fileName) => [...BUILDS, ...GRADLE_SETTINGS, "gradle.properties"].includes(fileName),
  implicitNames:
    /^(?:toString|equals|hashCode|compareTo|close|iterator|clone|(?:read|write)(?:Object|Resolve|Replace))$/,
  dynamicUse: /\bClass\.forName\(|\.get(?:Declared)?(?:Method|Field)s?\(|\bServiceLoader\b/,
  commands: (project, selected) =>
    testedPackages(selected, (path) => nearestWith(project.files, path, BUILDS)).flatMap((tested) => {
      const has = (name: string): boolean => project.files.has(childPath(tested.directory, name));
      return has("pom.xml") ? maven(project, tested) : GRADLE_BUILDS.some(has) ? gradle(project, tested) : [];
    }),
  failuresIn: (log) => [...readMaven(log).failures, ...gradleFailures(log)],
};

/** A module is built from the top, together with the modules that it needs. */
function maven(project: TestedProject, tested: TestedPackage): TestCommand {
  const directory =
    ancestorsOf(tested.directory).findLast((folder) =>
      project.textOf(childPath(folder, "pom.xml")).includes("<module>"),
    ) ?? tested.directory;
  const module =
    directory === tested.directory ? [] : ["-pl", asArgument(directory, tested.directory), "-am"];
  const classes = classesOf(tested);
  const lenient = module.length > 0 ? ["-Dsurefire.failIfNoSpecifiedTests=false"] : [];
  const filter = classes.length > 0 ? [`-Dtest=${classes.join(",")}`, ...lenient] : [];
  const program = project.files.has(childPath(directory, "mvnw")) ? "./mvnw" : "mvn";
  return { tool: "maven", directory, argv: [program, "-B", "test", ...module, ...filter], read: readMaven };
}

function gradle({ files }: TestedProject, tested: TestedPackage): TestCommand {
  const directory = nearestWith(files, childPath(tested.directory, "_"), GRADLE_SETTINGS) ?? tested.directory;
  const module = directory === tested.directory ? [] : ["-p", asArgument(directory, tested.directory)];
  const program = files.has(childPath(directory, "gradlew")) ? "./gradlew" : "gradle";
  const filter = classesOf(tested).flatMap((name) => ["--tests", `*${name}`]);
  return { tool: "gradle", directory, argv: [program, ...module, "test", ...filter], read: readGradle };
}

function readMaven(output: string): ToolOutcome {
  const failures = [
    ...output.matchAll(
      /^(?:\[ERROR\] )?(?!Tests run: )(\S.*?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!\n((?:(?!\[[A-Z]+\]|.*Time elapsed: |Results ?:).*\n)*)/gm,
    ),
  ].map(([text, name = "", body = ""]) =>
    failedTest(name, text, body.split(/^\s+at /m)[0]?.split("\n") ?? []),
  );
  // The line of each class has its time too; that of a module has not.
  const totals =
    output.match(/Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/gm)?.join() ??
    "";
  const failed = sumOf(totals, /(?:Failures|Errors): (\d+)/g);
  return counted(failures, failed, sumOf(totals, /run: (\d+)/g) - failed - sumOf(totals, /Skipped: (\d+)/g));
}

function gradleFailures(output: string): Failure[] {
  return [...output.matchAll(/^(\S.* > .*) FAILED\n((?: +.*\n)*)/gm)].map(([text, name = "", body = ""]) =>
    failedTest(name, text, body.split(/^\s+at /m)[0]?.split("\n") ?? []),
  );
}

/** Gradle counts tests only when some fail. */
function readGradle(output: string): ToolOutcome {
  const failures = gradleFailures(output);
  const failed = sumOf(output, /tests? completed, (\d+) failed/g);
  const others = sumOf(output, /^(\d+) tests? completed/gm) - sumOf(output, /failed, (\d+) skipped/g);
  if (failed > 0) return counted(failures, failed, others - failed);
  return {
    failures,
    inconclusive:
      /:test (?:NO-SOURCE|SKIPPED)/.test(output) && !/:test(?: UP-TO-DATE| FROM-CACHE)?$/m.test(output)
        ? "no test ran"
        : undefined,
  };
}
