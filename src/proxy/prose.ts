// Trims a description by deleting whole words. Nothing is reworded, reordered or recapitalised.
import type { TokenCounter } from "../base/tokens.ts";
import { NEGATION, isEnglish, isNeedlessArticle } from "./english.ts";
import { MASK, maskLiteralText } from "./literal-text.ts";

/** Matching and counting are not linear in the worst case, and no real description is this long. */
const LONGEST_TRIMMED_TEXT = 20_000;

/** `names` are the parameters in scope: a word that is one of them may be meant as that name. */
export function trimProse(text: string, countTokens: TokenCounter, names: ReadonlySet<string>): string {
  if (text.length > LONGEST_TRIMMED_TEXT) return text;
  // One deletion can uncover another. Going on to the end makes a second trim change nothing.
  let trimmed = text;
  for (let previous = ""; previous !== trimmed;) {
    previous = trimmed;
    trimmed = deleteOnce(trimmed, names);
  }
  if (trimmed === text) return text;
  // Clients show a description to the model either bare or inside JSON.
  const savesTokens =
    countTokens(trimmed) < countTokens(text) &&
    countTokens(JSON.stringify(trimmed)) < countTokens(JSON.stringify(text));
  return savesTokens ? trimmed : text;
}

interface Rule {
  /** Matches the words to delete, within one sentence. */
  readonly pattern: RegExp;
  readonly applies?: (match: RegExpExecArray, isFirstSentence: boolean) => boolean;
}

const textBefore = (match: RegExpExecArray): string => match.input.slice(0, match.index);
const textAfter = (match: RegExpExecArray): string => match.input.slice(match.index + match[0].length);
const isAffirmed = (match: RegExpExecArray): boolean => !NEGATION.test(textBefore(match));

const RULES: readonly Rule[] = [
  {
    // Later in a text, the subject of a sentence may differ from that of the one before.
    pattern:
      /^This (?:tool|function) (?:(?:allows|enables) you to |lets you |is used to |(?!(?:is|was|has|does|always|sometimes|allows|enables|lets) )(?=[a-z]+[^\Wsui]s ))(?=[a-z])/g,
    applies: (_match, isFirstSentence) => isFirstSentence,
  },
  { pattern: /(?<=^Use )this tool (?=(?:to|when|if|for) )/g },
  { pattern: /^(?:Please note|Note|It is worth noting) that (?=(?:the|this|a|an|it|you|all|if) )/g },
  { pattern: /^Simply put, (?=[a-z])/g },
  {
    pattern:
      /(?:^(?:Please|Kindly)|(?<=^|[ (])(?<!\b(?:you|to|say|word) )please),? (?!(?:and|or|is|to)\b)(?=[a-z])/g,
  },
  {
    // "Simply connected" is a term, and "as simply as" a manner.
    pattern:
      /(?:^Simply|(?<= )(?<!\b(?:as|more|most) )simply) (?!(?:put|because|and|or|[a-z]+ed)\b)(?=[a-z])/g,
    applies: isAffirmed,
  },
  // Before anything but a verb it hedges, as in "basically free".
  { pattern: /(?:^Basically|(?<= )basically) (?!always)(?=[a-z]+[^\Wsui]s )/g, applies: isAffirmed },
  {
    // Elsewhere these grade a quantity, as in "very large files".
    pattern: /(?<= )(?:really|very) (?=(?:useful|helpful|handy|convenient|easy|simple) )/g,
    applies: isAffirmed,
  },
  {
    pattern: new RegExp(`(?:^(?:The|An?|the)|(?<=[ (])(?:the|an?)) (?=[A-Za-z${MASK}])`, "g"),
    applies: (match) => isNeedlessArticle(match[0].trimEnd(), textBefore(match), textAfter(match)),
  },
];

const SENTENCE = new RegExp(`[\\p{L}${MASK}].*?(?:[.!?](?=\\s)|$)`, "gmu");
const CLOSING_THANKS = /(?<=[.!?]) (?:Thanks|Thank you)[.!]?$/;

function deleteOnce(text: string, names: ReadonlySet<string>): string {
  const masked = maskLiteralText(text);
  // Where there is a "b", an "a" is likely its partner.
  const hasLetterNames = /(?<![\w'’-])b(?![\w-])/i.test(text);
  const isName = (word: string): boolean => names.has(word) || (hasLetterNames && /^a$/i.test(word));
  const isDeleted = new Uint8Array(text.length);

  for (const { 0: sentence, index: start } of masked.matchAll(SENTENCE)) {
    if (!isEnglish(sentence)) continue;
    const isFirstSentence = masked.slice(0, start).trim() === "";
    // A sentence must not seem to start inside a word, as in "2a" or "-a".
    const isInsideWord = /\S/.test(masked[start - 1] ?? " ");
    for (const { pattern, applies } of RULES) {
      for (const match of sentence.matchAll(pattern)) {
        if ((isInsideWord && match.index === 0) || isName(match[0].trimEnd())) continue;
        if (applies !== undefined && !applies(match, isFirstSentence)) continue;
        isDeleted.fill(1, start + match.index, start + match.index + match[0].length);
      }
    }
  }
  const thanks = CLOSING_THANKS.exec(masked);
  if (thanks !== null) isDeleted.fill(1, thanks.index);

  return text
    .split("")
    .filter((_unit, index) => isDeleted[index] === 0)
    .join("");
}
