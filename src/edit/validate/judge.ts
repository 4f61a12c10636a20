import { groupBy } from "../../base/collections.ts";
import { plural } from "../../base/text.ts";
import { withoutPositions } from "../../syntax/tool-output.ts";
import type { Failure, ToolOutcome } from "../../model/toolchain.ts";
import type { ValidationStep } from "./report.ts";
import type { ToolResult } from "./run-tool.ts";

export type Reading = ToolResult & ToolOutcome;

export interface Judgement extends Pick<
  ValidationStep,
  "status" | "reason" | "new_failures" | "old_failures"
> {
  /** The parts of the output to show, not yet masked. */
  readonly evidence: readonly string[];
}

const SOUNDS_WRONG = /error|fail|exception|panic|traceback|assert|not ok|✖|✗/i;
const ROUTINE =
  /\b\d+ (?:fail|error|problem)|^\s*(?:ok |✔|✓|# Subtest|PASS|(?:SUB)?FAILED.* \S+::)|\.py [.sxuFE]+/;
const TAIL_LINES = 20;

/** Only a failed run needs the run without the change, which is undefined where there is no such run. */
export async function judge(
  after: Reading,
  runBefore: () => Promise<Reading | undefined>,
): Promise<Judgement> {
  if (after.stoppedBy) return { status: "failed", reason: "it ran out of time", evidence: [tailOf(after)] };
  if (after.exitCode === 0)
    return { status: after.inconclusive ? "skipped" : "passed", reason: after.inconclusive, evidence: [] };

  const before = await runBefore();
  const fresh = newOnes(after.failures, before?.failures ?? []);
  const counts = { new_failures: fresh.length, old_failures: after.failures.length - fresh.length };
  if (fresh.length > 0)
    return {
      status: "failed",
      reason: plural(fresh.length, "new failure"),
      ...counts,
      evidence: fresh.map(({ text }) => text),
    };

  const reason = `exit status ${after.exitCode}`;
  if (!before || before.exitCode === 0 || before.stoppedBy)
    return { status: "failed", reason, evidence: [tailOf(after)] };

  // A script may go on to fail in ways that we do not recognise.
  const isRead = after.failures.length > 0 && !after.isScript;
  const hasNewComplaint = newOnes(complaintsIn(after), complaintsIn(before)).length > 0;
  const isCountedWorse = (after.tally?.failed ?? 0) > (before.tally?.failed ?? 0);
  const isOtherExit =
    after.exitCode !== before.exitCode &&
    (after.failures.length === 0 || (after.tally !== undefined && !after.isScript));
  if ((hasNewComplaint && !isRead) || isCountedWorse || isOtherExit)
    return {
      status: "failed",
      reason: `${reason}, and not as without the change`,
      evidence: [tailOf(after)],
    };
  if (after.tally && (hasNewComplaint || after.tally.failed > after.failures.length))
    return {
      status: "skipped",
      reason: "it fails without the change too, and part of its report could not be accounted for",
      ...counts,
      evidence: [tailOf(after)],
    };
  if (after.failures.length > 0 && !after.isTruncated && !after.inconclusive)
    return { status: "passed", ...counts, evidence: [] };
  return {
    status: "skipped",
    reason: `${after.inconclusive ?? reason}, without the change too`,
    ...counts,
    evidence: after.failures.length > 0 || after.inconclusive ? [] : [tailOf(after)],
  };
}

/** Of failures that share a key, as many are new as there are more of them now. */
function newOnes(after: readonly Failure[], before: readonly Failure[]): Failure[] {
  const old = groupBy(before, ({ key }) => key);
  const unmoved = new Set(before.map(({ text }) => text));
  return [...groupBy(after, ({ key }) => key)].flatMap(([key, failures]) =>
    failures
      .toSorted((a, b) => Number(unmoved.has(b.text)) - Number(unmoved.has(a.text)))
      .slice(old.get(key)?.length ?? 0),
  );
}

/** Lines that sound wrong, apart from those of recognised failures, tallies and the names of passing tests. */
function complaintsIn({ output, failures }: Reading): Failure[] {
  const explained = new Set(failures.flatMap(({ text }) => text.split("\n").map((line) => line.trim())));
  return output
    .split("\n")
    .filter((text) => SOUNDS_WRONG.test(text) && !explained.has(text.trim()))
    .filter((text) => failures.length === 0 || !ROUTINE.test(text))
    .map((text) => ({ key: withoutPositions(text).replace(/0x[\da-f]+|[\d.]+|[\s=_-]+/gi, ""), text }));
}

function tailOf({ output }: Reading): string {
  return output.trim().split("\n").slice(-TAIL_LINES).join("\n");
}
