import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findExecutable } from "../../base/processes.ts";
import { buildToolchain } from "../../syntax/build-tool.ts";

const EVERY_CRATE = ["--workspace", "--message-format=short"];

export const toolchain = buildToolchain(["target"], {
  name: "cargo",
  manifest: /^Cargo\.toml$/,
  command(_, __, verb) {
    const program = findExecutable(["cargo"]);
    return program === undefined ? undefined : [program, verb];
  },
  includes: ({ root }, directory) =>
    /^\[workspace\b/m.test(readFileSync(join(root, directory, "Cargo.toml"), "utf8")),
  compile: ["check", "--all-targets", ...EVERY_CRATE],
  test: ["test", "--no-fail-fast", ...EVERY_CRATE],
  // A shared folder would let the two copies take each other's builds for their own.
  env: { CARGO_TARGET_DIR: "target" },
  errors: /^(\S.*?\.rs):\d+:\d+: (error.*)/gm,
  failedTests: /^---- (.+?)(?: \(line \d+\))? stdout ----(?:\r?\n(?!----|failures:).*){0,6}/gm,
  ranTests: /^test result: \w+\. [1-9]/m,
});
