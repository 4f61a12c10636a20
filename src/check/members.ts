import { childPath, directoryOf } from "../base/paths.ts";
import { WHOLE_SCOPE } from "../semantics/keys.ts";
import type { LocatedReference } from "../index/outline.ts";
import { type Value, alternativesOf } from "../semantics/values.ts";
import { doubtInLibrary, suggestMember } from "../libraries/api.ts";
import { isLibraryFile } from "../model/outline.ts";
import { builtinNameOf } from "../semantics/values.ts";
import { memberNames } from "../libraries/surface.ts";
import { type Judgement, SOUND, type Subject, UNTYPED, fault, unknown } from "./subject.ts";
import { doubtAbout } from "./member-doubts.ts";
import type { MemberMiss } from "./member-doubts.ts";

export function judgeMissingMember(subject: Subject, miss: MemberMiss): Judgement {
  const { resolver } = subject;
  const { sought, name, receiver, missing, written } = miss;
  const owners = alternativesOf(missing).flatMap((each) => (each.is === "missing" && each.from) || []);
  const doubt =
    owners.map((owner) => doubtAbout(subject, miss, owner)).find(Boolean) ??
    doubtInLibrary(resolver, missing, name);
  if (doubt) return unknown(name, doubt);
  const suggestions = suggestMember(name, [
    ...memberNames(resolver, receiver),
    ...submoduleNames(subject, receiver),
  ]);
  if (sought === "export")
    return fault("MISSING_EXPORT", name, `${written} does not export ${name}.`, suggestions);
  const [owner] = owners;
  const { textType } = resolver.around.rules;
  const typeName = owner && builtinNameOf(owner);
  if (
    typeName &&
    typeName !== textType &&
    resolver.member({ is: "builtin", name: textType }, name).is === "symbols"
  )
    return fault(
      "TYPE_MISMATCH",
      name,
      `${name} is a member of ${textType}, not of ${typeName}.`,
      suggestions,
    );
  const label = owner?.is === "instance" ? owner.types[0]?.name : typeName;
  return fault("MISSING_MEMBER", name, `${label ?? written} has no member ${name}.`, suggestions);
}

/** A key of a literal, which the type that its place expects must have. */
export function judgeKey(subject: Subject, reference: LocatedReference, found: Value): Judgement {
  const { resolver, file, state } = subject;
  const { name, guarded, tentative } = reference;
  const owners = alternativesOf(found).map((each) => (each.is === "missing" ? each.from : undefined));
  if (owners.includes(undefined)) return found.is === "unknown" ? UNTYPED : SOUND;
  const names = owners.map((owner) => memberNames(resolver, owner as Value));
  const [owner] = owners;
  const label = owner?.is === "instance" ? owner.types[0]?.name : undefined;
  // A type without members takes any literal.
  if (
    guarded ||
    tentative ||
    label === resolver.around.rules.rootTypes.instance ||
    names.some(({ size }) => size === 0)
  )
    return UNTYPED;
  const doubt =
    resolver.around.rules.excuse({ sought: "member", name, path: file.path, reference }, state) ??
    doubtInLibrary(resolver, found, name);
  if (doubt) return unknown(name, doubt);
  const suggestions = suggestMember(
    name,
    names.flatMap((each) => [...each]),
  );
  return fault(
    "UNKNOWN_KEYWORD",
    name,
    `${label ?? "The type that is expected here"} has no key ${name}.`,
    suggestions,
  );
}

/** What lies beside the file of one of the project's packages, and is a member of it. */
function submoduleNames({ state, resolver }: Subject, module: Value): string[] {
  const [file] = module.is === "module" ? resolver.modules.ask(module.scope, WHOLE_SCOPE).files : [];
  if (!file?.language.modules.submodule || isLibraryFile(file)) return [];
  const folder = childPath(directoryOf(file.path), "");
  const below = state.paths.filter((path) => path.startsWith(folder));
  const names = new Set(below.map((path) => path.slice(folder.length).replace(/[./].*/, "")));
  return [...names].filter((name) => resolver.member(module, name).is === "module");
}
