import { wordSet } from "../base/text.ts";

/** Words that shape code in most languages. Comparing functions keeps these, and drops the names of locals. */
export const COMMON_KEYWORDS =
  wordSet(`and as assert async await break case catch class const continue def default defer del delete do elif else elsif
  ensure except false finally fn for foreach func function go goto if in instanceof is lambda let loop match new nil
  none not null or pass raise range rescue return select self super switch this throw true try typeof undefined unless
  until var while with yield`);
