import { stats } from "./stats.ts";

export const SESSION_OPERATIONS = { stats };
