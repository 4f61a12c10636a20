// The checks of a plan that look beyond its own files.
import { messageOf } from "../base/errors.ts";
import { listed } from "../base/text.ts";
import type { CheckReport, Finding } from "../check/findings.ts";
import { StaleFileError } from "../index/source-text.ts";
import { languageOfPath } from "../languages/registry.ts";
import { isCorruption } from "../store/sqlite.ts";
import type { EditCall } from "./patch.ts";
import { type Plan, isEffective } from "./plan.ts";
import type { ValidationReport } from "./validate/index.ts";

export type Verdict = ValidationReport;

export type { Finding };

const MAX_NAMED_GAPS = 3;

/** `command` runs in place of the project's tools. It must not come from the repository. */
export async function validatePlan(
  { root, config, stateDirectory, state, signal }: EditCall,
  plan: Plan,
  command?: readonly string[],
): Promise<Verdict> {
  const { validateChange } = await import("./validate/index.ts");
  const changes = plan.changes
    .filter(isEffective)
    .map(({ path, before, after, ownership }) => ({ path, before, after, mode: ownership?.mode }));
  return validateChange({ root, config, stateDirectory, state, signal, changes, command });
}

/** A check that cannot run does not stop a patch, unless the config makes the patch depend on it. */
export async function findingsOf({ view, changes }: Plan): Promise<{ warnings: Finding[]; notes: string[] }> {
  const texts = changes.filter(isEffective).map(({ path, result }) => ({ path, text: result?.raw }));
  if (!texts.some(({ path }) => languageOfPath(path))) return { warnings: [], notes: [] };
  try {
    const { findingsIntroduced } = await import("../check/introduced.ts");
    const { findings, skipped } = await findingsIntroduced(view, texts);
    return { warnings: findings, notes: uncheckedNotes(skipped) };
  } catch (error) {
    if (view.config.rejectFindings || error instanceof StaleFileError || isCorruption(error)) throw error;
    return { warnings: [], notes: [`It could not be checked for invented names: ${messageOf(error)}`] };
  }
}

/** Silence reads as a pass in a language that has a check. In the others, every patch would get this note. */
function uncheckedNotes(skipped: CheckReport["skipped"]): string[] {
  const gaps = skipped.filter(({ path }) => languageOfPath(path)?.loadCheckRules !== undefined);
  if (gaps.length === 0) return [];
  const named = gaps.map(({ path, reason }) => `${path} (${reason})`);
  return [`Not checked for invented names: ${listed(named, MAX_NAMED_GAPS, ", ")}.`];
}
