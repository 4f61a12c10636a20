import { isAscii, isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { PleatError } from "../base/errors.ts";
import { LineMap, type Span, slice } from "../base/positions.ts";
import type { Language, Unpacked } from "../model/language.ts";

export interface Encoding {
  readonly name: string;
  readonly hasBom: boolean;
  /** In a file that is not all UTF-8: the bytes that each U+FFFD of its text stands for, in order. */
  readonly undecoded?: readonly Buffer[];
  /** Where the text is not what the file stores, as in a notebook. */
  readonly pack?: Unpacked["pack"];
}

export interface DecodedFile {
  /** Without the BOM. Line endings are as they are on disk. */
  readonly text: string;
  readonly encoding: Encoding;
}

export const UTF8: Encoding = { name: "utf8", hasBom: false };

const REPLACEMENT = "\uFFFD";

const BOMS: Readonly<Record<string, Buffer>> = {
  utf8: Buffer.from([0xef, 0xbb, 0xbf]),
  utf16le: Buffer.from([0xff, 0xfe]),
  utf16be: Buffer.from([0xfe, 0xff]),
};

// Few files need it, and it is slow to load.
function iconv(): typeof import("iconv-lite") {
  return createRequire(import.meta.url)("iconv-lite") as typeof import("iconv-lite");
}

/** Encoding the text again gives the very same bytes. No charset is guessed: a stray byte reads as U+FFFD. */
export function decodeFile(bytes: Buffer, language?: Language): DecodedFile | { reason: string } {
  const decoded = decodeBytes(bytes, language);
  return "reason" in decoded ? decoded : unpacked(decoded, language);
}

export function unpacked(stored: DecodedFile, language: Language | undefined): DecodedFile {
  const found = language?.unpack?.(stored.text);
  return found ? { text: found.text, encoding: { ...stored.encoding, pack: found.pack } } : stored;
}

function decodeBytes(bytes: Buffer, language: Language | undefined): DecodedFile | { reason: string } {
  const [bomName, bom] =
    Object.entries(BOMS).find(([, mark]) => mark.equals(bytes.subarray(0, mark.length))) ?? [];
  const content = bytes.subarray(bom?.length ?? 0);
  const declared = bomName ?? language?.declaredEncoding?.(content.toString("latin1", 0, 1024));
  const name = declared === undefined || /^utf[-_]?8/i.test(declared) ? "utf8" : declared;
  const encoding = { name, hasBom: bom !== undefined };

  if (!bomName?.startsWith("utf16") && content.subarray(0, 8000).includes(0)) return { reason: "binary" };
  if (name === "utf8") {
    if (isAscii(content)) return { text: content.toString("latin1"), encoding };
    const text = content.toString();
    return {
      text,
      encoding: isUtf8(content) ? encoding : { ...encoding, undecoded: undecodedIn(content, text) },
    };
  }
  if (!iconv().encodingExists(name)) return { reason: "in an unknown encoding" };
  const text = iconv().decode(content, name, { stripBOM: false });
  if (text.slice(0, 8000).includes("\0")) return { reason: "binary" };
  return encode(text, name).equals(content) ? { text, encoding } : { reason: `not valid ${name}` };
}

function undecodedIn(content: Buffer, text: string): Buffer[] {
  let end = 0;
  return text
    .split(REPLACEMENT)
    .slice(0, -1)
    .map((piece) => {
      const start = end + Buffer.byteLength(piece);
      end =
        start + ([3, 2].find((size) => content.toString("utf8", start, start + size) === REPLACEMENT) ?? 1);
      return content.subarray(start, end);
    });
}

/** New text cannot say which bytes a U+FFFD stood for, so no edit may remove, move or add one. */
export function requireUndecodedKept(
  { text, encoding }: DecodedFile,
  edits: readonly Span[],
  path: string,
): void {
  const over = encoding.undecoded && edits.find((edit) => slice(text, edit).includes(REPLACEMENT));
  if (over)
    throw undecodedError(`${path}:${new LineMap(text).lineOf(text.indexOf(REPLACEMENT, over.start))}`);
}

function undecodedError(place: string): PleatError {
  return new PleatError(
    "UNSUPPORTED",
    `${place} holds a byte that is not UTF-8, shown as ${REPLACEMENT}. An edit must neither cover nor repeat it: change the text beside it with REPLACE_TEXT, or save the file as UTF-8.`,
  );
}

export function encodeFile({ text: shown, encoding }: DecodedFile, path: string): Buffer {
  const text = encoding.pack?.(shown, path) ?? shown;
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
  const whole = encoding.undecoded ? withUndecoded(text, encoding.undecoded, path) : content;
  return bom ? Buffer.concat([bom, whole]) : whole;
}

function withUndecoded(text: string, undecoded: readonly Buffer[], path: string): Buffer {
  const pieces = text.split(REPLACEMENT);
  if (pieces.length !== undecoded.length + 1) throw undecodedError(path);
  return Buffer.concat(
    pieces.flatMap((piece, index) => [Buffer.from(piece), ...undecoded.slice(index, index + 1)]),
  );
}

function encode(text: string, name: string): Buffer {
  return name === "utf8" ? Buffer.from(text) : iconv().encode(text, name, { addBOM: false });
}

function decode(bytes: Buffer, name: string): string {
  return name === "utf8" ? bytes.toString() : iconv().decode(bytes, name, { stripBOM: false });
}
