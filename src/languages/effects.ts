export type EffectRules = object;
