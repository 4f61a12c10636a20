import { PleatError } from "../base/errors.ts";
import type { RefreshOptions } from "../index/progress.ts";
import type { Engine } from "../operations/engine.ts";
import { type Operation, runsCode } from "../operations/operation.ts";
import { callEngine } from "./client.ts";
import { mayUseEngine } from "./launch.ts";
import type { ToolResult } from "./protocol.ts";

/** Answers a server's call in text: through the resident engine where it can, and else through its own. */
export function answerTool(
  engine: Engine,
  operation: Operation,
  input: Record<string, unknown>,
  options: RefreshOptions,
): Promise<string> {
  return engine.inTurn(async (invoke) => {
    const { memory, root, session } = engine;
    const job = { operation: operation.name, input, mayRun: session.mayRun, memory };
    const { result, intent } =
      mayUseEngine() && !runsCode(operation, input)
        ? await callEngine<ToolResult>(root, job, { ...options, mayStart: true, endsOtherBuilds: false })
        : {};
    if (!result)
      return (await invoke(operation, input, { ...options, format: "text", unsettled: intent })).text;
    // The session's other projects may have been patched meanwhile.
    const others = session.patchesApplied - memory.patchesApplied;
    engine.memory = { ...result.memory, patchesApplied: result.memory.patchesApplied + others };
    if (typeof result.reply === "string") return result.reply;
    throw new PleatError(result.reply.code, result.reply.message);
  });
}
