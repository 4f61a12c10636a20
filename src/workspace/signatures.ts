import { type Span, contains, mergeSpans, partitionPoint, slice } from "../base/positions.ts";
import { clip } from "../base/text.ts";
import type { FileFacts, SymbolFact } from "../model/facts.ts";

const MAX_SIGNATURE_LENGTH = 400;
const MAX_SUMMARY_LENGTH = 160;
const STRING_LITERAL = /"""[^]*?"""|'''[^]*?'''|(["`])(?:\\[^]|(?!\1)[^\\])*\1|'(?:\\.|[^\\'\n])*'/g;

/** The header on one line, without comments. A restricted one shows no default value and no string. */
export function signatureOf(
  text: string,
  facts: FileFacts,
  symbol: SymbolFact,
  isRestricted: boolean,
): string {
  const { header } = symbol;
  const first = partitionPoint(facts.comments, (comment) => comment.start < header.start);
  const last = partitionPoint(facts.comments, (comment) => comment.end <= header.end);
  const defaults = isRestricted ? facts.defaultValues.filter((value) => contains(header, value)) : [];
  let written = "";
  let at = header.start;
  const gaps =
    first < last || isRestricted ? mergeSpans([...facts.comments.slice(first, last), ...defaults]) : [];
  for (const gap of gaps) {
    written += text.slice(at, gap.start) + (defaults.some((value) => contains(gap, value)) ? "…" : " ");
    at = gap.end;
  }
  written += text.slice(at, header.end);
  if (isRestricted) written = written.replace(STRING_LITERAL, "…");
  const prefix = symbol.headerPrefix ? `${symbol.headerPrefix.trim()} ` : "";
  return clip(prefix + onOneLine(written.slice(0, MAX_SIGNATURE_LENGTH * 8)), MAX_SIGNATURE_LENGTH);
}

function onOneLine(text: string): string {
  if (!text.includes("\n")) return text.trim();
  return text
    .replace(/\s{2,}|[^\S\n ]/g, (space) => (space.includes("\n") ? "\n" : " "))
    .replace(/([([<])\n|,?\n([)\]>])/g, "$1$2")
    .replaceAll("\n", " ")
    .trim();
}

const COMMENT_MARKS =
  /^\s*(?:[rRuU]?(?:"""|'''|"|')|\/\*+!?|\/\/+!?|\*+(?!\/)|#+)?|(?:"""|'''|\*+\/)\s*$|<\/?summary>/g;

/** The first line of prose in a doc comment. */
export function summaryOf(text: string, doc: Span): string | undefined {
  const head = slice(text, { start: doc.start, end: Math.min(doc.end, doc.start + 600) });
  for (const line of head.split("\n")) {
    const prose = line.replace(COMMENT_MARKS, "").trim();
    if (/^[^@]/.test(prose) && /\p{L}/u.test(prose)) return clip(prose, MAX_SUMMARY_LENGTH);
  }
  return undefined;
}
