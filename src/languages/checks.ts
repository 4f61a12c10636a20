export type CheckRules = object;
