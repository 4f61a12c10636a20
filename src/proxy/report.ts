// `--report`: lists the server's tools once, and prints what each costs.
import { PleatError } from "../base/errors.ts";
import { packageVersion } from "../base/installation.ts";
import type { TokenCounter } from "../base/tokens.ts";
import { type Catalog, CatalogReader } from "./catalog-reader.ts";
import { indexLine, lazyTools } from "./lazy-index.ts";
import { type Message, errorReply, isReply, isRequest, messageOfFields, readMessage } from "./messages.ts";
import { type RawJson, asRawJson, field, objectOf, stringOf } from "./raw-json.ts";
import type { RelaySettings } from "./relay.ts";
import type { ServerProcess } from "./server-process.ts";
import { nameOf, shrinkEntry } from "./shrinker.ts";

const METHOD_NOT_FOUND = -32601;
/** `npx` may have to install the server first. */
const TIMEOUT_SECONDS = 60;

export async function printReport(server: ServerProcess, settings: Promise<RelaySettings>): Promise<number> {
  try {
    const [catalog, loaded] = await Promise.all([readCatalog(server), settings]);
    if ("error" in catalog) {
      const reason = stringOf(field(catalog.error, "message")) ?? catalog.error;
      throw new PleatError("IO_ERROR", `Cannot list the server's tools: ${reason}`);
    }
    process.stdout.write(renderReport(catalog.tools, loaded));
    return 0;
  } finally {
    server.input.end();
    setTimeout(() => server.signal("SIGTERM"), 500).unref();
  }
}

/** Counts what a client shows to a model: name, description and input schema. */
export function shownTokens(tools: readonly RawJson[], countTokens: TokenCounter): number {
  const shown = (tool: RawJson): string => {
    const [name, description, inputSchema] = ["name", "description", "inputSchema"].map((key) =>
      field(tool, key),
    );
    // Clients parse the catalog, so the server's spacing and escapes cost nothing.
    return JSON.stringify(JSON.parse(objectOf({ name, description, inputSchema })));
  };
  return tools.reduce((total, tool) => total + countTokens(shown(tool)), 0);
}

function renderReport(tools: readonly RawJson[], { shrink, filter, isLazy }: RelaySettings): string {
  const count = (listed: readonly RawJson[]): number => shownTokens(listed, shrink.countTokens);
  const row = (label: string, before: number, after: number): string[] => {
    const saved = before === 0 ? "" : `${(100 * (1 - after / before)).toFixed(1)}%`;
    return [label, String(before), String(after), saved];
  };

  const kept: RawJson[] = [];
  const rows = tools.map((tool) => {
    const name = nameOf(tool)!;
    if (filter?.(name) === false) return row(`${name} (hidden)`, count([tool]), 0);
    const shrunk = shrinkEntry(tool, shrink);
    kept.push(shrunk);
    return row(name, count([tool]), isLazy ? shrink.countTokens(indexLine(shrunk)) : count([shrunk]));
  });
  const table = [
    ["tool", "before", "after", "saved"],
    ...rows,
    row("total", count(tools), count(isLazy ? lazyTools(kept) : kept)),
  ];
  const width = table.reduce((widest, [label]) => Math.max(widest, label!.length), 0);
  const lines = table.map(
    ([label, ...cells]) => label!.padEnd(width) + cells.map((cell) => cell.padStart(8)).join(""),
  );
  const note = isLazy ? " After: each tool's index line; the total is what is really listed." : "";
  return `${lines.join("\n")}\n\nTokens (o200k) of name, description and input schema.${note}\n`;
}

/** Opens with the older era's handshake. A server that refuses it is asked in the newer way, which has none. */
function readCatalog(server: ServerProcess): Promise<Catalog> {
  const send = (message: RawJson): void => server.send(`${message}\n`);
  const reader = new CatalogReader(send);
  const clientInfo = { name: "pleat", version: packageVersion() };
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": clientInfo,
  };

  return new Promise((resolve, reject) => {
    const fail = (reason: string): void => reject(new PleatError("IO_ERROR", reason));
    const receive = (message: Message): void => {
      if (isRequest(message)) {
        const pong = messageOfFields({ id: message.id, result: "{}" });
        send(message.method === "ping" ? pong : errorReply(message.id, METHOD_NOT_FOUND, "Method not found"));
      } else if (isReply(message) && !reader.accept(message) && message.id === "0") {
        const isOlderEra = message.result !== undefined;
        if (isOlderEra) send(messageOfFields({ method: '"notifications/initialized"' }));
        const params = JSON.stringify(isOlderEra ? {} : { _meta });
        reader.read({ ...message, method: "tools/list", params }, resolve);
      }
    };
    const reading = server.readLines(async (lines) => {
      for (const json of lines.flatMap((line) => asRawJson(line.toString()) ?? []))
        receive(readMessage(json));
    });
    Promise.all([server.status, reading]).then(
      ([status]) => fail(`The server exited with status ${status} before it listed its tools.`),
      reject,
    );
    const tooLate = `The server listed no tools in ${TIMEOUT_SECONDS} seconds. Does it speak MCP over stdio?`;
    setTimeout(() => fail(tooLate), TIMEOUT_SECONDS * 1000).unref();

    const params = JSON.stringify({ protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
    send(messageOfFields({ id: "0", method: '"initialize"', params }));
  });
}
