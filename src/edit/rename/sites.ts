import type { IndexView } from "../../index/view.ts";
import type { TextEdit } from "../../model/editor.ts";
import type { NamingRules } from "../../model/naming.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import { meaningOf } from "../../read/refs/occurrences.ts";
import type { Use } from "../../read/refs/uses.ts";
import { hasMember } from "../../read/refs/verdicts.ts";

/** One occurrence of the old name that is replaced. */
export interface Site {
  readonly path: string;
  readonly start: number;
  /** By default, that of the old name. */
  readonly end?: number;
  readonly text: string;
  /** Where in `text` the new name is. */
  readonly nameOffset: number;
  /** It resolved to the family, and must still do so afterwards. */
  readonly isReference: boolean;
}

export interface Renaming {
  readonly view: IndexView;
  readonly rules: NamingRules;
  readonly symbol: IndexedSymbol;
  /** The new name. */
  readonly name: string;
  readonly family: ReadonlySet<IndexedSymbol>;
  /** The only files that can name the family; undefined where any can. */
  readonly reach: ReadonlySet<string> | undefined;
  readonly sites: ReadonlyMap<string, readonly Site[]>;
}

export function siteOf(
  { view, rules, family, name }: Pick<Renaming, "view" | "rules" | "family" | "name">,
  use: Use,
): Site {
  const { path, start, file, references, declares, role: spelling } = use;
  const ours = references.filter((each) => meaningOf(view.resolver, file, each, family) === "certainly");
  const site = { path, start, isReference: ours.length > 0 };
  // A shorthand is a key and a value at once. Where only one of them is ours, it is spelled out.
  const shorthand = references.find((reference) => reference.shorthand !== undefined);
  // One that exports or imports the symbol under its own name stays one.
  const isBoth = !hasMember(family) && ours.length > 0 && ours.length === references.length;
  const written = (role: "key" | "value" | undefined): Site => ({
    ...site,
    ...spelledOut(rules, role, use.name, name),
    ...rules.respell?.(view.source(path).text, { start, old: use.name, name, role }),
  });
  if (!shorthand && (spelling !== "shorthand" || isBoth)) return written(undefined);
  const roles = new Set(shorthand ? ours.map((reference) => reference.shorthand) : []);
  if (declares.some((symbol) => family.has(symbol)))
    roles.add(shorthand?.shorthand === "key" ? "value" : "key");
  if (roles.size === 0) roles.add(hasMember(family) ? "key" : "value");
  return written(roles.size > 1 ? undefined : [...roles][0]);
}

/** The text for a shorthand of which only `role` takes the new name. */
export function spelledOut(
  { longhand }: NamingRules,
  role: "key" | "value" | undefined,
  old: string,
  name: string,
): Pick<Site, "text" | "nameOffset"> {
  if (!longhand || !role) return { text: name, nameOffset: 0 };
  const text = role === "key" ? longhand(name, old) : longhand(old, name);
  return { text, nameOffset: role === "key" ? 0 : text.lastIndexOf(name) };
}

export function editsOf(sites: ReadonlyMap<string, readonly Site[]>, old: string): Map<string, TextEdit[]> {
  return new Map(
    [...sites].map(([path, inFile]) => [
      path,
      inFile.map(({ start, end = start + old.length, text }) => ({ start, end, text })),
    ]),
  );
}
