import { getOrCreate } from "../../base/collections.ts";
import { identifiersIn, stemsOf, wordsOf } from "../../base/words.ts";
import type { IndexView } from "../../index/view.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { type Place, placesInLine } from "../places.ts";

/** A stem of the task that some file holds. */
export interface QueryTerm {
  readonly stem: string;
  /** How much the task dwells on it. */
  readonly weight: number;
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
const MAX_LINES = 600;
const MAX_LINE_LENGTH = 2000;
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
const TOKEN = /(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]*/gu;

/** The first line is the title. Evidence counts as the rest of the task does. */
export function parseQuery(view: IndexView, task: string, evidence: readonly string[]): Query {
  const [first = "", ...body] = linesOf(withoutComments(task));
  const title = first.slice(0, MAX_TITLE_LENGTH);
  const lines = [first, ...body, ...evidence.flatMap(linesOf)];
  const places = lines.flatMap((line) => placesInLine(view, line)).filter(({ paths }) => paths.length > 0);
  // Links and the folders of someone's machine say nothing about the code.
  const prose = lines.map((line) =>
    line.replace(/https?:\/\/\S+|(?<!\S)["(]?(?:[A-Z]:|~)?(?:[\\/][^\s\\/]+){2,}[\\/]/g, " "),
  );
  const terms = termsOf(view, title, prose);
  const titleStems = stemsIn(title);
  return {
    terms,
    familiarity: (1 + titleStems.filter((stem) => terms.has(stem)).length) / (1 + titleStems.length),
    mentions: mentionsIn(prose),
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

/** Report templates keep their instructions in HTML comments. */
function withoutComments(text: string): string {
  const [before = "", ...commented] = text.split("<!--");
  return (
    before + commented.map((part) => part.slice(part.includes("-->") ? part.indexOf("-->") + 3 : 0)).join("")
  );
}

/** Of a long log, the start and the end. */
function linesOf(text: string): string[] {
  const lines = [...new Set(text.split(/\r?\n/).filter((line) => line.trim() !== ""))];
  const kept =
    lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES / 2), ...lines.slice(-MAX_LINES / 2)] : lines;
  return kept.map((line) => line.slice(0, MAX_LINE_LENGTH));
}

export function stemsIn(text: string): string[] {
  return identifiersIn(text).flatMap((word) => (STOP_WORDS.has(word.toLowerCase()) ? [] : stemsOf(word)));
}

function termsOf(view: IndexView, title: string, lines: readonly string[]): Map<string, QueryTerm> {
  const inTitle = new Set(stemsIn(title));
  // "query set" may be spelled `queryset`.
  const words = identifiersIn(title).filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  for (const [index, word] of words.entries()) {
    const joined = index > 0 ? stemsOf(`${words[index - 1]}_${word}`).at(-1) : undefined;
    if (joined) inTitle.add(joined);
  }
  const counts = new Map([...inTitle].map((stem) => [stem, 0]));
  for (const stem of lines.flatMap(stemsIn)) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const weighed = [...counts]
    .map(([stem, count]) => ({
      stem,
      isInTitle: inTitle.has(stem),
      weight: (inTitle.has(stem) ? TITLE_WEIGHT : 1) + Math.log(Math.max(1, count)),
    }))
    .sort((a, b) => b.weight - a.weight);
  const total = view.files.all.length;
  const terms = new Map<string, QueryTerm>();
  for (const term of weighed.slice(0, MAX_TERMS)) {
    const files = view.filesWithStem(term.stem);
    if (files.length > 0) terms.set(term.stem, { ...term, files, rarity: rarityOf(files.length, total) });
  }
  return terms;
}

export function rarityOf(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

function mentionsIn(lines: readonly string[]): Map<string, Mention> {
  const mentions = new Map<string, Mention>();
  for (const [number, line] of lines.entries()) {
    let previous = { word: "", end: -2 };
    for (const { index, 0: word } of line.matchAll(TOKEN)) {
      const end = index + word.length;
      const qualifier = previous.end === index - 1 && line[index - 1] === "." ? previous.word : undefined;
      previous = { word, end };
      const isCode =
        /_|.\p{Lu}/u.test(word) ||
        /[.`@]/.test(line[index - 1] ?? "") ||
        /^(?:[(`]|\.\w)/.test(line.slice(end, end + 2));
      if (word.length < 2 || (!isCode && STOP_WORDS.has(word.toLowerCase()))) continue;
      const mention = getOrCreate(mentions, word, () => ({
        isInTitle: false,
        isCode,
        qualifiers: new Set<string>(),
      }));
      mention.isInTitle ||= number === 0;
      mention.isCode ||= isCode || (index > 0 && /^\p{Lu}/u.test(word));
      if (qualifier) mention.qualifiers.add(qualifier.toLowerCase());
    }
  }
  return mentions;
}
