import type { Server } from "@modelcontextprotocol/server";
import { type ToolsetName, isFreeStanding } from "../compat/toolsets.ts";
import type { HttpOptions } from "./http.ts";
import { Projects } from "./projects.ts";
import { createServer } from "./server.ts";
import { serveOverStdio } from "./stdio.ts";
import { openToolset } from "./toolsets.ts";

export interface ServeOptions {
  readonly project: string | undefined;
  readonly cwd: string | undefined;
  readonly mayRun: boolean;
  readonly toolsets: readonly ToolsetName[];
  /** Further folders in which a call may name a project. */
  readonly allowedRoots: readonly string[];
  /** Without it, the server speaks over stdio. */
  readonly http: HttpOptions | undefined;
}

/** Resolves once the server has stopped. */
export async function serve(options: ServeOptions): Promise<void> {
  const { project, toolsets, allowedRoots, http } = options;
  const needsNoProject = toolsets.some(isFreeStanding);
  const mayRun = options.mayRun || needsNoProject;
  const cwd = expanded(options.cwd) ?? expanded(process.env.CLAUDE_PROJECT_DIR) ?? process.cwd();
  const projects = new Projects({ project: expanded(project), cwd, allowedRoots, mayRun });
  const opened = await Promise.all(toolsets.map((name) => openToolset(name, projects, allowedRoots, mayRun)));
  const tools = opened.flatMap((toolset) => toolset.tools);
  const instructions = opened.map((toolset) => toolset.instructions).join("\n");
  const factory = (): Server => createServer(tools, instructions, projects);
  try {
    if (http) {
      // A person starts this one, and should hear of a wrong root now.
      if (!needsNoProject) projects.own();
      await (await import("./http.ts")).serveOverHttp(factory, http);
    } else await serveOverStdio(factory);
  } finally {
    await Promise.all([projects.close(), ...opened.map(async (toolset) => toolset.close?.())]);
  }
}

/** Some clients pass their placeholder through unexpanded. */
function expanded(path: string | undefined): string | undefined {
  return path && !/^\$\{.*\}$/.test(path) ? path : undefined;
}
