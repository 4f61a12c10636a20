import * as z from "zod";
import { loadTokenCounter } from "../../base/tokens.ts";
import { loadEvidence } from "../../context/evidence-input.ts";
import { digestEvidence, renderEvidence } from "../../context/evidence.ts";
import { context } from "../context/context.ts";
import { asLadder } from "../../read/answer.ts";
import { defineView } from "./view-operation.ts";

/** Each text whole where it fits `tokens` and touches no restricted code; else its most telling lines. */
export const fittedEvidence = defineView(
  "fitted-evidence",
  { texts: z.array(z.string()), tokens: z.number() },
  async (view, { texts, tokens }, call): Promise<string[]> => {
    const countTokens = await loadTokenCounter();
    const fitted = (await loadEvidence(call, texts, false)).map(async (evidence) => {
      const digest = await digestEvidence(view, evidence);
      if (!digest.isWithheld && countTokens(evidence.text) <= tokens) return evidence.text;
      for (let count = Math.min(digest.order.length, tokens); ; count *= 0.8) {
        const text = renderEvidence(digest, digest.order.slice(0, count));
        if (count < 1 || countTokens(text) <= tokens) return text;
      }
    });
    return Promise.all(fitted);
  },
);

/** The line ranges of one file that `context` picks for a task, the likeliest first. Nothing counts as shown. */
export const relevantLines = defineView(
  "relevant-lines",
  { task: z.string(), path: z.string() },
  async (_view, { task, path }, call) => {
    const ladder = asLadder(await context.run(call, context.input.parse({ task })));
    const { sources } = ladder.at(ladder.steps).data;
    return sources
      .filter((source) => source.path === path)
      .sort((a, b) => b.relevance - a.relevance)
      .map(({ start_line, end_line }) => ({ start_line, end_line }));
  },
);
