// Rewrites of what the grammar would reject or, worse, read as something else without complaint.
import { wordSet } from "../../../base/text.ts";
import { CPP_KEYWORDS, type Token, endOfInvocation, hide, isKeyword, looksLikeMacro } from "./tokens.ts";

/** Catch2's and doctest's macros, which take a title and then a block. */
export const TITLED_TEST =
  /^(?:CATCH_|DOCTEST_)?(?:(?:TEMPLATE_(?:PRODUCT_|LIST_)?)?TEST_CASE\w*|SCENARIO\w*|(?:DYNAMIC_)?SECTION|SUBCASE|(?:AND_)?(?:GIVEN|WHEN|THEN))$/;

const ANNOTATIONS = wordSet(`__attribute__ __attribute __declspec _Alignas _Pragma __pragma`);
const QUALIFIERS = wordSet(`__extension__ __cdecl __stdcall __fastcall __vectorcall __restrict __restrict__
  __volatile__ __volatile __inline __inline__ __forceinline _Thread_local _Complex __unaligned Q_SLOTS __try __finally`);
const NEVER_AFTER_A_NAME = wordSet(`namespace template public private protected typedef using class`);

export function disguise(tokens: readonly Token[], isPlainC: boolean): void {
  if (isPlainC)
    for (const token of tokens) if (CPP_KEYWORDS.has(token.text)) token.shown = `_${token.text.slice(1)}`;
  let depth = 0;
  tokens.forEach((token, index) => {
    if (token.text === "{") depth++;
    else if (token.text === "}") depth--;
    if (token.kind !== "word" || !token.shown) return;
    const last = endOfInvocation(tokens, index);
    const next = tokens[last + 1];
    if (ANNOTATIONS.has(token.text)) hide(tokens, index, last);
    else if (continuesString(tokens, index, last)) hide(tokens, index, last);
    else if (QUALIFIERS.has(token.text)) hide(tokens, index);
    else if (token.text === "enum" && next?.text === ":") hideUntilBrace(tokens, index + 1);
    else if (tokens[index - 1]?.text === "if" && token.isMacro && last > index) hide(tokens, index);
    else if (/^(?:class|struct|union|enum)$/.test(token.shown)) hideBeforeTypeName(tokens, index + 1);
    else if (/^(?:__)?typeof(?:_unqual)?(?:__)?$/.test(token.text)) hide(tokens, index + 1, last);
    else if (TITLED_TEST.test(token.text) && next?.text === "{") hide(tokens, index + 2, last - 1);
    else if (token.startsLine && token.isMacro && NEVER_AFTER_A_NAME.has(next?.shown ?? ""))
      hide(tokens, index, last);
    else if (!isPlainC && isQtSection(tokens, index))
      hide(tokens, index, token.text === "slots" ? index : index + 1);
    else if (depth === 0 && wrapsPrototype(tokens, index, last)) {
      hide(tokens, index, index + 1);
      hide(tokens, last);
    } else if (depth === 0 && last > index + 2) hideOldStyleParameters(tokens, index + 1, last);
  });
}

/** The grammar wants a name before an enum's underlying type. */
function hideUntilBrace(tokens: readonly Token[], first: number): void {
  for (let at = first; /^(?:\w+|::?)$/.test(tokens[at]?.text ?? ""); at++) hide(tokens, at);
}

/** `class EXPORT Name {` would be a function called `Name`. */
function hideBeforeTypeName(tokens: readonly Token[], first: number): void {
  let name = first;
  for (;;) {
    const after = endOfInvocation(tokens, name) + 1;
    const next = tokens[after];
    if (!looksLikeMacro(tokens[name]?.text ?? "") || next?.kind !== "word" || isKeyword(next)) break;
    name = after;
  }
  if (name > first && /^(?:[{:]|final)$/.test(tokens[name + 1]?.text ?? "")) hide(tokens, first, name - 1);
}

/** As in `EXPORT(int f(void)) {`. */
function wrapsPrototype(tokens: readonly Token[], index: number, last: number): boolean {
  const [macro, first, close] = [tokens[index], tokens[index + 2], tokens[last - 1]];
  if (!macro?.isMacro || !macro.startsLine || !first || !isKeyword(first) || close?.text !== ")")
    return false;
  const head = tokens.slice(index + 2, close.partner);
  return (
    head.length > 1 &&
    head.every(({ kind, text }) => kind === "word" || text === "*") &&
    /^[;{]$/.test(tokens[last + 1]?.text ?? "")
  );
}

/** As `PRIu64` does in `"%" PRIu64 " bytes"`. */
function continuesString(tokens: readonly Token[], index: number, last: number): boolean {
  const [before, token, next] = [tokens[index - 1], tokens[index], tokens[last + 1]];
  if (!token || before?.kind !== "string" || /^(?:extern|operator)$/.test(tokens[index - 2]?.text ?? ""))
    return false;
  return (
    !isKeyword(token) &&
    (next?.kind === "string" ||
      /^(?:PRI|SCN)/.test(token.text) ||
      (token.isMacro === true && !token.startsLine))
  );
}

function isQtSection(tokens: readonly Token[], index: number): boolean {
  const [before, word, after] = [-1, 0, 1].map((step) => tokens[index + step]?.text ?? "");
  if (after !== ":") return false;
  return word === "slots"
    ? /^p(?:ublic|rivate|rotected)$/.test(before ?? "")
    : word === "signals" || word === "Q_SIGNALS";
}

/** In a K&R definition, `f(a, b) int a; char *b; {`, hides the declarations. */
function hideOldStyleParameters(tokens: readonly Token[], open: number, close: number): void {
  if (tokens[close + 1]?.kind !== "word") return;
  const list = tokens.slice(open + 1, close);
  if (
    !list.every((token, at) =>
      at % 2 === 0 ? token.kind === "word" && !isKeyword(token) : token.text === ",",
    )
  )
    return;
  const names = new Set(list.filter(({ kind }) => kind === "word").map(({ text }) => text));
  let declaresParameter = false;
  for (let at = close + 1, token = tokens[at]; token; token = tokens[++at]) {
    if (token.text === "{" && tokens[at - 1]?.text === ";") return hide(tokens, close + 1, at - 1);
    if (token.text === "{" || (token.text === ";" && !declaresParameter)) return;
    declaresParameter = token.text !== ";" && (declaresParameter || names.has(token.text));
  }
}
