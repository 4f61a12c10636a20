import { type Document, type Node, type Pair, isMap, isScalar, parseDocument, stringify } from "yaml";
import { lineEndAt, lineStartAt } from "../../base/positions.ts";
import {
  type ConfigFormat,
  appendParagraph,
  inStyleOf,
  isFields,
  removeParagraph,
  splice,
} from "./format.ts";

// Hermes reads YAML 1.1, where more words need quotes.
const STYLE = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, version: "1.1" } as const;

export const yaml: ConfigFormat = {
  parse(text) {
    const value: unknown = documentOf(text).toJS() ?? {};
    if (!isFields(value)) throw new Error("it does not hold a YAML mapping");
    return value;
  },

  add(text, key, name, entry) {
    const document = documentOf(text);
    const table = pairOf(document.contents, key);
    if (!table) return appendParagraph(text, stringify({ [key]: { [name]: entry } }, STYLE).trimEnd());
    const lines = stringify({ [name]: entry }, STYLE).trimEnd();
    const servers = table.value;
    if (isMap(servers) && servers.flow && servers.items.length > 0) {
      const at = startOf(servers) + 1;
      return splice(text, at, at, `${name}: ${JSON.stringify(entry)}, `);
    }
    // It goes first, on the line after the key, where it comes between no entry and its comment.
    const first = isMap(servers) ? (servers.items[0]?.key as Node | undefined) : undefined;
    const indent = first ? " ".repeat(startOf(first) - lineStartAt(text, startOf(first))) : "  ";
    const [from = 0, to = 0] = (!first && servers?.range) || [];
    const bare = to > from ? splice(text, text.slice(0, from).trimEnd().length, to) : text;
    const at = lineEndAt(bare, startOf(table.key));
    return splice(bare, at, at, inStyleOf(text, `\n${lines}`.replaceAll("\n", `\n${indent}`)));
  },

  remove(text, key, name) {
    const document = documentOf(text);
    const table = pairOf(document.contents, key);
    const server = pairOf(table?.value, name);
    if (!table || !server || !isMap(table.value)) return text;
    const { items, flow } = table.value;
    if (flow) {
      const next = items[items.indexOf(server) + 1]?.key as Node | undefined;
      return splice(text, startOf(server.key), next ? startOf(next) : endOf(text, server));
    }
    const end = lineEndAt(text, endOf(text, server));
    if (items.length === 1 && !text.slice(startOf(table.key), startOf(server.key)).includes("#")) {
      return removeParagraph(text, startOf(table.key), end);
    }
    return splice(text, text.slice(0, startOf(server.key)).replace(/\r?\n *$/, "").length, end);
  },
};

function documentOf(text: string): Document {
  const document = parseDocument(text, { logLevel: "silent" });
  const [error] = document.errors;
  if (error) throw new Error(`line ${error.linePos?.[0].line} is not valid YAML (${error.code})`);
  return document;
}

function pairOf(map: unknown, key: string): Pair<Node, Node | null> | undefined {
  const pairs = isMap(map) ? (map.items as Pair<Node, Node | null>[]) : [];
  return pairs.find((pair) => isScalar(pair.key) && pair.key.value === key);
}

function startOf(node: Node): number {
  return node.range?.[0] ?? 0;
}

/** A block's range takes in the line break after it. */
function endOf(text: string, { key, value }: Pair<Node, Node | null>): number {
  return text.slice(0, (value ?? key).range?.[1]).trimEnd().length;
}
