import type { Command } from "commander";
import { render } from "../read/budget.ts";
import { findRoot } from "../workspace/root.ts";
import { type CommonOptions, addVerb } from "./operation-command.ts";
import { print } from "./output.ts";

export function addStop(program: Command): void {
  addVerb(program, "stop", "End the project's resident engine. A later call may start another.").action(
    async ({ project, json }: CommonOptions) => {
      const { stopEngine } = await import("../daemon/stop.ts");
      print(render(await stopEngine(findRoot(project, process.cwd())), json ? "json" : "text"));
    },
  );
}
