import type { ToolAnnotations } from "@modelcontextprotocol/server";
import type { ForeignTool } from "../compat/tool.ts";
import { FOREIGN_TOOLSETS, type ToolsetName } from "../compat/toolsets.ts";
import { CORE_INSTRUCTIONS, coreTools } from "./core-tools.ts";
import type { Projects } from "./projects.ts";
import type { Tool } from "./server.ts";
import { toolSchema } from "./tool-schema.ts";

export interface OpenToolset {
  readonly tools: readonly Tool[];
  readonly instructions: string;
  close?(): Promise<void>;
}

// Unless told otherwise, a client takes a tool to be destructive and to reach outside.
const ANNOTATIONS: Readonly<Record<ForeignTool["effect"], ToolAnnotations>> = {
  read: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  keep: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  write: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  execute: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

/** It opens no project: that waits for the first call. */
export async function openToolset(
  name: ToolsetName,
  projects: Projects,
  allowedRoots: readonly string[],
  mayRun: boolean,
): Promise<OpenToolset> {
  if (name === "core") return { tools: coreTools(projects, mayRun), instructions: CORE_INSTRUCTIONS };
  const toolset = await FOREIGN_TOOLSETS[name]({ project: () => projects.own(), allowedRoots });
  const tools = toolset.tools.map((tool) => ({
    ...tool,
    inputSchema: toolSchema(tool.input),
    annotations: ANNOTATIONS[tool.effect],
  }));
  return { ...toolset, tools };
}
