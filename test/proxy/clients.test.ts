import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OlderTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { PROXY, SDK_SERVER } from "./support.ts";

const info = { name: "test", version: "1" };

async function connect(era, flags) {
  let onChanged;
  const listChanged = new Promise((resolve) => (onChanged = resolve));
  const options = { listChanged: { tools: { debounceMs: 0, onChanged } } };
  // The server refuses the older era, so the newer client cannot have fallen back.
  const server = { command: process.execPath, args: [...PROXY, ...flags, ...SDK_SERVER, era] };
  const client =
    era === "modern"
      ? new Client(info, { ...options, versionNegotiation: { mode: "auto" } })
      : new OlderClient(info, options);
  onTestFinished(() => client.close());
  await client.connect(era === "modern" ? new StdioClientTransport(server) : new OlderTransport(server));
  const callTool = (params, settings?) =>
    era === "modern" ? client.callTool(params, settings) : client.callTool(params, undefined, settings);
  return { client, callTool, listChanged };
}

const textOf = (result) => result.content[0].text;

describe.each(["older", "modern"])("the SDK's client and server, in the %s era", (era) => {
  test("work through the default mode", async () => {
    const { client, callTool } = await connect(era, ["--exclude", "erase"]);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).not.toContain("erase");
    expect(tools[0]).toMatchObject({
      description: "repeat message to caller.",
      annotations: { readOnlyHint: true },
    });
    expect(tools[0].inputSchema).toEqual({
      type: "object",
      properties: { message: { type: "string", description: "text of message" } },
      required: ["message"],
    });
    expect((await client.listPrompts()).prompts[0].description).toBe("Write greeting for user.");
    expect(textOf(await callTool({ name: "echo", arguments: { message: "Read the file" } }))).toBe(
      "Read the file",
    );
    await expect(callTool({ name: "erase" })).rejects.toThrow("hides it");
  });

  test("work through --lazy, with errors, progress, cancellation and list changes", async () => {
    const { client, callTool, listChanged } = await connect(era, ["--lazy"]);
    const call = (name, args?, settings?) =>
      callTool({ name: "call_tool", arguments: { name, arguments: args } }, settings);
    const index = async () => (await client.listTools()).tools[0].description;

    expect(await index()).toContain("\necho: repeat message to caller\n");
    const described = await callTool({ name: "describe_tool", arguments: { name: "echo" } });
    expect(JSON.parse(textOf(described)).inputSchema.required).toEqual(["message"]);
    expect(textOf(await call("echo", { message: "é🙂" }))).toBe("é🙂");
    expect(await call("fail")).toMatchObject({ isError: true, content: [{ text: "out of paper" }] });
    await expect(call("absent")).rejects.toThrow("absent");

    const abort = new AbortController();
    const settings = { signal: abort.signal, onprogress: () => abort.abort("saw progress") };
    await expect(call("wait", {}, settings)).rejects.toThrow("saw progress");
    expect(textOf(await call("cancellations"))).toBe("1");

    expect(await index()).not.toContain("grown");
    await call("grow");
    await listChanged;
    expect(await index()).toContain("grown: Return new thing");
    expect(textOf(await call("grown"))).toBe("new");
  });
});
