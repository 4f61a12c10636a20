import type { EffectRules } from "../effects.ts";

export const effects: EffectRules = {};
