import type { LivenessRules } from "../liveness.ts";

export const liveness: LivenessRules = {};
