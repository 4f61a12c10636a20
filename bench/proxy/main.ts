// What the proxy saves on five real servers, beside caveman-shrink, and what it adds to a call.
// With --changes, prints every description that it changes instead, with the deleted words marked.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { diffArrays } from "diff";
import { builtFile } from "../../src/base/installation.ts";
import { loadTokenCounter } from "../../src/base/tokens.ts";
import { shownTokens } from "../../src/proxy/report.ts";
import { npmPackages } from "../support/corpora.ts";

const TARGETS = { default: 14, lazy: 75 };
const WARM_UP_CALLS = 300;
const TIMED_CALLS = 2000;

const installed = npmPackages("proxy", [
  "@modelcontextprotocol/server-filesystem@2026.8.31",
  "@modelcontextprotocol/server-memory@2026.8.31",
  "@modelcontextprotocol/server-everything@2026.8.31",
  "@modelcontextprotocol/server-sequential-thinking@2026.8.31",
  "@playwright/mcp@0.0.86",
  "caveman-shrink@0.1.1",
]);
const scratch = mkdtempSync(join(tmpdir(), "pleat-proxy-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const script = (path: string): string[] => [process.execPath, join(installed, "node_modules", path)];
const official = (name: string): string[] => script(`@modelcontextprotocol/server-${name}/dist/index.js`);

const SERVERS = {
  filesystem: [...official("filesystem"), scratch],
  memory: official("memory"),
  everything: [...official("everything"), "stdio"],
  "sequential-thinking": official("sequential-thinking"),
  playwright: script("@playwright/mcp/cli.js"),
};

const pleat = [process.execPath, builtFile("pleat.js"), "proxy"];
const WRAPPERS = {
  direct: [],
  "caveman-shrink": script("caveman-shrink/index.js"),
  default: pleat,
  lazy: [...pleat, "--lazy"],
};
type Mode = keyof typeof WRAPPERS;
const MODES = Object.keys(WRAPPERS) as Mode[];

async function connect(mode: Mode, server: string[]): Promise<Client> {
  const [command, ...args] = [...WRAPPERS[mode], ...server];
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: command!, args, cwd: scratch, stderr: "ignore" }));
  return client;
}

async function withClient<T>(mode: Mode, server: string[], use: (client: Client) => Promise<T>): Promise<T> {
  const client = await connect(mode, server);
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}

function printTable(header: string[], rows: string[][]): void {
  for (const row of [header, header.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}

async function measureTokens(): Promise<void> {
  const countTokens = await loadTokenCounter();
  const totals = { direct: 0, "caveman-shrink": 0, default: 0, lazy: 0 };
  const saved = (counts: typeof totals, mode: Mode): number => 100 * (1 - counts[mode] / counts.direct);
  const cells = (counts: typeof totals): string[] =>
    MODES.map((mode) => `${counts[mode]}${mode === "direct" ? "" : ` (${saved(counts, mode).toFixed(1)}%)`}`);

  const rows: string[][] = [];
  for (const [name, server] of Object.entries(SERVERS)) {
    const counts = { ...totals };
    for (const mode of MODES) {
      const { tools } = await withClient(mode, server, (client) => client.listTools());
      counts[mode] = shownTokens(
        tools.map((tool) => JSON.stringify(tool)),
        countTokens,
      );
      totals[mode] += counts[mode];
    }
    rows.push([name, ...cells(counts)]);
  }
  printTable(["tokens (saved)", ...MODES], [...rows, ["total", ...cells(totals)]]);

  for (const mode of ["default", "lazy"] as const) {
    if (saved(totals, mode) >= TARGETS[mode]) continue;
    console.error(`The ${mode} mode saves less than ${TARGETS[mode]}%.`);
    process.exitCode = 1;
  }
}

/** The modes take turns, so that a busy machine slows them all alike. */
async function measureLatency(): Promise<void> {
  const runs = [];
  for (const mode of MODES) {
    const start = performance.now();
    const client = await connect(mode, SERVERS.everything);
    await client.listTools();
    runs.push({ mode, client, startUp: performance.now() - start, times: [] as number[] });
  }
  const echo = { name: "echo", arguments: { message: "hello" } };
  for (let call = -WARM_UP_CALLS; call < TIMED_CALLS; call++) {
    for (const { mode, client, times } of runs) {
      const start = performance.now();
      const result = await client.callTool(mode === "lazy" ? { name: "call_tool", arguments: echo } : echo);
      if (call >= 0) times.push(performance.now() - start);
      if (!JSON.stringify(result.content).includes("Echo: hello")) throw new Error(`${mode}: wrong reply`);
    }
  }
  await Promise.all(runs.map(({ client }) => client.close()));

  const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1]!;
  const direct = median(runs[0]!.times);
  printTable(
    ["milliseconds", ...MODES],
    [
      ["median call", ...runs.map(({ times }) => median(times).toFixed(2))],
      ["added to a call", ...runs.map(({ times }) => (median(times) - direct).toFixed(2))],
      ["start to first list (one run)", ...runs.map(({ startUp }) => startUp.toFixed(0))],
    ],
  );
}

async function listEverything(client: Client): Promise<unknown[]> {
  const { prompts, resources } = client.getServerCapabilities() ?? {};
  return Promise.all([
    client.listTools(),
    prompts && client.listPrompts(),
    resources && client.listResources(),
    resources && client.listResourceTemplates(),
  ]);
}

function* changedTexts(before: unknown, after: unknown): Generator<string> {
  if (typeof before === "string" && typeof after === "string" && before !== after) {
    const words = (text: string): string[] => text.split(/(?<=[\s(])/);
    yield diffArrays(words(before), words(after))
      .map(
        ({ value, added, removed }) =>
          (added ? "⟦+" : removed ? "⟦" : "") + value.join("") + (added || removed ? "⟧" : ""),
      )
      .join("");
  } else if (typeof before === "object" && before !== null && typeof after === "object" && after !== null) {
    for (const [key, value] of Object.entries(before)) yield* changedTexts(value, Reflect.get(after, key));
  }
}

async function printChanges(): Promise<void> {
  for (const [name, server] of Object.entries(SERVERS)) {
    const before = await withClient("direct", server, listEverything);
    const after = await withClient("default", server, listEverything);
    const changes = new Set(changedTexts(before, after));
    console.log(`# ${name}: ${changes.size} distinct changes\n${[...changes].join("\n")}\n`);
  }
}

if (process.argv.includes("--changes")) await printChanges();
else {
  await measureTokens();
  await measureLatency();
}
