import { suggest } from "../base/suggestions.ts";
import { isSupplied } from "../frameworks/builds.ts";
import type { LocatedReference } from "../index/outline.ts";
import { globalNames } from "../libraries/api.ts";
import { memberNames } from "../libraries/surface.ts";
import { type Judgement, SOUND, type Subject, fault, unknown } from "./subject.ts";

const USUAL_PROSE = /\/\*[^]*?\*\/|\/\/.*|(["'])(?:\\.|(?!\1)[^\\\n])*\1/g;
const BARE_WORD = /(?<![\p{L}\p{N}_$]|[^.]\.)[\p{L}_$][\p{L}\p{N}_$]*/gu;

/** A bare name that neither the file, its package nor the language binds. */
export function judgeUnboundName(subject: Subject, reference: LocatedReference): Judgement {
  const { name } = reference;
  const supplied = isSupplied(name, subject.file.path, subject.state);
  if (supplied) return SOUND;
  const doubt = supplied === undefined ? "the build may import it by itself" : doubtAbout(subject, reference);
  if (doubt) return unknown(name, doubt);
  const { state, file } = subject;
  const elsewhere = state
    .symbolsNamed(name)
    .find(
      (each) =>
        each.parent < 0 && each.owner === undefined && each.file.language.family === file.language.family,
    );
  const hint = elsewhere ? ` here; ${elsewhere.file.path} has it` : "";
  return fault("UNDEFINED_NAME", name, `${name} is not defined${hint}.`, similarNames(subject, reference));
}

function doubtAbout(
  { file, state, resolver, source }: Subject,
  reference: LocatedReference,
): string | undefined {
  const { rules, libraries } = resolver.around;
  const { name, start } = reference;
  if (source.masked.length > 0 || (rules.bindsHiddenNames && file.module.isDynamic))
    return "the file may bind names that its text does not show";
  const unread = file.imports.find(
    (fact) => fact.namedByTarget && resolver.modules.moduleOf(file, fact.specifier).is === "unknown",
  );
  const isQualifier = source.text[start + name.length] === ".";
  if (unread && isQualifier && resolver.modules.lookupOf(file, unread.specifier)?.found !== "opaque")
    return `it may be the name of ${unread.specifier}, which could not be read`;
  return (
    rules.excuse({ sought: "name", name, path: file.path, reference }, state) ??
    libraries.augmentation?.(name, [], [])
  );
}

/** Those outside comments and strings that follow no dot. */
export function wordsIn({ resolver }: Subject, text: string): string[] {
  return text.replace(resolver.around.rules.prose ?? USUAL_PROSE, " ").match(BARE_WORD) ?? [];
}

/** Facts hold no local names, so the words around the use stand in for them. */
export function similarNames(subject: Subject, reference: LocatedReference): string[] {
  const { file, source, resolver, state } = subject;
  const unbound = state
    .references(file.path)
    .filter(({ term }) => term.op === "global")
    .map(({ name }) => name);
  const excluded = new Set(unbound);
  const around = file.symbols[reference.within];
  const nearby = wordsIn(subject, around ? source.text.slice(around.start, around.end) : source.text);
  const modules = [
    { is: "module", scope: file.scope, language: file.language } as const,
    ...file.imports.filter(({ wildcard }) => wildcard).map((fact) => resolver.modules.imported(file, fact)),
  ];
  const visible = [
    ...file.childrenOf().map(({ name }) => name),
    ...file.imports.flatMap((fact) =>
      wordsIn(subject, source.text.slice(fact.start, fact.end).replace(/"(.*)"$/, " $1")),
    ),
    ...modules.flatMap((module) => [...memberNames(resolver, module)].filter((name) => !name.includes(" "))),
  ];
  const own = [...nearby.filter((word) => !excluded.has(word)), ...visible];
  const ranked = suggest(reference.name, [...own, ...globalNames(resolver)]);
  if (ranked.length > 0) return ranked;
  return suggest(
    reference.name,
    wordsIn(subject, source.text).filter((word) => !excluded.has(word)),
  );
}
