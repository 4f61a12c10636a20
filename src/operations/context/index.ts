import { context } from "./context.ts";
import { contracts } from "./contracts.ts";

export const CONTEXT_OPERATIONS = { context, contracts };
