import type { IncomingMessage, ServerResponse } from "node:http";
import { ProtocolErrorCode } from "@modelcontextprotocol/server";
import { IncomingText, type Refusal, refusal } from "./incoming.ts";

/** One way of carrying MCP over HTTP. It sees only the requests that were let in. */
export interface Endpoint {
  /** Where clients connect. */
  readonly path: string;
  /** False where the path is not one of its own. */
  handle(request: IncomingMessage, response: ServerResponse, url: URL): Promise<boolean>;
  close(): Promise<void>;
}

// JSON-RPC leaves this code to the server; the SDK uses it for what HTTP itself refuses.
const SERVER_ERROR = -32000;

export function refuse(response: ServerResponse, status: number, reason: string | Refusal): void {
  const body = typeof reason === "string" ? refusal(SERVER_ERROR, reason) : reason;
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** The request's JSON, or undefined once it has been refused. */
export async function readJson(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const text = new IncomingText();
  // An oversized body is read to its end too, as a client that is still sending would miss the answer.
  for await (const chunk of request) text.add(chunk as Buffer);
  const reading = text.parse() ?? { refusal: refusal(ProtocolErrorCode.ParseError, "The body is empty.") };
  if ("value" in reading) return reading.value;
  refuse(response, text.isOversized ? 413 : 400, reading.refusal);
  return undefined;
}
