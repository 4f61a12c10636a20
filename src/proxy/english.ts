// What the trimmer knows about English: how to recognise it, and where an article carries meaning.
import { wordSet } from "../base/text.ts";

const ONLY_ENGLISH = wordSet(`
  the and with that this these from when which whether if you your should must into please kindly
  simply basically thanks thank using`);

/** These are words in other languages too, so one alone proves nothing. */
const ALSO_ENGLISH = wordSet("to of for is in on or by be it as are can will not");

/** Not "use", "move" or "remove": those open Portuguese sentences too. */
const OPENING_VERBS = wordSet(`
  add build call check close convert create delete fetch find generate get handle list load make
  open parse perform press read rename return retrieve run save search select send set show
  take update upload write`);

const FOREIGN = wordSet(`
  der das und ein eine einen einem einer nicht mit von zu ist wird oder auf für den dem el los las una
  por para con del que se la le les une des du et est pour dans avec il di che della um uma em da ao
  het een van voor naar az egy nebo na je jest och att og til`);

/** "a" and "an" are prepositions or conjunctions in many languages, so English must be shown. */
export function isEnglish(sentence: string): boolean {
  if (/[^\P{L}A-Za-z]/u.test(sentence)) return false;
  const all = sentence.toLowerCase().match(/[a-z]+/g) ?? [];
  if (all.some((word) => FOREIGN.has(word))) return false;
  if (all.some((word) => ONLY_ENGLISH.has(word))) return true;
  if (OPENING_VERBS.has(all[0]?.replace(/s$/, "") ?? "")) return true;
  return new Set(all.filter((word) => ALSO_ENGLISH.has(word))).size >= 2;
}

export const NEGATION = /\b(?:not|no|never|cannot|nor|neither|without|than|hardly)\b|n['’]t\b/i;

/** No noun phrase starts with one of these, so the "article" before it is a name or a quoted word. */
const NEVER_AFTER_ARTICLE = wordSet(`
  a an the and or nor but to of in on at by for from with without into onto over under as than then if
  else when where while which that is are was were be been has have had do does did must may might can
  cannot could shall should will would not no plus minus times mod modulo divided multiplied raised
  squared cubed xor before after above below between through until unless because via per vs versus
  join order group inner outer left right only also`);

/** Without its article, each of these says something else: "a few", "in the order", "the most". */
const NEEDS_ARTICLE = wordSet(`
  few little lot bit couple dozen hundred thousand million billion half third quarter second minute hour
  day week month year time one two three most least more less fewer other rest case order place question
  way fly former latter like very good great certain past future present minimum maximum`);

/** Here "a" is a quantity ("a number of"), or may be a name: a DNS record, an HTML tag, a key. */
const NEEDS_INDEFINITE = wordSet("number record tag element key button flag option grade");

/** After one of these, the word is itself being named, or means "per" or "one". */
const NAMES_NEXT_WORD = wordSet(`
  word words article articles letter character variable parameter param argument operand option flag
  key mode column field point side vector matrix list array set string class type plan named called
  prefix suffix once twice times half quite such many what least most than exactly only just not`);

/** `before` and `after` are the rest of the article's sentence. */
export function isNeedlessArticle(article: string, before: string, after: string): boolean {
  const previous = /([A-Za-z]+) $/.exec(before.slice(-30))?.[1]?.toLowerCase() ?? "";
  const next = /^[\w-]*/.exec(after)?.[0] ?? "";
  const following = next.toLowerCase();
  if (NEVER_AFTER_ARTICLE.has(following) || NEEDS_ARTICLE.has(following)) return false;
  // "The Hague", "A Tale".
  if (/^[A-Z]/.test(article) && /^[A-Z][a-z]+$/.test(next)) return false;
  // In "the name of a key or a character", the last article shows where the alternative starts.
  if (/[^,] (?:and|or) $/.test(before.slice(-6))) return false;
  if (/^the$/i.test(article)) {
    // Alone, "with number" reads as the name of a parameter.
    if (/^number(?! of )/.test(after) || (previous === "on" && following === "whole")) return false;
    return !/^(?:words?|articles?|prefix|suffix)$/.test(previous);
  }
  if (next.length < 2 || NAMES_NEXT_WORD.has(previous)) return false;
  if (/^a$/i.test(article) && NEEDS_INDEFINITE.has(following)) return false;
  // Before a verb ("a exceeds") it is a name, and before a plural ("a children array") it counts.
  return !/[^sui]s$|^(?:children|people)$/.test(following);
}
