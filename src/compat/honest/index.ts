import { toPleatError } from "../../base/errors.ts";
import type { Host, Toolset } from "../tool.ts";
import { withUsageRecorded } from "../usage.ts";
import { checkTools } from "./check-tools.ts";
import { projectTools } from "./project-tools.ts";
import { Projects } from "./projects.ts";

/** RepoGraph Honest's tools. A failure is an ordinary result there, with `success: false`. */
export function honestToolset(host: Host): Toolset {
  const projects = new Projects(host);
  return {
    instructions:
      "Call index_project first. Before accepting code, verify it with check_symbol, check_api or scan_file.",
    tools: withUsageRecorded([...projectTools(projects), ...checkTools(projects)], unsuccessful).map(
      (tool) => ({
        ...tool,
        aliases: [`mcp_${tool.name}`],
        call: (given, options) => tool.call(given, options).catch(unsuccessful),
      }),
    ),
    close: () => projects.close(),
  };
}

function unsuccessful(failure: unknown): string {
  const { message, code } = toPleatError(failure);
  return JSON.stringify({ success: false, error: message, code });
}
