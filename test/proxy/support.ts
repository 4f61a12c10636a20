import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { builtFile } from "../../src/base/installation.ts";
import { loadTokenCounter } from "../../src/base/tokens.ts";
import { createFilter } from "../../src/proxy/filter.ts";
import { Relay } from "../../src/proxy/relay.ts";

export const countTokens = await loadTokenCounter();
export const shrink = { fields: new Set(["description"]), countTokens };

export const PROXY = [builtFile("pleat.js"), "proxy"];
export const SDK_SERVER = [process.execPath, fileURLToPath(new URL("sdk-server.mjs", import.meta.url))];

/** A server whose whole program is this CommonJS source. */
export const inlineServer = (source) => [process.execPath, "-e", source];

export const request = (id, method, params?) => ({ jsonrpc: "2.0", id, method, params });
export const reply = (id, result) => ({ jsonrpc: "2.0", id, result });
export const call = (id, name, args?) => request(id, "tools/call", { name, arguments: args });
export const lineOf = (message) => `${typeof message === "string" ? message : JSON.stringify(message)}\n`;

/** A relay with the test on both sides. Each step returns the lines that it caused. */
export function openRelay({ isLazy = false, include = [], exclude = [] } = {}) {
  let sent;
  const relay = new Relay(
    { shrink, isLazy, filter: createFilter(include, exclude) },
    {
      toClient: (line) => sent.client.push(line.toString()),
      toServer: (line) => sent.server.push(line.toString()),
    },
  );
  const step = (act) => {
    sent = { client: [], server: [] };
    act();
    const { client, server } = sent;
    return {
      client,
      server,
      get toClient() {
        return client.map((line) => JSON.parse(line));
      },
      get toServer() {
        return server.map((line) => JSON.parse(line));
      },
    };
  };
  return {
    client: (message) => step(() => relay.fromClient(Buffer.from(lineOf(message)))),
    server: (message) => step(() => relay.fromServer(Buffer.from(lineOf(message)))),
    serverEnds: () => step(() => relay.serverEnded()),
  };
}

export function startProxy(args, env = {}) {
  const child = spawn(process.execPath, [...PROXY, ...args], { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill());
  return child;
}

export async function outcomeOf(child) {
  const [stdout, stderr, [status]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, "close"),
  ]);
  const bytes = Buffer.concat(stdout);
  return { status, bytes, stdout: bytes.toString(), stderr: Buffer.concat(stderr).toString() };
}

export function runProxy(args, input?, env?) {
  const child = startProxy(args, env);
  child.stdin.end(input);
  return outcomeOf(child);
}
