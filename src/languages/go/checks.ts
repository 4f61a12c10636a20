import type { CheckRules } from "../checks.ts";

export const checks: CheckRules = {};
