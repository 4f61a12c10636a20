// A document is a table of strings and a list of numbers, each a variable-length integer. That is as
// small as compressed JSON, and several times faster to write and read.
import { crc32 } from "node:zlib";

const HEADER_BYTES = 8;

export class DocumentWriter {
  readonly #strings = new Map<string, number>();
  #bytes = new Uint8Array(1024);
  #length = 0;

  /** From -1 up to 2^32. */
  number(value: number): void {
    if (this.#length + 5 > this.#bytes.length) this.#grow();
    const bytes = this.#bytes;
    let at = this.#length;
    let rest = value + 1;
    for (; rest > 127; rest = Math.floor(rest / 128)) bytes[at++] = (rest & 127) | 128;
    bytes[at] = rest;
    this.#length = at + 1;
  }

  #grow(): void {
    const larger = new Uint8Array(this.#bytes.length * 4);
    larger.set(this.#bytes);
    this.#bytes = larger;
  }

  /** A new string is written as its length, and a repeated one as its place in the table. */
  string(value: string | undefined): void {
    const known = value === undefined ? undefined : this.#strings.get(value);
    if (value === undefined) this.number(-1);
    else if (known !== undefined) this.number(known * 2);
    else {
      this.#strings.set(value, this.#strings.size);
      this.number(value.length * 2 + 1);
    }
  }

  /** For what is rare or small. */
  json(value: unknown): void {
    this.string(value === undefined ? undefined : JSON.stringify(value));
  }

  list<T>(items: readonly T[] | undefined, write: (item: T) => void): void {
    this.number(items?.length ?? -1);
    if (items) for (const item of items) write(item);
  }

  finish(): Uint8Array {
    const text = [...this.#strings.keys()].join("");
    const document = Buffer.allocUnsafeSlow(HEADER_BYTES + this.#length + Buffer.byteLength(text));
    document.writeUInt32LE(this.#length, 4);
    document.set(this.#bytes.subarray(0, this.#length), HEADER_BYTES);
    document.write(text, HEADER_BYTES + this.#length);
    // SQLite would not notice damage inside a document.
    document.writeUInt32LE(crc32(document.subarray(4)));
    return document;
  }
}

export class DocumentReader {
  readonly #bytes: Buffer;
  readonly #text: string;
  readonly #strings: string[] = [];
  #at = HEADER_BYTES;
  #textAt = 0;

  constructor(document: Uint8Array) {
    const bytes = Buffer.from(document.buffer, document.byteOffset, document.length);
    if (bytes.length < HEADER_BYTES || bytes.readUInt32LE() !== crc32(bytes.subarray(4))) {
      throw new Error("the index is corrupt: a document fails its checksum");
    }
    this.#bytes = bytes;
    this.#text = bytes.toString("utf8", HEADER_BYTES + bytes.readUInt32LE(4));
  }

  number(): number {
    let byte = this.#bytes[this.#at++] ?? 0;
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.#bytes[this.#at++] ?? 0;
      value += (byte & 127) * scale;
    }
    return value - 1;
  }

  optionalString(): string | undefined {
    const code = this.number();
    if (code < 0) return undefined;
    if ((code & 1) === 0) return this.#strings[code >> 1];
    const value = this.#text.slice(this.#textAt, (this.#textAt += code >> 1));
    this.#strings.push(value);
    return value;
  }

  string(): string {
    return this.optionalString() ?? "";
  }

  json(): unknown {
    const text = this.optionalString();
    return text === undefined ? undefined : JSON.parse(text);
  }

  optionalList<T>(read: () => T): T[] | undefined {
    const length = this.number();
    if (length < 0) return undefined;
    const items: T[] = [];
    while (items.length < length) items.push(read());
    return items;
  }

  list<T>(read: () => T): T[] {
    return this.optionalList(read) ?? [];
  }
}
