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
    help: {
      files: "Files or folders to check",
      code: "Check this snippet, given --lang or the file that it is for; - reads stdin",
      lang: "The language, by its id or an extension: python, typescript, go, .rs",
      symbol: "Say whether the project has this symbol",
      api: "Say whether a library has this name, as os.path.join",
      base: "Report only what is new since the merge base with this git ref",
      format: "A report for CI, with no budget unless one is given",
    },
    prepare: async (typed, io) => (typed.code === "-" ? { ...typed, code: await io.readStdin() } : typed),
  },

  async run(call, input) {
    const [view, { check: run }] = await Promise.all([call.view(), import("../../check/check.ts")]);
    return run(view, input, call.cwd);
  },
});
