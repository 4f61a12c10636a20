// The checks of a plan that look beyond its own files.
import { messageOf } from "../base/errors.ts";
import { extensionOf } from "../base/paths.ts";
import { LineMap, slice } from "../base/positions.ts";
import { listed } from "../base/text.ts";
import type { CheckReport, Finding } from "../check/findings.ts";
import { isLocal } from "../index/outline.ts";
import { StaleFileError } from "../index/source-text.ts";
import { languageOfPath } from "../languages/registry.ts";
import { isProseOrData } from "../languages/unparsed.ts";
import { isCorruption } from "../store/sqlite.ts";
import { type FileChange, writesRestricted } from "./file-change.ts";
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
export async function findingsOf({
  view,
  aimed,
  changes: all,
}: Plan): Promise<{ warnings: Finding[]; notes: string[] }> {
  const changes = all.filter(isEffective);
  const overruled = changes.flatMap(overruledSyntax);
  if (!changes.some(({ path }) => languageOfPath(path))) return { warnings: overruled, notes: [] };
  try {
    const { findingsIntroduced } = await import("../check/introduced.ts");
    const texts = changes.map(({ path, result }) => ({ path, text: result?.raw }));
    const newNames = aimed.every(({ patch }) => patch.action === "RENAME")
      ? new Set(aimed.map(({ patch }) => patch.value?.trim() ?? ""))
      : undefined;
    const { findings, skipped } = await findingsIntroduced(view, texts, newNames);
    const others = findings.filter(
      ({ code, path }) => code !== "SYNTAX_ERROR" || !overruled.some((each) => each.path === path),
    );
    return {
      warnings: [...overruled, ...others],
      notes: [...uncheckedNotes(skipped, changes), ...syntaxOnlyNotes(changes)],
    };
  } catch (error) {
    if (view.config.rejectFindings || error instanceof StaleFileError || isCorruption(error)) throw error;
    return {
      warnings: overruled,
      notes: [`It could not be checked for invented names: ${messageOf(error)}`],
    };
  }
}

function overruledSyntax({ path, result, overruled }: FileChange): Finding | [] {
  if (!overruled || !result) return [];
  const line = result.masked.length > 0 ? 1 : new LineMap(result.raw).lineOf(overruled.start);
  const message = "Pleat cannot parse this, and takes it on trust. Compile it to be sure.";
  return { code: "SYNTAX_ERROR", name: "", path, line, message, suggestions: [] };
}

/** Silence reads as a pass. But restricted lines that were there before can break only through what they use. */
function uncheckedNotes(skipped: CheckReport["skipped"], changes: readonly FileChange[]): string[] {
  const concernsRestricted = changes.some((change) => writesRestricted(change) || altersInterface(change));
  const gaps = skipped.filter(
    ({ path, reason }) =>
      languageOfPath(path)?.loadCheckRules !== undefined &&
      (concernsRestricted || !reason.endsWith("are restricted")),
  );
  if (gaps.length === 0) return [];
  const named = gaps.map(({ path, reason }) => `${path} (${reason})`);
  return [`Not checked for invented names: ${listed(named, MAX_NAMED_GAPS, ", ")}.`];
}

/** Whether a signature or an import is gone, or is not what it was. */
function altersInterface({ file, result }: FileChange): boolean {
  const [before, after] = [file?.outline, result?.outline];
  if (!file || !before) return false;
  return (
    before.symbols.some((old) => !isLocal(old) && after?.withKey(old.key)?.signature !== old.signature) ||
    before.imports.some((old) => !result?.visible.includes(slice(file.visible, old)))
  );
}

function syntaxOnlyNotes(changes: readonly FileChange[]): string[] {
  const extensions = changes.flatMap(({ path, result, overruled }) =>
    result?.outline &&
    (!result.outline.language.loadCheckRules || result.outline.language.isBarelyChecked) &&
    !overruled &&
    !isProseOrData(path)
      ? extensionOf(path) || path
      : [],
  );
  if (extensions.length === 0) return [];
  return [`Only syntax was checked (${[...new Set(extensions)].join(", ")}), not names or types.`];
}
