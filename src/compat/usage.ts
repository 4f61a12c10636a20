import type { Engine } from "../operations/engine.ts";
import { recordRelayed } from "../operations/session/relayed.ts";
import type { ForeignTool } from "./tool.ts";

/**
 * The tools, with each call counted in the stats of the project that it used. One that used none counts
 * in the last project that any did. `textOf` gives what the caller is sent for a failure.
 */
export function withUsageRecorded(
  tools: readonly ForeignTool[],
  textOf: (failure: unknown) => string,
): ForeignTool[] {
  let latest: Engine | undefined;
  return tools.map((tool) => ({
    ...tool,
    async call(input, options) {
      let used: Engine | undefined;
      const covers: string[] = [];
      const onUse = (engine: Engine, files: readonly string[] = []): void => {
        used = latest = engine;
        if (tool.hasBaseline) for (const path of files) covers.push(path);
      };
      const record = (reply: string, isFailure: boolean): void => {
        const engine = used ?? latest;
        const call = { name: tool.name, input, reply, isFailure, writes: tool.effect === "write", covers };
        if (engine && !options.signal?.aborted) recordRelayed(engine, call);
      };
      try {
        const reply = await tool.call(input, { ...options, onUse });
        record(reply, false);
        return reply;
      } catch (failure) {
        record(textOf(failure), true);
        throw failure;
      }
    },
  }));
}
