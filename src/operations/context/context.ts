import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import type { Packet } from "../../context/packet.ts";
import type { Answer, Ladder } from "../../read/answer.ts";
import { budgetField } from "../input.ts";
import { defineOperation } from "../operation.ts";

const DEFAULT_BUDGET = 2000;

export const context = defineOperation({
  name: "context",
  summary: "Finds the code that a task must change: exact source, with hashes for patch, and contracts.",
  effect: "read",
  input: z.strictObject({
    task: z.string().optional().describe("Plain words, or a whole bug report"),
    targets: z.array(z.string()).optional(),
    evidence: z.array(z.string()).optional().describe("Traces, logs or artifact ids"),
    mode: z.enum(["safe", "balanced", "aggressive"]).optional(),
    quality_floor: z.number().min(0).max(1).optional(),
    packet: z.string().min(1).optional().describe("Add to this packet"),
    inspect: z.boolean().optional().describe("Its manifests"),
    budget: budgetField,
  }),
  defaultBudget: DEFAULT_BUDGET,
  cli: {
    positional: ["task"],
    flags: { targets: "target" },
    help: {
      task: "Plain words, or a whole bug report; - reads stdin",
      targets: "Code that must be in the packet",
      evidence: "A trace or log: a file, an artifact's id, or - for stdin",
      mode: "How much to send beyond the best matches; default balanced",
      quality_floor: "From 0 to 1; below it, the reply says that it is not enough",
      packet: "Add to the earlier packet with this id",
      inspect: "Show what that packet holds and what it left out",
    },
    async prepare(typed, io) {
      const evidence: string[] = [];
      for (const item of (typed.evidence ?? []) as string[])
        evidence.push(item === "-" ? await io.readStdin() : evidenceArgument(item, io.cwd));
      return { ...typed, evidence, ...(typed.task === "-" && { task: await io.readStdin() }) };
    },
  },

  async run(call, input): Promise<Answer<Packet> | Ladder<Packet>> {
    const { task = "", targets = [], evidence = [], packet } = input;
    const { loadManifests, saveManifests } = await import("../../context/manifests.ts");
    const earlier = packet === undefined ? undefined : loadManifests(call.state, packet);
    if (input.inspect) {
      if (!earlier)
        throw new PleatError(
          "INVALID_INPUT",
          'context: "inspect" needs "packet", the id that an earlier reply began with.',
        );
      return (await import("../../context/inspect.ts")).inspectPacket(earlier);
    }
    if (!earlier && task.trim() === "" && targets.length + evidence.length === 0)
      throw new PleatError("INVALID_INPUT", 'context: give a "task" in plain words, or targets or evidence.');
    const { maxBatchSize } = call.config;
    if (Math.max(targets.length, evidence.length) > maxBatchSize)
      throw new PleatError(
        "BATCH_TOO_LARGE",
        `There are more targets or items of evidence than maxBatchSize (${maxBatchSize}). Ask in parts.`,
      );

    const [view, { buildPacket }, { loadEvidence }, { resolveTarget }] = await Promise.all([
      call.view(),
      import("../../context/context.ts"),
      import("../../context/evidence-input.ts"),
      import("../../read/targets.ts"),
    ]);
    const answer = await buildPacket(view, {
      task,
      targets: targets.map((target) => resolveTarget(view, target, call.cwd)),
      evidence: await loadEvidence(call, evidence, call.session.surface === "cli"),
      mode: input.mode ?? earlier?.mode ?? "balanced",
      floor: input.quality_floor ?? (input.mode ? undefined : earlier?.quality.floor),
      earlier,
      // JSON without a budget is not cut: it describes the packet that text would have held.
      budget: call.budget ?? DEFAULT_BUDGET,
      format: call.budget === undefined ? "text" : call.format,
    });
    // Ids need the index, which is let go when this call ends.
    const { data, text, shown, covers, isNegative } = answer;
    const manifests = answer.manifests();
    call.forbidRetry();
    saveManifests(call.state, manifests);
    return { data, text, shown, covers, isNegative };
  },
});

/** A file goes on as its URL, since only the operation knows the project whose rules mask it. */
function evidenceArgument(typed: string, cwd: string): string {
  const path = resolve(cwd, typed);
  if (typed.includes("\n")) return typed;
  const stats = statSync(path, { throwIfNoEntry: false });
  // A shell's `<(command)` is a pipe, which is text like standard input.
  if (stats?.isFIFO()) return readFileSync(path, "utf8");
  if (stats) return pathToFileURL(path).href;
  if (/^(?:artifact:)?[0-9a-f]{4,64}$/i.test(typed)) return typed.replace(/^(?:artifact:)?/i, "artifact:");
  throw new PleatError(
    "INVALID_INPUT",
    `There is no file ${typed}. --evidence takes a file, an artifact's id, or - for standard input.`,
  );
}
