import * as z from "zod";
import { gitRefusal } from "../../workspace/git.ts";
import { defineOperation } from "../operation.ts";

export const index = defineOperation({
  name: "index",
  summary: "Bring the index up to date. Every other command does that too.",
  effect: "read",
  input: z.strictObject({ force: z.boolean().optional().describe("Build it anew") }),

  async run(call, { force }) {
    const [view, { status: describe }] = await Promise.all([
      force ? call.reindex("all") : call.view(),
      import("../../read/status.ts"),
    ]);
    return describe(call.root, call.stateDirectory.path, view);
  },
});

export const status = defineOperation({
  name: "status",
  summary: "Report the index as it stands, without refreshing it.",
  effect: "read",
  input: z.strictObject({}),

  async run(call) {
    const [{ status: describe }, { halfAppliedChanges }, { runningEngine }] = await Promise.all([
      import("../../read/status.ts"),
      import("../../edit/commit/recovery.ts"),
      import("../../workspace/resident.ts"),
    ]);
    const { root, stateDirectory } = call;
    const warnings = [...halfAppliedChanges(root, stateDirectory), gitRefusal(root) ?? []].flat();
    const engine = await runningEngine(root);
    return describe(root, stateDirectory.path, call.peek(), warnings, engine);
  },
});

export const parse = defineOperation({
  name: "parse",
  summary: "Show every symbol, import and syntax error that was found in one file.",
  effect: "read",
  input: z.strictObject({ file: z.string().min(1) }),
  cli: { positional: ["file"], help: { file: "A source file of the project" } },

  async run(call, { file }) {
    const [view, { describeParse }] = await Promise.all([call.view(), import("../../read/parse.ts")]);
    return describeParse(view, file, call.cwd);
  },
});
