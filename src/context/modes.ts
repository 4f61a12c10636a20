import type { Risk } from "../read/contracts/contract.ts";

export type Mode = "safe" | "balanced" | "aggressive";
export type Layer = "map" | "contract" | "source" | "evidence";

export interface ModeRules {
  /** Of the budget. What a layer does not use flows to the others. */
  readonly shares: Readonly<Record<Layer, number>>;
  /** Below this quality, the reply says that it is not enough. */
  readonly floor: number;
  /** At this quality no more source is added, whatever is left of the budget. */
  readonly enough: number;
  /** The part of the budget up to which the likeliest symbol is sent unfolded. */
  readonly wholeShare: number;
  /** A callee whose contract needs its source gets it at these risks. */
  readonly escalates: readonly Risk[];
}

export const MODES: Readonly<Record<Mode, ModeRules>> = {
  safe: {
    shares: { map: 0.05, contract: 0.2, source: 0.6, evidence: 0.15 },
    floor: 0.7,
    enough: 0.99,
    wholeShare: 0.55,
    escalates: ["medium", "high"],
  },
  balanced: {
    shares: { map: 0.03, contract: 0.03, source: 0.84, evidence: 0.1 },
    floor: 0.5,
    enough: 0.96,
    wholeShare: 0.2,
    escalates: ["high"],
  },
  aggressive: {
    shares: { map: 0.03, contract: 0.03, source: 0.84, evidence: 0.1 },
    floor: 0.3,
    enough: 0.6,
    wholeShare: 0,
    escalates: [],
  },
};
