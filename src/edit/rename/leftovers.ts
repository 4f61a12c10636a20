export type { Leftover } from "../remaining.ts";
