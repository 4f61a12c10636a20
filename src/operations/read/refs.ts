import * as z from "zod";
import type { Ladder } from "../../read/answer.ts";
import type { CallPaths } from "../../read/refs/call-paths.ts";
import type { RefsResult } from "../../read/refs/refs.ts";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";
import { readingLibraries } from "../reading-libraries.ts";
import { seeingFrameworks } from "../reading-routes.ts";

/** Under `to` it has only `paths` and `notes`. A union would break the programs that read `callers`. */
type Result = Ladder<RefsResult & Partial<CallPaths>>;

export const refs = defineOperation({
  name: "refs",
  summary: "A symbol's callers (certain or possible), callees, subtypes and tests; a file's importers.",
  effect: "read",
  input: z.strictObject({
    target: z.string(),
    to: z.string().optional().describe("Call paths to"),
    depth: z.int().min(1).max(100).default(1).describe("Above 1: what a change would reach"),
    exact: z.boolean().default(false).describe("Have a compiler settle possible uses; takes seconds"),
    format: z.enum(["text", "mermaid"]).default("text"),
    budget: budgetField,
  }),
  defaultBudget: 800,
  cli: {
    positional: ["target"],
    help: {
      target: "A symbol, a file or a route",
      to: "Show the shortest call paths from the target to this symbol, or to a library call as written",
      format: "Lines of text, or a diagram",
    },
  },

  async run(call, input): Promise<Result> {
    // Call paths and routes are begun in this call's own view.
    const deep = readingLibraries(call, { isKept: input.to === undefined && !/\s/.test(input.target) });
    const [view, { refs: relate }, { requireSymbol, resolveTarget }] = await Promise.all([
      (input.to === undefined ? deep : call).view().then(seeingFrameworks),
      import("../../read/refs/refs.ts"),
      import("../../read/targets.ts"),
    ]);
    const target = resolveTarget(view, input.target, call.cwd);
    if (target.is === "file" && input.to === undefined && input.depth === 1 && input.format === "text")
      return (await import("../../read/refs/importers.ts")).importers(view, target.path);
    const { inlineHandlerNamed } = await import("../../read/routes/application.ts");
    const inline = inlineHandlerNamed(view, input.target);
    if (input.to !== undefined) {
      const { callPaths } = await import("../../read/refs/call-paths.ts");
      const from = inline ?? requireSymbol(target, input.target);
      const to = (await import("../../read/refs/goals.ts")).goalNamed(view, input.to, call.cwd);
      return (await callPaths(view, from, to, input.format, () => deep.view())) as Result;
    }
    if (inline) return relate(view, inline, input.depth, input.format);
    const symbol = requireSymbol(target, input.target);
    const incoming = input.exact
      ? await (await import("../../read/refs/exact.ts")).exactIncoming(view, symbol, call.signal)
      : undefined;
    return relate(view, symbol, input.depth, input.format, incoming);
  },
});
