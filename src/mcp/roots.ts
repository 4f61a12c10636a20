import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  type Server,
  type ServerContext,
  inputRequired,
  inputResponse,
} from "@modelcontextprotocol/server";

const KEY = "roots";

/**
 * The folders that the client offers, or else the result that asks for them. The SDK turns that into a
 * request of its own for older clients. They are asked at each call, as the user may open another folder.
 */
export function offeredFolders(server: Server, { mcpReq }: ServerContext): string[] | InputRequiredResult {
  const response = inputResponse(mcpReq.inputResponses, KEY);
  if (response.kind === "roots")
    return response.roots.flatMap(({ uri }) => (uri.startsWith("file:") ? fileURLToPath(uri) : []));
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  const isOffering = typeof capabilities === "object" && capabilities !== null && "roots" in capabilities;
  return isOffering && !mcpReq.inputResponses
    ? inputRequired({ inputRequests: { [KEY]: inputRequired.listRoots() } })
    : [];
}
