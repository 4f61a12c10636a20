import { join } from "node:path";
import { findExecutable } from "../../base/processes.ts";
import { buildToolchain } from "../../syntax/build-tool.ts";

export const toolchain = buildToolchain(
  ["target", ".gradle"],
  {
    name: "maven",
    manifest: /^pom\.xml$/,
    command({ root }, directory, verb) {
      const program = findExecutable(["mvn"]) ?? findExecutable(["mvnw"], [join(root, directory)]);
      return program === undefined ? undefined : [program, "--batch-mode", "--no-transfer-progress", verb];
    },
    compile: ["test-compile"],
    test: ["test", "--fail-at-end"],
    errors: /^\[ERROR\] (?:file:\/*)?(\S.*?\.(?:java|kt)):\s?[[(]?\d+[,:] ?\d+[\])]? (.*)/gm,
    failedTests: /^\[ERROR\] (\S+)(?: --|) +Time elapsed.*<<< (?:FAILURE|ERROR)!(?:\r?\n(?!\[).+){0,5}/gm,
    ranTests: /Tests run: [1-9]/,
  },
  {
    name: "gradle",
    manifest: /^(?:build|settings)\.gradle(?:\.kts)?$/,
    command({ root }, directory, verb) {
      const program = findExecutable(["gradlew"], [join(root, directory)]) ?? findExecutable(["gradle"]);
      return program === undefined
        ? undefined
        : [program, "--no-daemon", "--console=plain", "--continue", verb];
    },
    compile: ["testClasses"],
    test: ["test"],
    errors: /^ *(?:e: (?:file:\/*)?)?(\S.*?\.(?:java|kt)):\d+(?:: error:|:\d+) (.*)/gm,
    failedTests: /^(\S.* > .*) FAILED(?:\r?\n +.+){0,5}/gm,
    ranTests: /^> Task \S*:test(?: UP-TO-DATE| FROM-CACHE)?\r?$/m,
  },
);
