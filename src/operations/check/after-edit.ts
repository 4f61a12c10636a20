import * as z from "zod";
import { defineOperation } from "../operation.ts";

/** What `pleat hook` asks. It is no verb or tool of its own. */
export const afterEdit = defineOperation({
  name: "after-edit",
  summary: "Finds what an edit by another tool broke, in its files and in their callers.",
  effect: "read",
  input: z.strictObject({
    edits: z.array(
      z.strictObject({
        path: z.string(),
        before: z.string().optional(),
        replacements: z.array(z.strictObject({ old: z.string(), new: z.string() })).optional(),
      }),
    ),
  }),

  async run(call, { edits }) {
    const [view, { findingsAfterEdit }, { projectPath }] = await Promise.all([
      call.view(),
      import("../../check/after-edit.ts"),
      import("../../read/paths.ts"),
    ]);
    const inProject = edits.map((edit) => ({ ...edit, path: projectPath(view, edit.path) }));
    return { data: { findings: await findingsAfterEdit(view, call.state, inProject) }, text: "" };
  },
});
