// Measures `diff` on git checkouts that you name. None of them is changed.
//   commits [--count 10] CLONE...   does the selection hold the tests that real fixes changed?
//   faults [--count 20] [--seed 1] CLONE...   do the selected tests catch what the whole suite catches?
//   logs [RUNNER...]   does a real log of 1, 4 or 50 failures keep every name and the count?
//   speed [TESTS]   `diff` of a 30-file branch of Django beside a `context` call
import { parseArgs } from "node:util";
import { measureCommits } from "./commits.ts";
import { measureFaults } from "./faults.ts";
import { measureLogs } from "./logs.ts";
import { measureSpeed } from "./speed.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: { type: "string" }, seed: { type: "string", default: "1" } },
});
const [part, ...rest] = positionals;
if (part === "commits") await measureCommits(rest, Number(values.count ?? 10));
else if (part === "faults") await measureFaults(rest, Number(values.count ?? 20), Number(values.seed));
else if (part === "logs") await measureLogs(rest);
else if (part === "speed") measureSpeed(rest[0]);
else throw new Error("Name a part: commits, faults, logs or speed.");
