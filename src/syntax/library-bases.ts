import { getOrCreate } from "../base/collections.ts";
import type { KnownMembers } from "../model/checks.ts";

/**
 * Looks up the members of a library's well-known types, which are listed under patterns of those types' names.
 * In a list, the members after `2:` take at most two arguments. Those before any number take any.
 * A list with `...` is not complete.
 */
export function knownMembers(lists: Readonly<Record<string, string>>): KnownMembers {
  const rows = Object.entries(lists).map(([types, list]) => ({
    types: new RegExp(`^(?:${types.replace(/\s+/g, "|")})$`),
    list,
  }));
  const read = new Map<string, ReadonlyMap<string, number> | false>();
  const membersOf = (type: string): ReadonlyMap<string, number> | false => {
    const own = rows.filter(({ types }) => types.test(type));
    const members = new Map<string, number>();
    for (const { list } of own) {
      let most = Infinity;
      for (const word of list.match(/\S+/g) ?? [])
        if (word.endsWith(":")) most = parseInt(word);
        else members.set(word, Math.max(most, members.get(word) ?? 0));
    }
    return own.length > 0 && members;
  };
  return (type) => getOrCreate(read, type, () => membersOf(type)) || undefined;
}

/** Whether a base may give a member to its subtypes. One that is not listed may give any. */
export function knownBases(lists: Readonly<Record<string, string>>): (base: string, name: string) => boolean {
  const membersOf = knownMembers(lists);
  return (base, name) => membersOf(base)?.has(name) ?? true;
}
