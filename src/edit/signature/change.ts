// One change of a signature, with what it has come to so far.
import { getOrCreate } from "../../base/collections.ts";
import { type Span, contains, slice } from "../../base/positions.ts";
import type { EditSource, TextEdit } from "../../model/editor.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import type { CallSyntax, SignatureRules, WrittenParameter } from "../../model/parameters.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { applyEdits, replacement } from "../../syntax/editing/text-edits.ts";
import type { OpenFile } from "../open-file.ts";
import type { Job } from "../refactoring.ts";
import { Importer } from "./importer.ts";
import type { Successor } from "./mapping.ts";

export interface Parsed {
  readonly file: OpenFile;
  readonly source: EditSource;
  readonly syntax: CallSyntax;
}

export class Change {
  readonly job: Job;
  readonly rules: SignatureRules;
  readonly symbol: IndexedSymbol;
  readonly old: readonly WrittenParameter[];
  readonly successors: readonly Successor[];
  /** The new list as the caller wrote it. */
  readonly value: string;
  readonly edits = new Map<string, TextEdit[]>();
  readonly imports = new Map<string, string[]>();
  readonly doubts: Doubt[] = [];
  /** The calls whose arguments no longer do all that they did, as they were written. */
  readonly effects: { path: string; start: number; effect: string; was: string }[] = [];
  readonly #importer: Importer;
  readonly #parsed = new Map<string, Promise<Parsed>>();

  constructor(given: Pick<Change, "job" | "rules" | "symbol" | "old" | "successors" | "value">) {
    this.job = given.job;
    this.rules = given.rules;
    this.symbol = given.symbol;
    this.old = given.old;
    this.successors = given.successors;
    this.value = given.value;
    this.#importer = new Importer(given.job, given.rules, given.symbol.file, this.imports);
  }

  parsed(path: string): Promise<Parsed> {
    return getOrCreate(this.#parsed, path, async () => {
      const file = await this.job.open(path);
      const source = await file.source();
      return { file, source, syntax: this.rules.read(source) };
    });
  }

  doubt(path: string, start: number, reason: string): void {
    this.doubts.push({ path, start, kind: "code", reason });
  }

  /** A span's text with the edits that were made inside it. */
  textOf({ file }: Parsed, span: Span): string {
    const inner = this.edits.get(file.path)?.filter((edit) => contains(span, edit)) ?? [];
    return applyEdits(file.raw.slice(0, span.end), inner).slice(span.start);
  }

  /** Takes the place of the edits inside it. Returns whether the text is new. */
  replace(parsed: Parsed, span: Span, text: string): boolean {
    const { path, raw } = parsed.file;
    if (text === this.textOf(parsed, span)) return false;
    const outer = this.edits.get(path)?.filter((edit) => !contains(span, edit)) ?? [];
    this.edits.set(path, text === slice(raw, span) ? outer : [...outer, replacement(span, text)]);
    return true;
  }

  /** The caller's code as a file must spell it. The imports that it needs there are added. */
  localized(path: string, code: string): Promise<string> {
    return this.#importer.localized(
      path,
      code,
      this.successors.flatMap(({ name }) => name ?? []),
    );
  }
}
