// JSON-RPC messages, held as their text.
import { type RawJson, field, membersOf, objectOf, stringOf, valueAt } from "./raw-json.ts";

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

export interface Message {
  readonly json: RawJson;
  readonly id: RawJson | undefined;
  readonly method: string | undefined;
  readonly params: RawJson | undefined;
  readonly result: RawJson | undefined;
  readonly error: RawJson | undefined;
}

export interface Request extends Message {
  readonly id: RawJson;
  readonly method: string;
}

export function readMessage(json: RawJson): Message {
  const members = membersOf(json);
  return {
    json,
    id: valueAt(members, "id"),
    method: stringOf(valueAt(members, "method")),
    params: valueAt(members, "params"),
    result: valueAt(members, "result"),
    error: valueAt(members, "error"),
  };
}

export function isRequest(message: Message): message is Request {
  return message.id !== undefined && message.method !== undefined;
}

/** Each side numbers its own requests, so a request from the server may share an id with one of the client's. */
export function isReply(message: Message): message is Message & { id: RawJson } {
  return message.id !== undefined && message.method === undefined;
}

/** Equal for two spellings of one id. `1` and `"1"` differ, as do integers too large for a double. */
export function idKey(id: RawJson): string {
  const text = stringOf(id);
  if (text !== undefined) return `"${text}`;
  return /^-?\d+[.eE]/.test(id) ? String(Number(id)) : id;
}

export function messageOfFields(fields: Record<string, RawJson | undefined>): RawJson {
  return objectOf({ jsonrpc: '"2.0"', ...fields });
}

export function errorOf(code: number, message: string): RawJson {
  return JSON.stringify({ code, message });
}

export function errorReply(id: RawJson, code: number, message: string): RawJson {
  return messageOfFields({ id, error: errorOf(code, message) });
}

/** A tool's reply, in the protocol era of the request. */
export function textReply(request: Request, text: string, isError = false): RawJson {
  const version = field(field(request.params, "_meta"), "io.modelcontextprotocol/protocolVersion");
  const result = {
    content: [{ type: "text", text }],
    ...(isError && { isError }),
    ...(version !== undefined && { resultType: "complete" }),
  };
  return messageOfFields({ id: request.id, result: JSON.stringify(result) });
}
