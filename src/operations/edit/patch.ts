import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import type { PatchResult } from "../../edit/report.ts";
import type { Answer } from "../../read/answer.ts";
import type { ExpandedNode } from "../../read/expand.ts";
import { defineOperation } from "../operation.ts";
import { patchCommandLine, patchesField, reviewFields } from "./patch-input.ts";

export const patch = defineOperation({
  name: "patch",
  summary:
    "Edit files, all or nothing. Prefer old (occurs once in the target) and new: no action or hash needed, and a search hit is enough to quote. Other actions take value and the hash from expand.",
  effect: "write",
  input: z.strictObject({
    patches: patchesField.optional(),
    ...reviewFields,
    proposal: z.string().optional().describe("A dry run's id"),
  }),
  runFields: ["validate"],
  cli: patchCommandLine,

  async run(call, { patches, proposal, dry_run: isDryRun = false, validate: validates = false }) {
    const { runPatches, runProposal } = await import("../../edit/apply.ts");
    if (patches && !proposal)
      return runPatches(call, { patches, isDryRun, validates, grounding: "required" });
    if (proposal && !patches) return runProposal(call, proposal, { isDryRun, validates });
    throw new PleatError("INVALID_INPUT", 'patch: give either "patches" or "proposal".');
  },
});

export const patchBatch = defineOperation({
  ...patch,
  name: "patch-batch",
  summary: "Apply an array of patches, all or nothing. The same as patch.",
});

export interface ExpandedPatchResult extends PatchResult {
  /** The targets as they were before. */
  expanded: ExpandedNode[];
}

export const expandAndPatch = defineOperation({
  name: "expand-and-patch",
  summary: "Show each target and patch it in one call, with no hash needed.",
  effect: "write",
  input: z.strictObject({ patches: patchesField, ...reviewFields }),
  runFields: ["validate"],
  cli: patchCommandLine,

  async run(
    call,
    { patches, dry_run: isDryRun = false, validate: validates = false },
  ): Promise<Answer<ExpandedPatchResult>> {
    const [{ runPatches }, { expand }] = await Promise.all([
      import("../../edit/apply.ts"),
      import("../../read/expand.ts"),
    ]);
    let before: Pick<Answer<ExpandedNode[]>, "data" | "text" | "shown"> = { data: [], text: "" };
    const answer = await runPatches(call, {
      patches,
      isDryRun,
      validates,
      grounding: "shown",
      onPlan({ view, aimed }) {
        const targets = aimed.flatMap(({ patch: { action }, excerpt }) =>
          excerpt && action !== "ADD_IMPORT" ? excerpt.target : [],
        );
        if (targets.length === 0) return;
        const ladder = expand(view, targets, undefined);
        const expansion = ladder.at(ladder.steps);
        before = {
          data: call.format === "json" ? expansion.data.nodes : [],
          text: `${expansion.text}\n\n`,
          shown: expansion.shown,
        };
      },
    });
    return {
      get data(): ExpandedPatchResult {
        return { ...answer.data, expanded: before.data };
      },
      text: before.text + answer.text,
      shown: [...(before.shown ?? []), ...(answer.shown ?? [])],
      covers: answer.covers,
    };
  },
});
