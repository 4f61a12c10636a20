import { distance } from "fastest-levenshtein";
import { fileNameOf } from "../base/paths.ts";
import { suggest } from "../base/suggestions.ts";
import type { ImportFact } from "../model/facts.ts";
import { isOneSlipApart } from "./slips.ts";
import { ALLOWED_FOR, type Judgement, SOUND, type Subject, UNTYPED, fault, unknown } from "./subject.ts";

/** Whether the module of an import exists. The names that it takes are references. */
export function judgeImport(subject: Subject, fact: ImportFact): Judgement {
  const { file, state, resolver, isTyped } = subject;
  const { specifier } = fact;
  const lookup = resolver.modules.lookupOf(file, specifier);
  if (lookup?.found === "unknown")
    return file.language.hasUnreadLibraries ? UNTYPED : unknown(specifier, lookup.reason);
  if (lookup ? lookup.found !== "missing" : resolver.modules.moduleOf(file, specifier).is !== "missing")
    return SOUND;
  const isAbsentPackage = lookup?.found === "missing" && lookup.isAbsentPackage;
  const doubt =
    fact.guarded || (fact.typeOnly && !isTyped && lookup)
      ? ALLOWED_FOR
      : resolver.around.rules.excuse(
          { sought: "module", name: specifier, path: file.path, isAbsentPackage },
          state,
        );
  if (doubt) return unknown(specifier, doubt);
  const why = lookup?.found === "missing" && lookup.reason ? `: ${lookup.reason}` : "";
  return fault(
    "MISSING_MODULE",
    specifier,
    `There is no module ${specifier}${why}.`,
    similarModules(subject, specifier),
  );
}

function similarModules({ file, state, resolver }: Subject, specifier: string): string[] {
  const { libraries, root } = resolver.around;
  const exists = (candidate: string): boolean => {
    const lookup = resolver.modules.lookupOf(file, candidate);
    return lookup ? lookup.found !== "missing" : resolver.modules.moduleOf(file, candidate).is === "module";
  };
  // A long prefix in common makes any two paths look alike.
  const isNear = (other: string): boolean =>
    isOneSlipApart(specifier, other) ||
    distance(specifier, other) <= Math.min(3, specifier.length / 4) ||
    specifier.startsWith(other) ||
    other.startsWith(specifier);
  const family = `${file.language.family}:`;
  const paths = state.files.all.filter(({ scope }) => scope?.startsWith(family)).map(({ path }) => path);
  const words = new Set(
    paths.flatMap((path) => [...path.split("/").slice(0, -1), fileNameOf(path).split(".")[0] ?? ""]),
  );
  const respelt = [...specifier.matchAll(/[^./]+/g)].flatMap(({ 0: word, index }) =>
    suggest(word, words, 6).map(
      (other) => specifier.slice(0, index) + other + specifier.slice(index + word.length),
    ),
  );
  const ofLibraries = specifier.startsWith(".")
    ? []
    : libraries.similarModules(specifier, `${root}/${file.path}`);
  return suggest(
    specifier,
    [...respelt, ...suggest(specifier, ofLibraries, 6).filter(isNear)].filter(exists),
  );
}
