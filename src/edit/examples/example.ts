// Code in a comment, read as a small file of its own that also sees the names of the file around it.
import { type Span, contains, lineStartAt, overlaps, slice } from "../../base/positions.ts";
import { escapeRegExp } from "../../base/text.ts";
import { wordPattern } from "../../base/words.ts";
import { FileOutline, type IndexedSymbol, type LocatedReference, recordFacts } from "../../index/outline.ts";
import { protectionsOf } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { extractFacts } from "../../languages/registry.ts";
import type { EditSource, TextEdit } from "../../model/editor.ts";
import { type FileFacts, hasFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import type { NamingRules, Word } from "../../model/naming.ts";
import type { Term } from "../../model/terms.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { containerOf, isMember } from "../../read/refs/hierarchy.ts";
import { type Meaning, type Occurrence, meaningOf } from "../../read/refs/occurrences.ts";
import { isPlainWord } from "../../read/refs/verdicts.ts";
import { Resolver } from "../../semantics/resolver.ts";
import { UNKNOWN_VALUE, type Value, alternativesOf, symbolsValue } from "../../semantics/values.ts";
import { isQualified } from "../move/names.ts";
import { type Passage, passagesAt } from "./passages.ts";

/** Text without a mark may parse by chance, as a single word does. */
const SEEMS_CODE = /[\w$]\(|^\s*(?:from|import|use)\s/m;

/** Finds the examples in comments. It remembers them, so it serves one refactor. */
export class Examples {
  readonly #view: IndexView;
  readonly #read = new Map<string, Example | undefined>();

  constructor(view: IndexView) {
    this.#view = view;
  }

  /** The example that a word in a comment is part of. */
  async at({
    file,
    start,
    name,
    word,
  }: Pick<Occurrence, "file" | "start" | "name" | "word">): Promise<Example | undefined> {
    const view = this.#view;
    const { path, language } = file;
    const comment = word?.role === "comment" ? word.span : undefined;
    const rules = comment && !language.loadHeldCode && !language.unpack && (await language.loadNaming?.());
    if (!comment || !rules || !rules.examples) return undefined;
    // Stale text in a protected comment must not get the whole refactor refused.
    if (protectionsOf(view.requireFile(path)).some((each) => overlaps(each, comment))) return undefined;
    const source = view.source(path);
    for (const passage of passagesAt(source, rules.examples, comment, { start, end: start + name.length })) {
      const { lines, form } = passage;
      const key = `${form} ${lines[0]?.start} ${lines.at(-1)?.end} ${path}`;
      if (!this.#read.has(key))
        this.#read.set(key, await parsed({ view, host: file, rules, comment, passage }));
      const example = this.#read.get(key);
      if (example) return example;
    }
    return undefined;
  }
}

interface Setting {
  readonly view: IndexView;
  readonly host: FileOutline;
  readonly rules: NamingRules;
  readonly comment: Span;
  readonly passage: Passage;
}

async function parsed(setting: Setting): Promise<Example | undefined> {
  const { view, host, rules, passage } = setting;
  const code = passage.lines.map((line) => slice(view.source(host.path).text, line)).join("\n");
  if (passage.form === "bare" && !SEEMS_CODE.test(code)) return undefined;
  for (const [head, tail] of rules.examples?.frames ?? [["", "\n"]]) {
    const text = head + code + tail;
    const facts = await extractFacts(host.language, text, host.path).catch(() => undefined);
    if (facts?.syntaxErrors.length === 0) return new Example(setting, text, head.length, facts);
  }
  return undefined;
}

/** Offsets are those of `source`, unless they are said to be the file's. */
export class Example {
  readonly source: EditSource;
  readonly references: readonly LocatedReference[];
  readonly outline: FileOutline;
  readonly form: Passage["form"];
  readonly #setting: Setting;
  readonly #resolver: Resolver;
  /** Each line as the file has it, with where it starts here. */
  readonly #lines: readonly (Span & { readonly at: number })[];

  constructor(setting: Setting, text: string, offset: number, facts: FileFacts) {
    const { view, host, passage } = setting;
    const { path, language } = host;
    const symbols = facts.symbols.map((symbol) => ({ ...symbol, signature: slice(text, symbol.header) }));
    const record = recordFacts(language, { text, facts: { ...facts, symbols }, protections: [] });
    const { packageName, traits } = host.module;
    this.#setting = setting;
    this.form = passage.form;
    this.source = { path, text, facts, indentUnit: "    " };
    this.references = record.references.filter(
      ({ name, start }) => name !== "" && text.startsWith(name, start),
    );
    this.outline = new FileOutline(path, language, { ...record.outline, module: { packageName, traits } });
    let next = offset;
    this.#lines = passage.lines.map((line) => {
      const at = next;
      next += line.end - line.start + 1;
      return { ...line, at };
    });
    const bare = this.references.filter(
      ({ start, term, kind }) => kind !== "import" && term.op === "first" && !isQualified(this.source, start),
    );
    const names = new Map(setting.rules.isNominal ? bare.map(({ term, name }) => [term, name]) : []);
    this.#resolver = new ExampleResolver(view, this.outline, names, (name) => meaningAround(setting, name));
  }

  /** Whether it is all of its piece of code, rather than the part that parses. */
  get isWhole(): boolean {
    return this.#setting.passage.around === undefined;
  }

  /** Whether tests run it, so that it can break. */
  get isRun(): boolean {
    const { view, host, rules, comment } = this.#setting;
    const { text } = view.source(host.path);
    return (
      this.form === "prompted" ||
      (this.form === "fenced" && rules.examples?.tested?.test(slice(text, comment)) === true)
    );
  }

  /** Where an offset of the file is. */
  inner(offset: number): number {
    const line = this.#lines.find(({ start, end }) => start <= offset && offset <= end);
    return line ? line.at + offset - line.start : -1;
  }

  /** Where an offset is in the file. */
  outer(offset: number): number {
    const line = this.#lines.findLast(({ at }) => at <= offset);
    return line ? line.start + offset - line.at : -1;
  }

  /** The same edit in the file, with the comment's marks on each line. Undefined where the comment cannot hold it. */
  inFile({ start, end, text }: TextEdit): TextEdit | undefined {
    const file = this.#setting.view.source(this.source.path).text;
    const span = { start: this.outer(start), end: this.outer(end) };
    const lines = this.#lines.filter((line) => line.end >= span.start && line.start <= span.end);
    const marks = lines.slice(1).map((line, index) => file.slice(lines[index]?.end, line.start));
    const count = (code: string): number => code.split(/\*\/|"""|'''|\\/).length;
    const parts = text.split("\n");
    if (parts.length > lines.length || count(text) > count(this.source.text.slice(start, end)))
      return undefined;
    return { ...span, text: parts.map((part, index) => (marks[index - 1] ?? "") + part).join("") };
  }

  wordAt(start: number): Word | undefined {
    return this.#setting.rules.wordsAt(this.source.text, this.source.path, [start])[0];
  }

  meaningOf(reference: LocatedReference, symbols: ReadonlySet<IndexedSymbol>): Meaning {
    return meaningOf(this.#resolver, this.outline, reference, symbols);
  }

  evaluate(term: Term): Value {
    return this.#resolver.evaluate(term, this.outline);
  }

  /** Whether the word at an offset of the file is a keyword in a call of one of the symbols. */
  calleeOfKeyword(offset: number, symbols: ReadonlySet<IndexedSymbol>): Meaning {
    const { role, span } = this.wordAt(this.inner(offset)) ?? {};
    const call = span && this.references.findLast((each) => each.start + each.name.length === span.start);
    const isNamed = [...symbols].some(({ name }) => name === call?.name);
    const meaning = role === "keyword" && call ? this.meaningOf(call, symbols) : "not";
    return meaning === "possibly" && !isNamed ? "not" : meaning;
  }

  /** Whether the word at an offset of the file means one of the symbols. Undefined in a comment or string. */
  meaningAt(offset: number, symbols: ReadonlySet<IndexedSymbol>): Meaning | undefined {
    const start = this.inner(offset);
    const role = this.wordAt(start)?.role ?? "unknown";
    if (role === "comment" || role === "string") return undefined;
    const references = this.references.filter((each) => each.start === start);
    const meanings = references.map((each) => this.meaningOf(each, symbols));
    // A shorthand is a key too.
    if (meanings.includes("certainly")) return role === "shorthand" ? "possibly" : "certainly";
    const { rules } = this.#setting;
    const isCall = references.some(({ kind }) => kind === "call");
    const mayBe = (symbol: IndexedSymbol): boolean =>
      !rules.cannotMean?.(symbol, role, isCall) &&
      (isMember(symbol) ? role !== "variable" : role !== "keyword");
    const declared = this.outline.symbols.find(({ nameStart }) => nameStart === start);
    const isOpen = declared
      ? isMember(declared) && [...symbols].some(isMember)
      : meanings.includes("possibly") ||
        (meanings.length === 0 && !/variable|name|binding|label|alias/.test(role));
    return isOpen && [...symbols].some(mayBe) ? "possibly" : "not";
  }
}

class ExampleResolver extends Resolver {
  readonly #file: FileOutline;
  /** The bare names that an extractor looks up elsewhere than among the globals. */
  readonly #names: ReadonlyMap<Term, string>;
  readonly #around: (name: string) => Value;

  constructor(
    view: IndexView,
    file: FileOutline,
    names: ReadonlyMap<Term, string>,
    around: (name: string) => Value,
  ) {
    super(view.host);
    this.#file = file;
    this.#names = names;
    this.#around = around;
  }

  override deeperFor(): undefined {
    return undefined;
  }

  override evaluate(term: Term, file: FileOutline): Value {
    const value = super.evaluate(term, file);
    const name = file !== this.#file ? undefined : term.op === "global" ? term.name : this.#names.get(term);
    if (name === undefined) return value;
    // The example's own wildcard import comes first.
    const isOwn = file.imports.some(({ wildcard }) => wildcard) && value.is !== "external";
    return isOwn || (value.is === "symbols" && value.symbols[0]?.file === file) ? value : this.#around(name);
  }
}

/** What a name that the example does not bind means where the comment stands. */
function meaningAround(setting: Setting, name: string): Value {
  const { view, host, rules, comment, passage } = setting;
  const { resolver } = view;
  const { text } = view.source(host.path);
  const at = { start: comment.start, end: comment.start };
  const around = host.symbols.filter((each) => contains(each, at) || (each.doc && contains(each.doc, at)));
  if (mayBeLocal(setting, around, name)) return UNKNOWN_VALUE;
  const isFound = (value: Value): boolean =>
    alternativesOf(value).some(({ is }) => is === "symbols" || is === "module");
  const types = around.flatMap((each) => (isTypeKind(each.kind) ? each : (containerOf(view, each) ?? [])));
  // Where members can be named bare, and overloads are symbols of their own.
  if (host.language.modules.namesakes === "overloads")
    for (const type of types.reverse()) {
      const member = resolver.member({ is: "instance", types: [type] }, name);
      if (member.is === "symbols") return member;
    }
  if (/^(?:self|this)$/.test(name) && types[0] && passage.form === "bare")
    return { is: "instance", types: types.slice(-1) };
  const own = host.named(name).filter((each) => each.parent < 0 && !isMember(each) && each.kind !== "test");
  if (own.length > 0) return symbolsValue(own);

  const use = view
    .references(host.path)
    .find(
      ({ name: used, term, start }) =>
        used === name && term.op === "import" && !isQualified({ text, facts: { comments: [] } }, start),
    );
  const isRenamed = new RegExp(`${escapeRegExp(name)}\\s*(?::|as\\b)`);
  const fact = host.imports.find(
    (each) => (each.name ?? each.specifier.split("/").at(-1)) === name && !isRenamed.test(slice(text, each)),
  );
  if (use?.kind !== "import" && use) return resolver.evaluate(use.term, host);
  if (fact) return resolver.modules.imported(host, fact);
  const global = resolver.modules.global(host, name);
  if (isFound(global)) return global;

  // An example often leaves out the import of what it shows.
  if (name === host.module.packageName) return { is: "module", scope: host.scope, language: host.language };
  const module = rules.isStructural ? resolver.modules.moduleOf(host, name) : UNKNOWN_VALUE;
  if (module.is === "module") return module;
  const [only, other] = view
    .symbolsNamed(name)
    .filter(
      (each) => each.file.language.family === host.language.family && !isMember(each) && each.kind !== "test",
    )
    .filter(({ file }) => !rules.stubEnding?.test(file.path));
  // A plain word may well be the language's own, such as `filter` or `Map`.
  const isNear = !isPlainWord(name) || (rules.isNominal && only?.file.scope === host.scope);
  return only && !other && isNear && only.parent < 0 && hasFlag(only, "exported")
    ? symbolsValue([only])
    : UNKNOWN_VALUE;
}

/** Whether the rest of the comment may bind the name, or the function that unmarked code stands in or above. */
function mayBeLocal(
  { view, host, passage }: Setting,
  around: readonly IndexedSymbol[],
  name: string,
): boolean {
  const { text } = view.source(host.path);
  const word = String.raw`(?<![\w$.])${escapeRegExp(name)}(?![\w$])`;
  const binding = new RegExp(
    String.raw`^[\s>.#]*(?:async\s+)?(?:def|class|function|const|let|var|fn|func|for|with|from|import|use)\s[^=]*${word}|${word}\s*:?=(?!=)`,
  );
  if (passage.around?.some((line) => binding.test(slice(text, line)))) return true;
  const routine = around.find(({ kind }) => isRoutineKind(kind));
  if (!routine || /^(?:self|this)$/.test(name) || (passage.form !== "bare" && passage.form !== "phrase"))
    return false;
  const known = new Set(view.references(host.path).map(({ start }) => start));
  return [...slice(text, routine).matchAll(wordPattern(name))].some(({ index }) => {
    const start = routine.start + index;
    const isInComment =
      /\/\/|#|^\s*\/?\*/.test(text.slice(lineStartAt(text, start), start)) ||
      (routine.doc !== undefined && contains(routine.doc, { start, end: start }));
    return !isInComment && !known.has(start) && start !== routine.nameStart;
  });
}

/** How a place that was left in an example is listed. */
export function doubtIn(example: Example, isCode = true): Pick<Doubt, "kind" | "reason"> {
  return isCode && example.isRun
    ? { kind: "code", reason: "in examples that tests may run" }
    : { kind: "prose", reason: "in comments" };
}
