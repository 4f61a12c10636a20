import { artifact } from "./artifact.ts";
import { run } from "./run.ts";
import { clones, deadCode } from "./survey.ts";

export const AUDIT_OPERATIONS = { deadCode, clones, run, artifact };
