import type { Server } from "@modelcontextprotocol/server";
import { Engine } from "../operations/engine.ts";
import { CORE_INSTRUCTIONS, coreTools } from "./core-tools.ts";
import type { HttpOptions } from "./http.ts";
import { createServer } from "./server.ts";
import { serveOverStdio } from "./stdio.ts";

export interface ServeOptions {
  readonly project: string | undefined;
  readonly mayRun: boolean;
  /** Without it, the server speaks over stdio. */
  readonly http: HttpOptions | undefined;
}

/** Resolves once the server has stopped. */
export async function serve({ project, mayRun, http }: ServeOptions): Promise<void> {
  // Some clients pass their placeholder through unexpanded.
  const given = [project, process.env.CLAUDE_PROJECT_DIR].find((path) => path && !/^\$\{.*\}$/.test(path));
  let engine: Engine | undefined;
  const openEngine = (): Engine => (engine ??= new Engine({ project: given, surface: "mcp", mayRun }));
  const tools = coreTools(openEngine, mayRun);
  const factory = (): Server => createServer(tools, CORE_INSTRUCTIONS);
  try {
    if (http) {
      // A person starts this one, and should hear of a wrong root now.
      openEngine();
      await (await import("./http.ts")).serveOverHttp(factory, http);
    } else await serveOverStdio(factory);
  } finally {
    await engine?.close();
  }
}
