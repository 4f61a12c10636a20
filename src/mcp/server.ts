import {
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type ToolAnnotations,
} from "@modelcontextprotocol/server";
import { CLIENT_ARGUMENTS } from "../base/client-arguments.ts";
import { packageVersion } from "../base/installation.ts";
import { failureText } from "../compat/tool.ts";
import type { Progress, RefreshOptions } from "../index/progress.ts";
import type { Projects } from "./projects.ts";
import { offeredFolders } from "./roots.ts";
import type { ObjectSchema } from "./tool-schema.ts";

export interface Tool {
  readonly name: string;
  /** Names that it answers to without being listed under them. */
  readonly aliases?: readonly string[];
  readonly description: string;
  readonly inputSchema: ObjectSchema;
  readonly annotations: ToolAnnotations;
  call(input: Record<string, unknown>, options: RefreshOptions): Promise<string>;
}

/** Holds no state, as the SDK may make one for each request. */
export function createServer(tools: readonly Tool[], instructions: string, projects: Projects): Server {
  const server = new Server(
    { name: "pleat", version: packageVersion() },
    { capabilities: { tools: {} }, instructions },
  );
  server.setRequestHandler("tools/list", () => ({
    tools: tools.map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      inputSchema: inputSchema as { type: "object" },
      annotations,
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const tool = tools.find(({ name, aliases }) => name === params.name || aliases?.includes(params.name));
    if (!tool) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `Unknown tool ${params.name}. The tools are ${tools.map(({ name }) => name).join(", ")}.`,
      );
    }
    if (projects.needsRoots) {
      const folders = offeredFolders(server, context);
      if (!Array.isArray(folders)) return folders;
      projects.offer(folders);
    }
    const input = Object.entries(params.arguments ?? {}).filter(([key]) => !CLIENT_ARGUMENTS.has(key));
    // Text alone: given structured content too, several clients show the model only that.
    try {
      const text = await tool.call(Object.fromEntries(input), {
        signal: context.mcpReq.signal,
        onProgress: progressReporter(context),
      });
      return { content: [{ type: "text", text }] };
    } catch (failure) {
      return { content: [{ type: "text", text: failureText(failure) }], isError: true };
    }
  });
  return server;
}

function progressReporter({ mcpReq }: ServerContext): ((progress: Progress) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let last = 0;
  return ({ phase, done, total }) => {
    const progress = phase === "parsing" ? (80 * done) / total : 80 + (20 * done) / total;
    // The protocol wants it to rise, and a call may refresh more than once.
    if (progress <= last) return;
    last = progress;
    const params = { progressToken, progress, total: 100, message: `${phase} ${done}/${total} files` };
    // It fails only where the client has gone, which ends the server anyway.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => undefined);
  };
}
