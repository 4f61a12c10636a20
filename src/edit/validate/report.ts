import { plural } from "../../base/text.ts";

export interface ValidationStep {
  readonly step: "parse" | "lint" | "typecheck" | "tests" | "command";
  readonly status: "passed" | "failed" | "skipped";
  readonly reason?: string | undefined;
  readonly tool?: string;
  /** The project path that it ran in, unless that is the root. */
  readonly directory?: string | undefined;
  readonly exit_code?: number;
  readonly duration_ms?: number;
  readonly timed_out?: boolean;
  readonly new_failures?: number;
  /** Failures that the project has without the change too. */
  readonly old_failures?: number;
  /** The new failures, masked and cut short. */
  readonly output?: string;
  /** The id of the artifact that holds the whole masked output, where `output` is not all of it. */
  readonly artifact?: string;
}

export interface ValidationReport {
  /** Something beyond parsing ran and passed, and nothing failed. */
  readonly passed: boolean;
  /** `inconclusive`: nothing failed, but nothing beyond parsing vouches for the change. */
  readonly verdict: "passed" | "failed" | "inconclusive";
  readonly steps: readonly ValidationStep[];
  /** Where the scratch copy differs from the project. */
  readonly notes: readonly string[];
  readonly duration_ms: number;
  readonly text: string;
}

const HEADINGS = {
  passed: "Validation passed.",
  failed: "Validation failed.",
  inconclusive: "Validation is inconclusive: no linter, type checker or test vouches for the change.",
};

export function reportOf(
  steps: readonly ValidationStep[],
  notes: readonly string[],
  milliseconds: number,
): ValidationReport {
  const judged = steps.filter(({ step }) => step !== "parse");
  const has = (wanted: ValidationStep["status"]): boolean => judged.some(({ status }) => status === wanted);
  const verdict = has("failed") ? "failed" : has("passed") ? "passed" : "inconclusive";
  const text = [HEADINGS[verdict], ...judged.map(describe), ...notes].join("\n");
  return { passed: verdict === "passed", verdict, steps, notes, duration_ms: Math.round(milliseconds), text };
}

function describe({
  step,
  status,
  reason,
  tool,
  directory,
  old_failures,
  output,
  artifact,
}: ValidationStep): string {
  const by = tool ? ` (${tool}${directory ? ` in ${directory}` : ""})` : "";
  const old = old_failures ? `; ${plural(old_failures, "failure was", "failures were")} there before` : "";
  const lines = [`${step}${by}: ${status}${reason ? `, ${reason}` : ""}${old}`, output];
  return [...lines, artifact && `Whole output: artifact get ${artifact.slice(0, 12)}`]
    .filter(Boolean)
    .join("\n");
}
