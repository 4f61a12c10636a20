import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { type Draft, builtinValue } from "../../syntax/drafts.ts";

export const STR: Draft = builtinValue("str");
export const INT: Draft = builtinValue("int");
export const BOOL: Draft = builtinValue("bool");

export function collection(name: string | undefined, of: Draft, key?: Draft): Draft {
  return { op: "collection", of, key, name };
}

export function iterated(of: Draft): Draft {
  return of === UNKNOWN ? UNKNOWN : { op: "iterated", of };
}

export function union(values: readonly Draft[]): Draft {
  if (values.length === 1) return values[0] ?? UNKNOWN;
  const items = new Set<Draft>();
  for (const value of values) {
    if (value.op === "union") for (const item of value.items) items.add(item);
    else items.add(value);
  }
  if (items.size > 1) items.delete(NOTHING);
  const [only = UNKNOWN] = items;
  return items.size <= 1 ? only : { op: "union", items: [...items] };
}

/** A value that has the members of `value` and perhaps more, as an instance of a subclass does. */
export function atLeast(value: Draft): Draft {
  return intersection(value, UNKNOWN);
}

/** A value of a stated type, which also has the members of what it was known to be. */
export function intersection(type: Draft, known: Draft): Draft {
  if (type === UNKNOWN || type === NOTHING) return UNKNOWN;
  if (type.op === "union") return union(type.items.map((item) => intersection(item, known)));
  // `first` prefers a declaration, such as a field, to a type; so what may be one is left out.
  const isConstructed = known.op === "call" && known.of.op === "name" && /^[A-Z]/.test(known.of.name);
  const isType = isConstructed || known.op === "instance" || known.op === "applied" || known.op === "first";
  return { op: "first", items: [type, isType ? known : UNKNOWN] };
}

/** A lone `None` is a placeholder for what other code or a subclass supplies. */
export function unlessPlaceholder(value: Draft): Draft {
  return value === NOTHING ? UNKNOWN : value;
}

const MAX_VALUE_NODES = 64;

/** Values are built from earlier values, so without a cap they could double with each statement. */
export function capped(value: Draft): Draft {
  return nodesLeft(value, MAX_VALUE_NODES) < 0 ? UNKNOWN : value;
}

function nodesLeft(value: Draft, allowance: number): number {
  let left = allowance - 1;
  if (left < 0) return left;
  if (value.op === "collection" && value.key) left = nodesLeft(value.key, left);
  if ("of" in value) return nodesLeft(value.of, left);
  if ("items" in value) for (const item of value.items) if ((left = nodesLeft(item, left)) < 0) break;
  return left;
}

/** A value of a type parameter. */
export function typeVariable(name: string, bound: Draft): Draft {
  return { op: "variable", name, of: bound };
}
