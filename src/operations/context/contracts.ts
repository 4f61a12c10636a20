import * as z from "zod";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

export const contracts = defineOperation({
  name: "contracts",
  summary:
    "What the symbols of a file, or one symbol, do: effects, throws and calls, each with a confidence.",
  effect: "read",
  input: z.strictObject({ target: z.string(), budget: budgetField }),
  defaultBudget: 2000,
  cli: { positional: ["target"], help: { target: "A file or a symbol" } },

  async run(call, input) {
    const [view, { listContracts }, { resolveTarget }] = await Promise.all([
      call.view(),
      import("../../read/contracts/list.ts"),
      import("../../read/targets.ts"),
    ]);
    return listContracts(view, resolveTarget(view, input.target, call.cwd));
  },
});
