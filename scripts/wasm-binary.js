// As much of WebAssembly's binary format as splitting a lexer needs: https://webassembly.github.io/spec/core/binary/

export const OP = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  select: 0x1b,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  const: 0x41,
  lessUnsigned: 0x49,
  subtract: 0x6b,
};
export const I32 = 0x7f;
export const NO_RESULT = 0x40;
export const FUNCTION_TYPE = 0x60;
export const SECTION = { types: 1, imports: 2, functions: 3, code: 10 };

export class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  byte() {
    return this.bytes[this.at++];
  }

  number() {
    let value = 0;
    for (let scale = 1, byte = 128; byte > 127; scale *= 128) value += ((byte = this.byte()) & 127) * scale;
    return value;
  }

  list(read) {
    return Array.from({ length: this.number() }, () => read(this));
  }

  /** Bytes that are preceded by their length. */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

/** It never ends in a byte that has the sign bit, so it reads the same as a signed number. */
export const number = (value) => (value < 64 ? [value] : [(value & 127) | 128, ...number(value >>> 7)]);
export const list = (items) => [number(items.length), items];
export const sized = (bytes) => Buffer.concat([toBuffer(number(bytes.length)), bytes]);

const HEADER_BYTES = 8;
const BULK_MEMORY = 0xfc;
const MEMORY_COPY = 10;

/** `flat(Infinity)` takes several times as long. */
export function toBuffer(nested) {
  const bytes = [];
  const add = (item) => (typeof item === "number" ? bytes.push(item) : item.forEach(add));
  add(nested);
  return Buffer.from(bytes);
}

export function readSections(module) {
  const reader = new Reader(module.subarray(HEADER_BYTES));
  const sections = [];
  while (!reader.isDone) sections.push({ id: reader.byte(), content: reader.sized() });
  return sections;
}

export function withSections(module, sections) {
  const written = sections.flatMap(({ id, content }) => [Buffer.of(id), sized(content)]);
  return Buffer.concat([module.subarray(0, HEADER_BYTES), ...written]);
}

/** Each instruction has its `op` and its `bytes`, and a branch has the `depths` of its targets. */
export function readInstructions(reader) {
  const instructions = [];
  while (!reader.isDone) {
    const start = reader.at;
    const op = reader.byte();
    const count = immediatesOf(op, reader);
    const immediates = Array.from({ length: count }, () => reader.number());
    const depths = op >= OP.br && op <= OP.brTable ? immediates : undefined;
    instructions.push({ op, depths, bytes: [...reader.bytes.subarray(start, reader.at)] });
  }
  return instructions;
}

/** Lexers use integers only. */
function immediatesOf(op, reader) {
  if (op === OP.brTable) return reader.number() + 1;
  if (op === BULK_MEMORY) return reader.number() === MEMORY_COPY ? 2 : 1;
  const isAmong = (first, last) => op >= first && op <= last;
  if (op === 0x11 || isAmong(0x28, 0x3e)) return 2;
  if (isAmong(0x02, 0x04) || isAmong(0x0c, 0x0d) || op === 0x10) return 1;
  if (isAmong(0x20, 0x24) || isAmong(0x3f, 0x42)) return 1;
  if ([0x00, 0x01, 0x05, 0x0b, 0x0f, 0x1a, 0x1b].includes(op) || isAmong(0x45, 0xc4)) return 0;
  throw new Error(`Unexpected WebAssembly instruction 0x${op.toString(16)}`);
}
