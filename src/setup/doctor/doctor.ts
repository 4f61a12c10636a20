import { plural } from "../../base/text.ts";
import { loadValidationSettings } from "../../edit/validate/settings.ts";
import type { Answer } from "../../read/answer.ts";
import { loadConfig } from "../../workspace/config.ts";
import { findRoot } from "../../workspace/root.ts";
import { type Diagnosis, examine, ok, warning } from "./diagnosis.ts";
import { examineInstallation } from "./installation.ts";
import { examineProject } from "./project.ts";
import { examineClients } from "./registrations.ts";

export interface DoctorResult {
  /** False after a failure; warnings do not count. */
  ok: boolean;
  checks: Diagnosis[];
}

export async function doctor(project: string | undefined): Promise<Answer<DoctorResult>> {
  const root = project === undefined ? rootIfAny() : findRoot(project, process.cwd());
  const checks = await examineInstallation();
  const config = await examine("config", "Correct that setting.", () => {
    loadValidationSettings();
    if (root) loadConfig(root);
    return [];
  });
  checks.push(
    root
      ? ok("project", root)
      : warning("project", "none here", "Run this in a project, or pass --project PATH."),
    ...config,
  );
  if (root && config.length === 0) {
    checks.push(
      ...(await examine("index", "Fix that, then run pleat index --force.", () => examineProject(root))),
    );
  }
  checks.push(...examineClients(root));
  const data = { ok: checks.every(({ status }) => status !== "failure"), checks };
  return { data, text: describe(checks), isNegative: !data.ok };
}

function rootIfAny(): string | undefined {
  try {
    return findRoot(undefined, process.cwd());
  } catch {
    // People run this from their home directory just after installing.
    return undefined;
  }
}

function describe(checks: readonly Diagnosis[]): string {
  const count = (status: Diagnosis["status"]): string =>
    plural(checks.filter((check) => check.status === status).length, status);
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.flatMap((check) => [
    `${check.status.padEnd(7)}  ${check.name.padEnd(width)}  ${check.detail}`,
    ...("remedy" in check ? [`${" ".repeat(width + 11)}${check.remedy}`] : []),
  ]);
  return `${lines.join("\n")}\n\n${count("failure")}, ${count("warning")}`;
}
