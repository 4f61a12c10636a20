// Where a module is a value, its exports are members of that value, and go wherever it goes.
import type { IndexView } from "../../index/view.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import { alternativesOf } from "../../semantics/values.ts";

export interface WholeUse {
  readonly path: string;
  /** Absent where the module is bound to a local, or passed on, so that its uses are not on record. */
  readonly start: number | undefined;
}

const NEAR = 300;

/** The places where a module that exports the symbol is used other than to name a member. */
export function wholeUsesOf(view: IndexView, symbol: IndexedSymbol): WholeUse[] {
  const { resolver } = view;
  return [...view.outlines()].flatMap((file) => {
    if (file.language.family !== symbol.file.language.family) return [];
    const { path } = file;
    return file.imports.flatMap(({ name, wildcard, typeOnly, specifier }, index): WholeUse[] => {
      if (name !== undefined || wildcard || typeOnly) return [];
      const module = resolver.modules.moduleOf(file, specifier);
      const values = module.is === "module" ? alternativesOf(resolver.member(module, symbol.name)) : [];
      if (!values.some((value) => value.is === "symbols" && value.symbols.includes(symbol))) return [];
      const uses = view
        .references(path)
        .filter(({ term, kind }) => term.op === "import" && term.index === index && kind !== "import");
      if (uses.length === 0) return [{ path, start: undefined }];
      const { text } = view.source(path);
      return uses.flatMap(({ start, name: local }) => {
        const isDotted = /^\s*\??\.[\w$]/.test(text.slice(start + local.length, start + local.length + NEAR));
        const isUnpacked = /\{[^{}.]*\}\s*=\s*$/.test(text.slice(Math.max(0, start - NEAR), start));
        return isDotted || isUnpacked ? [] : { path, start };
      });
    });
  });
}
