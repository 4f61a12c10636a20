// How the project's own tools are started, for `--validate` and `diff --run` alike.
import { stripVTControlCharacters } from "node:util";
import { PleatError } from "../../base/errors.ts";
import { type ProcessResult, runProcess } from "../../base/processes.ts";
import { escapeRegExp } from "../../base/text.ts";

export interface ToolResult extends ProcessResult {
  /** Both streams, without colours and with the root cut from paths. Not yet masked. */
  readonly output: string;
}

interface ToolRequest {
  readonly root: string;
  readonly cwd: string;
  readonly argv: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal | undefined;
}

const MAX_OUTPUT_BYTES = 8 * 2 ** 20;
// These would lead a tool to another repository, or make it report to an outer test runner.
const NOT_INHERITED =
  /^(?:GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)|NODE_TEST_CONTEXT|FORCE_COLOR|npm_(?:package|lifecycle)_.*)$/;

export function toolEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  // Python would take a cached file for current after an edit of the same size within the same second.
  return { ...Object.fromEntries(inherited), CI: "1", NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1" };
}

export async function runTool({
  root,
  cwd,
  argv,
  env,
  timeoutSeconds,
  signal,
}: ToolRequest): Promise<ToolResult> {
  const result = await runProcess({
    argv,
    cwd,
    env: { ...env, PWD: cwd },
    timeoutMilliseconds: timeoutSeconds * 1000,
    maxOutputBytes: MAX_OUTPUT_BYTES,
    signal,
  });
  let output = stripVTControlCharacters(`${result.stdout}\n${result.stderr}`).replaceAll("\r\n", "\n");
  for (const spelling of new Set([root, root.replaceAll("\\", "/")]))
    output = output.replace(
      new RegExp(`(?:file:///?)?${escapeRegExp(spelling)}([\\\\/])?`, "g"),
      (_, slash) => (slash ? "" : "."),
    );
  return { ...result, output: `${output.trim()}\n` };
}

/** The reason, for a tool that is not there. Any other failure is thrown on. */
export function cannotStart(error: unknown): string {
  if (error instanceof PleatError && error.code === "IO_ERROR") return error.message.replace(/\.$/, "");
  throw error;
}
