import { LineMap, partitionPoint } from "../base/positions.ts";
import type { Server } from "./servers.ts";

/** Both count from 0, and a character is a UTF-16 code unit. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

/** A file as a server has it, with the way between its positions and our offsets. */
export class SentText {
  readonly text: string;
  readonly #lines: LineMap;
  /** Our offsets at which a mark, one character long, was put in. Sorted. */
  readonly #marks: readonly number[];

  constructor(text: string, asked: readonly { start: number }[] = [], hideCalls?: Server["hideCalls"]) {
    const ends = asked.flatMap(({ start }) => {
      if (!hideCalls) return [];
      hideCalls.called.lastIndex = start;
      return hideCalls.called.test(text) ? hideCalls.called.lastIndex : [];
    });
    this.#marks = [...new Set(ends)].sort((a, b) => a - b);
    const pieces = [0, ...this.#marks].map((start, at) => text.slice(start, this.#marks[at]));
    // For the protocol, a carriage return alone ends a line.
    this.text = pieces.join(hideCalls?.mark).replace(/\r(?!\n)/g, " ");
    this.#lines = new LineMap(this.text);
  }

  positionOf(offset: number): Position {
    const sent = offset + partitionPoint(this.#marks, (mark) => mark <= offset);
    const line = this.#lines.lineOf(sent);
    return { line: line - 1, character: sent - this.#lines.startOf(line) };
  }

  offsetAt({ line, character }: Position): number {
    const sent = this.#lines.startOf(line + 1) + character;
    return sent - this.#marks.filter((mark, at) => mark + at < sent).length;
  }
}
