// What the macros that a file invokes among its items may declare, as far as their text tells.
import { getOrCreate } from "../../base/collections.ts";
import type { Span } from "../../base/positions.ts";
import type { CheckedProject } from "../../model/checks.ts";
import { type Outline, type ReferenceFact, isRoutineKind } from "../../model/facts.ts";
import { PLAIN_MACROS, TAKE_EXPRESSIONS } from "./standard-library.ts";

export interface Invocation {
  readonly macro: string;
  /** Its tokens, after the header of the `impl` or trait that it is in. */
  readonly text: string;
  /** A macro of the project's may have the name of the one that the file takes from a crate. */
  readonly isImported: boolean;
}

const INVOCATION = /\b(\w+)!\s*[({[]/g;
const BRACKET = /\/\/.*|r(#+)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'\\?.'|[()[\]{}]/g;
const invocations = new WeakMap<Outline, readonly Invocation[]>();

export function invocationsIn(path: string, project: CheckedProject): readonly Invocation[] {
  const [outline, text = ""] = [project.outline(path), project.text(path)];
  if (!outline) return [];
  return getOrCreate(invocations, outline, () =>
    [...text.matchAll(/^[ \t]*(?:\w*::)*(\w+)!\s*[({[]/gm)].flatMap(({ 1: macro = "", index }) => {
      const around = outline.symbols.findLast(({ start, end }) => start <= index && index < end);
      if (around && (isRoutineKind(around.kind) || around.kind === "macro")) return [];
      const header = around ? text.slice(around.header.start, around.header.end) : "";
      const isImported = isFromCrate(macro, text);
      return { macro, isImported, text: `${header} ${text.slice(index, endOfTokens(text, index))}` };
    }),
  );
}

/** The text of each invocation, wherever it stands, that holds the name. */
export function tokensAround(name: string, text: string): string[] {
  return [...text.matchAll(INVOCATION)]
    .map(({ index }) => text.slice(index, endOfTokens(text, index)))
    .filter((tokens) => tokens.includes(name));
}

/** Where the first bracket from `start` on is closed. */
export function endOfTokens(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(BRACKET)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token) && --depth === 0) return start + index;
  }
  return text.length;
}

/**
 * All the text that an invocation is expanded from. `macro_rules!` cannot make a name up, so each one that it declares
 * is in there. Undefined where a library's macro takes part, which can.
 */
export function sourceOfExpansion(
  { macro, text, isImported }: Invocation,
  project: CheckedProject,
): string | undefined {
  if (isImported && !PLAIN_MACROS.has(macro)) return undefined;
  const texts = [text];
  const macros = new Set([macro]);
  for (const name of macros) {
    const definitions = definitionsOf(name, project);
    if (definitions.length === 0 && !PLAIN_MACROS.has(name)) return undefined;
    texts.push(...definitions);
    for (const [, inner = ""] of [text, ...definitions].join("\n").matchAll(INVOCATION)) macros.add(inner);
  }
  return texts.join("\n");
}

function definitionsOf(macro: string, project: CheckedProject): string[] {
  return project
    .filesMentioning(macro)
    .flatMap((path) =>
      (project.outline(path)?.symbols ?? [])
        .filter(({ kind, name }) => kind === "macro" && name === macro)
        .map(({ start, end }) => project.text(path)?.slice(start, end) ?? ""),
    );
}

const spansInFile = new WeakMap<Outline, (Span & { readonly isPlain: boolean })[]>();

/** Whether a call with its arguments, or a field, is only in macros of the project's that cannot take an expression apart. */
export function isEvaluated(
  { start, kind, arguments: passed }: ReferenceFact,
  path: string,
  project: CheckedProject,
): boolean {
  const [outline, text = ""] = [project.outline(path), project.text(path)];
  if (!outline || (kind === "call" && !passed)) return false;
  if (outline.symbols.some((each) => each.kind === "macro" && each.start <= start && start < each.end))
    return false;
  const takesExpressions = (macro: string): boolean => {
    const definitions = isFromCrate(macro, text) ? [] : definitionsOf(macro, project);
    return (
      definitions.length > 0 &&
      definitions.every((each) => /:\s*expr\b/.test(each) && !/\$\w+\s*:\s*(?:tt|pat)/.test(each))
    );
  };
  const around = getOrCreate(spansInFile, outline, () => {
    const verdicts = new Map<string, boolean>();
    return [...text.matchAll(INVOCATION)]
      .filter(([, macro = ""]) => !TAKE_EXPRESSIONS.test(macro))
      .map(({ 1: macro = "", index }) => ({
        start: index,
        end: endOfTokens(text, index),
        isPlain:
          text[index + macro.length + 1] === "(" &&
          getOrCreate(verdicts, macro, () => takesExpressions(macro)),
      }));
  }).filter((each) => each.start <= start && start < each.end);
  return around.length > 0 && around.every(({ isPlain }) => isPlain);
}

function isFromCrate(macro: string, text: string): boolean {
  return new RegExp(`\\buse (?!crate|self|super)\\w+::[\\w:{},\\s]*\\b${macro}\\b`).test(text);
}
