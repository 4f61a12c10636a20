import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached, run } from "../support/corpora.ts";
import type { CallOracle } from "./oracle.ts";

const SAMPLE_SIZE = 4000;
const SEED = 1;

/** A seeded sample of the calls that Python's `ast` finds, resolved by pyright. */
export const pythonCalls: CallOracle = async (root) => {
  const { version } = createRequire(import.meta.url)("pyright/package.json");
  const corpusName = /django/.exec(basename(root))?.[0] ?? basename(root);
  const folder = cached(`pyright-${version}-calls-${corpusName}-${SAMPLE_SIZE}-${SEED}`, (partial) => {
    const script = fileURLToPath(new URL("python-pyright.ts", import.meta.url));
    const output = join(partial, "calls.json");
    run(process.execPath, ["--import", "tsx", script, root, `${SAMPLE_SIZE}`, `${SEED}`, output]);
  });
  return JSON.parse(readFileSync(join(folder, "calls.json"), "utf8"));
};
