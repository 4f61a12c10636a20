// Snapshots only stand in for an index. This asks the built command, in real checkouts, and compares.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { builtFile } from "../../src/base/installation.ts";
import { MODEL } from "../../src/context/ranking/model.ts";
import { printTable } from "../support/report.ts";
import { checkOutEach } from "./checkouts.ts";
import { BUDGETS, outcomesOf } from "./measure.ts";
import { scoreReply } from "./score.ts";
import { snapshotsOf } from "./snapshot-view.ts";
import type { Task } from "./tasks.ts";

/** Both sides use the weights that Pleat ships. False where a verdict differs. */
export async function confirm(tasks: readonly Task[]): Promise<boolean> {
  const rows: Record<string, string>[] = [];
  for (const [task, root] of checkOutEach(tasks, "pleat")) {
    for await (const snapshot of snapshotsOf([task])) {
      for (const cached of await outcomesOf(snapshot, MODEL, BUDGETS[task.kind].slice(0, 1))) {
        const args = [builtFile("pleat.js"), "context", "--budget", String(cached.budget), "-"];
        const env = { ...process.env, PLEAT_DAEMON: "0" };
        const reply = execFileSync(process.execPath, args, {
          cwd: root,
          env,
          input: task.text,
          encoding: "utf8",
        });
        const real = scoreReply(task, reply, (path) => existsSync(join(root, path)));
        const withoutId = (text: string): string => text.replace(/^packet \w+/, "").trim();
        rows.push({
          task: task.id,
          code: String(real.hasCode),
          file: String(real.hasFile),
          verdicts: real.hasCode === cached.hasCode && real.hasFile === cached.hasFile ? "same" : "differ",
          text: withoutId(reply) === withoutId(cached.text) ? "same" : "differs",
        });
      }
    }
  }
  printTable(rows);
  return rows.every(({ verdicts }) => verdicts === "same");
}
