// The checks of a plan that look beyond its own files.
import type { EditCall } from "./patch.ts";
import { type Plan, isEffective } from "./plan.ts";
import type { ValidationReport } from "./validate/index.ts";

export type Verdict = ValidationReport;

export interface Finding {
  readonly path: string;
  readonly line: number;
  readonly message: string;
}

export async function validatePlan(
  { root, config, stateDirectory, state, signal }: EditCall,
  plan: Plan,
): Promise<Verdict> {
  const { validateChange } = await import("./validate/index.ts");
  const changes = plan.changes
    .filter(isEffective)
    .map(({ path, before, after, ownership }) => ({ path, before, after, mode: ownership?.mode }));
  return validateChange({ root, config, stateDirectory, state, signal, changes });
}

export function findingsOf(_plan: Plan): Promise<Finding[]> {
  return Promise.resolve([]);
}
