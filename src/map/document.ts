// One HTML file, in which the project's text is only ever data.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { PleatError, messageOf, systemCodeOf } from "../base/errors.ts";
import { lstatIfPresent, replaceFile } from "../base/files.ts";
import { builtFile } from "../base/installation.ts";
import type { MapData, SourceBlock } from "./data.ts";

const OPENING =
  '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="pleat map">\n';
/** A smaller map stays plain text, so that its owner can search it before passing it on. */
const MAX_PLAIN_LENGTH = 4 * 2 ** 20;

export function isMap(text: string): boolean {
  return text.startsWith(OPENING);
}

export function mapDocument(data: MapData, blocks: readonly SourceBlock[]): string {
  const [script = "", style = ""] = ["js", "css"].map((type) =>
    readFileSync(builtFile(`assets/map/main.${type}`), "utf8"),
  );
  const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const texts = [data, ...blocks].map((value) => JSON.stringify(value));
  const isPacked = texts.reduce((sum, { length }) => sum + length, 0) > MAX_PLAIN_LENGTH;
  const stored = texts.map((text, at) => {
    const body = isPacked ? gzipSync(text, { level: 4 }).toString("base64") : text.replaceAll("<", "\\u003c");
    return `<script type="application/${isPacked ? "gzip" : "json"}" id="${at === 0 ? "data" : `sources-${at - 1}`}">${body}</script>`;
  });
  return [
    `${OPENING}<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>Pleat map</title>\n<style>${style}</style>\n<body><noscript>This map needs JavaScript.</noscript>`,
    ...stored,
    `<script>${script}</script>\n`,
  ].join("\n");
}

/** Only a file that the user named may be something other than an earlier map. */
export function writeMap(path: string, html: string, isNamed: boolean): void {
  try {
    const existing = lstatIfPresent(path);
    if (existing && !existing.isFile())
      throw new PleatError("INVALID_INPUT", `${path} is a folder or a link. Name a file with --out.`);
    if (existing && !isNamed && !isMap(readFileSync(path, "latin1")))
      throw new PleatError(
        "INVALID_INPUT",
        `${path} is not an earlier map, so it was kept. Name a file with --out.`,
      );
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, html, existing && existing.mode & 0o777);
  } catch (error) {
    if (error instanceof PleatError || !systemCodeOf(error)) throw error;
    throw new PleatError("IO_ERROR", `The map could not be written to ${path}: ${messageOf(error)}`);
  }
}
