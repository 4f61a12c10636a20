import * as z from "zod";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

export const libraries = defineOperation({
  name: "libraries",
  summary: "The declared dependencies, whether each is installed, and how many public APIs it has.",
  effect: "read",
  input: z.strictObject({
    name: z.string().trim().min(1).optional().describe("One package, declared or not; its APIs are counted"),
    apis: z.boolean().default(false).describe("Count the APIs of every dependency"),
    lang: z.string().optional().describe("Only this language's"),
    budget: budgetField,
  }),
  defaultBudget: 2000,
  cli: { positional: ["name"] },

  async run(call, { name, apis, lang }) {
    const [view, { listLibraries }, { withEnvironments }, { languageCalled }] = await Promise.all([
      call.view(),
      import("../../check/library-inventory.ts"),
      import("../../libraries/environments.ts"),
      import("../../check/check.ts"),
    ]);
    const language = lang === undefined ? undefined : languageCalled(lang);
    return withEnvironments(view, (environments) =>
      listLibraries(environments, { name, language, countsApis: apis || name !== undefined }),
    );
  },
});
