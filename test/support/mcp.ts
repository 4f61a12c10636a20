import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport as FirstSse } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport as FirstStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as FirstHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { BINARY } from "./project.ts";

/** The official clients. "2.x modern" insists on the 2026-07-28 protocol, so it cannot fall back. */
export const CLIENT_KINDS = ["1.x", "2.x legacy", "2.x modern"] as const;
export type ClientKind = (typeof CLIENT_KINDS)[number];

export interface ServerOptions {
  /** Flags for `pleat serve`. */
  args?: string[];
  env?: Record<string, string>;
}

interface ClientOptions {
  client?: ClientKind;
  /** An entry of a client's config, to start in place of the built binary. */
  entry?: { command: string; args: string[] };
  /** The folders that the client offers, asked anew each time. */
  roots?: () => string[];
}

/** Starts the built binary in `cwd` and connects over stdio. Both end with the test. */
export function connectMcp(
  cwd: string,
  { client = "1.x", args = [], env = {}, entry, roots }: ServerOptions & ClientOptions = {},
) {
  const { PLEAT_DAEMON = "0", XDG_RUNTIME_DIR = "" } = process.env;
  const server = {
    command: process.execPath,
    args: [BINARY, "serve", ...args],
    ...entry,
    cwd,
    env: { PLEAT_DAEMON, XDG_RUNTIME_DIR, ...env },
  };
  return connect(client, client === "1.x" ? new FirstStdio(server) : new StdioClientTransport(server), roots);
}

/** Connects to a server from `startHttpServer`, over the transport that its URL names. */
export function connectUrl(
  url: string,
  { client = "1.x", token }: { client?: ClientKind; token?: string } = {},
) {
  const [Sse, Http] =
    client === "1.x" ? [FirstSse, FirstHttp] : [SSEClientTransport, StreamableHTTPClientTransport];
  const options = { requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} } };
  return connect(client, new (url.endsWith("/sse") ? Sse : Http)(new URL(url), options));
}

async function connect(kind: ClientKind, transport, roots?: () => string[]) {
  const info = { name: "test", version: "1" };
  const capabilities = roots ? { roots: {} } : {};
  const client =
    kind === "1.x"
      ? new FirstClient(info, { capabilities })
      : new Client(info, {
          capabilities,
          ...(kind === "2.x modern" && { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
        });
  if (roots) {
    const list = () => ({ roots: roots().map((folder) => ({ uri: pathToFileURL(folder).href })) });
    if (client instanceof FirstClient) client.setRequestHandler(ListRootsRequestSchema, list);
    else client.setRequestHandler("roots/list", list);
  }
  onTestFinished(() => client.close());
  await client.connect(transport);

  /** The tool's result, with its first block's `text` beside it. */
  const call = async (name: string, input: object = {}, settings?: object) => {
    const params = { name, arguments: input };
    const result = await (kind === "1.x"
      ? (client as FirstClient).callTool(params, undefined, settings)
      : (client as Client).callTool(params, settings));
    return { ...result, text: result.content[0]?.text, isError: result.isError ?? false } as {
      text: string;
      isError: boolean;
      content: unknown[];
      structuredContent?: unknown;
    };
  };
  /** The text of a call that must succeed. */
  const text = async (name: string, input?: object) => {
    const result = await call(name, input);
    if (result.isError) throw new Error(`${name} failed: ${result.text}`);
    return result.text;
  };
  return {
    client,
    call,
    text,
    json: async (name: string, input?: object) => JSON.parse(await text(name, input)),
    tools: async () => (await client.listTools()).tools,
  };
}

/** A server process without a client, for tests of the wire itself. It ends with the test. */
export function startServer(cwd: string, { args = [], env = {} }: ServerOptions = {}) {
  const { CLAUDE_PROJECT_DIR: _project, PLEAT_TOKEN: _token, ...inherited } = process.env;
  const child = spawn(process.execPath, [BINARY, "serve", ...args], { cwd, env: { ...inherited, ...env } });
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const exited = once(child, "close").then(([status]) => ({ status, stderr }));
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  /** The next line of stdout, as JSON. */
  const next = async () => {
    const { value, done } = await lines.next();
    if (done) throw new Error(`The server's output ended: ${(await exited).stderr}`);
    return JSON.parse(value);
  };
  return { child, exited, next };
}

/** Listens on a free loopback port. */
export async function startHttpServer(cwd: string, transport: "http" | "sse", options: ServerOptions = {}) {
  const args = ["--transport", transport, "--port", "0", "--json", ...(options.args ?? [])];
  const server = startServer(cwd, { ...options, args });
  const { url, error } = await server.next();
  if (error) throw new Error(error.message);
  return { ...server, url: url as string };
}
