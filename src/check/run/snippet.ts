import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { runProcess } from "../../base/processes.ts";
import { withScratchFolder } from "../../base/scratch-folder.ts";
import { clip } from "../../base/text.ts";
import { languageById } from "../../languages/registry.ts";
import type { Ladder } from "../../read/answer.ts";

export interface SnippetRequest {
  readonly code: string;
  readonly prelude: string;
  readonly language: string;
  readonly timeoutSeconds: number;
  readonly memoryMebibytes: number;
  readonly projectRoot: string;
  readonly signal: AbortSignal | undefined;
}

export interface SnippetResult {
  readonly success: boolean;
  readonly exit_code: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly truncated: boolean;
  /** The class of the uncaught error, or `Timeout` or `MemoryLimit`. */
  readonly error_type: string | null;
  readonly error_message: string | null;
  readonly timed_out: boolean;
  readonly duration_ms: number;
  /** What the code and its prelude defined, where the language can tell. */
  readonly names: readonly string[];
}

const MAX_OUTPUT_BYTES = 50_000;
const CHARACTERS_PER_STEP = 20;
// Version managers need their own variables to find the interpreter.
const INHERITED =
  /^(?:PATH|PATHEXT|SYSTEMROOT|COMSPEC|LANG|LC_\w+|TZ|PYENV_(?:ROOT|VERSION)|(?:ASDF|MISE)_DATA_DIR)$/i;

const reportSchema = z
  .object({
    type: z.string().optional(),
    message: z.string().optional(),
    names: z.array(z.string()).optional(),
  })
  .catch({});

export async function runSnippet(request: SnippetRequest): Promise<SnippetResult> {
  const { code, prelude, language, projectRoot, timeoutSeconds, memoryMebibytes, signal } = request;
  const rules = (await languageById(language)?.loadToolchain?.())?.snippets;
  if (!rules) throw new PleatError("UNSUPPORTED", `Pleat cannot run ${language}. Use python or javascript.`);
  return withScratchFolder("run", async (scratch) => {
    const [folder, reportPath] = [join(scratch, "work"), join(scratch, "report.json")];
    mkdirSync(folder);
    const memoryBytes = memoryMebibytes * 2 ** 20;
    const result = await runProcess({
      argv: rules.prepare({ code, prelude, projectRoot, folder, reportPath, memoryBytes }),
      cwd: folder,
      env: scrubbedEnvironment(folder),
      timeoutMilliseconds: timeoutSeconds * 1000,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      maxMemoryBytes: memoryBytes,
      signal,
    });
    const success = result.exitCode === 0 && !result.stoppedBy;
    const report = reportSchema.parse(existsSync(reportPath) ? parse(readFileSync(reportPath, "utf8")) : {});
    let { type, message } = success ? reportSchema.parse({}) : report;
    if (result.stoppedBy === "timeout") [type, message] = ["Timeout", `stopped after ${timeoutSeconds} s`];
    else if (result.stoppedBy === "memory" || (!success && rules.outOfMemory?.test(result.stderr)))
      [type, message] = ["MemoryLimit", `stopped at ${memoryMebibytes} MiB`];
    return {
      success,
      exit_code: result.exitCode,
      stdout: result.stdout,
      stderr: result.stderr,
      truncated: result.isTruncated,
      error_type: type ?? null,
      error_message: message === undefined ? null : clip(message, 2000),
      timed_out: result.stoppedBy === "timeout",
      duration_ms: result.milliseconds,
      names: report.names ?? [],
    };
  });
}

function scrubbedEnvironment(folder: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  const places = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"].map((name) => [name, folder] as const);
  return Object.fromEntries([...inherited, ...places]);
}

/** Smaller steps keep less of the middle of each stream. */
export function snippetLadder(whole: SnippetResult): Ladder<SnippetResult> {
  const steps = Math.ceil(Math.max(whole.stdout.length, whole.stderr.length) / CHARACTERS_PER_STEP);
  return {
    steps,
    at(step) {
      const [stdout = "", stderr = ""] = [whole.stdout, whole.stderr].map((text) =>
        ends(text, step * CHARACTERS_PER_STEP),
      );
      const data = { ...whole, stdout, stderr, truncated: whole.truncated || step < steps };
      const cause =
        data.error_type &&
        `, ${data.error_type}${data.error_message ? `: ${clip(data.error_message, 200)}` : ""}`;
      const parts = [
        stdout.trimEnd(),
        stderr.trim() && `stderr:\n${stderr.trimEnd()}`,
        `exit ${data.exit_code}${cause ?? ""}`,
      ];
      return { data, text: parts.filter(Boolean).join("\n"), isNegative: !data.success };
    },
  };
}

function ends(text: string, length: number): string {
  if (text.length <= length) return text;
  const [head, tail] = [text.slice(0, length / 2), text.slice(text.length - length / 2)];
  return Buffer.from(`${head}\n… cut to the budget; print less, or raise it …\n${tail}`).toString();
}
