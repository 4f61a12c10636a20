import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { LIMITS } from "../../src/base/limits.ts";
import { CLIENT_KINDS, connectMcp, startServer } from "../support/mcp.ts";
import { BINARY, createProject, runCli, scratchFolder } from "../support/project.ts";

const FILES = { "calc.py": "def add(a, b):\n    return a + b\n" };
const line = (id, method, params?) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
const expand = (id) => line(id, "tools/call", { name: "expand", arguments: { targets: ["add"] } });
const initialize = line(0, "initialize", {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "test", version: "1" },
});

function piped(root: string, input: string) {
  const { status, stdout } = runCli(["serve", "--project", root], { input });
  expect(status).toBe(0);
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((text) => JSON.parse(text));
}

describe.each(CLIENT_KINDS)("the %s client", (client) => {
  test("has its handshake and catalog before any indexing, and then sees progress", async () => {
    const files = Array.from({ length: 40 }, (_, n) => [`m${n}.py`, `def f${n}():\n    return ${n}\n`]);
    const { root } = createProject(Object.fromEntries(files));
    const mcp = await connectMcp(root, { client });
    expect(mcp.client.getInstructions()).toContain("Use these tools");
    expect((await mcp.tools()).map(({ name }) => name)).toContain("graph");
    expect(existsSync(join(root, ".pleat"))).toBe(false);

    const steps: number[] = [];
    const { text } = await mcp.call("graph", {}, { onprogress: ({ progress }) => steps.push(progress) });
    expect(text).toContain("f39");
    expect(steps.length).toBeGreaterThan(0);
    expect(steps).toEqual([...new Set(steps)].toSorted((a, b) => a - b));
  });

  test("is told of bad and oversized calls, and carries on", async () => {
    const mcp = await connectMcp(createProject(FILES).root, { client });
    await expect(mcp.call("grap")).rejects.toMatchObject({ code: -32602 });
    expect(await mcp.call("expand")).toMatchObject({
      isError: true,
      text: expect.stringMatching(/^INVALID_INPUT/),
    });
    const justOver = await mcp.call("search", { query: "x".repeat(LIMITS.requestBytes) });
    expect(justOver).toMatchObject({ isError: true, text: expect.stringMatching(/^LIMIT_EXCEEDED/) });
    await expect(mcp.call("search", { query: "x".repeat(2 * LIMITS.requestBytes) })).rejects.toThrow(
      "LIMIT_EXCEEDED",
    );
    expect(await mcp.text("expand", { targets: ["add"] })).toContain("return a + b");
  });
});

test("each malformed line is answered, under its id where that can be read", () => {
  const lines = [
    "hello",
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":',
    '{"id":"two","method":"tools/list"}',
    '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":"text"}',
    `[${line(4, "ping").trim()}]`,
    "null",
    "  ",
    `{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"id":6,"x":"${"x".repeat(11 * 2 ** 20)}"}}`,
  ];
  const replies = piped(createProject(FILES).root, `${lines.join("\n")}\n${line(7, "nope")}${expand(8)}`);
  expect(replies.map(({ id, error }) => [id, error?.code])).toEqual([
    [null, -32700],
    [1, -32700],
    ["two", -32600],
    [3, -32600],
    [null, -32600],
    [null, -32600],
    [5, -32600],
    [7, -32601],
    [8, undefined],
  ]);
});

test("piped calls are all answered, with a BOM, CRLF, a shared id and no last newline", () => {
  const input = `\uFEFF${initialize}${expand(1)}${expand(1)}${expand(2)}`.replaceAll("\n", "\r\n").trimEnd();
  const [handshake, ...calls] = piped(createProject(FILES).root, input);
  expect(handshake.result.serverInfo.name).toBe("pleat");
  expect(calls.map(({ id }) => id)).toEqual([1, 1, 2]);
  for (const { result } of calls) expect(result.content[0].text).toContain("return a + b");
});

test("under protocol 2025-03-26, a batch is answered with one", () => {
  const batch = [expand(1), line(undefined, "notifications/initialized"), line(2, "ping"), "7"];
  const input = `${initialize.replace(/\d{4}-\d\d-\d\d/, "2025-03-26")}[${batch.map((each) => each.trim()).join()}]\n`;
  const replies = piped(createProject(FILES).root, input).find(Array.isArray);
  const byId = Object.fromEntries(replies.map(({ id, result, error }) => [id, result ?? error]));
  expect(byId).toEqual({
    1: { content: [{ type: "text", text: expect.stringContaining("return a + b") }] },
    2: {},
    null: expect.objectContaining({ code: -32600 }),
  });
});

test("a cancelled call does not keep the server waiting", () => {
  const cancel = line(undefined, "notifications/cancelled", { requestId: 1 });
  const replies = piped(createProject(FILES).root, initialize + expand(1) + cancel + expand(2));
  expect(replies.map(({ id }) => id)).toEqual([0, 2]);
});

test("a wrong root is reported by the call, and an unexpanded placeholder is ignored", async () => {
  const { root } = createProject(FILES);
  const home = scratchFolder();
  const lost = await connectMcp(home, { env: { HOME: home, USERPROFILE: home } });
  expect((await lost.call("graph")).text).toContain("--project");
  const args = ["--project", "${workspaceFolder}"];
  const found = await connectMcp(home, { args, env: { CLAUDE_PROJECT_DIR: root } });
  expect(await found.text("graph")).toContain("add");
});

describe("the server exits", () => {
  test.each([
    ["at the end of its input", (child) => child.stdin.end()],
    ["when nobody reads its output", (child) => child.stdout.destroy() && child.stdin.write(expand(2))],
    ...(process.platform === "win32" ? [] : [["on SIGTERM", (child) => child.kill("SIGTERM")] as const]),
  ] as const)("%s", async (_, leave) => {
    const server = startServer(createProject(FILES).root);
    server.child.stdin.write(expand(1));
    await server.next();
    leave(server.child);
    expect(await server.exited).toEqual({ status: 0, stderr: "" });
  });

  test("when its parent is killed, though its input stays open", async () => {
    // The server inherits the parent's pipes. Ours is a fourth one, which Node leaves open when a child exits.
    const script = `require("child_process").spawn(process.execPath, process.argv.slice(1), { stdio: [3, 1, 2] })`;
    const { root } = createProject(FILES);
    const parent = spawn(process.execPath, ["-e", script, BINARY, "serve", "--project", root], {
      stdio: ["ignore", "pipe", "inherit", "pipe"],
    });
    const input = parent.stdio[3] as import("node:net").Socket;
    onTestFinished(() => void input.destroy());
    input.write(expand(1));
    const [reply] = await once(parent.stdout!, "data");
    expect(String(reply)).toContain("return a + b");
    parent.kill("SIGKILL");
    // Only the server still holds this pipe.
    await once(parent.stdout!, "end");
  });
});
