import type { Command } from "commander";
import { type CommonOptions, addVerb } from "./operation-command.ts";

export function addServe(program: Command): void {
  addVerb(program, "serve", "Serve the MCP tools over stdio.")
    .option("--allow-run", "Let tools run the project's linter, type checker and tests")
    .action(async ({ project, allowRun }: CommonOptions & { allowRun?: boolean }) => {
      const { serve } = await import("../mcp/serve.ts");
      await serve({ project, mayRun: allowRun ?? false });
    });
}
