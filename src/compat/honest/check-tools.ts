import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { run } from "../../operations/audit/run.ts";
import { check } from "../../operations/check/check.ts";
import type { Engine } from "../../operations/engine.ts";
import type { DataOf, InputOf } from "../../operations/operation.ts";
import { parse } from "../../operations/read/indexing.ts";
import { type ForeignTool, type RequestOptions, dataOf, defineTool } from "../tool.ts";
import { chooseTool } from "./choose-tool.ts";
import { listed } from "./project-tools.ts";
import type { Projects } from "./projects.ts";

type Verdict = Extract<DataOf<typeof check>, { verdict: unknown }>;
type Report = Exclude<DataOf<typeof check>, Verdict>;

const TYPE_ISSUES: Readonly<Record<string, string>> = {
  NONE_ITERATION: "none_iteration",
  NOT_CALLABLE: "non_callable",
  TYPE_MISMATCH: "type_mismatch",
  ARGUMENT_COUNT: "arg_count",
  UNKNOWN_KEYWORD: "arg_count",
};
const UNDEFINED = new Set(["UNDEFINED_NAME", "MISSING_MEMBER"]);
const TRUTH = { exists: true, missing: false, unknown: null };

/** The tools that judge one name, file or snippet. */
export function checkTools(projects: Projects): ForeignTool[] {
  return [
    defineTool({
      name: "check_symbol",
      description:
        "Whether the current project defines a symbol. `defined` is null where that cannot be told.",
      effect: "read",
      input: {
        symbol_name: z.string().min(1).describe("As pkg.core.main, or any ending of that"),
        file_path: z.string().optional().describe("Ignored"),
      },
      async run({ symbol_name: symbol }, options) {
        const found = (await dataOf(projects.requireCurrent(), check, { symbol }, options)) as Verdict;
        const isLibrary = found.origin === "library";
        const defined = isLibrary ? false : TRUTH[found.verdict];
        return {
          success: true,
          symbol,
          defined,
          location: defined && found.path ? { file: found.path, line: found.line } : null,
          ...(!defined && { reason: isLibrary ? "it is a library's, not the project's" : found.reason }),
          ...listed("suggestions", found.suggestions),
        };
      },
    }),
    defineTool({
      name: "check_api",
      description:
        "Whether a Python library has an API, with suggestions. `valid` is null where that cannot be told.",
      effect: "read",
      input: { api_name: z.string().min(1).describe("As pandas.read_csv") },
      async run({ api_name: api }, options) {
        const found = (await dataOf(projects.any(), check, { api, lang: "python" }, options)) as Verdict;
        if (found.verdict === "exists") return { success: true, api, valid: true };
        const owner = api.slice(0, api.lastIndexOf(".") + 1);
        const suggestion = found.suggestions
          .slice(0, 3)
          .map((name) => (name.includes(".") ? name : owner + name));
        return {
          success: true,
          api,
          valid: TRUTH[found.verdict],
          reason: found.reason ?? "not found",
          suggestion,
        };
      },
    }),
    defineTool({
      name: "scan_file",
      description: "Find the undefined names, and the other certain faults, in one file.",
      effect: "read",
      input: { file_path: z.string().min(1) },
      async run({ file_path: given }, options) {
        const { engine, path } = projects.around(given);
        const { symbols } = await dataOf(engine, parse, { file: path }, options);
        const { findings, unknown } = await reportOn(engine, { files: [path] }, options);
        const issues = findings.map(({ code, name, line, message, suggestions }) => ({
          type: UNDEFINED.has(code) ? "undefined_call" : (TYPE_ISSUES[code] ?? code.toLowerCase()),
          name,
          line,
          message,
          ...listed("suggestions", suggestions),
        }));
        const unsure = unknown.map(({ name, line, reason }) => ({ name, line, reason }));
        return {
          success: true,
          file: given,
          issues,
          defined_symbols: symbols.length,
          ...listed("unknown", unsure),
        };
      },
    }),
    defineTool({
      name: "validate_types",
      description:
        "Check a Python snippet for loops over None, calls of constants, and wrong members or argument counts.",
      effect: "read",
      input: { code: z.string() },
      async run({ code }, options) {
        const { findings } = await reportOn(projects.any(), { code, lang: "python" }, options);
        const issues = findings.flatMap(({ code: kind, message, line }) => {
          const type = kind === "MISSING_MEMBER" ? "type_mismatch" : TYPE_ISSUES[kind];
          return type ? { type, message, line } : [];
        });
        return { success: true, issues, note: "Only certain faults are listed; this is no full type check." };
      },
    }),
    defineTool({
      name: "execute_code",
      description: "Run Python in a fresh process for at most 10 seconds. It is no sandbox.",
      effect: "execute",
      input: {
        code: z.string(),
        prelude: z.string().default("").describe("Code to run first"),
        known_names: z.array(z.string()).default([]),
      },
      async run({ code, prelude, known_names: known }, options) {
        const result = await dataOf(projects.any(), run, { code: code || "pass", prelude }, options);
        const { success, stdout, stderr, error_type: type, error_message: message } = result;
        const cause = type ? `${type}${message ? `: ${message}` : ""}` : `exit status ${result.exit_code}`;
        return {
          success,
          stdout,
          stderr,
          output: stdout.trim(),
          error: success ? null : cause,
          error_type: type,
          runtime_seconds: Math.round(result.duration_ms) / 1000,
          returncode: result.exit_code,
          known_names: [...new Set([...known, ...result.names])],
          ...(result.timed_out && { timeout: true }),
          ...(result.truncated && { truncated: true }),
        };
      },
    }),
    defineTool({
      name: "choose_tool",
      description: "Name the tool that fits a question in plain words.",
      effect: "read",
      input: { query: z.string().max(10_000) },
      run: ({ query }) => Promise.resolve({ success: true, ...chooseTool(query) }),
    }),
  ];
}

/** Code that could not be checked is a failure, never a clean result. */
async function reportOn(
  engine: Engine,
  input: InputOf<typeof check>,
  options: RequestOptions,
): Promise<Report> {
  const report = (await dataOf(engine, check, input, options)) as Report;
  const syntax = report.findings.find(({ code }) => code === "SYNTAX_ERROR");
  if (syntax) throw new PleatError("PARSE_ERROR", `Syntax error at line ${syntax.line}: ${syntax.message}`);
  const [skipped] = report.skipped;
  if (skipped && report.checked.files === 0)
    throw new PleatError("UNSUPPORTED", `${skipped.path} was not checked: ${skipped.reason}.`);
  return report;
}
