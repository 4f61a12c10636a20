import { join } from "node:path";
import * as z from "zod";
import { groupBy } from "../../base/collections.ts";
import { withScratchFolder } from "../../base/scratch-folder.ts";
import { plural } from "../../base/text.ts";
import { halfAppliedChanges } from "../../edit/commit/recovery.ts";
import type { IndexView } from "../../index/view.ts";
import { languageOfPath } from "../../languages/registry.ts";
import type { MissingTool, ToolRun } from "../../model/toolchain.ts";
import { Engine } from "../../operations/engine.ts";
import { noticesIn } from "../../operations/notices.ts";
import { defineOperation } from "../../operations/operation.ts";
import { status } from "../../read/status.ts";
import { isDamaged } from "../../store/health.ts";
import { gitRefusal } from "../../workspace/git.ts";
import { describeEngine, runningEngine } from "../../workspace/resident.ts";
import { openStateDirectory } from "../../workspace/state-directory.ts";
import { type Diagnosis, examine, failure, ok, warning } from "./diagnosis.ts";

export async function examineProject(root: string): Promise<Diagnosis[]> {
  const directory = openStateDirectory(root);
  const { path, displacedBecause } = directory;
  const found = displacedBecause
    ? [
        warning(
          "state",
          `kept in ${path}, as .pleat ${displacedBecause}`,
          "To keep it in the project, fix or delete .pleat.",
        ),
      ]
    : [];
  const resident = await runningEngine(root);
  if (resident) found.push(ok("resident engine", describeEngine(resident)));
  const refusal = gitRefusal(root);
  if (refusal !== undefined)
    found.push(
      failure("repository", refusal, "Until that is fixed, check and diff cannot tell what changed."),
    );
  if (isDamaged(join(path, "state.db"))) {
    const remedy = "Restore it, or move it away to start afresh without its history.";
    found.push(failure("state", `${join(path, "state.db")} is damaged`, remedy));
  }
  if (isDamaged(join(path, "index.db")))
    return [...found, failure("index", "damaged", "Run pleat index --force.")];
  const engine = new Engine({ project: root, surface: "cli", mayRun: false });
  try {
    const { data } = await engine.invoke(lookAtIndex, {}, { format: "json", isUnrecorded: true });
    return [
      ...found,
      ...noticesIn(data).map((notice) => warning("recovery", notice, "pleat undo --list has the history.")),
      ...halfAppliedChanges(root, directory).map((half) => warning("journal", half, "Check those files.")),
      ...data.checks,
    ];
  } finally {
    await engine.close();
  }
}

const lookAtIndex = defineOperation({
  name: "doctor",
  summary: "Examine the index as it stands, and the tools that its languages need.",
  effect: "read",
  input: z.strictObject({}),

  async run(call) {
    const view = call.peek();
    const { files, symbols } = status(call.root, call.stateDirectory.path, view).data;
    if (!view) {
      const remedy = "Run pleat index; toolchains are examined after that.";
      return {
        data: { checks: [warning("index", "not built yet, or built with other settings", remedy)] },
        text: "",
      };
    }
    const summary = `${plural(files, "file")}, ${plural(symbols, "symbol")}`;
    const faulty = view.files.all.filter(
      (file) => file.language && file.reason && file.status !== "withheld",
    );
    const index =
      faulty.length > 0
        ? warning(
            "index",
            `${summary}; ${plural(faulty.length, "source file")} not read in full`,
            "pleat status says why.",
          )
        : ok("index", summary);
    return { data: { checks: [index, ...(await examineToolchains(view))] }, text: "" };
  },
});

/** Asks each language what it would run to validate a change, and runs none of it. */
async function examineToolchains({ root, files }: IndexView): Promise<Diagnosis[]> {
  const parsed = files.all.filter((file) => file.status === "parsed").map(({ path }) => path);
  return withScratchFolder("doctor", async (helpers) => {
    const found: Diagnosis[] = [];
    for (const [family, changed] of groupBy(parsed, (path) => languageOfPath(path)?.family)) {
      const name = `toolchain: ${family}`;
      const look = async (): Promise<Diagnosis[]> => {
        const toolchain = await languageOfPath(changed[0] ?? "")?.loadToolchain?.();
        const places = { original: root, root, helpers, files: files.all.map(({ path }) => path) };
        const plan = await toolchain?.plan({
          ...places,
          changed,
          env: process.env,
          succeeds: async () => true,
        });
        return plan ? [describePlan(name, plan)] : [];
      };
      found.push(...(await examine(name, "Run pleat index, and try again.", look)));
    }
    return found;
  });
}

function describePlan(name: string, plan: readonly (ToolRun | MissingTool)[]): Diagnosis {
  const runs = plan.filter((run) => "tool" in run);
  const missing = plan.filter((run) => "reason" in run);
  const detail = [
    // Which test runner is installed shows only by running the project's interpreter.
    ...new Set(
      runs.map(({ step, tool }) => (step === "tests" ? "tests can be started" : `${step} by ${tool}`)),
    ),
    ...[...groupBy(missing, ({ reason }) => reason)].map(
      ([reason, steps]) => `no ${[...new Set(steps.map(({ step }) => step))].join(", ")} (${reason})`,
    ),
  ].join("; ");
  return missing.length > 0
    ? warning(name, detail, "Install or configure what is missing, or patch --validate skips that step.")
    : ok(name, detail);
}
