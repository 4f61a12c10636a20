// Misspelt fields of models. Their libraries' metaclasses leave every other check in doubt.
import { slice } from "../base/positions.ts";
import { suggest } from "../base/suggestions.ts";
import {
  EXPECTS_FAILURE,
  MODELS,
  type ModelRules,
  OWN_CONSTRUCTOR,
  OWN_LOOKUP,
  PLAIN_BASE,
  mayAddMember,
} from "../frameworks/models.ts";
import {
  type FileOutline,
  type IndexedSymbol,
  type LocatedReference,
  isLibraryFile,
} from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import { type Value, alternativesOf } from "../semantics/values.ts";
import { doubtAbout } from "./member-doubts.ts";
import { subtypesAround } from "./subtypes.ts";
import { isOneSlipApart } from "./slips.ts";
import { type Judgement, type Subject, fault } from "./subject.ts";

interface Model {
  readonly type: IndexedSymbol;
  readonly rules: ModelRules;
  /** Of the class and of its bases in the project. */
  readonly members: readonly string[];
  readonly text: string;
}

const MIN_SLIP_LENGTH = 4;
const MAX_ALIASES = 8;

/** A fault, or nothing: all else is left to the other checks. */
export function judgeModelUse(
  subject: Subject,
  reference: LocatedReference,
  value: Value,
): Judgement | undefined {
  const { resolver, file, source } = subject;
  const { term, name, kind, start, guarded, tentative, arguments: passed } = reference;
  if (guarded || tentative || !MODELS.some(({ family }) => family === file.language.family)) return undefined;
  const isMiss = term.op === "member" && value.is !== "symbols" && kind !== "write";
  const owner = isMiss ? resolver.valueOf(term.of, file) : undefined;
  const types =
    owner?.is === "instance" && !owner.isSuper
      ? owner.types
      : value.is === "symbols" && passed?.keywords
        ? value.symbols
        : [];
  const model = types.length === 1 && types[0]?.kind === "class" ? modelOf(subject, types[0]) : undefined;
  if (!model || EXPECTS_FAILURE.test(source.text.slice(Math.max(0, start - 400), start))) return undefined;
  const { type, rules, members, text } = model;
  const isUnknown = (word: string, known: readonly string[]): boolean =>
    !known.includes(word) &&
    !rules.supplies.test(word) &&
    !(rules.isExtensible && isAddedElsewhere(subject, word));

  if (owner) {
    if (OWN_LOOKUP.test(text) || rules.opensMembers.test(text) || !isUnknown(name, members)) return undefined;
    const isSlip = name.length >= MIN_SLIP_LENGTH && members.some((member) => isOneSlipApart(name, member));
    const miss = {
      sought: "member",
      name,
      reference,
      receiver: owner,
      missing: owner,
      written: "",
      isExact: true,
    } as const;
    const hasIt = (subtype: IndexedSymbol): boolean =>
      alternativesOf(resolver.member({ is: "instance", types: [subtype] }, name)).some(
        ({ is }) => is === "symbols",
      );
    if ((rules.isExtensible && !isSlip) || doubtAbout(subject, miss, owner)) return undefined;
    if (subtypesAround(subject, types, name).some(hasIt)) return undefined;
    return fault("MISSING_MEMBER", name, `${type.name} has no member ${name}.`, suggest(name, members));
  }
  // `cls(…)` may make a subclass.
  if (name !== type.name || OWN_CONSTRUCTOR.test(text) || rules.opensKeywords.test(text)) return undefined;
  const keywords = members.flatMap((member) => [member, ...(rules.keywordsFor?.(member) ?? [])]);
  const stray = passed?.keywords?.find((keyword) => isUnknown(keyword, keywords));
  return stray === undefined
    ? undefined
    : fault("UNKNOWN_KEYWORD", stray, `${type.name} has no field ${stray}.`, suggest(stray, keywords));
}

/** Undefined unless every base and decorator, all the way up, is the project's or accounted for. */
function modelOf({ resolver, state }: Subject, type: IndexedSymbol): Model | undefined {
  const lineage = new Set([type]);
  const foreign: string[] = [];
  for (const { bases = [], decorators = [], file, isRestricted } of lineage) {
    if (isLibraryFile(file) || isRestricted || file.syntaxErrors.length > 0) return undefined;
    for (const written of [...bases, ...decorators]) {
      const term = written.op === "applied" || written.op === "call" ? written.of : written;
      const value = resolver.evaluate(term, file);
      const own =
        value.is === "symbols"
          ? value.symbols.filter((each) => each.kind === "class" && !isLibraryFile(each.file))
          : [];
      if (own.length > 0 && bases.includes(written)) own.forEach((base) => lineage.add(base));
      else foreign.push(dottedName(resolver, term, file));
    }
  }
  const makers = foreign.filter((name) => !PLAIN_BASE.test(name));
  const rules = MODELS.find(({ maker }) => makers.length > 0 && makers.every((name) => maker.test(name)));
  const members = [...lineage].flatMap((each) => each.file.childrenOf(each));
  if (!rules || members.some(({ isRestricted }) => isRestricted)) return undefined;
  const text = [...lineage].map((each) => slice(state.text(each.file.path) ?? "", each)).join("\n");
  return { type, rules, members: members.map(({ name }) => name), text };
}

/** How a library's class or function is reached: `a.b.C`, or `a.make().C`. */
function dottedName(resolver: Subject["resolver"], term: Term, file: FileOutline, depth = 0): string {
  const value = resolver.evaluate(term, file);
  const [variable] = value.is === "symbols" ? value.symbols : [];
  if (variable?.holds && !isLibraryFile(variable.file) && depth < MAX_ALIASES)
    return dottedName(resolver, variable.holds, variable.file, depth + 1);
  if (term.op === "member") return `${dottedName(resolver, term.of, file, depth)}.${term.name}`;
  if (term.op === "call") return `${dottedName(resolver, term.of, file, depth)}()`;
  const fact = term.op === "import" ? file.imports[term.index] : undefined;
  return [fact?.specifier ?? "?", fact?.name ?? []].flat().join(".");
}

function isAddedElsewhere({ state, file }: Subject, name: string): boolean {
  return state
    .filesMentioning(name)
    .some(
      (path) => state.outline(path)?.language === file.language && mayAddMember(name, state.text(path) ?? ""),
    );
}
