import { type Span, contains, lineEndAt, lineStartAt, partitionPoint } from "../base/positions.ts";
import type { FileFacts, ReferenceFact, SyntaxProblem } from "../model/facts.ts";
import type { Term } from "../model/terms.ts";
import type { Markup } from "./markup.ts";
import type { Embedding } from "./embedding.ts";
import { factsOfFile } from "./facts.ts";
import { PleatError } from "../base/errors.ts";
import type { TextEdit } from "../model/editor.ts";
import { blank } from "./text.ts";
import type { Respelling, Spelled, Word } from "../model/naming.ts";
import { endOf } from "./brackets.ts";
import { respell } from "./spelling.ts";

/** What a reference in a template is, beyond what its translation says. */
export type Mark = Pick<ReferenceFact, "shorthand" | "tentative" | "guarded">;

/** Appended code that stands for the file's text at `start`. */
export interface Piece extends Span {
  readonly text?: string;
  readonly mark?: Mark;
}

/** What a framework's compiler knows and the language does not. */
export interface Framework {
  /** What a name that the compiler supplies stands for, given a value of the component's props. */
  supplied(name: string, props: Term): Term | undefined;
  /** Changes a term of the template, or one that begins with `this`. Its operands have been changed already. */
  inTemplate?(term: Term, component: Component): Term;
}

export interface Component {
  /** The prop of this name, where there may be one. */
  prop(name: string): Term | undefined;
  /** The entry of this name in one of the sections of the object that the script exports by default. */
  option(name: string): Term | undefined;
}

/**
 * A file of markup as one script. Its regions of code keep their offsets and the rest is blank, so their facts
 * need no translating. The template is appended as code, and `place` leads back from there.
 */
export class Script implements Embedding {
  readonly text: string;
  readonly regions: Span[] = [];
  readonly comments: Span[];
  readonly errors: SyntaxProblem[];
  /** What we cannot read as code. Each word in it is a possible reference. */
  readonly unread: Span[] = [];
  /** The declarations that begin in these are props of the component, unless they are renamed there. */
  readonly propRegions: (Span & { readonly takes: "exports" | "variables" })[] = [];
  extension = ".js";
  /** Absent where the file is no component. */
  framework: Framework | undefined;
  /** As in the options of Vue. */
  thisIsComponent = false;
  /** Its top level runs as a function. */
  mayReturn = false;
  #source: string;
  #appended = "";
  readonly #pieces: (Piece & { readonly at: number })[] = [];

  constructor(text: string, { comments, errors }: Markup) {
    this.text = this.#source = text;
    this.comments = comments;
    this.errors = errors;
  }

  /** Reads `span` as `replacement`, which must be no longer. */
  overwrite({ start, end }: Span, replacement = ""): void {
    const source = this.#source;
    this.#source =
      source.slice(0, start) +
      replacement +
      blank(source.slice(start + replacement.length, end)) +
      source.slice(end);
  }

  append(...parts: (string | Piece)[]): void {
    for (const part of parts) {
      if (typeof part !== "string")
        this.#pieces.push({ ...part, at: this.text.length + this.#appended.length });
      this.#appended +=
        typeof part === "string" ? part : (part.text ?? this.#source.slice(part.start, part.end));
    }
  }

  /** The regions alone, as long as the file. */
  get inPlace(): string {
    return this.#regionsOf(this.text);
  }

  get code(): string {
    return this.#regionsOf(this.#source) + this.#appended;
  }

  factsOf(facts: FileFacts, path: string): FileFacts {
    return factsOfFile(this, facts, path);
  }

  firstImport(statement: string): TextEdit {
    const [first] = this.regions;
    if (!first)
      throw new PleatError(
        "INVALID_INPUT",
        "The file has no script to import into. Add one with REPLACE_TEXT.",
      );
    const indent = /^\s*\n([ \t]*)\S/.exec(this.text.slice(first.start, first.end))?.[1] ?? "";
    return { start: first.start, end: first.start, text: `\n${statement}`.replaceAll("\n", `\n${indent}`) };
  }

  locate(offset: number): number | Word | undefined {
    const at = { start: offset, end: offset + 1 };
    // The key and the variable are one prop.
    if (this.propRegions.some((region) => region.takes === "variables" && contains(region, at)))
      return { role: "variable" };
    if (this.regions.some((region) => contains(region, at))) return undefined;
    const piece = this.#pieces.findLast((each) => contains(each, at));
    if (piece?.mark?.shorthand) return { role: "shorthand" };
    if (piece) return piece.at + offset - piece.start;
    const comment = this.comments.find((each) => contains(each, at));
    if (comment) return { role: "comment", span: comment };
    if (this.unread.some((each) => contains(each, at))) return { role: "unknown" };
    // The name of an element or an attribute that is HTML's own.
    const isMarkup =
      /<\/?$/.test(this.text.slice(offset - 2, offset)) ||
      endOf(/[\w:.-]+=/y, this.text, offset) !== undefined;
    return isMarkup
      ? { role: "label" }
      : {
          role: "string",
          span: { start: lineStartAt(this.text, offset), end: lineEndAt(this.text, offset) },
        };
  }

  respell(place: Respelling): Spelled | undefined {
    const pieces = this.#pieces.filter(({ start, text }) => start === place.start && text !== undefined);
    return pieces.length === 0
      ? undefined
      : respell(
          this.text,
          place,
          pieces.some(({ mark }) => mark?.shorthand),
        );
  }

  /** Where an offset of `code` is in the file. Code of our own counts as the end of the piece before it. */
  place(offset: number): number {
    if (offset < this.text.length) return offset;
    const piece = this.#pieceAt(offset);
    if (!piece) return this.regions.at(-1)?.end ?? 0;
    return Math.min(piece.start + offset - piece.at, piece.end);
  }

  /** Undefined for code of our own. */
  markAt(offset: number): Mark | undefined {
    const piece = this.#pieceAt(offset);
    const isWithin = piece && offset - piece.at < (piece.text?.length ?? piece.end - piece.start);
    return isWithin ? (piece.mark ?? {}) : undefined;
  }

  #pieceAt(offset: number): (Piece & { readonly at: number }) | undefined {
    return this.#pieces[partitionPoint(this.#pieces, ({ at }) => at <= offset) - 1];
  }

  #regionsOf(source: string): string {
    let code = "";
    // A statement after each region keeps its last one from running on into the next.
    const gap = (end: number): string => {
      const spaces = blank(source.slice(code.length, end));
      return code === "" || spaces.length < 9 ? spaces : `\ndebugger${spaces.slice(9).replace(/^ /, ";")}`;
    };
    for (const { start, end } of this.regions) code += gap(start) + source.slice(start, end);
    return code + blank(source.slice(code.length));
  }
}
