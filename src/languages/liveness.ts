export type LivenessRules = object;
