import { groupBy } from "../base/collections.ts";
import { clip, plural } from "../base/text.ts";
import type { Answer, Ladder } from "../read/answer.ts";
import { type CheckReport, describeFinding } from "./findings.ts";
import type { Verdict } from "./verdicts.ts";

/** A key may be a whole query. */
const MAX_NAME = 60;

/** Findings come first, then what was skipped, then what is unknown. */
export function reportLadder(report: CheckReport, isChange: boolean): Ladder<CheckReport> {
  const { findings, skipped, unknown, checked } = report;
  const steps = findings.length + skipped.length + unknown.length;
  return {
    steps,
    at(step): Answer<CheckReport> {
      const kept = {
        findings: findings.slice(0, step),
        unknown: unknown.slice(0, Math.max(0, step - findings.length - skipped.length)),
        skipped: skipped.slice(0, Math.max(0, step - findings.length)),
      };
      const omitted = {
        findings: findings.length - kept.findings.length,
        unknown: unknown.length - kept.unknown.length,
        skipped: skipped.length - kept.skipped.length,
      };
      const leftOut = Object.entries(omitted).flatMap(([what, count]) =>
        count > 0 ? `${count} ${what}` : [],
      );
      const lines = [
        summaryOf(report, isChange),
        ...kept.findings.map(describeFinding),
        ...kept.skipped.map(({ path, reason }) => `skipped ${path}: ${reason}`),
        ...[...groupBy(kept.unknown, ({ path, reason }) => `${path}\0${reason}`).values()].map(
          (group) =>
            `unknown ${group[0]?.path} ${group.map(({ name, line }) => `${clip(name.replace(/\s+/g, " "), MAX_NAME)}:${line}`).join(" ")}: ${group[0]?.reason}`,
        ),
        ...(step < steps ? [`Left out: ${leftOut.join(", ")}. Raise the budget, or check fewer files.`] : []),
      ];
      return {
        data: { ...kept, checked, ...(step < steps && { omitted }) },
        text: lines.join("\n"),
        // Files that were not looked at have not passed. A change that touches no code has.
        isNegative: findings.length > 0 || (checked.files === 0 && (!isChange || skipped.length > 0)),
      };
    },
  };
}

export function summaryOf({ findings, skipped, checked }: CheckReport, isChange: boolean): string {
  if (checked.files === 0 && findings.length === 0)
    return isChange && skipped.length === 0
      ? "No findings: no source file was changed or added."
      : "Nothing was checked.";
  const noun = isChange ? "new finding" : "finding";
  const count = findings.length === 0 ? `No ${noun}s` : plural(findings.length, noun);
  const untyped = checked.untyped > 0 ? `; ${checked.untyped} could not be, as their type is unknown` : "";
  return `${count}. ${plural(checked.names, "name")} checked in ${plural(checked.files, "file")}${untyped}.`;
}

export function verdictAnswer(data: Verdict): Answer<Verdict> {
  const { verdict, name, path, line, signature, reason, suggestions, skipped = [] } = data;
  const lines = [
    `${name} ${verdict === "exists" ? "exists" : `is ${verdict}`}${path ? `: ${path}:${line}` : reason ? `: ${reason}.` : "."}`,
    ...(signature ? [signature] : []),
    ...(suggestions.length > 0 ? [`Did you mean ${suggestions.join(", ")}?`] : []),
    ...(skipped.length > 0
      ? [`${plural(skipped.length, "file")} could not be searched; status lists them.`]
      : []),
  ];
  return { data, text: lines.join("\n"), isNegative: verdict === "missing" };
}
