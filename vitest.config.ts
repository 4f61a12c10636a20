import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** The tests that go through the CLI, the hook or a server most. They run once more, through the resident engine. */
const BOTH_WAYS = [
  "cli",
  "check/change",
  "context/evidence",
  "edit/workflow",
  "mcp/workflow",
  "review/diff",
  "setup/hook",
  "setup/stats",
  "workspace/safety",
];

/** Not by `extends`, under which a project would ignore `--maxWorkers`. */
const project = (name: string, include: string[], PLEAT_DAEMON: string) => ({
  test: {
    name,
    include,
    // A resident engine ends with its test's folder. The idle limit is for a run that is cut short.
    env: { PLEAT_DAEMON, PLEAT_IDLE_SECONDS: "120" },
    // Loading the engine anew for each file would take longer than most files' tests.
    isolate: false,
    // Many tests start real processes, and CI machines can be slow.
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});

export default defineConfig({
  test: {
    // Tests mostly wait for the processes that they start, so one worker more than cores keeps all busy.
    maxWorkers: availableParallelism() + 1,
    projects: [
      project("alone", ["test/**/*.test.ts"], "0"),
      project(
        "resident",
        BOTH_WAYS.map((name) => `test/${name}.test.ts`),
        "1",
      ),
    ],
    globalSetup: ["test/support/engines.ts"],
  },
});
