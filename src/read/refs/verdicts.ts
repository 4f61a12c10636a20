// What one occurrence of a name has to do with some symbols, as far as we can tell without a compiler.
import { contains, lineStartAt, slice } from "../../base/positions.ts";
import type { IndexView } from "../../index/view.ts";
import { isRoutineKind, isTypeKind } from "../../model/facts.ts";
import type { NamingRules, Word } from "../../model/naming.ts";
import { type IndexedSymbol, type LocatedReference, parentOf } from "../../model/outline.ts";
import type { Exclusions } from "./exclusions.ts";
import { fixturesOf } from "./fixtures.ts";
import { containerOf, isMember } from "./hierarchy.ts";
import { type Occurrence, callOfKeyword, isConstructorOf, meaningOf, symbolsAt } from "./occurrences.ts";

/** The doubts come in the order of how often they turn out to be uses. */
export const DOUBTS = {
  shared: "it means another declaration too",
  possible: "possible uses",
  key: "keys that may have to match",
  alike: "a member of another type, which may have to match",
  string: "in strings",
  directive: "in comments that tools read",
} as const;

export type Verdict = "certain" | "other" | "prose" | keyof typeof DOUBTS;

export interface Subject {
  readonly view: IndexView;
  readonly rules: NamingRules | undefined;
  readonly symbols: ReadonlySet<IndexedSymbol>;
  readonly exclusions: Exclusions | undefined;
}

/** `inFile` holds all the occurrences of the name in the same file. */
export function verdictOn(subject: Subject, occurrence: Occurrence, inFile: readonly Occurrence[]): Verdict {
  const { view, rules, symbols, exclusions } = subject;
  const { file, references, declares, word, role } = occurrence;
  if (declares.some((symbol) => symbols.has(symbol) || isConstructorOf(symbol, symbols, occurrence.name)))
    return "certain";
  const meanings = references.map((reference) => meaningOf(view.resolver, file, reference, symbols));
  if (meanings.includes("certainly")) return "certain";
  const isOpen = word !== undefined || role === "shorthand" || meanings.includes("possibly");
  if (isOpen && exclusions && every(symbols, (symbol) => exclusions.rulesOut(symbol, occurrence)))
    return "other";
  if (word)
    return (
      fixturesOf(view).verdictOn(occurrence, symbols) ?? verdictOnWord(subject, occurrence, word, inFile)
    );
  const open = references.filter((_, index) => meanings[index] === "possibly");
  if (open.some(({ tentative }) => !tentative)) return "possible";
  // A local, unless a base that we do not know hides it.
  if (role === "name" && open.length > 0 && hasBinding(occurrence, inFile)) return "other";
  if (!hasMember(symbols)) return open.length > 0 && mayStandIn(subject, occurrence) ? "key" : "other";
  const [namesake] = declares;
  if (namesake)
    return rules?.isStructural && isMember(namesake) && mayHaveToMatch(subject, namesake) ? "alike" : "other";
  const isKeyUnknown = references.every(({ shorthand }) => shorthand === "value");
  return open.length > 0 || isKeyUnknown ? "key" : "other";
}

function verdictOnWord(
  subject: Subject,
  occurrence: Occurrence,
  word: Word,
  inFile: readonly Occurrence[],
): Verdict {
  const { view, rules, symbols } = subject;
  const { path, start, file, name } = occurrence;
  const { text } = view.source(path);
  const referenceAt = (offset: number | undefined): LocatedReference | undefined =>
    view.references(path).find((each) => each.start === offset);
  switch (word.role) {
    case "comment":
      return rules?.codeInComment?.test(text.slice(lineStartAt(text, start), start)) ? "directive" : "prose";
    case "string": {
      const line = view.source(path).lines.textOf(occurrence.line);
      const mayName = !rules || rules.isStructural || !isPlainWord(name) || rules.reflection?.test(line);
      return mayName && isSpeltAsCode(text, occurrence, word) ? "string" : "prose";
    }
    case "name":
      return hasBinding(occurrence, inFile) ? "other" : "possible";
    case "alias": {
      // In `a as a` and `default as a`, the alias is how other uses reach the symbol.
      const original = referenceAt(word.span?.start);
      return original && meaningOf(view.resolver, file, original, symbols) === "certainly"
        ? "certain"
        : "other";
    }
    case "key": {
      const type = referenceAt(word.span?.start);
      const types = type
        ? symbolsAt(view, { ...occurrence, references: [type] }).filter(({ kind }) => isTypeKind(kind))
        : [];
      const member = types.length > 0 ? view.resolver.member({ is: "instance", types }, name) : undefined;
      if (member?.is !== "symbols") return hasMember(symbols) ? "string" : "other";
      return member.symbols.some((symbol) => symbols.has(symbol)) ? "certain" : "other";
    }
    case "keyword": {
      const call = callOfKeyword(view, occurrence, word);
      const callees = call ? symbolsAt(view, { ...occurrence, references: [call] }) : [];
      const isParameter = callees.some((callee) =>
        callee.parameterLists?.flat().some((each) => each.name === name),
      );
      return isParameter || every(symbols, ({ kind }) => kind !== "field") ? "other" : "key";
    }
    case "shorthand":
      return hasMember(symbols) ? "key" : "other";
    case "member":
      if (!rules?.isStructural) return "possible";
      return hasMember(symbols) || mayStandIn(subject, occurrence) ? "key" : "other";
    case "macro":
    case "unknown":
      return file.named(name).some(({ nameStart }) => nameStart === start) ? "other" : "possible";
    default:
      return "other";
  }
}

function every(symbols: ReadonlySet<IndexedSymbol>, test: (symbol: IndexedSymbol) => boolean): boolean {
  return [...symbols].every(test);
}

/** Such as "total", which a sentence may hold too; not "unitPrice". */
export function isPlainWord(name: string): boolean {
  return /^\p{Lu}?\p{Ll}+$/u.test(name);
}

export function hasMember(symbols: ReadonlySet<IndexedSymbol>): boolean {
  return [...symbols].some(isMember);
}

/** A test replaces a module that it imports with an object of the same keys. */
function mayStandIn({ view, rules, symbols }: Subject, { file, path }: Occurrence): boolean {
  if (!rules?.isStructural || !file.language.isTestFile(path)) return false;
  const { text } = view.source(path);
  return !every(
    symbols,
    (symbol) => !text.includes(/([^/.]+)(?:\/index)?\.[^/]*$/.exec(symbol.file.path)?.[1] ?? ""),
  );
}

/** Whether the function around a bare name declares a local of that name before it. */
function hasBinding({ file, start }: Occurrence, inFile: readonly Occurrence[]): boolean {
  const around = file.symbols.filter((symbol) => contains(symbol, { start, end: start }));
  const scope = around.find(({ kind }) => isRoutineKind(kind) || kind === "macro") ?? around.at(-1);
  return inFile.some(
    (each) =>
      /binding|shorthand/.test(each.role ?? "") && each.start < start && each.start >= (scope?.start ?? 0),
  );
}

/** A string that is the name, a dotted path with it, or a template that inserts it. A test's title is none. */
function isSpeltAsCode(text: string, { file, start, name }: Occurrence, { span }: Word): boolean {
  if (!span) return false;
  const end = start + name.length;
  const [before, after] = [
    slice(text, { start: span.start, end: start }),
    slice(text, { start: end, end: span.end }),
  ];
  const isTitle = file.symbols.some(
    ({ kind, nameStart }) => kind === "test" && contains(span, { start: nameStart, end: nameStart }),
  );
  const isPath = /^\w{0,2}["'`]+(?:[\w$]+(?:::?|[.#]))*$/.test(before) && /^(?:\.[\w$]+)*["'`]+$/.test(after);
  return !isTitle && (isPath || (/\{[^{}\n"]*\.$/.test(before) && /^[^{}\n]*\}/.test(after)));
}

/** A member of a literal may belong to any type. Of two types, one may be passed for the other if it has all its members. */
function mayHaveToMatch({ view, symbols }: Subject, namesake: IndexedSymbol): boolean {
  const other = containerOf(view, namesake);
  return (
    !other ||
    !every(symbols, (symbol) => {
      const own = containerOf(view, symbol) ?? parentOf(symbol);
      return !own || !(satisfies(view, other, own) || satisfies(view, own, other));
    })
  );
}

function satisfies(view: IndexView, type: IndexedSymbol, contract: IndexedSymbol): boolean {
  const isContract =
    contract.kind === "interface" || contract.kind === "type" || /\bProtocol\b/.test(contract.signature);
  const isOptional = ({ name, signature }: IndexedSymbol): boolean => signature.includes(`${name}?`);
  const has = (name: string): boolean =>
    isTypeKind(type.kind)
      ? view.resolver.member({ is: "instance", types: [type] }, name).is === "symbols"
      : type.file.childrenOf(type).some((member) => member.name === name);
  return (
    isContract && contract.file.childrenOf(contract).every((member) => isOptional(member) || has(member.name))
  );
}
