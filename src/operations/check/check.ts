import * as z from "zod";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

export const check = defineOperation({
  name: "check",
  summary:
    "Finds invented names, imports, members and arguments. No arguments: what the uncommitted change broke.",
  effect: "read",
  input: z.strictObject({
    files: z.array(z.string()).optional(),
    code: z.string().optional().describe("Snippet; give lang or its file"),
    lang: z.string().optional(),
    symbol: z.string().trim().min(1).optional(),
    api: z.string().trim().min(1).optional().describe("Library name, as os.path.join"),
    base: z.string().trim().min(1).optional().describe("Git ref"),
    format: z.enum(["sarif", "github"]).optional().describe("For CI; no default budget applies"),
    budget: budgetField,
  }),
  unlistedFields: ["format"],
  isUncapped: ({ format }) => format !== undefined,
  defaultBudget: 2000,
  cli: {
    positional: ["files"],
    prepare: async (typed, io) => (typed.code === "-" ? { ...typed, code: await io.readStdin() } : typed),
  },

  async run(call, input) {
    const [view, { check: run }] = await Promise.all([call.view(), import("../../check/check.ts")]);
    return run(view, input, call.cwd);
  },
});
