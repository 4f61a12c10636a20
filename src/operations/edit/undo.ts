import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { defineOperation } from "../operation.ts";

export const undo = defineOperation({
  name: "undo",
  summary: "Take back the last patch, or one by id. Refused where a file has changed since.",
  effect: "write",
  input: z.strictObject({
    id: z.string().optional().describe("A change set, or the proposal that it applied"),
    list: z.boolean().optional().describe("List the change sets instead"),
  }),
  cli: { positional: ["id"] },

  async run(call, { id, list }) {
    if (list && id !== undefined) throw new PleatError("INVALID_INPUT", 'undo: give either "id" or "list".');
    const { listChanges, undoChange } = await import("../../edit/undo.ts");
    return list ? listChanges(call) : undoChange(call, id);
  },
});
