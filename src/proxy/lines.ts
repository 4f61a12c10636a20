const LINE_FEED = 0x0a;

/** Cuts a stream into lines, each with its line feed, without decoding it. */
export class LineSplitter {
  #unfinished: Buffer[] = [];

  push(chunk: Buffer): Buffer[] {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      const tail = chunk.subarray(start, end + 1);
      lines.push(this.#unfinished.length === 0 ? tail : Buffer.concat([...this.#unfinished, tail]));
      this.#unfinished = [];
      start = end + 1;
    }
    if (start < chunk.length) this.#unfinished.push(chunk.subarray(start));
    return lines;
  }

  /** The last line, if it has no line feed. */
  end(): Buffer[] {
    const parts = this.#unfinished.splice(0);
    return parts.length === 0 ? [] : [Buffer.concat(parts)];
  }
}
