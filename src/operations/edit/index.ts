import { expandAndPatch, patch, patchBatch } from "./patch.ts";
import { undo } from "./undo.ts";

export const EDIT_OPERATIONS = { patch, patchBatch, expandAndPatch, undo };
