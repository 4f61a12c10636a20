import { wordSet } from "../base/text.ts";

/**
 * From the members that well-known types of a library give their subtypes, by a pattern of those types' names:
 * whether a base may give a member. One that is not listed may give any.
 */
export function knownBases(
  members: Readonly<Record<string, string>>,
): (base: string, name: string) => boolean {
  const rows = Object.entries(members).map(([bases, names]) => ({
    bases: new RegExp(`^(?:${bases.replace(/\s+/g, "|")})$`),
    names: wordSet(names),
  }));
  return (base, name) => {
    const known = rows.filter(({ bases }) => bases.test(base));
    return known.length === 0 || known.some(({ names }) => names.has(name));
  };
}
