import { contains } from "../../base/positions.ts";
import { type Parameter, SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type SymbolDraft, declared } from "../../syntax/drafts.ts";
import { READ } from "../../syntax/walker/rule.ts";
import { isHeader } from "./paths.ts";
import { type Token, isKeyword } from "./syntax/tokens.ts";
import type { CWalk } from "./walk.ts";

/** Adds the includes and the macros. Gives the macros, whose parents are not known yet. */
export function declareDirectives(walk: CWalk): SymbolDraft[] {
  const { directives } = walk.syntax;
  const macros: SymbolDraft[] = [];
  directives.forEach((tokens, index) => {
    const [sign, word, name] = tokens;
    const [start, end] = [sign?.start ?? 0, tokens.at(-1)?.end ?? 0];
    const isGuard =
      index <= 2 &&
      tokens.length === 3 &&
      directives[index - 1]?.[1]?.text === "ifndef" &&
      directives[index - 1]?.[2]?.text === name?.text;
    if (word?.text === "define" && name?.kind === "word") {
      if (!isGuard) macros.push(defineMacro(walk, tokens, name));
    } else if (word?.text === "include" && name && /^["<]/.test(name.text)) {
      walk.facts.addImport({ start, end, specifier: walk.facts.text.slice(name.start + 1, end - 1) });
    } else if (/^(?:if|el|undef)/.test(word?.text ?? "")) {
      for (const token of tokens.slice(2))
        if (token.kind === "word" && token.text !== "defined") walk.useName(token, READ);
    }
  });
  return macros;
}

function defineMacro(walk: CWalk, tokens: readonly Token[], name: Token): SymbolDraft {
  const takesArguments = tokens[3]?.text === "(" && tokens[3].start === name.end;
  const headerLength = takesArguments ? tokens.findIndex(({ text }) => text === ")") + 1 || tokens.length : 3;
  const listed = tokens.slice(4, headerLength).filter(({ kind, text }) => kind === "word" || text === "...");
  const parameters = listed.map(({ text }): Parameter => ({
    name: text,
    passed: text === "..." ? "rest" : "position",
  }));
  const replacement = tokens.slice(headerLength);
  const [start, end] = [tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0];
  const symbol = walk.facts.addSymbol({
    name: name.text,
    kind: "macro",
    flags: isHeader(walk.path) ? SymbolFlag.exported : 0,
    start,
    end,
    nameStart: name.start,
    header: { start, end: tokens[headerLength - 1]?.end ?? end },
    body: replacement[0] && { start: replacement[0].start, end },
    parameterLists: takesArguments ? [parameters] : undefined,
  });
  if (isHeader(walk.path)) walk.export(name.text, symbol);
  else walk.fileScope.bind(name.text, { term: declared(symbol), visibleFrom: end });
  referToWords(walk, replacement, (token) => !listed.some(({ text }) => text === token.text));
  return symbol;
}

/** Code that has no tree may mean anything of its words' names. */
export function referToWords(
  walk: CWalk,
  tokens: readonly Token[],
  isMeant: (token: Token) => boolean,
): void {
  tokens.forEach((token, index) => {
    if (token.kind !== "word" || !isMeant(token) || isKeyword({ ...token, shown: token.text })) return;
    walk.refer(token, UNKNOWN, tokens[index + 1]?.text === "(" ? { kind: "call" } : READ);
  });
}

/** A macro that is defined inside a symbol becomes its child, as ranges must nest. */
export function adoptMacros(macros: readonly SymbolDraft[], others: readonly SymbolDraft[]): void {
  const sorted = others.toSorted((a, b) => a.start - b.start || b.end - a.end);
  let next = 0;
  for (const macro of macros) {
    while ((sorted[next]?.start ?? Infinity) < macro.start) next++;
    let parent = sorted[next - 1];
    while (parent && !contains(parent, macro)) parent = parent.parent;
    macro.parent = parent;
  }
}
