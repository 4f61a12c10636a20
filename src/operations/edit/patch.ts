import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import type { Grounding } from "../../edit/guards/grounding.ts";
import { requireArguments } from "../../edit/patch.ts";
import type { PatchResult } from "../../edit/report.ts";
import type { Answer } from "../../read/answer.ts";
import type { ExpandedNode } from "../../read/expand.ts";
import { type Call, defineOperation } from "../operation.ts";
import { readingLibraries } from "../reading-libraries.ts";
import { patchCommandLine, patchesField, reviewFields } from "./patch-input.ts";

const patchInput = z.strictObject({
  patches: patchesField.optional(),
  ...reviewFields,
  proposal: z.string().optional().describe("A dry run's id"),
});

export const patch = defineOperation({
  name: "patch",
  summary:
    "Edit files, all or nothing. Default: old (once in the target) to new; a search hit is enough to quote. " +
    "With all: every match in a file, folder or glob; with regex, new may use $1. " +
    "REWRITE: the same for code patterns with $X, $$$XS. Other actions take value. " +
    "These update every use: RENAME (old: a local; also: path:line or possible), MOVE (to a path), " +
    "CHANGE_SIGNATURE (the parameter list; arguments: {new parameter: what callers pass}). " +
    "UNDO takes no target. Only REPLACE_NODE/BODY, DELETE_* and UPDATE_FIELD need expand's hash.",
  effect: "write",
  input: patchInput,
  runFields: ["validate"],
  cli: patchCommandLine,

  run: (call, input) => runPatchInput(call, input, "overwrites"),
});

export async function runPatchInput(
  call: Call,
  { patches, proposal, dry_run: isDryRun = false, validate: validates = false }: z.output<typeof patchInput>,
  grounding: Grounding,
): Promise<Answer<PatchResult>> {
  if (patches?.some(({ action }) => action === "UNDO")) {
    const [only] = patches;
    if (!only || patches.length > 1 || isDryRun || validates || proposal)
      throw new PleatError(
        "INVALID_INPUT",
        "UNDO goes alone: with no other patch, dry_run, validate or proposal.",
      );
    requireArguments(only);
    return undoAsPatch(call, only.value || undefined);
  }
  const { runPatches, runProposal } = await import("../../edit/apply.ts");
  if (patches && !proposal)
    return runPatches(readingLibraries(call), { patches, isDryRun, validates, grounding });
  if (proposal && !patches) return runProposal(call, proposal, { isDryRun, validates });
  throw new PleatError("INVALID_INPUT", 'patch: give either "patches" or "proposal".');
}

async function undoAsPatch(call: Call, id: string | undefined): Promise<Answer<PatchResult>> {
  const { data, text } = await (await import("../../edit/undo.ts")).undoChange(call, id);
  const nothing = { nodes: [], files: [], changed_symbols: [], broken: [], leftovers: [], warnings: [] };
  return { data: { ...nothing, report: [], lines: [], notes: [], ...data, status: "undone" }, text };
}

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
    const answer = await runPatches(readingLibraries(call), {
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
