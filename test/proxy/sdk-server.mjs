// A real MCP server for both protocol eras. With "modern", it refuses the older one.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const text = (value) => ({ content: [{ type: "text", text: value }] });
let cancellations = 0;

function createServer() {
  const server = new McpServer({ name: "fixture", version: "1" });
  server.registerTool(
    "echo",
    {
      description: "Please repeat the message to the caller.",
      inputSchema: z.object({ message: z.string().describe("The text of the message") }),
      annotations: { readOnlyHint: true },
    },
    ({ message }) => text(message),
  );
  server.registerTool("erase", { description: "Erase the disk." }, () => text("erased"));
  server.registerTool("fail", {}, () => {
    throw new Error("out of paper");
  });
  server.registerTool("wait", {}, async ({ mcpReq }) => {
    const cancelled = new Promise((resolve) =>
      mcpReq.signal.addEventListener("abort", () => resolve(cancellations++)),
    );
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1 };
    await mcpReq.notify({ method: "notifications/progress", params });
    await cancelled;
    return text("cancelled");
  });
  server.registerTool("cancellations", {}, () => text(String(cancellations)));
  server.registerTool("grow", {}, () => {
    server.registerTool("grown", { description: "Return the new thing." }, () => text("new"));
    return text("grew");
  });
  server.registerPrompt("greet", { description: "Write a greeting for the user." }, () => ({ messages: [] }));
  return server;
}

serveStdio(createServer, { legacy: process.argv[2] === "modern" ? "reject" : "serve" });
