// A report as CI systems read it.
import { packageVersion } from "../base/installation.ts";
import { relativeToRoot } from "../workspace/containment.ts";
import { enclosingWorkTree } from "../workspace/root.ts";
import { type CheckReport, type Finding, type FindingCode, messageWithAdvice } from "./findings.ts";

export type ReportFormat = "sarif" | "github";

const RULES: Readonly<Record<FindingCode, string>> = {
  UNDEFINED_NAME: "A name is not defined.",
  MISSING_MODULE: "An imported module does not exist.",
  MISSING_EXPORT: "A module lacks a name that is imported from it.",
  MISSING_MEMBER: "A type lacks a member that is used.",
  ARGUMENT_COUNT: "A call has too many or too few arguments.",
  UNKNOWN_KEYWORD: "A call names a parameter or option that does not exist.",
  NONE_ITERATION: "A loop runs over something that is never a collection.",
  NOT_CALLABLE: "Something that cannot be called is called.",
  TYPE_MISMATCH: "A value is used as a type that it does not have.",
  SYNTAX_ERROR: "A file does not parse.",
};

/** Paths are from the top of the repository, where both formats look for them. */
export function formatReport(
  root: string,
  report: CheckReport,
  format: ReportFormat,
  summary: string,
): string {
  const folder = relativeToRoot(enclosingWorkTree(root) ?? root, root);
  const fromTop = <T extends { path: string }>(each: T): T =>
    folder ? { ...each, path: `${folder}/${each.path}` } : each;
  const placed = { ...report, findings: report.findings.map(fromTop), skipped: report.skipped.map(fromTop) };
  return format === "sarif"
    ? JSON.stringify(sarifOf(placed), undefined, 2)
    : [...annotationsOf(placed), summary].join("\n");
}

function sarifOf({ findings, skipped }: CheckReport): object {
  const codes = [...new Set(findings.map(({ code }) => code))];
  const locationsOf = (path: string, line?: number): object[] => [
    {
      physicalLocation: {
        artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
        region: line === undefined ? undefined : { startLine: line },
      },
    },
  ];
  const resultOf = (finding: Finding): object => ({
    ruleId: finding.code,
    ruleIndex: codes.indexOf(finding.code),
    level: "error",
    message: { text: messageWithAdvice(finding) },
    locations: locationsOf(finding.path, finding.line),
  });
  const toolExecutionNotifications = skipped.map(({ path, reason }) => ({
    level: "warning",
    message: { text: `Not checked: ${reason}` },
    locations: locationsOf(path),
  }));
  const rules = codes.map((id) => ({ id, shortDescription: { text: RULES[id] } }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Pleat", version: packageVersion(), rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results: findings.map(resultOf),
      },
    ],
  };
}

/** GitHub's workflow commands. A line break in a name must not start another. */
function annotationsOf({ findings, skipped }: CheckReport): string[] {
  const message = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);
  return [
    ...findings.map(
      (finding) =>
        `::error file=${property(finding.path)},line=${finding.line},title=${finding.code}::${message(messageWithAdvice(finding))}`,
    ),
    ...skipped.map(
      ({ path, reason }) => `::notice file=${property(path)},title=Not checked::${message(reason)}`,
    ),
  ];
}
