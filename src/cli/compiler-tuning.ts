import type { Progress } from "../index/progress.ts";

const LARGE_BUILD_FILES = 200;

const COSTLY_PASSES = [
  "turbo-inlining",
  "turbo-escape",
  "turbo-loop-peeling",
  "turbo-loop-variable",
  "turbo-load-elimination",
  "turbo-store-elimination",
  "turbo-move-optimization",
  "turbo-allocation-folding",
  "wasm-loop-peeling",
  "wasm-loop-unrolling",
];

let isTuned = false;

/**
 * On Node 20, over a third of a first build's CPU time goes to V8's optimising compiler, on every
 * thread anew. A build is over before its costlier passes pay off, so they are left out. The flags hold
 * for the whole process, so only the CLI sets them.
 */
export function tuneCompilerFor({ total }: Progress): void {
  if (isTuned || total < LARGE_BUILD_FILES || !process.version.startsWith("v20.")) return;
  isTuned = true;
  // Not imported above, where every short call would pay for loading it.
  process
    .getBuiltinModule("node:v8")
    .setFlagsFromString(COSTLY_PASSES.map((pass) => `--no-${pass}`).join(" "));
}
