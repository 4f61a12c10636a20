// oxc recurses on the native stack, and overflowing that ends the whole process. So a quick scan
// overestimates how deep a text nests, and the rare text that might be too deep is tried in a child process.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import type { ParserOptions } from "oxc-parser";
import { PleatError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { nestedTooDeeply } from "../../syntax/tree-sitter.ts";
import { estimateNesting } from "./nesting-estimate.ts";

/** On a worker's stack of 4 MB, the costliest syntax overflows at over twice this estimate. */
const SAFE_ESTIMATE = 800;

// The trial gets less stack than any thread of ours has.
const TRIAL_PROGRAM = `
  const [parser, options] = process.argv.slice(1);
  const workerData = { parser, options: JSON.parse(options), text: require("node:fs").readFileSync(0, "utf8") };
  new (require("node:worker_threads").Worker)(
    'const { parser, options, text } = require("node:worker_threads").workerData;' +
      'require(parser).parseSync("trial", text, options);',
    { eval: true, workerData, resourceLimits: { stackSizeMb: 3 } },
  );`;

/** Throws `LIMIT_EXCEEDED` for a text that oxc would not survive. */
export function requireParsableNesting(text: string, options: ParserOptions): void {
  if (text.length < SAFE_ESTIMATE) return;
  const { brackets, tokens } = estimateNesting(text, options.lang === "jsx" || options.lang === "tsx");
  if (tokens <= SAFE_ESTIMATE) return;
  if (brackets > LIMITS.nesting || !survivesTrial(text, options)) throw nestedTooDeeply();
}

function survivesTrial(text: string, options: ParserOptions): boolean {
  const parser = createRequire(import.meta.url).resolve("oxc-parser");
  const trial = spawnSync(process.execPath, ["--eval", TRIAL_PROGRAM, parser, JSON.stringify(options)], {
    input: text,
    // Where core dumps are on, none may land in the project.
    cwd: tmpdir(),
    env: { ...process.env, NODE_OPTIONS: "" },
    stdio: ["pipe", "ignore", "ignore"],
    timeout: LIMITS.parseMilliseconds,
    windowsHide: true,
  });
  if (trial.error) {
    throw new PleatError(
      "LIMIT_EXCEEDED",
      `may nest too deeply, and a trial parse failed: ${trial.error.message}`,
    );
  }
  return trial.status === 0;
}
