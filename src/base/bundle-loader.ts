import { existsSync, readFileSync, writeFileSync } from "node:fs";
import module from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { FIRST_INDEX_FLAGS } from "./first-index-flags.ts";
import { builtFile } from "./installation.ts";

export { FIRST_INDEX_FLAGS };

// An agent waits on every CLI call, and loading dozens of ES modules took longer than answering. So
// the engine is also built as one script, and the build keeps V8's bytecode for the Node that it ran on.
const BUNDLE = builtFile("engine.cjs");

/** The exports of `src/cli/bundle.ts`. */
export interface Bundle {
  /** `unsettled` is the write, if any, that a resident engine died in while it ran these arguments. */
  runCli(args: readonly string[], unsettled?: object): Promise<number>;
  runResident(root: string, recordPath: string): Promise<number>;
  runWorker(): Promise<void>;
}

function bytecodeFor(flags = process.execArgv): string {
  // V8 rejects what was made under other flags.
  const isFirstIndex = FIRST_INDEX_FLAGS.every((flag) => flags.includes(flag));
  const share = isFirstIndex ? "first-index" : "engine";
  return builtFile(`${share}.${process.version}-${process.platform}-${process.arch}.bytecode`);
}

/** A worker passes the `flags` of its process. */
export function loadBundle(flags?: string[]): Bundle {
  const bytecode = bytecodeFor(flags);
  if (existsSync(bytecode)) return run(compile(readFileSync(bytecode)));
  // Node 22 and later keep a cache of their own.
  module.enableCompileCache?.();
  return module.createRequire(BUNDLE)(BUNDLE) as Bundle;
}

/** For the build. V8 compiles a function when it is first called, so `commands` decide what is kept. */
export async function saveBytecode(commands: readonly (readonly string[])[]): Promise<void> {
  const script = compile(undefined);
  const bundle = run(script);
  for (const command of commands) await bundle.runCli(command);
  writeFileSync(bytecodeFor(), script.createCachedData());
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
