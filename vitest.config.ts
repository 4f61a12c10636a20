import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Tests mostly wait for the processes that they start, so one worker more than cores keeps all busy.
    maxWorkers: availableParallelism() + 1,
    // Loading the engine anew for each file would take longer than most files' tests.
    isolate: false,
    // A resident engine ends with its test's folder. The idle limit is for a run that is cut short.
    env: { PLEAT_DAEMON: process.env.PLEAT_DAEMON ?? "0", PLEAT_IDLE_SECONDS: "120" },
    // Many tests start real processes, and CI machines can be slow.
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});
