import * as z from "zod";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

export const search = defineOperation({
  name: "search",
  summary: "Find a name, text or regex in all files; hits are grouped by symbol, definitions first.",
  effect: "read",
  input: z.strictObject({
    query: z.string().min(1).max(10_000),
    regex: z.boolean().optional(),
    in: z.string().min(1).optional().describe("Glob or folder"),
    budget: budgetField,
  }),
  defaultBudget: 800,
  cli: { positional: ["query"] },

  async run(call, input) {
    const [view, { search: find }] = await Promise.all([call.view(), import("../../read/search/search.ts")]);
    return find(view, { query: input.query, isRegex: input.regex ?? false, within: input.in, cwd: call.cwd });
  },
});
