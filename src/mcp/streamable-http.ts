import { toNodeHandler } from "@modelcontextprotocol/node";
import { type Server, createMcpHandler } from "@modelcontextprotocol/server";
import { type Endpoint, readJson } from "./http-endpoint.ts";
import { logProblem } from "./lifetime.ts";

const PATH = "/mcp";

/** Streamable HTTP, for both protocol eras. It keeps no sessions. */
export function streamableHttp(createServer: () => Server): Endpoint {
  const handler = createMcpHandler(createServer, { onerror: logProblem });
  const answer = toNodeHandler(handler, { onerror: logProblem });
  return {
    path: PATH,
    async handle(request, response, url): Promise<boolean> {
      if (url.pathname !== PATH) return false;
      const body = request.method === "POST" ? await readJson(request, response) : undefined;
      if (!response.headersSent) await answer(request as Parameters<typeof answer>[0], response, body);
      return true;
    },
    close: () => handler.close(),
  };
}
