import type { Server } from "@modelcontextprotocol/server";
import { type ToolsetName, isFreeStanding } from "../compat/toolsets.ts";
import { Engine } from "../operations/engine.ts";
import type { HttpOptions } from "./http.ts";
import { createServer } from "./server.ts";
import { serveOverStdio } from "./stdio.ts";
import { openToolset } from "./toolsets.ts";

export interface ServeOptions {
  readonly project: string | undefined;
  readonly mayRun: boolean;
  readonly toolsets: readonly ToolsetName[];
  /** Further folders in which the tools that choose their own project may open one. */
  readonly allowedRoots: readonly string[];
  /** Without it, the server speaks over stdio. */
  readonly http: HttpOptions | undefined;
}

/** Resolves once the server has stopped. */
export async function serve(options: ServeOptions): Promise<void> {
  const { project, toolsets, allowedRoots, http } = options;
  const needsNoProject = toolsets.some(isFreeStanding);
  const mayRun = options.mayRun || needsNoProject;
  // Some clients pass their placeholder through unexpanded.
  const given = [project, process.env.CLAUDE_PROJECT_DIR].find((path) => path && !/^\$\{.*\}$/.test(path));
  let engine: Engine | undefined;
  const openEngine = (): Engine => (engine ??= new Engine({ project: given, surface: "mcp", mayRun }));
  const host = { project: openEngine, allowedRoots };
  const opened = await Promise.all(toolsets.map((name) => openToolset(name, host, mayRun)));
  const tools = opened.flatMap((toolset) => toolset.tools);
  const instructions = opened.map((toolset) => toolset.instructions).join("\n");
  const factory = (): Server => createServer(tools, instructions);
  try {
    if (http) {
      // A person starts this one, and should hear of a wrong root now.
      if (!needsNoProject) openEngine();
      await (await import("./http.ts")).serveOverHttp(factory, http);
    } else await serveOverStdio(factory);
  } finally {
    await Promise.all([engine?.close(), ...opened.map(async (toolset) => toolset.close?.())]);
  }
}
