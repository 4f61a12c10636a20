import * as z from "zod";
import { runPatches } from "../../edit/apply.ts";
import type { Plan } from "../../edit/plan.ts";
import { validatePlan } from "../../edit/review.ts";
import { patchesField } from "../edit/patch-input.ts";
import { defineOperation } from "../operation.ts";

/**
 * Makes a proposal and validates it, with the caller's own command if it has one. A failed validation is
 * a result here, not an error. The caller binds the patches to the files' hashes, which stands in for grounding.
 */
export const reviewPatches = defineOperation({
  name: "review-patches",
  summary: "Propose patches, and validate them on a copy.",
  effect: "execute",
  input: z.strictObject({ patches: patchesField, command: z.array(z.string()).optional() }),

  async run(call, { patches, command }) {
    const plans: Plan[] = [];
    const onPlan = (plan: Plan): void => void plans.push(plan);
    const request = { patches, isDryRun: true, validates: false, grounding: "shown", onPlan } as const;
    const { data: proposal } = await runPatches(call, request);

    call.forbidRetry();
    return {
      data: { proposal, validation: await validatePlan(call, plans.at(-1) as Plan, command) },
      text: "",
    };
  },
});
