import * as z from "zod";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";
import { readingLibraries } from "../reading-libraries.ts";

const paths = z.array(z.string().min(1)).default([]).describe("Report only on these files or folders");
const ignore = z.array(z.string().min(1)).default([]).describe("A gitignore pattern of files to leave out");

export const deadCode = defineOperation({
  name: "dead-code",
  summary: "List the symbols that no entry point reaches, each with a confidence.",
  effect: "read",
  input: z.strictObject({
    paths,
    entrypoints: z.array(z.string().min(1)).default([]).describe("A further entry point: a symbol or a file"),
    ignore,
    without_tests: z.boolean().default(false).describe("Use by tests keeps nothing alive"),
    closed: z.boolean().default(false).describe("No other project uses this one's exports"),
    confidence: z.enum(["high", "medium", "low"]).default("medium").describe("The least confidence to list"),
    budget: budgetField,
  }),
  defaultBudget: 2000,
  cli: { positional: ["paths"], flags: { entrypoints: "entry" } },

  async run(call, { without_tests: withoutTests, closed: isClosed, ...rest }) {
    const [view, { findDeadCode }] = await Promise.all([
      readingLibraries(call).view(),
      import("../../check/dead-code/dead-code.ts"),
    ]);
    return findDeadCode(view, { ...rest, withoutTests, isClosed, cwd: call.cwd });
  },
});

export const clones = defineOperation({
  name: "clones",
  summary: "List pairs of functions that are alike, whatever their locals are named.",
  effect: "read",
  input: z.strictObject({
    paths,
    threshold: z.number().gt(0).max(1).default(0.85).describe("The least similarity, up to 1"),
    min_tokens: z.int().min(5).default(20).describe("Leave out shorter functions"),
    ignore,
    budget: budgetField,
  }),
  defaultBudget: 2000,
  cli: { positional: ["paths"] },

  async run(call, { min_tokens: minTokens, ...rest }) {
    const [view, { findClones }] = await Promise.all([call.view(), import("../../check/clones/clones.ts")]);
    return findClones(view, { ...rest, minTokens, cwd: call.cwd });
  },
});
