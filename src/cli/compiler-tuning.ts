import type { Progress } from "../index/progress.ts";

const LARGE_BUILD_FILES = 200;

let isTuned = false;

/**
 * On Node 20, over a third of a first build's CPU time goes to V8's optimising compiler, on every
 * thread anew. Without inlining it does much less, and the build is a fifth faster. The flag holds
 * for the whole process, so only the CLI sets it.
 */
export function tuneCompilerFor({ total }: Progress): void {
  if (isTuned || total < LARGE_BUILD_FILES || !process.version.startsWith("v20.")) return;
  isTuned = true;
  // Not imported above, where every short call would pay for loading it.
  process.getBuiltinModule("node:v8").setFlagsFromString("--no-turbo-inlining");
}
