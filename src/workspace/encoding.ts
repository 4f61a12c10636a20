import { isAscii, isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { PleatError } from "../base/errors.ts";
import type { Language } from "../model/language.ts";

export interface Encoding {
  readonly name: string;
  readonly hasBom: boolean;
}

export interface DecodedFile {
  /** Without the BOM. Line endings are as they are on disk. */
  readonly text: string;
  readonly encoding: Encoding;
}

export const UTF8: Encoding = { name: "utf8", hasBom: false };

const BOMS: Readonly<Record<string, Buffer>> = {
  utf8: Buffer.from([0xef, 0xbb, 0xbf]),
  utf16le: Buffer.from([0xff, 0xfe]),
  utf16be: Buffer.from([0xfe, 0xff]),
};

// Few files need it, and it is slow to load.
function iconv(): typeof import("iconv-lite") {
  return createRequire(import.meta.url)("iconv-lite") as typeof import("iconv-lite");
}

/** Succeeds only where encoding the text again gives the very same bytes. */
export function decodeFile(bytes: Buffer, language?: Language): DecodedFile | { reason: string } {
  const [bomName, bom] =
    Object.entries(BOMS).find(([, mark]) => mark.equals(bytes.subarray(0, mark.length))) ?? [];
  const content = bytes.subarray(bom?.length ?? 0);
  const declared = bomName ?? language?.declaredEncoding?.(content.toString("latin1", 0, 1024));
  const name = declared === undefined || /^utf[-_]?8/i.test(declared) ? "utf8" : declared;
  const encoding = { name, hasBom: bom !== undefined };

  if (!bomName?.startsWith("utf16") && content.subarray(0, 8000).includes(0)) return { reason: "binary" };
  if (name === "utf8") {
    if (isAscii(content)) return { text: content.toString("latin1"), encoding };
    return isUtf8(content) ? { text: content.toString(), encoding } : { reason: "not valid UTF-8" };
  }
  if (!iconv().encodingExists(name)) return { reason: "in an unknown encoding" };
  const text = iconv().decode(content, name, { stripBOM: false });
  if (text.slice(0, 8000).includes("\0")) return { reason: "binary" };
  return encode(text, name).equals(content) ? { text, encoding } : { reason: `not valid ${name}` };
}

export function encodeFile({ text, encoding }: DecodedFile, path: string): Buffer {
  const content = encode(text, encoding.name);
  if (decode(content, encoding.name) !== text) {
    const lost = Array.from(text).find(
      (letter) => decode(encode(letter, encoding.name), encoding.name) !== letter,
    );
    const code = (lost?.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    throw new PleatError(
      "INVALID_INPUT",
      `${path} is encoded as ${encoding.name}, which lacks the character ${JSON.stringify(lost)} (U+${code}). Write it as an escape.`,
    );
  }
  const bom = encoding.hasBom ? BOMS[encoding.name] : undefined;
  return bom ? Buffer.concat([bom, content]) : content;
}

function encode(text: string, name: string): Buffer {
  return name === "utf8" ? Buffer.from(text) : iconv().encode(text, name, { addBOM: false });
}

function decode(bytes: Buffer, name: string): string {
  return name === "utf8" ? bytes.toString() : iconv().decode(bytes, name, { stripBOM: false });
}
