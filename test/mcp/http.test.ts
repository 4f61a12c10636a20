import { request } from "node:http";
import { text as readText } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/base/limits.ts";
import { accessRule } from "../../src/mcp/http-access.ts";
import { CLIENT_KINDS, connectUrl, startHttpServer, startServer } from "../support/mcp.ts";
import { createProject } from "../support/project.ts";

const FILES = { "calc.py": "def add(a, b):\n    return a + b\n" };
const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}';

/** `fetch` would not let us choose the Host header. */
function post(url: string, body: string, headers = {}) {
  const all = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    ...headers,
  };
  return new Promise<{ status: number | undefined; text: string }>((resolve, reject) => {
    request(url, { method: "POST", headers: all }, async (response) =>
      resolve({ status: response.statusCode, text: await readText(response) }),
    )
      .on("error", reject)
      .end(body);
  });
}

describe.each(["http", "sse"] as const)("over %s", (transport) => {
  const kinds = CLIENT_KINDS.filter((kind) => transport === "http" || kind !== "2.x modern");

  test("several clients share one server, see progress, and survive an oversized call", async () => {
    const project = createProject(FILES);
    const server = await startHttpServer(project.root, transport);
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/(mcp|sse)$/);
    for (const [n, client] of kinds.entries()) {
      const mcp = await connectUrl(server.url, { client });
      project.write({ [`new${n}.py`]: `def fresh${n}(): pass\n` });
      const steps: unknown[] = [];
      expect((await mcp.call("graph", {}, { onprogress: (step) => steps.push(step) })).text).toContain(
        `fresh${n}`,
      );
      if (transport === "http") expect(steps).not.toEqual([]);
      await expect(mcp.call("search", { query: "x".repeat(2 * LIMITS.requestBytes) })).rejects.toThrow(
        "LIMIT_EXCEEDED",
      );
      expect(await mcp.text("expand", { targets: ["add"] })).toContain("return a + b");
    }
    // The SDK's own limit is 4 MiB.
    const large = await (await connectUrl(server.url)).call("graph", { padding: "x".repeat(5 * 2 ** 20) });
    expect(large.text).toContain('unknown argument "padding"');
    server.child.kill("SIGTERM");
    if (process.platform !== "win32") expect(await server.exited).toEqual({ status: 0, stderr: "" });
  });

  test("a token lets in only those who send it", async () => {
    const env = { PLEAT_TOKEN: "open-sesame" };
    const { url } = await startHttpServer(createProject(FILES).root, transport, { env });
    for (const path of ["/mcp", "/sse", "/messages"]) {
      for (const headers of [{}, { authorization: "Bearer open" }, { authorization: "open-sesame" }]) {
        expect((await post(new URL(path, url).href, PING, headers)).status).toBe(401);
      }
    }
    await expect(connectUrl(url)).rejects.toMatchObject({ code: 401 });
    expect(await (await connectUrl(url, { token: "open-sesame" })).text("graph")).toContain("add");
  });

  test("a foreign Host or Origin is refused, unless it was allowed", async () => {
    const args = ["--allow-host", "Editor.test"];
    const { url } = await startHttpServer(createProject(FILES).root, transport, { args });
    const isRefused = async (headers) => (await post(url, PING, headers)).status === 403;
    for (const host of ["other.test", "localhost.other.test", "192.0.2.1"]) {
      expect(await isRefused({ host }), host).toBe(true);
      expect(await isRefused({ origin: `http://${host}` }), host).toBe(true);
    }
    expect(await isRefused({ origin: "null" })).toBe(true);
    for (const host of ["localhost:1234", "[::1]", "editor.test"]) {
      expect(await isRefused({ host, origin: `https://${host}` }), host).toBe(false);
    }
  });

  test("malformed requests and wrong paths get an answer", async () => {
    const { url } = await startHttpServer(createProject(FILES).root, transport);
    const target = new URL(transport === "http" ? "/mcp/" : "/messages", url).href;
    for (const body of ["", "{", "\0"])
      expect(JSON.parse((await post(target, body)).text).error.code).toBe(-32700);
    for (const body of ["null", "{}"])
      expect(JSON.parse((await post(target, body)).text)).toHaveProperty("error");
    expect(await post(`${new URL(url).origin}//`, PING)).toMatchObject({
      status: 404,
      text: expect.stringContaining(new URL(url).pathname),
    });
    expect(await (await connectUrl(url)).text("graph")).toContain("add");
  });
});

test.each([
  [["--transport", "http", "--host", "0.0.0.0"], "PLEAT_TOKEN"],
  [["--transport", "sse", "--host", "::"], "PLEAT_TOKEN"],
  [["--transport", "http", "--host", ""], "PLEAT_TOKEN"],
  [["--transport", "http", "--token", ""], "not empty"],
  [["--transport", "http", "--port", "70000"], "0 to 65535"],
  [["--transport", "http", "--project", "absent"], "not a directory"],
  [["--transport", "pigeon"], "stdio, http, sse"],
  [["--port", "8000"], "--transport http"],
])("serve %j refuses to start", async (args, advice) => {
  const { exited } = startServer(createProject(FILES).root, { args });
  expect(await exited).toEqual({ status: 2, stderr: expect.stringContaining(advice) });
});

test("a port that is taken is named", async () => {
  const { root } = createProject(FILES);
  const { port } = new URL((await startHttpServer(root, "http")).url);
  const { exited } = startServer(root, {
    args: ["--transport", "http", "--host", "localhost", "--port", port],
  });
  expect(await exited).toEqual({ status: 1, stderr: expect.stringMatching(`EADDRINUSE.*${port}.*--port`) });
});

test("the rule for other addresses takes any numeric Host, but no unknown name or Origin", () => {
  const denialOf = accessRule({ host: "0.0.0.0", token: "t", allowedHosts: [] });
  const authorization = "Bearer t";
  expect(denialOf({ host: "192.0.2.1:8000", authorization })).toBeUndefined();
  expect(denialOf({ host: "192.0.2.1:8000" })?.status).toBe(401);
  expect(denialOf({ host: "other.test", authorization })?.status).toBe(403);
  expect(denialOf({ host: "192.0.2.1", origin: "http://192.0.2.2", authorization })?.status).toBe(403);
});

test("under protocol 2025-03-26, a batch is served", async () => {
  const { url } = await startHttpServer(createProject(FILES).root, "http");
  const headers = { "mcp-protocol-version": "2025-03-26" };
  const { status, text } = await post(url, `[${PING},${PING.replace('"id":1', '"id":2')}]`, headers);
  expect([status, text.match(/"id":\d/g)?.toSorted()]).toEqual([200, ['"id":1', '"id":2']]);
});
