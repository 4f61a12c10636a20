// The choice among overloads that are symbols of their own: the most specific of those that take the arguments.
import { type FileOutline, type IndexedSymbol, isLibraryFile } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import { type Fit, fit, worstOf } from "./fits.ts";
import type { Resolver } from "./resolver.ts";
import { type Signature, parameterType, signaturesOf, signaturesOfSymbol } from "./signatures.ts";
import { type Value, isSameType, isUnresolved } from "./values.ts";

type Conversions = Readonly<Record<string, readonly string[]>>;

/** Those that the call may mean, of methods that all take its number of arguments. */
export function mostSpecific(
  resolver: Resolver,
  file: FileOutline,
  methods: readonly IndexedSymbol[],
  args: readonly Term[],
  hasKeywords: boolean,
): readonly IndexedSymbol[] {
  const { conversions } = file.language.modules;
  const converts = (value: Value, type: Value): Fit => {
    if (conversions) return convert(resolver, value, type, conversions);
    // One built-in type may convert to another, so a miss counts only beside a match.
    const verdict = fit(resolver, value, type);
    return verdict === "no" && value.is === "builtin" && type.is === "builtin" ? "maybe" : verdict;
  };
  const values = args.map((term) => resolver.unaliased(resolver.valueOf(term, file)));
  const writtenAt = ({ parameterLists }: IndexedSymbol, at: number): string | undefined =>
    parameterLists?.[0]?.[at]?.type;
  // An argument that all of them take as one type decides nothing, and need not be known.
  const isShared = values.map((_, at) =>
    methods.every(
      (each) =>
        writtenAt(each, at) &&
        writtenAt(each, at) === writtenAt(methods[0] ?? each, at) &&
        each.parameterLists?.[0]?.[at]?.passed !== "rest",
    ),
  );
  const candidates = methods.map((method) => {
    const signature = signaturesOfSymbol(method, undefined)[0] as Signature;
    const rest = method.parameterLists?.[0]?.findIndex(({ passed }) => passed === "rest") ?? -1;
    const types = values.map((_, at) => resolver.unaliased(parameterType(resolver, signature, at)));
    const verdicts = values.map((value, at): Fit => {
      // An array may stand for all the rest.
      const isWhole = at === rest && at === values.length - 1 && value.is === "collection";
      const verdict = isWhole || hasKeywords ? "maybe" : converts(value, types[at] as Value);
      return verdict === "maybe" && isShared[at] && !hasKeywords ? "yes" : verdict;
    });
    return { method, types, hasRest: rest >= 0, verdict: worstOf(verdicts) };
  });
  const left = candidates.filter(({ verdict }) => verdict !== "no");
  type Candidate = (typeof left)[number];
  const beats = (own: Candidate, other: Candidate): boolean =>
    own.hasRest !== other.hasRest
      ? other.hasRest
      : own.types.every((type, at) => {
          const [value, theirs] = [values[at] as Value, other.types[at] as Value];
          const isExact =
            type.variable === undefined && value.is !== "nothing" && converts(type, value) === "yes";
          return isExact || converts(type, theirs) === "yes";
        });
  const best = left.filter(
    (own) => own.verdict === "yes" && left.every((other) => other === own || beats(own, other)),
  );
  return left.length === 0 ? methods : (best.length === 1 ? best : left).map(({ method }) => method);
}

/** For a language whose values convert only along inheritance, and as `conversions` says. */
function convert(resolver: Resolver, value: Value, type: Value, conversions: Conversions): Fit {
  if (type.is === "unknown" && type.variable !== undefined) return "yes";
  if (isUnresolved(value) || isUnresolved(type)) return "maybe";
  if (value.is === "nothing") return type.is === "builtin" && /^\p{Ll}/u.test(type.name) ? "no" : "yes";
  if (value.is === "union") {
    const verdicts = new Set(value.items.map((item) => convert(resolver, item, type, conversions)));
    return verdicts.size === 1 ? worstOf([...verdicts]) : "maybe";
  }
  if (!isNominal(type) || !(isNominal(value) || value.is === "callable")) return "maybe";
  if (value.is === "collection" || type.is === "collection") {
    if (value.is !== "collection" || type.is !== "collection") return "no";
    const [own, theirs] = [resolver.unaliased(value.element), resolver.unaliased(type.element)];
    const verdict = convert(resolver, own, theirs, conversions);
    return verdict === "yes" && own.is === "builtin" && nameOf(own) !== nameOf(theirs) ? "maybe" : verdict;
  }
  if (value.is === "callable") {
    if (type.is === "builtin" || (type.is === "instance" && type.types[0]?.kind !== "interface")) return "no";
    const counts = [value, signaturesOf(resolver, type)?.[0]].map((each) => each?.term.parameters?.length);
    return counts.includes(undefined) || counts[0] === counts[1] ? "maybe" : "no";
  }
  const name = nameOf(type);
  const listed = value.is === "builtin" ? conversions[value.name] : undefined;
  const lineage =
    value.is === "instance" ? resolver.members.lineage(value).map((each) => each.value) : [value];
  if (lineage.some((each) => (isOwn(each) || isOwn(type) ? isSameType(each, type) : nameOf(each) === name)))
    return "yes";
  if (listed) return listed.includes(name) ? "yes" : listed.includes(`${name}?`) ? "maybe" : "no";
  // Nothing extends a type that has conversions, and no library's type extends one of the project's.
  if (type.is === "builtin" && name in conversions) return "no";
  const isOpen = (each: Value): boolean =>
    isOwn(type)
      ? !isNominal(each)
      : !isOwn(each) || (each.is === "instance" && each.types[0]?.kind === "enum");
  return lineage.some(isOpen) ? "maybe" : "no";
}

function isNominal({ is }: Value): boolean {
  return is === "instance" || is === "foreign" || is === "builtin" || is === "collection";
}

function isOwn(value: Value): boolean {
  return value.is === "instance" && value.types.some(({ file }) => !isLibraryFile(file));
}

function nameOf(value: Value): string {
  const full = value.is === "instance" ? value.types[0]?.name : "name" in value ? value.name : undefined;
  return full?.slice(full.lastIndexOf(".") + 1) ?? "";
}
