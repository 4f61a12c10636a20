import { NOTHING, UNKNOWN } from "../../model/terms.ts";
import { type Draft, member } from "../drafts.ts";

export function firstOf(items: readonly Draft[]): Draft {
  return items.length > 1 ? { op: "first", items } : (items[0] ?? UNKNOWN);
}

export function anyOf(items: readonly Draft[]): Draft {
  return items.length > 1 ? { op: "union", items } : (items[0] ?? UNKNOWN);
}

const SOMETHING_ELSE: Draft = { op: "builtin", name: "something else" };

/** Makes a reference possible rather than certain, without making it one to every symbol of its name. */
export function perhaps(term: Draft): Draft {
  return onReceiver(term, (each) => anyOf([each, SOMETHING_ELSE]));
}

/** Unknown where `doubt` is. Otherwise it is nothing, and so drops out of a union. */
export function onlyIfUnknown(doubt: Draft): Draft {
  return firstOf([NOTHING, doubt]);
}

/** A member that is no more than possible if some file exports `key` as unknown. */
export function memberUnlessDoubted(of: Draft, name: string, key: string): Draft {
  return member(of === UNKNOWN ? of : anyOf([of, onlyIfUnknown(globalName(key))]), name);
}

/** Changes the receiver of a member, so that the term still reads as a member. Any other is changed whole. */
export function onReceiver(term: Draft, change: (term: Draft) => Draft): Draft {
  return term.op === "member" ? { ...term, of: change(term.of) } : change(term);
}

/** The type of a value that a type rule gave. */
export function typeOf(value: Draft): Draft {
  if (value.op === "instance") return value.of;
  if (value.op === "variable") return value;
  if (value.op === "applied") return { ...value, of: typeOf(value.of) };
  const named =
    value.op === "first"
      ? value.items.find((item) => item.op === "instance" || item.op === "applied")
      : undefined;
  return named ? typeOf(named) : UNKNOWN;
}

export function collectionOf(of: Draft, name?: string): Draft {
  return { op: "collection", of, name };
}

export function elementOf(of: Draft): Draft {
  return { op: "element", of };
}

export function globalName(name: string): Draft {
  return { op: "global", name };
}
