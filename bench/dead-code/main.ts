import { measureDeadCode } from "./measure.ts";

await measureDeadCode();
