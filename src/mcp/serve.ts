import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Engine } from "../operations/engine.ts";
import { CORE_INSTRUCTIONS, coreTools } from "./core-tools.ts";
import { createServer } from "./server.ts";

export interface ServeOptions {
  readonly project: string | undefined;
  readonly mayRun: boolean;
}

const PARENT_CHECK_MILLISECONDS = 2000;

/** Serves over stdio, in both protocol eras, until the client goes away. */
export async function serve({ project, mayRun }: ServeOptions): Promise<void> {
  // Some clients pass their placeholder through unexpanded.
  const given = [project, process.env.CLAUDE_PROJECT_DIR].find((path) => path && !/^\$\{.*\}$/.test(path));
  let engine: Engine | undefined;
  const tools = coreTools(() => (engine ??= new Engine({ project: given, surface: "mcp", mayRun })), mayRun);
  const connection = serveStdio(() => createServer(tools, CORE_INSTRUCTIONS), {
    onerror: (error) => process.stderr.write(`pleat: ${error.message}\n`),
  });
  await clientGone();
  // Closing cancels the calls in flight; a commit that has begun still finishes.
  await connection.close();
  await engine?.close();
  process.stdin.destroy();
}

function clientGone(): Promise<void> {
  const parent = process.ppid;
  return new Promise((resolve) => {
    for (const event of ["end", "close", "error"]) process.stdin.once(event, resolve);
    process.stdout.once("error", resolve);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
    // A client that is killed may leave our stdin open in one of its other children.
    setInterval(() => process.ppid !== parent && resolve(), PARENT_CHECK_MILLISECONDS).unref();
  });
}
