// Where a call path is to end: at a symbol, or at a call of something that the project does not declare.
import { PleatError } from "../../base/errors.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { isTypeKind } from "../../model/facts.ts";
import { requireSymbol, resolveTarget } from "../targets.ts";
import { containerOf } from "./hierarchy.ts";

export interface Goal {
  readonly label: string;
  readonly symbol?: IndexedSymbol;
  readonly endsAt: (symbol: IndexedSymbol) => boolean;
  /** For an outside call: the line on which each symbol first makes it. */
  readonly calls?: ReadonlyMap<IndexedSymbol, number>;
}

export function goalNamed(view: IndexView, given: string, cwd: string | undefined): Goal {
  try {
    const symbol = requireSymbol(resolveTarget(view, given, cwd), given);
    const endsAt = (each: IndexedSymbol): boolean =>
      each === symbol || (isTypeKind(symbol.kind) && containerOf(view, each) === symbol);
    return { label: symbol.label, symbol, endsAt };
  } catch (error) {
    if (!(error instanceof PleatError) || error.code !== "TARGET_NOT_FOUND") throw error;
    const calls = callsWritten(view, given);
    if (calls.size === 0) throw error;
    return { label: given, calls, endsAt: (each) => calls.has(each) };
  }
}

function callsWritten(view: IndexView, written: string): Map<IndexedSymbol, number> {
  const calls = new Map<IndexedSymbol, number>();
  const name = /[\w$]+$/.exec(written)?.[0];
  for (const { path } of name ? view.filesThatMayHold(name) : []) {
    const outline = view.outline(path);
    for (const call of outline ? view.references(path) : []) {
      const caller = outline?.symbols[call.within];
      if (!caller || !call.arguments || call.name !== name || calls.has(caller)) continue;
      const { text } = view.source(path);
      const start = call.start + call.name.length - written.length;
      if (text.startsWith(written, start) && !/[\w$]/.test(text[start - 1] ?? ""))
        calls.set(caller, call.line);
    }
  }
  return calls;
}
