import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { copyOfCorpus, run } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { gitIn, isSource } from "./clones.ts";

const CLI = fileURLToPath(new URL("../../dist/pleat.cjs", import.meta.url));
const FILES = 30;
const ROUNDS = 5;

/** `tests` is a folder of Django's own tests to add, which Debian's package lacks. */
export function measureSpeed(tests: string | undefined): void {
  const root = copyOfCorpus("django");
  if (tests) run("cp", ["-R", tests, join(root, "tests")]);
  const git = gitIn(root);
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-qm", "base");
  git("checkout", "-qb", "branch");
  const statement = /^( +)return /m;
  const read = (path: string): string => readFileSync(join(root, path), "utf8");
  const paths = git("ls-files", "*.py")
    .split("\n")
    .filter((path) => isSource(path) && statement.test(read(path)));
  for (let index = 0; index < FILES; index++) {
    const path = paths[Math.floor((index * paths.length) / FILES)] ?? "";
    writeFileSync(join(root, path), read(path).replace(statement, "$1assert __debug__\n$&"));
  }
  git("commit", "-qam", "branch");

  const commands = {
    diff: ["diff", "main"],
    context: ["context", "QuerySet.bulk_create ignores the batch size"],
  };
  const time = (args: string[]): number => {
    const start = performance.now();
    const { stdout } = spawnSync(process.execPath, [CLI, ...args], {
      cwd: root,
      env: { ...process.env, PLEAT_DAEMON: "0" },
    });
    if (stdout.length === 0) throw new Error(`${args[0]} failed.`);
    return performance.now() - start;
  };
  for (const args of Object.values(commands)) time(args);
  const rounds = Array.from({ length: ROUNDS }, () => Object.values(commands).map(time));
  const [diff = 0, context = 0] = [0, 1].map(
    (at) => rounds.map((times) => times[at] ?? 0).sort((a, b) => a - b)[ROUNDS >> 1],
  );
  printTable([
    { "diff, ms": Math.round(diff), "context, ms": Math.round(context), ratio: (diff / context).toFixed(2) },
  ]);
}
