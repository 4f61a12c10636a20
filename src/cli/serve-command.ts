import { type Command, InvalidArgumentError, Option } from "commander";
import { PleatError } from "../base/errors.ts";
import { TOOLSET_NAMES, type ToolsetName } from "../compat/toolsets.ts";
import type { HttpOptions } from "../mcp/http.ts";
import { suggesting } from "./help.ts";
import { type CommonOptions, addVerb } from "./operation-command.ts";
import { print } from "./output.ts";

interface ServeFlags extends CommonOptions {
  readonly toolset?: ToolsetName[];
  readonly cwd?: string;
  readonly allowRoot?: string[];
  readonly allowRun?: boolean;
  readonly transport: "stdio" | "http" | "sse";
  readonly host: string;
  readonly port: number;
  readonly token?: string;
  readonly allowHost?: string[];
}

export function addServe(program: Command): void {
  addVerb(program, "serve", "Serve the MCP tools.")
    .addOption(
      suggesting(
        new Option("--toolset <names>", "A comma list; default core; shrinker and honest imply --allow-run"),
        [...TOOLSET_NAMES, "all"],
      ).argParser(parseToolsets),
    )
    .option("--cwd <path>", "Find the project from this folder, as if started there")
    .option("--allow-root <path...>", "Further folders in which a call may name a project")
    .option("--allow-run", "Let tools run the project's linter, type checker and tests")
    .addOption(
      new Option("--transport <name>", "How clients connect")
        .choices(["stdio", "http", "sse"])
        .default("stdio"),
    )
    .option("--host <address>", "Where http and sse listen; all but loopback need a token", "127.0.0.1")
    .option("--port <n>", "Their port; 0 takes a free one", parsePort, 8000)
    .addOption(new Option("--token <secret>", "The bearer token that they require").env("PLEAT_TOKEN"))
    .option("--allow-host <name...>", "Further names that Host and Origin headers may hold")
    .action(async (flags: ServeFlags, command: Command) => {
      // Project code that a tool runs must not inherit it.
      delete process.env.PLEAT_TOKEN;
      const http = httpOptions(flags, (key) => command.getOptionValueSource(key) === "cli");
      const { project, toolset: toolsets = ["core"], allowRoot: allowedRoots = [], allowRun = false } = flags;
      if (allowedRoots.length > 0 && toolsets.every((name) => name === "salc"))
        throw new PleatError(
          "INVALID_INPUT",
          "The salc tools serve one project. Use --project, not --allow-root.",
        );
      const { serve } = await import("../mcp/serve.ts");
      await serve({ project, cwd: flags.cwd, toolsets, allowedRoots, mayRun: allowRun, http });
    });
}

function httpOptions(
  { transport, host, port, token, allowHost = [], json }: ServeFlags,
  wasTyped: (key: keyof ServeFlags) => boolean,
): HttpOptions | undefined {
  if (transport !== "stdio") {
    const onListening = (url: string): void => {
      if (json) print(JSON.stringify({ url }));
      else process.stderr.write(`Listening on ${url}\n`);
    };
    return { transport, host, port, token, allowedHosts: allowHost, onListening };
  }
  if (!wasTyped("transport") && (["host", "port", "token", "allowHost"] as const).some(wasTyped)) {
    throw new PleatError("INVALID_INPUT", "A stdio server has no address or token. Add --transport http.");
  }
  return undefined;
}

function parseToolsets(text: string, earlier: readonly ToolsetName[] = []): ToolsetName[] {
  const names = [...earlier, ...text.split(",").map((name) => name.trim())];
  if (names.some((name) => name !== "all" && !TOOLSET_NAMES.some((known) => known === name)))
    throw new InvalidArgumentError(`Choose from ${TOOLSET_NAMES.join(", ")} and all.`);
  return TOOLSET_NAMES.filter((name) => names.includes(name) || names.includes("all"));
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give 0 to 65535.");
  return Number(text);
}
