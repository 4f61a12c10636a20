import type { Span } from "../../base/positions.ts";
import { isTypeKind } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Binding, type Draft, bindingsOf, builtinValue } from "../../syntax/drafts.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { BASIC_TYPES, OPEN_TYPES } from "./names.ts";

export const INT = builtinValue("int");
export const BOOL = builtinValue("bool");

/** What a name means here. Go has one namespace, and its top-level names are bound before any use is visited. */
export function bindingOf(walk: Walk, name: Span): Binding | undefined {
  return bindingsOf(walk.scope.use(walk.textOf(name), name.start)).at(-1);
}

export function isDeclaredType(term: Draft): boolean {
  return term.op === "declared" && isTypeKind(term.symbol.kind);
}

/** Looks through a variable, constant or field of this file to what it holds. */
export function heldBy(term: Draft): Draft {
  return (term.op === "declared" && term.symbol.kind !== "type" && term.symbol.holds) || term;
}

/** What indexing gives, or what the first variable of a `range` loop gets. */
export function partOf(term: Draft, op: "element" | "iterated"): Draft {
  const value = heldBy(term);
  if (value.op !== "collection") return { op, of: term };
  return (op === "iterated" && value.key) || value.of;
}

/** A value of the type, if it is one that Go predeclares. */
export function predeclaredValue(type: Draft): Draft | undefined {
  if (type.op !== "global") return undefined;
  if (BASIC_TYPES.has(type.name)) return builtinValue(type.name);
  return OPEN_TYPES.has(type.name) ? UNKNOWN : undefined;
}
