import * as z from "zod";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";
import { readingLibraries } from "../reading-libraries.ts";
import { seeingFrameworks } from "../reading-routes.ts";

export const refs = defineOperation({
  name: "refs",
  summary: "A symbol's callers (certain or possible), callees, subtypes and tests; a file's importers.",
  effect: "read",
  input: z.strictObject({
    target: z.string(),
    depth: z.int().min(1).max(100).default(1).describe("Above 1: what a change would reach"),
    exact: z.boolean().default(false).describe("Have a compiler settle possible uses; takes seconds"),
    format: z.enum(["text", "mermaid"]).default("text"),
    budget: budgetField,
  }),
  defaultBudget: 800,
  cli: { positional: ["target"] },

  async run(call, input) {
    const [view, { refs: relate }, { requireSymbol, resolveTarget }] = await Promise.all([
      readingLibraries(call).view().then(seeingFrameworks),
      import("../../read/refs/refs.ts"),
      import("../../read/targets.ts"),
    ]);
    const target = resolveTarget(view, input.target, call.cwd);
    if (target.is === "file" && input.depth === 1 && input.format === "text")
      return (await import("../../read/refs/importers.ts")).importers(view, target.path);
    const { inlineHandlerNamed } = await import("../../read/routes/application.ts");
    const inline = inlineHandlerNamed(view, input.target);
    if (inline) return relate(view, inline, input.depth, input.format);
    const symbol = requireSymbol(target, input.target);
    const incoming = input.exact
      ? await (await import("../../read/refs/exact.ts")).exactIncoming(view, symbol, call.signal)
      : undefined;
    return relate(view, symbol, input.depth, input.format, incoming);
  },
});
