import { AUDIT_OPERATIONS } from "./audit/index.ts";
import { CHECK_OPERATIONS } from "./check/index.ts";
import { CONTEXT_OPERATIONS } from "./context/index.ts";
import { EDIT_OPERATIONS } from "./edit/index.ts";
import type { Operation } from "./operation.ts";
import { READ_OPERATIONS } from "./read/index.ts";
import { diff } from "./review/diff.ts";
import { map } from "./review/map.ts";
import { SESSION_OPERATIONS } from "./session/index.ts";

/** Each key is the library's method; each operation's `name` is the CLI's verb. */
export const OPERATIONS = {
  ...READ_OPERATIONS,
  ...CONTEXT_OPERATIONS,
  ...EDIT_OPERATIONS,
  ...CHECK_OPERATIONS,
  diff,
  map,
  ...AUDIT_OPERATIONS,
  ...SESSION_OPERATIONS,
};

export const ALL_OPERATIONS: readonly Operation[] = Object.values(OPERATIONS);
