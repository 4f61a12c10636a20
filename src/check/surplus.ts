import { type IndexedSymbol, type LocatedReference, parentOf } from "../index/outline.ts";
import { accepts } from "../semantics/signatures.ts";
import type { CallArguments } from "../model/facts.ts";
import { ownersOf } from "../libraries/api.ts";
import { isLibraryFile } from "../model/outline.ts";
import type { Subject } from "./subject.ts";

/**
 * Where a language drops surplus arguments, a method lists only those that it uses, and callers pass all that
 * any version of it may use. So a surplus is a fault only if nothing in the project speaks of it.
 */
export function isSurplusMeant(
  { resolver, state, source, file, isTyped }: Subject,
  { start, name, within }: LocatedReference,
  callee: IndexedSymbol,
  given: CallArguments,
): boolean {
  const { surplusArguments } = resolver.around.rules;
  if (!surplusArguments || isTyped || callee.kind !== "method" || isLibraryFile(callee.file)) return false;
  const lineageOf = (method: IndexedSymbol): IndexedSymbol[] =>
    ownersOf(resolver, {
      is: "instance",
      types: method.file.symbols.slice(method.parent, method.parent + 1),
    });
  const lineage = lineageOf(callee);
  // Of classes, only relatives count. Any object may stand in for any other.
  const versions = (callee.name === name ? state.symbolsNamed(name) : []).filter(
    (method) =>
      [method, callee].some((each) => parentOf(each)?.kind !== "class") ||
      lineageOf(method).some((type) => lineage.includes(type)),
  );
  const isProvidedFor = [callee, ...versions].some(
    (method) =>
      method.kind === "method" &&
      method.file.language.family === file.language.family &&
      (method.parameterLists?.some((parameters) => accepts(parameters, given)) ||
        surplusArguments.mentionsMoreParameters(method, state.text(method.file.path) ?? "")),
  );
  if (isProvidedFor) return true;
  // A method hands its own parameters on, for the versions that other projects may write.
  const received = file.symbols[within]?.parameterLists?.flat().map((parameter) => parameter.name) ?? [];
  const surplus = surplusArguments
    .namesPassedAt(source.text, start + name.length)
    ?.slice(callee.parameterLists?.[0]?.length);
  return surplus !== undefined && surplus.length > 0 && surplus.every((each) => received.includes(each));
}
