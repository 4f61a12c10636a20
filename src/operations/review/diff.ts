import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";
import { seeingFrameworks } from "../reading-routes.ts";

export const diff = defineOperation({
  name: "diff",
  summary: "Review a change: changed symbols, affected callers, new findings, and the tests to run.",
  effect: "read",
  input: z.strictObject({
    base: z.string().trim().min(1).optional().describe("Git ref; default HEAD"),
    run: z.boolean().optional().describe("Run those tests"),
    budget: budgetField,
  }),
  defaultBudget: 2000,
  runFields: ["run"],
  cli: { positional: ["base"] },

  async run(call, { base, run }) {
    if (run && !call.session.mayRun)
      throw new PleatError(
        "UNSUPPORTED",
        "run starts the project's tests. The user can allow that with serve --allow-run.",
      );
    const [view, { reviewChange }, { diffLadder }] = await Promise.all([
      call.view().then(seeingFrameworks),
      import("../../review/review.ts"),
      import("../../review/reply.ts"),
    ]);
    const review = await reviewChange(view, base);
    if (!run) return diffLadder(review, undefined);
    const { runTests } = await import("../../review/run.ts");
    call.forbidRetry();
    return diffLadder(review, await runTests(view, review.commands, call));
  },
});
