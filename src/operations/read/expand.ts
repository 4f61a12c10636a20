import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

const MAX_WARMED_FILES = 20;

export const expand = defineOperation({
  name: "expand",
  summary: "Exact source of symbols, line ranges or files, with the hash that a patch needs.",
  effect: "read",
  input: z.strictObject({
    targets: z.array(z.string()).min(1),
    around: z.string().min(1).optional().describe("Fold lines far from this text"),
    budget: budgetField,
  }),
  defaultBudget: 6000,
  cli: { positional: ["targets"] },

  async run(call, input) {
    const { maxBatchSize } = call.config;
    if (input.targets.length > maxBatchSize) {
      throw new PleatError(
        "BATCH_TOO_LARGE",
        `${input.targets.length} targets are over maxBatchSize (${maxBatchSize}). Ask in parts.`,
      );
    }
    const [view, { expand: show }, { resolveTarget }, { outgoingLinks }] = await Promise.all([
      call.view(),
      import("../../read/expand.ts"),
      import("../../read/targets.ts"),
      import("../../read/refs/edges.ts"),
    ]);
    const targets = input.targets.map((target) => resolveTarget(view, target, call.cwd));
    // What a symbol calls is the likeliest next request.
    call.whenIdle((idle) => {
      const calls = targets.flatMap((target) =>
        target.is === "symbol" ? outgoingLinks(idle, target.symbol) : [],
      );
      const paths = new Set(calls.flatMap(({ isCall, target }) => (isCall && target ? target.path : [])));
      for (const path of [...paths].slice(0, MAX_WARMED_FILES)) idle.outline(path);
    });
    return show(view, targets, input.around);
  },
});
