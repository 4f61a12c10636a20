// One file's imports and uses of names, with what each leads to before the move.
import { groupBy } from "../../base/collections.ts";
import { type Span, contains } from "../../base/positions.ts";
import { wordPattern } from "../../base/words.ts";
import type { FileOutline, IndexedSymbol } from "../../index/outline.ts";
import type { EditSource } from "../../model/editor.ts";
import type { WrittenImport } from "../../model/moving.ts";
import { type Value, alternativesOf } from "../../semantics/values.ts";
import type { OpenFile } from "../open-file.ts";
import { type BindingUse, bindingUses } from "./names.ts";
import { type Relocation, ownScope } from "./relocation.ts";

export interface Entry extends WrittenImport {
  /** Undefined for a library. */
  readonly scope: string | undefined;
  /** What it takes, wherever that is defined. */
  readonly symbol: IndexedSymbol | undefined;
}

export interface Reading {
  readonly file: OpenFile;
  readonly outline: FileOutline;
  readonly source: EditSource;
  readonly entries: readonly Entry[];
  readonly uses: readonly BindingUse<Entry>[];
  /** The symbols that the name at an offset may mean. */
  targetsAt(start: number): IndexedSymbol[];
  /** Whether its code has the word, other than after a dot. */
  hasWord(word: string): boolean;
}

export async function read(move: Relocation, file: OpenFile, outline: FileOutline): Promise<Reading> {
  const source = await file.source();
  const { view, rules } = move;
  const entries = (file.editor?.moving ?? rules)
    .importsIn(file.raw, file.path)
    .filter((entry) => !file.masked.some((mask) => contains(mask, entry)))
    .map((entry) => resolved(move, outline, entry));
  const links = groupBy(view.linksFrom(file.path), ({ start }) => start);
  let inert: readonly Span[] | undefined;
  return {
    file,
    outline,
    source,
    entries,
    uses: bindingUses(rules, source, entries),
    targetsAt: (start) => (links.get(start) ?? []).flatMap((link) => view.targetOf(link) ?? []),
    hasWord: (word) =>
      [...file.raw.matchAll(wordPattern(word))].some(({ index }) => {
        inert ??= [...source.facts.comments, ...(file.editor?.literalSpans(file.raw, file.path) ?? [])];
        const isInert = inert.some(({ start, end }) => start <= index && index < end);
        const isSpecifier = entries.some(
          ({ specifierSpan: at }) => at && at.start <= index && index < at.end,
        );
        return !isInert && !isSpecifier && file.raw[index - 1] !== ".";
      }),
  };
}

export function symbolIn(value: Value): IndexedSymbol | undefined {
  return alternativesOf(value).flatMap((each) => (each.is === "symbols" ? each.symbols : []))[0];
}

function resolved(move: Relocation, outline: FileOutline, entry: WrittenImport): Entry {
  const { view, rules, before } = move;
  const { name, specifier } = entry;
  if (entry.role === "lists")
    return { ...entry, scope: undefined, symbol: outline.named(name ?? "").find(({ parent }) => parent < 0) };
  const scope = move.locate(specifier, outline.path, before, outline);
  if (scope === undefined || name === "*") return { ...entry, scope, symbol: undefined };
  const module: Value = {
    is: "module",
    scope: `${outline.language.family}:${scope}`,
    language: outline.language,
  };
  if (name === undefined) {
    const files =
      rules.packages && !entry.isAliased && entry.role === "binds" ? view.files.inScope(module.scope) : [];
    const local = view.outline(files[0]?.path ?? "")?.module.packageName ?? entry.local;
    return { ...entry, local, scope, symbol: undefined };
  }
  const value = view.resolver.member(module, name);
  const asModule = value.is === "module" ? rules.asModule?.(entry) : undefined;
  if (
    asModule &&
    value.is === "module" &&
    move.locate(asModule.specifier, outline.path, before, outline) === ownScope(value)
  )
    return { ...entry, ...asModule, specifierSpan: undefined, scope: ownScope(value), symbol: undefined };
  const top = symbolIn(value);
  const member = top?.file.childrenOf(top).find((child) => child.name === entry.rest?.split(".")[1]);
  return { ...entry, scope, symbol: member && move.isRehomed(member) ? member : top };
}
