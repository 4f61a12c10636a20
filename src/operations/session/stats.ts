import * as z from "zod";
import { defineOperation } from "../operation.ts";

const BAR_WIDTH = 20;

export const stats = defineOperation({
  name: "stats",
  summary: "Show the bytes and tokens that calls cost, against reading and writing whole files.",
  effect: "read",
  input: z.strictObject({
    session: z.string().trim().min(1).optional().describe("An earlier session's id, or its start"),
  }),
  cli: { decorate: withBars },

  async run(call, { session }) {
    return (await import("./usage-report.ts")).reportUsage(call, session);
  },
});

/** A green bar for the share that was saved, or a red one for the share that was added. */
function withBars(text: string): string {
  return text.replace(
    /^ {2}(.*?(?:\(([\d.]+)% (saved|more)\)|no baseline))/gm,
    (_, line, percent, verdict) => {
      const filled = Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * Number(percent ?? 0)) / 100));
      const rest = (verdict ? "░" : " ").repeat(BAR_WIDTH - filled);
      return `  \u001B[${verdict === "more" ? 31 : 32}m${"█".repeat(filled)}\u001B[0m${rest} ${line}`;
    },
  );
}
