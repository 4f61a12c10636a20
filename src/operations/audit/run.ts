import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

const LANGUAGE_IDS = { python: "python", py: "python", javascript: "javascript", js: "javascript" } as const;

export const run = defineOperation({
  name: "run",
  summary: "Run a Python or JavaScript snippet in a fresh process, under limits. It is no sandbox.",
  effect: "execute",
  input: z.strictObject({
    code: z.string().min(1).describe("The snippet; - reads stdin"),
    lang: z.enum(["python", "py", "javascript", "js"]).default("python").describe("The snippet's language"),
    prelude: z.string().default("").describe("Code to run first, in the same scope"),
    timeout: z.number().positive().max(3600).default(10).describe("The time limit, in seconds"),
    memory: z.int().min(64).max(65_536).default(1024).describe("The memory limit, in MiB"),
    budget: budgetField,
  }),
  defaultBudget: 2000,
  cli: {
    positional: ["code"],
    prepare: async (typed, io) => (typed.code === "-" ? { ...typed, code: await io.readStdin() } : typed),
  },

  async run(call, { code, prelude, lang, timeout, memory }) {
    if (!call.session.mayRun)
      throw new PleatError("UNSUPPORTED", "This server does not run code. Start it with serve --allow-run.");
    const { runSnippet, snippetLadder } = await import("../../check/run/snippet.ts");
    call.forbidRetry();
    const limits = { timeoutSeconds: timeout, memoryMebibytes: memory, signal: call.signal };
    return snippetLadder(
      await runSnippet({ code, prelude, language: LANGUAGE_IDS[lang], projectRoot: call.root, ...limits }),
    );
  },
});
