import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { type ValidationRequest, validateChange } from "../../src/edit/validate/index.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { openStateDirectory } from "../../src/workspace/state-directory.ts";
import { scratchFolder } from "../support/project.ts";

/** A replacement in a file, its new text, or null to delete it. */
export type Edits = Record<string, [old: string, replacement: string] | string | null>;

export function setEnvironment(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export async function validate(root: string, edits: Edits, more: Partial<ValidationRequest> = {}) {
  // The developer's own config must not decide a test.
  if (!process.env.XDG_CONFIG_HOME?.includes("pleat-test-"))
    setEnvironment({ XDG_CONFIG_HOME: scratchFolder() });
  const changes = Object.entries(edits).map(([path, edit]) => {
    const before = existsSync(join(root, path)) ? readFileSync(join(root, path)) : undefined;
    const after = Array.isArray(edit) ? String(before).replace(...edit) : edit;
    return { path, before, after: after === null ? undefined : Buffer.from(after) };
  });
  const report = await validateChange({
    root,
    config: loadConfig(root),
    stateDirectory: openStateDirectory(root),
    changes,
    ...more,
  });
  return { ...report, step: (name: string) => report.steps.find(({ step }) => step === name) };
}

export function node(code: string) {
  return { command: [process.execPath, "-e", code] };
}

/** Every file outside `.pleat`, with its text. */
export function snapshot(root: string) {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }))
    .filter(({ path }) => !path.includes(".pleat"))
    .map(({ entry, path }) => [path, entry.isFile() ? readFileSync(path, "latin1") : ""]);
}
