import type { Span } from "../base/positions.ts";
import type { FileFacts, SymbolFact } from "./facts.ts";
import type { MoveRules } from "./moving.ts";
import type { SignatureRules } from "./parameters.ts";

/**
 * How a language's code is changed. An editor only says where things go. The engine handles line endings,
 * indentation, grounding, directives and the syntax gate. Helpers are in `syntax/editing/`.
 */
export interface Editor {
  /** One level of indentation, for a file that shows none of its own. */
  readonly indentUnit: string;
  /** Blank lines between top-level definitions. By default, one. */
  readonly topLevelGap?: number;
  /** Where indentation delimits blocks: the statement that fills an empty one. */
  readonly emptyBlock?: string;
  /**
   * The strings, heredocs and the like. A line that begins inside one is never re-indented.
   * `text` is a whole file, and may be broken.
   */
  literalSpans(text: string, path: string): readonly Span[];
  /**
   * Where a part of a symbol is, or would go. Undefined where the symbol can have no such part; `name`,
   * `body` and an existing `value` then come from its facts.
   */
  slot(source: EditSource, symbol: SymbolFact, part: Part): Slot | undefined;
  /** What stands between the members of `parent` without being in their ranges, as an enum's comma does. */
  memberSeparator?(source: EditSource, parent: SymbolFact): string | undefined;
  /** The statement around a symbol whose range is only a piece of it, as `b = 2` is of `let a = 1, b = 2`. */
  statementOf?(source: EditSource, symbol: SymbolFact): Span | undefined;
  /** Adds or merges what `statement` imports; no edits if it is all there. Throws `INVALID_INPUT` for other code. */
  addImport(source: EditSource, statement: string): TextEdit[];
  /** The top-level constants whose values may depend on the ones before them. `text` is a whole file. */
  groupedConstants?(text: string): GroupedConstant[];
  /** A file as the formatter of its language leaves it, where that is at hand and runs none of the project. */
  format?(text: string, root: string): string | undefined;
  /** Without this, CHANGE_SIGNATURE is refused. */
  loadSignatureRules?(): SignatureRules | Promise<SignatureRules>;
  /** Without this, MOVE is refused, and unused imports stay. */
  readonly moving?: MoveRules;
}

export const FIELDS = [
  "name",
  "return_type",
  "parameters",
  "docstring",
  "decorators",
  "modifiers",
  "bases",
  "value",
] as const;

export type Field = (typeof FIELDS)[number];
export type Part = Field | "body";

/** The text may be restricted in places, so no error may quote it. */
export interface EditSource {
  readonly path: string;
  readonly text: string;
  readonly facts: FileFacts;
  /** One level of this file's indentation. */
  readonly indentUnit: string;
}

/** Its `text` breaks lines with "\n", which the engine turns into the file's own line ending. */
export interface TextEdit extends Span {
  readonly text: string;
}

/** A part with its punctuation, such as ` -> int`. It is empty where the part is absent. */
export interface Slot extends Span {
  /**
   * The text for the span. `value` is trimmed and at column 0; "" removes the part. The engine indents
   * each line after the first as far as the symbol's own line.
   */
  fill(value: string): string;
}

/** Its range is its own entry in the group. */
export interface GroupedConstant extends Span {
  readonly name: string;
  /** What gives it its value, which may stand in an earlier entry. */
  readonly expression: Span | undefined;
  /** Its entry's place in the group, and whether the expression reads that. */
  readonly position: number;
  readonly readsPosition: boolean;
}
