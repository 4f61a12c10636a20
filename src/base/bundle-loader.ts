import { existsSync, readFileSync, writeFileSync } from "node:fs";
import module from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { builtFile } from "./installation.ts";

// An agent waits on every CLI call, and loading dozens of ES modules took longer than answering. So
// the engine is also built as one script, and the build keeps V8's bytecode for the Node that it ran on.
const BUNDLE = builtFile("engine.cjs");
const BYTECODE = builtFile(`engine.${process.version}-${process.platform}-${process.arch}.bytecode`);

/** The exports of `src/cli/bundle.ts`. */
export interface Bundle {
  runCli(args: readonly string[]): Promise<number>;
  runWorker(): Promise<void>;
}

export function loadBundle(): Bundle {
  if (existsSync(BYTECODE)) return run(compile(readFileSync(BYTECODE)));
  // Node 22 and later keep a cache of their own.
  module.enableCompileCache?.();
  return module.createRequire(BUNDLE)(BUNDLE) as Bundle;
}

/** For the build. V8 compiles a function when it is first called, so `exercise` decides what is kept. */
export async function saveBytecode(exercise: (bundle: Bundle) => Promise<void>): Promise<void> {
  const script = compile(undefined);
  await exercise(run(script));
  writeFileSync(BYTECODE, script.createCachedData());
}

function compile(cachedData: Buffer | undefined): Script {
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(BUNDLE, "latin1")}\n})`;
  return new Script(source, { filename: BUNDLE, cachedData });
}

function run(script: Script): Bundle {
  const loaded = { exports: {} };
  const start = script.runInThisContext() as (
    target: typeof loaded,
    require: NodeJS.Require,
    ...paths: string[]
  ) => void;
  start(loaded, module.createRequire(BUNDLE), BUNDLE, dirname(BUNDLE));
  return loaded.exports as Bundle;
}
