import { getOrCreate } from "../../base/collections.ts";
import { identifiersIn, stemsOf, wordsOf } from "../../base/words.ts";
import type { IndexView } from "../../index/view.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { type Place, placesInLine } from "../places.ts";
import { type ReportLine, readReport } from "./report.ts";

/** Ways to weigh a task's words. Each is matched apart. */
export type Facets = {
  /** How much the whole task dwells on a word. */
  all: number;
  title: number;
  /** Its first sentences. */
  lead: number;
  prose: number;
  /** What it pastes. */
  code: number;
  /** What its sentences spell as code. */
  named: number;
  /** Words that a file repeats if it has them at all, which words of mere English are not. */
  topical: number;
};

/** A stem of the task that some file holds. */
export interface QueryTerm {
  readonly stem: string;
  readonly weights: Readonly<Facets>;
  readonly isInTitle: boolean;
  /** Its inverse document frequency among the project's files. */
  readonly rarity: number;
  readonly files: readonly [StoredFile, number][];
}

/** An identifier of the task, spelled as a symbol might be. */
export interface Mention {
  isInTitle: boolean;
  /** It is written as code, rather than as a word of a sentence. */
  isCode: boolean;
  /** A sentence has it, not only pasted code. */
  isInProse: boolean;
  /** What stands before it and a dot. */
  readonly qualifiers: Set<string>;
}

export interface Query {
  readonly terms: ReadonlyMap<string, QueryTerm>;
  readonly mentions: ReadonlyMap<string, Mention>;
  /** Each line's identifiers, in lower case. */
  readonly sentences: readonly (readonly string[])[];
  /** The identifiers of each error message or quotation. */
  readonly messages: readonly (readonly string[])[];
  /** Innermost frames first. */
  readonly places: readonly Place[];
  /** The share of the title's words that the project has at all. */
  readonly familiarity: number;
  /** The title's words, for matching by their beginnings. */
  readonly titleWords: readonly string[];
  /** The stems of the part of the project that the title begins with, as in `fix(router):` or `router:`. */
  readonly scope: readonly string[];
  readonly isAboutTypes: boolean;
  readonly isAboutImports: boolean;
  readonly isAboutTests: boolean;
  readonly isAboutProse: boolean;
}

const TITLE_WEIGHT = 3;
const MAX_TERMS = 100;
const FORM_WEIGHT = 0.3;
const LEAD_STEMS = 25;
const MAX_TITLE_LENGTH = 300;

const STOP_WORDS = new Set(
  `a about actual actually after also although always am an and another any anything appear appears are as at be because
  been before behavior behaviour being believe below both bug but by can cannot consider correct correctly could
  currently describe description did didn do does doesn doing don each either etc even example expect expected fix
  fixed fixes following for from further get gets give gives had happen happens has have having here how however if in
  incorrect incorrectly instead into is isn issue it its just know like likely look looks make makes may maybe me might
  more most much my need needs no not now of on once one only or other our please possible probably problem properly
  rather really recent reproduce same see seem seems should shouldn since so some something steps still such sure than
  thank thanks that the their them then there these they thing think this those though thus to too traceback tried up us
  use used using very want was way we well were what when where whether which while who why will with without work
  working works would wrong you your`.split(/\s+/),
);

const MESSAGE = /(?:Error|Exception|Warning|\berror|\bpanic)\]?: (.+)|"([^"]{12,})"|`([^`]{12,})`/g;
const SCOPE = /^\s*(?:\w+\(([^)]+)\)!?:|([\w./-]+):|\[([\w./-]+)\])/;
const HYPHENATED = /(?<![a-z])[a-z]+(?:-[a-z]+)+/g;
const QUALIFIER = /^(?:\.|::|->|#)$/;
const TOKEN = /(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]*/gu;

export function parseQuery(view: IndexView, task: string, evidence: readonly string[]): Query {
  const report = readReport(task, evidence);
  const lines = report.map(({ text }) => text);
  const places = lines.flatMap((line) => placesInLine(view, line)).filter(({ paths }) => paths.length > 0);
  const plain = report.map(({ text, part }) => ({ text: plainText(text), part }));
  const prose = plain.map(({ text }) => text);
  const title = prose[0]?.slice(0, MAX_TITLE_LENGTH) ?? "";
  const mentions = mentionsIn(plain);
  const terms = termsOf(view, title, plain, mentions);
  const titleStems = stemsIn(title);
  return {
    terms,
    familiarity: (1 + titleStems.filter((stem) => terms.has(stem)).length) / (1 + titleStems.length),
    mentions,
    sentences: prose.map((line) => identifiersIn(line.toLowerCase())),
    messages: prose
      .flatMap((line) =>
        [...line.matchAll(MESSAGE)].map((match) => identifiersIn(match[1] ?? match[2] ?? match[3] ?? "")),
      )
      .filter((words) => words.length >= 3),
    places: lines.some((line) => line.includes("most recent call last")) ? places.toReversed() : places,
    titleWords: [...new Set(wordsOf(title))].filter((word) => word.length > 2 && !STOP_WORDS.has(word)),
    scope: [...new Set(stemsIn(SCOPE.exec(title)?.slice(1).join(" ") ?? ""))],
    isAboutTypes: /(?<![\w-])(?:types?|typings?|interfaces?|infer\w*|generics?)\b/i.test(title),
    isAboutImports: /\b(?:re-?)?(?:im|ex)port(?:s|ed)?\b/i.test(title),
    isAboutTests: /\b(?:tests?|specs?|fixtures?)\b/i.test(title),
    isAboutProse: /\b(?:docs|documentation|readme|changelog|config|configuration|workflow)\b/i.test(title),
  };
}

/** Links and the folders of someone's machine say nothing about the code, and code spells a sign out: `F#` is `Fsharp`. */
function plainText(line: string): string {
  return line
    .replace(/https?:\/\/\S+|(?<!\S)["(]?(?:[A-Z]:|~)?(?:[\\/][^\s\\/]+){2,}[\\/]/g, " ")
    .replace(
      /\b([A-Z])(#|\+\+)(?!\w)/g,
      (_, letter: string, sign) => letter + (sign === "#" ? "sharp" : "pp"),
    );
}

export function stemsIn(text: string): string[] {
  return identifiersIn(text).flatMap((word) => (STOP_WORDS.has(word.toLowerCase()) ? [] : stemsOf(word)));
}

function termsOf(
  view: IndexView,
  title: string,
  lines: readonly ReportLine[],
  mentions: ReadonlyMap<string, Mention>,
): Map<string, QueryTerm> {
  const inTitle = new Set(stemsIn(title));
  // "query set" may be spelled `queryset`.
  const words = identifiersIn(title).filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  for (const [index, word] of words.entries()) {
    const joined = index > 0 ? stemsOf(`${words[index - 1]}_${word}`).at(-1) : undefined;
    if (joined) inTitle.add(joined);
  }
  const blank = (): Record<ReportLine["part"], number> => ({ title: 0, prose: 0, code: 0, form: 0 });
  const counts = new Map([...inTitle].map((stem) => [stem, blank()]));
  const lead = new Set<string>();
  for (const { text, part } of lines) {
    const hyphenated = (text.match(HYPHENATED) ?? []).flatMap((name) =>
      wholeStemOf(name.replaceAll("-", "_")),
    );
    for (const stem of [...stemsIn(text), ...hyphenated]) {
      getOrCreate(counts, stem, blank)[part]++;
      if (part === "prose" && lead.size < LEAD_STEMS) lead.add(stem);
    }
  }
  const named = new Set(
    [...mentions].flatMap(([name, { isCode, isInProse }]) => (isCode && isInProse ? wholeStemOf(name) : [])),
  );
  const damped = (count: number): number => (count < 1 ? count : 1 + Math.log(count));
  const weighed = [...counts]
    .map(([stem, count]) => {
      const isInTitle = inTitle.has(stem);
      const all = count.title + count.prose + count.code + FORM_WEIGHT * count.form;
      const weight = isInTitle ? TITLE_WEIGHT + Math.log(Math.max(1, all)) : damped(all);
      const weights: Facets = {
        all: weight,
        title: Number(isInTitle),
        lead: Number(lead.has(stem)),
        prose: damped(count.prose),
        code: damped(count.code),
        named: named.has(stem) ? damped(all) : 0,
        topical: 0,
      };
      return { stem, isInTitle, weights, order: weight + weights.prose / 2 + weights.named };
    })
    .sort((a, b) => b.order - a.order);
  const total = view.files.all.length;
  const terms = new Map<string, QueryTerm>();
  for (const { stem, isInTitle, weights } of weighed.slice(0, MAX_TERMS)) {
    const files = view.filesWithStem(stem);
    if (files.length === 0) continue;
    const repeats = files.reduce((sum, [, count]) => sum + Math.log(count), 1) / (files.length + 1);
    weights.topical = weights.all * repeats;
    terms.set(stem, { stem, isInTitle, weights, files, rarity: rarityOf(files.length, total) });
  }
  return terms;
}

export function noFacets(): Facets {
  return { all: 0, title: 0, lead: 0, prose: 0, code: 0, named: 0, topical: 0 };
}

export function addFacets(sums: Facets, { weights }: QueryTerm, times: number): void {
  sums.all += weights.all * times;
  sums.title += weights.title * times;
  sums.lead += weights.lead * times;
  sums.prose += weights.prose * times;
  sums.code += weights.code * times;
  sums.named += weights.named * times;
  sums.topical += weights.topical * times;
}

/** The stem of a name as a whole. */
export function wholeStemOf(name: string): string {
  return stemsOf(name).at(-1) ?? "";
}

export function rarityOf(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

function mentionsIn(lines: readonly ReportLine[]): Map<string, Mention> {
  const mentions = new Map<string, Mention>();
  for (const { text: line, part } of lines) {
    let previous = { word: "", end: 0 };
    for (const { index, 0: word } of line.matchAll(TOKEN)) {
      const end = index + word.length;
      const qualifier = QUALIFIER.test(line.slice(previous.end, index)) ? previous.word : undefined;
      previous = { word, end };
      const isCode =
        /_|.\p{Lu}/u.test(word) ||
        Boolean(qualifier) ||
        /[.`@]/.test(line[index - 1] ?? "") ||
        /^(?:[(`]|\.\w|::)/.test(line.slice(end, end + 2));
      if (word.length < 2 || (!isCode && STOP_WORDS.has(word.toLowerCase()))) continue;
      const mention = getOrCreate(mentions, word, () => ({
        isInTitle: false,
        isCode,
        isInProse: false,
        qualifiers: new Set<string>(),
      }));
      mention.isInTitle ||= part === "title";
      mention.isInProse ||= part === "title" || part === "prose";
      mention.isCode ||= isCode || (index > 0 && /^\p{Lu}/u.test(word));
      if (qualifier) mention.qualifiers.add(qualifier.toLowerCase());
    }
  }
  return mentions;
}
