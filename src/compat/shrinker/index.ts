import { type Host, type Toolset, failureText } from "../tool.ts";
import { withUsageRecorded } from "../usage.ts";
import { artifactTools } from "./artifact-tools.ts";
import { contextTools } from "./context-tools.ts";
import { Contexts } from "./packet.ts";
import { patchTools } from "./patch-tools.ts";
import { projectTools } from "./project-tools.ts";
import { Repositories } from "./repositories.ts";
import { symbolTools } from "./symbol-tools.ts";

/** Code Shrinker's tools. Many clients turn the dot of a name into an underscore, so both spellings work. */
export function shrinkerToolset(host: Host): Toolset {
  const repositories = new Repositories(host.allowedRoots);
  const contexts = new Contexts();
  const tools = [
    ...projectTools(repositories),
    ...symbolTools(repositories),
    ...contextTools(repositories, contexts),
    ...patchTools(repositories, contexts),
    ...artifactTools(),
  ];
  return {
    instructions:
      "Bind a repository_id with project.scan, get code with context.create, then patch.propose, patch.validate and patch.apply.",
    tools: withUsageRecorded(tools, failureText).map((tool) => ({
      ...tool,
      aliases: [tool.name.replace(".", "_")],
    })),
    close: () => repositories.close(),
  };
}
