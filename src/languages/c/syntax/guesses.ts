// Macros are not expanded, so one that the grammar trips over is guessed from its spelling and place.
import { TYPE_WORDS, type Token, endOfInvocation, isKeyword, looksLikeMacro } from "./tokens.ts";

/** The tokens from `first` to `last` are hidden, but for the first, which may be replaced. */
export interface Change {
  readonly first: number;
  readonly last: number;
  readonly shown?: string;
}

export type Guess = readonly Change[];

/** Names that macros have when they stand for an attribute or a specifier. */
export const SPECIFIER_NAME =
  /^__|^_[A-Z][a-z]\w*_$|API|EXPORT|IMPORT|EXTERN|INLINE|DEPRECATED|ATTR|UNUSED|NODISCARD|NORETURN|NOEXCEPT|CONSTEXPR|CALLBACK|CALL$|DECL$|VISIB|PUBLIC|STATIC|INTERNAL|^FAR$/;

const MAX_COMBINED = 6;

/** Ways to make a statement readable, likeliest first. `indexes` are its tokens, without those of inner blocks. */
export function* guessesFor(
  tokens: readonly Token[],
  indexes: readonly number[],
  isInCode: boolean,
): Generator<Guess> {
  const likely: Guess[] = [];
  const other: Guess[] = [];
  const argumentLists: Guess[] = [];
  for (const index of indexes) {
    const token = tokens[index];
    if (!token?.shown) continue;
    const known = standIn(tokens, index);
    if (known) likely.push(known);
    const rarer = rareStandIn(tokens, index);
    if (rarer) other.push(rarer);
    if (known || token.kind !== "word" || isKeyword(token)) continue;
    const last = endOfInvocation(tokens, index);
    const [before, next] = [tokens[index - 1], tokens[last + 1]];
    const { isMacro } = token;
    const whole = [{ first: index, last }];
    if (last > index && (isMacro || mayTakeTypes(tokens, index, last)))
      argumentLists.push([{ first: index + 2, last: last - 1 }]);
    const opensBlock = next?.text === "{" || (/each/i.test(token.text) && next?.kind === "word");
    if (isInCode && last > index && opensBlock && /^(?:[{};:)]|else)$/.test(before?.text ?? "")) {
      other.unshift([{ first: index, last: index, shown: "if" }], [{ first: index, last, shown: "" }]);
    } else if (isMacro) {
      const isLikely =
        (SPECIFIER_NAME.test(token.text) && (next?.kind === "word" || next?.text === "*" || last > index)) ||
        (beginsDeclaration(next) && (last === index || token.startsLine)) ||
        (token.startsLine &&
          (next?.startsLine ?? true) &&
          (last > index || next?.text === "}") &&
          next?.text !== "{") ||
        (/^(?:\)|override|noexcept)$/.test(before?.text ?? "") && !isInCode);
      // `API(int) f()` and `STACK_OF(X) *x` stand for a type.
      const asType = [{ first: index + 1, last }];
      const precedesName = next?.kind === "word" && !next.isMacro && tokens[last + 2]?.text === "(";
      const isType = last > index && !isInCode && precedesName && /^[;{}]$/.test(before?.text ?? ";");
      if (isType) other.push(asType, whole);
      else (isLikely ? likely : other).push(whole);
      if (last > index && !isType) other.push(asType);
    } else if (last === index && next?.kind === "word" && isSurplusWord(tokens, index)) other.push(whole);
  }
  // As a last resort, template arguments go unread.
  const templates = indexes.flatMap((index) => templateArguments(tokens, index) ?? []);
  const singles = [...argumentLists, ...other];
  for (const base of likely.length > 0 ? [likely.flat(), []] : [[]]) {
    if (base.length > 0) yield base;
    const rest = base.length > 0 ? singles : [...likely, ...singles];
    for (const guess of rest.slice(0, 2 * MAX_COMBINED)) yield [...base, ...guess];
    if (argumentLists.length > 1) yield [...base, ...argumentLists.flat()];
    for (const [at, guess] of rest.slice(0, MAX_COMBINED).entries())
      for (const second of rest.slice(at + 1, MAX_COMBINED)) yield [...base, ...guess, ...second];
    if (other.length > 2) yield [...base, ...other.flat()];
    if (templates.length > 0) yield [...base, ...templates];
  }
}

/** What stands between the angle brackets after `template` or a name, where that is more than a word. */
function templateArguments(tokens: readonly Token[], open: number): Change | undefined {
  if (tokens[open]?.text !== "<" || tokens[open - 1]?.kind !== "word") return undefined;
  let depth = 0;
  for (let at = open, token = tokens[at]; token && !/^[;})]$/.test(token.text); token = tokens[++at]) {
    if (token.text === "<") depth++;
    else if (token.text === ">" && --depth === 0)
      return at > open + 2 ? { first: open + 1, last: at - 1 } : undefined;
    at = Math.max(at, token.partner);
  }
  return undefined;
}

/** For valid code that the grammar lacks a rule for. */
function standIn(tokens: readonly Token[], index: number): Guess | undefined {
  const [before, token, next, third] = [-1, 0, 1, 2].map((step) => tokens[index + step]);
  if (!token || !next) return undefined;
  const only = (last: number, shown = ""): Guess => [{ first: index, last, shown }];
  // `f OF((int a))`, from before prototypes were portable.
  if (before?.kind === "word" && !isKeyword(before) && looksLikeMacro(token.text) && third?.text === "(")
    if (next.text === "(" && third.partner === next.partner - 1)
      return [...only(index + 1), { first: next.partner, last: next.partner }];
  if (token.text === "..." && /^(?:number|string)$/.test(before?.kind ?? "")) return only(index, "+");
  if (token.text === "{" && before?.text === "=" && /^[,)]$/.test(tokens[token.partner + 1]?.text ?? ""))
    return only(token.partner, "0");
  if (token.text === "->" && next.text === "*") return only(index + 1, "*");
  if (token.text === "*" && before?.text === "goto") return only(index);
  if (next.text === "::" && third?.text === "*") return only(index + 1);
  if (token.text === "extern" && next.text === "template") return only(index + 1);
  if (token.shown === "template" && /^(?:class|struct)$/.test(next.text)) return only(index);
  if (/^(?:__)?asm(?:__)?$/.test(token.text))
    return only(endOfInvocation(tokens, next.kind === "word" ? index + 1 : index));
  return token.text === "_Atomic" && next.text === "("
    ? [...only(index + 1), { first: next.partner, last: next.partner }]
    : undefined;
}

/** For code that the grammar mostly reads, and fails on in some places. */
function rareStandIn(tokens: readonly Token[], index: number): Guess | undefined {
  const [before, token, next] = [-1, 0, 1].map((step) => tokens[index + step]?.text);
  const isSurplus =
    token === "typename" ||
    (token === "*" && (next === "[" || next === "=")) ||
    (token === "&" && next === "=");
  if (isSurplus || (token === "..." && next === "}") || (token === "unsigned" && next === "("))
    return [{ first: index, last: index }];
  // The grammar reads `Type name(*value)` as a declaration of a function.
  if (before === "(" && token === "*") return [{ first: index, last: index }];
  if (token === "=" && next === "delete") return [{ first: index, last: index + 1 }];
  // An assignment before a comma, in parentheses.
  const startsGroup =
    tokens[index - 2]?.text === "(" || (tokens[index - 2]?.text === "*" && tokens[index - 3]?.text === "(");
  return token === "=" && before && startsGroup ? [{ first: index, last: index, shown: "," }] : undefined;
}

function beginsDeclaration(token: Token | undefined): boolean {
  return (
    token !== undefined && isKeyword(token) && !/^(?:const|volatile|restrict|operator)$/.test(token.text)
  );
}

/** As `va_arg(list, char *)` and `container_of(item, struct node, link)` do. */
function mayTakeTypes(tokens: readonly Token[], index: number, last: number): boolean {
  for (let at = index + 2, token = tokens[at]; token && at < last; token = tokens[++at]) {
    const endsArgument = /^[,)]$/.test(tokens[at + 1]?.text ?? "");
    const isTag = /^(?:struct|union|enum)$/.test(token.text) && /^[,)]$/.test(tokens[at + 2]?.text ?? "");
    if (isTag || (endsArgument && (token.text === "*" || TYPE_WORDS.has(token.shown)))) return true;
    if (token.partner > at) at = token.partner;
  }
  return false;
}

/** A word too many for a type and a name, as `local` is in `local void flush()`. */
function isSurplusWord(tokens: readonly Token[], index: number): boolean {
  const [before, next, third] = [-1, 1, 2].map((step) => tokens[index + step]);
  if (!next || (next.isMacro && third?.text === "(") || (next.startsLine && !tokens[index]?.startsLine))
    return false;
  if (isKeyword(next)) return TYPE_WORDS.has(next.shown) || /^(?:const|static|inline)$/.test(next.text);
  const followsType = before?.text === "*" || TYPE_WORDS.has(before?.shown ?? "");
  return third?.kind === "word" || third?.text === "*" || (followsType && third?.text === "(");
}
