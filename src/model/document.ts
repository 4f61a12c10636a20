import type { Span } from "../base/positions.ts";

/** A format that is not code, and whose parts have names. */
export interface DocumentFormat {
  readonly id: string;
  readonly extensions: readonly string[];
  readonly parts: "headings" | "keys";
  /** In order. `text` may be broken. */
  sectionsOf(text: string): Section[];
}

/** A heading with its text, or a key with its value. */
export interface Section extends Span {
  /** Its name after those around it. An item of a list is named by its position, from 0. */
  readonly names: readonly string[];
}
