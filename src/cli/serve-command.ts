import { type Command, InvalidArgumentError, Option } from "commander";
import { PleatError } from "../base/errors.ts";
import type { HttpOptions } from "../mcp/http.ts";
import { type CommonOptions, addVerb } from "./operation-command.ts";
import { print } from "./output.ts";

interface ServeFlags extends CommonOptions {
  readonly allowRun?: boolean;
  readonly transport: "stdio" | "http" | "sse";
  readonly host: string;
  readonly port: number;
  readonly token?: string;
  readonly allowHost?: string[];
}

export function addServe(program: Command): void {
  addVerb(program, "serve", "Serve the MCP tools.")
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
      const { serve } = await import("../mcp/serve.ts");
      await serve({ project: flags.project, mayRun: flags.allowRun ?? false, http });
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

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give 0 to 65535.");
  return Number(text);
}
