import type { IncomingMessage, ServerResponse } from "node:http";
import type { Server, Transport } from "@modelcontextprotocol/server";
import { SSEServerTransport } from "@modelcontextprotocol/server-legacy/sse";
import { type Endpoint, readJson, refuse } from "./http-endpoint.ts";
import { asMessage, batchOf } from "./incoming.ts";

const STREAM_PATH = "/sse";
const MESSAGE_PATH = "/messages";
// Clients and proxies drop a stream that stays silent.
const KEEP_ALIVE_MILLISECONDS = 15_000;

/** The older HTTP+SSE transport: a client holds a stream open, and posts its messages beside it. */
export function serverSentEvents(createServer: () => Server): Endpoint {
  const streams = new Map<string, SSEServerTransport>();

  async function open(response: ServerResponse): Promise<void> {
    const transport = new SSEServerTransport(MESSAGE_PATH, response);
    streams.set(transport.sessionId, transport);
    const keepAlive = setInterval(
      () => response.writableEnded || response.write(":\n\n"),
      KEEP_ALIVE_MILLISECONDS,
    );
    response.once("close", () => {
      clearInterval(keepAlive);
      streams.delete(transport.sessionId);
    });
    await createServer().connect(transport as Transport);
  }

  async function post(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> {
    const body = await readJson(request, response);
    if (body === undefined) return;
    const transport = streams.get(url.searchParams.get("sessionId") ?? "");
    if (!transport) return refuse(response, 404, `That stream has ended. Open ${STREAM_PATH} again.`);
    const readings = batchOf(body) ?? [asMessage(body)];
    const [refused] = readings.filter((reading) => "refusal" in reading);
    if (refused) return refuse(response, 400, refused.refusal);
    for (const reading of readings) if ("value" in reading) await transport.handleMessage(reading.value);
    response.writeHead(202).end();
  }

  return {
    path: STREAM_PATH,
    async handle(request, response, url): Promise<boolean> {
      if (url.pathname !== STREAM_PATH && url.pathname !== MESSAGE_PATH) return false;
      const method = url.pathname === STREAM_PATH ? "GET" : "POST";
      if (request.method !== method) {
        refuse(response.setHeader("allow", method), 405, `${url.pathname} takes only ${method}.`);
      } else await (method === "GET" ? open(response) : post(request, response, url));
      return true;
    },
    async close(): Promise<void> {
      await Promise.all([...streams.values()].map((transport) => transport.close()));
    },
  };
}
