// The members of a standard library's commonest types, in a language whose libraries Pleat cannot read.
import { suggest } from "../base/suggestions.ts";
import { plural } from "../base/text.ts";
import type { LocatedReference } from "../index/outline.ts";
import type { Miss } from "../model/checks.ts";
import { isLibraryFile } from "../model/outline.ts";
import { type Value, builtinNameOf } from "../semantics/values.ts";
import type { DeclaredSubject } from "./places.ts";
import { misspeltFrom } from "./slips.ts";
import { type Judgement, SOUND, UNTYPED, fault } from "./subject.ts";

/** Undefined where the owner is of no type whose members are listed. */
export function judgeStandardMember(
  subject: DeclaredSubject,
  reference: LocatedReference,
  owner: Value,
): Judgement | undefined {
  const { rules, resolver, state, file } = subject;
  const { name, arguments: passed } = reference;
  const [alias] = owner.is === "instance" ? owner.types : [];
  const type = standardNameOf(alias?.kind === "type" ? resolver.held(alias) : owner);
  const members = type === undefined ? undefined : rules.standardMembers?.(type);
  if (!members) return undefined;
  const most = members.get(name);
  if (most !== undefined && (passed?.positional ?? 0) <= most) return SOUND;
  const names = [...members.keys()].filter((each) => each !== "...");
  const meant = most === undefined ? misspeltFrom(subject, name, names) : undefined;
  if (most === undefined && meant === undefined && members.has("...")) return UNTYPED;
  const miss: Miss = { sought: "member", name, path: file.path, reference, isStandard: true };
  if (rules.excuse({ ...miss, isSlip: meant !== undefined }, state, [])) return UNTYPED;
  if (most === undefined)
    return fault("MISSING_MEMBER", name, `${type} has no member ${name}.`, suggest(name, names));
  const problem = `takes at most ${plural(most, "argument")}, and gets ${passed?.positional}`;
  return fault("ARGUMENT_COUNT", name, `${type}.${name} ${problem}.`);
}

function standardNameOf(value: Value): string | undefined {
  // A type parameter has the members of all its bounds. One that is named like a type stands for that type.
  if (value.variable !== undefined) return value.variable;
  if (value.is === "intersection") {
    const names = new Set(value.items.map(standardNameOf));
    return names.size === 1 ? [...names][0] : undefined;
  }
  const [type] = value.is === "instance" ? value.types : value.is === "symbols" ? value.symbols : [];
  return type ? (isLibraryFile(type.file) ? type.name : undefined) : builtinNameOf(value);
}
