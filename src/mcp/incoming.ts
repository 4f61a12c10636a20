import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  type RequestId,
  parseJSONRPCMessage,
} from "@modelcontextprotocol/server";
import { messageOf } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";

/** The answer to something that is not a message we can take. */
export interface Refusal {
  readonly jsonrpc: "2.0";
  readonly id: RequestId | null;
  readonly error: { readonly code: number; readonly message: string };
}

export type Reading<Value> = { readonly value: Value } | { readonly refusal: Refusal };

// The envelope and the client's escapes come on top of the arguments, which the engine measures exactly.
export const MESSAGE_BYTES = LIMITS.requestBytes + 2 * 2 ** 20;
const EDGE_BYTES = 1024;

export function refusal(code: number, message: string, id: RequestId | null = null): Refusal {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

/** The bytes of one message. Past the limit it keeps only the two ends, where the id stands. */
export class IncomingText {
  #parts: Buffer[] = [];
  #length = 0;

  get isOversized(): boolean {
    return this.#length > MESSAGE_BYTES;
  }

  add(part: Buffer): void {
    this.#parts.push(part);
    this.#length += part.length;
    if (!this.isOversized) return;
    const all = Buffer.concat(this.#parts);
    this.#parts = [Buffer.from(all.subarray(0, EDGE_BYTES)), Buffer.from(all.subarray(-EDGE_BYTES))];
  }

  /** Undefined where there is only white space. */
  parse(): Reading<unknown> | undefined {
    // This also drops the BOM that Windows shells put before what they pipe.
    const text = Buffer.concat(this.#parts).toString().trim();
    if (this.isOversized) {
      const message = `LIMIT_EXCEEDED: The request is over ${LIMITS.requestBytes / 2 ** 20} MiB. Send it in parts.`;
      return { refusal: refusal(ProtocolErrorCode.InvalidRequest, message, idAtEitherEnd(text)) };
    }
    if (text === "") return undefined;
    try {
      return { value: JSON.parse(text) };
    } catch (error) {
      const message = `The message is not JSON: ${messageOf(error)}`;
      return { refusal: refusal(ProtocolErrorCode.ParseError, message, idAtEitherEnd(text)) };
    }
  }
}

/** The messages of a batch, which protocol 2025-03-26 allows; undefined for anything else. */
export function batchOf(value: unknown): Reading<JSONRPCMessage>[] | undefined {
  return Array.isArray(value) && value.length > 0 ? value.map(asMessage) : undefined;
}

export function asMessage(value: unknown): Reading<JSONRPCMessage> {
  try {
    return { value: parseJSONRPCMessage(value) };
  } catch {
    const id = typeof value === "object" && value !== null && "id" in value ? value.id : null;
    const message = Array.isArray(value)
      ? "Only protocol 2025-03-26 has batches, of one message or more. Send one at a time."
      : 'The message is not a JSON-RPC request. Send {"jsonrpc": "2.0", "id", "method", "params": {…}}.';
    const isUsable = typeof id === "string" || typeof id === "number";
    return { refusal: refusal(ProtocolErrorCode.InvalidRequest, message, isUsable ? id : null) };
  }
}

const ID = String.raw`"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[ !#-[\]-~]*")`;
const SHORT_FIELD = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"`;
const ID_FIRST = new RegExp(String.raw`^\{\s*(?:${SHORT_FIELD}\s*,\s*)*${ID}\s*,`);
const ID_LAST = new RegExp(String.raw`${ID}(?:\s*,\s*${SHORT_FIELD})*\s*\}$`);

/** Without its id, a client would wait for the answer until it timed out. It comes before or after `params`. */
function idAtEitherEnd(text: string): RequestId | null {
  const id = (ID_FIRST.exec(text.slice(0, EDGE_BYTES)) ?? ID_LAST.exec(text.slice(-EDGE_BYTES)))?.[1];
  return id === undefined ? null : (JSON.parse(id) as RequestId);
}
