import { artifact } from "./artifact.ts";

export const AUDIT_OPERATIONS = { artifact };
