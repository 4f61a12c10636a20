// Asks pyright's language server where a sample of uses lead: python-pyright.ts ROOT.
import { fork } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { run } from "../support/corpora.ts";
import type { OracleUse } from "./oracle.ts";

type Site = Pick<OracleUse, "path" | "start" | "line" | "name" | "isCall"> & { character: number };
type Position = { line: number; character: number };
type Location = { uri: string; range: { start: Position; end: Position } };
type Message = { id?: number; method?: string; result?: unknown; error?: { message: string } };

const [SAMPLE_SIZE, SEED] = ["6000", "1"];
const [root = ""] = process.argv.slice(2);
const sampler = fileURLToPath(new URL("python.py", import.meta.url));
const sample: {
  sites: Site[];
  locals: Record<string, string[]>;
  members: Record<string, Record<string, OracleUse["member"]>>;
} = JSON.parse(run("python3", ["-I", sampler, root, SAMPLE_SIZE, SEED]));

const server = fork(createRequire(import.meta.url).resolve("pyright/langserver.index.js"), ["--node-ipc"], {
  execArgv: [],
});
const waiting = new Map<number, (reply: Message) => void>();
server.on("message", (message: Message) => {
  if (message.id === undefined) return;
  if (message.method) server.send({ jsonrpc: "2.0", id: message.id, result: null });
  else waiting.get(message.id)?.(message);
});

function notify(method: string, params: object): void {
  server.send({ jsonrpc: "2.0", method, params });
}

async function request(method: string, params: object): Promise<unknown> {
  const id = waiting.size;
  const reply = await new Promise<Message>((resolve) => {
    waiting.set(id, resolve);
    server.send({ jsonrpc: "2.0", id, method, params });
  });
  if (reply.error) throw new Error(`pyright: ${method}: ${reply.error.message}`);
  return reply.result;
}

function open(file: string): void {
  const text = readFileSync(file, "utf8");
  notify("textDocument/didOpen", {
    textDocument: { uri: pathToFileURL(file).href, languageId: "python", version: 1, text },
  });
}

async function resolveUse({ character, ...site }: Site): Promise<OracleUse> {
  const locations = (await request("textDocument/definition", {
    textDocument: { uri: pathToFileURL(join(root, site.path)).href },
    position: { line: site.line - 1, character },
  })) as Location[] | null;
  if (!locations?.length) return { ...site, verdict: "unknown", targets: [] };
  const inProject = locations.flatMap(({ uri, range: { start, end } }) => {
    const path = relative(root, fileURLToPath(uri)).replaceAll(sep, "/");
    if (path.startsWith("../") || isAbsolute(path)) return [];
    const line = readFileSync(join(root, path), "utf8").split("\n")[start.line] ?? "";
    const isLocal = sample.locals[path]?.includes(`${start.line + 1}:${start.character}`);
    return [{ path, line: start.line + 1, name: line.slice(start.character, end.character), isLocal }];
  });
  const targets = inProject
    .filter(({ isLocal }) => !isLocal)
    .map(({ path, line, name }) => ({ path, line, name }));
  return {
    ...site,
    verdict: targets.length > 0 ? "project" : inProject.length > 0 ? "local" : "external",
    member: targets.map(({ path, line, name }) => sample.members[path]?.[`${line}:${name}`]).find(Boolean),
    targets,
  };
}

try {
  const uri = pathToFileURL(root).href;
  await request("initialize", {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: "corpus" }],
    capabilities: {},
  });
  notify("initialized", {});
  notify("workspace/didChangeConfiguration", { settings: {} });
  const uses: OracleUse[] = [];
  for (const site of sample.sites) {
    if (site.path !== uses.at(-1)?.path) open(join(root, site.path));
    uses.push(await resolveUse(site));
  }
  if (!uses.some(({ verdict }) => verdict === "project")) throw new Error("pyright resolved no use");
  console.log(JSON.stringify(uses));
} finally {
  server.kill();
}
