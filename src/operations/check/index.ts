import { check } from "./check.ts";
import { libraries } from "./libraries.ts";

export const CHECK_OPERATIONS = { check, libraries };
