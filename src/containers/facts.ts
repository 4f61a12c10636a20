// Turns the facts of a `Script` into those of the file that it stands for.
import { fileNameOf } from "../base/paths.ts";
import { type Span, contains, lineEndAt, lineStartAt, slice } from "../base/positions.ts";
import {
  type FileFacts,
  type ReferenceFact,
  type SymbolFact,
  SymbolFlag,
  hasFlag,
  isRoutineKind,
} from "../model/facts.ts";
import { type Term, UNKNOWN, withOperands } from "../model/terms.ts";
import type { Component, Script } from "./script.ts";
import { PROPS, isIdentifier, pascalCase } from "./text.ts";

type Rewrite = (term: Term) => Term;

/** The component comes first among the symbols, as its range is the whole file. */
const COMPONENT: Term = { op: "symbol", index: 0 };
const INSTANCE: Term = { op: "instance", of: COMPONENT };

export function factsOfFile(script: Script, facts: FileFacts, path: string): FileFacts {
  const { text, framework } = script;
  const isAppended = ({ start }: { start: number }): boolean => start >= text.length;
  const placed = (span: Span): Span =>
    isAppended(span)
      ? { start: script.place(span.start), end: script.place(span.end - 1) + 1 }
      : { start: span.start, end: Math.min(span.end, text.length) };

  const declaration = facts.symbols.find((symbol) => isAppended(symbol) && symbol.name === PROPS);
  const declared = new Set(
    facts.symbols.filter((symbol) => declaration && facts.symbols[symbol.parent] === declaration),
  );
  const props = new Set([...declared, ...facts.symbols.filter((symbol) => isPropVariable(script, symbol))]);
  const kept = facts.symbols
    .filter((symbol) => !isAppended(symbol) || declared.has(symbol))
    .sort((a, b) => script.place(a.start) - script.place(b.start));
  const indexes = new Map(kept.map((symbol, index) => [symbol, index + (framework ? 1 : 0)]));
  const indexOf = (old: number): number => indexes.get(facts.symbols[old] as SymbolFact) ?? -1;
  const termOf = (symbol: SymbolFact | undefined): Term | undefined =>
    symbol && { op: "symbol", index: indexes.get(symbol) ?? 0 };

  const supplied = (term: Term): Term | undefined => {
    if (term.op === "global") return framework?.supplied(term.name, INSTANCE);
    if (term.op === "symbol") return indexOf(term.index) < 0 ? UNKNOWN : undefined;
    return term.op === "member" &&
      term.of.op === "global" &&
      term.of.name.startsWith("$") &&
      supplied(term.of)
      ? UNKNOWN
      : undefined;
  };
  const rewriter = (last?: Rewrite): Rewrite => {
    const done = new Map<Term, Term>();
    const rewrite: Rewrite = (term) => {
      let result = done.get(term) ?? supplied(term);
      if (!result) {
        result =
          term.op === "symbol" ? { op: "symbol", index: indexOf(term.index) } : withOperands(term, rewrite);
        result = last?.(result) ?? result;
      }
      done.set(term, result);
      return result;
    };
    return rewrite;
  };
  const inScript = rewriter();
  // A type literal or an object holds nothing but its own members.
  const inherited =
    declaration?.holds?.op === "builtin" ? undefined : declaration?.holds && inScript(declaration.holds);
  const options = facts.symbols.find(({ name, parent }) => name === "default" && parent < 0);
  const component: Component = {
    prop: (name) =>
      termOf([...props].find((symbol) => symbol.name === name)) ??
      (inherited && { op: "member", of: inherited, name }),
    option: (name) => termOf(kept.find((symbol) => symbol.name === name && isOption(facts, symbol, options))),
  };
  const inTemplate = rewriter((term) => framework?.inTemplate?.(term, component) ?? term);

  const symbols = kept.map((symbol): SymbolFact => {
    const own = { ...withTerms(symbol, inScript), ...placed(symbol), parent: indexOf(symbol.parent) };
    if (!props.has(symbol)) return own;
    // What `title: String` holds is a description of the prop.
    const isDescribed = declared.has(symbol) && declaration?.kind !== "type";
    return {
      ...own,
      parent: 0,
      kind: isRoutineKind(symbol.kind) ? "method" : "field",
      nameStart: script.place(symbol.nameStart),
      header: placed(symbol.header),
      body: symbol.body && placed(symbol.body),
      doc: symbol.doc && placed(symbol.doc),
      holds: isDescribed ? UNKNOWN : own.holds,
    };
  });
  const exports = facts.exports
    .filter(
      ({ name }) =>
        !framework ||
        (name !== "default" && ![...props].some((prop) => prop.name === name && hasFlag(prop, "exported"))),
    )
    .map(({ name, term }) => ({ name, term: inScript(term) }));
  if (framework) {
    const described = kept.find(
      (symbol) => symbol.name === "props" && facts.symbols[symbol.parent] === options,
    );
    symbols.unshift(componentSymbol(text, path, inherited ?? (options && termOf(described))));
    exports.push({ name: "default", term: COMPONENT });
  }

  const propNames = new Set([...props].map(({ nameStart }) => script.place(nameStart)));
  const outermost = framework ? 0 : -1;
  const references = facts.references.flatMap((reference): ReferenceFact | [] => {
    const mark = isAppended(reference) ? script.markAt(reference.start) : {};
    const start = script.place(reference.start);
    if (!mark || supplied(reference.term) || (reference.shorthand === "key" && propNames.has(start)))
      return [];
    const isOwn =
      script.thisIsComponent &&
      text.endsWith("this.", start) &&
      options &&
      contains(options, { start, end: start });
    const rewrite = isAppended(reference) || isOwn ? inTemplate : inScript;
    const term = rewrite(isOwn ? { op: "global", name: reference.name } : reference.term);
    const within = indexOf(reference.within);
    return {
      ...reference,
      // What a page's other scripts define is not known, nor what a template does to a ref.
      guarded:
        reference.guarded ||
        (framework
          ? framework.inTemplate && rewrite === inTemplate && reference.term.op !== "global"
          : term.op === "global"),
      ...mark,
      // A prop of a component that is not known here may be any of its name.
      ...(term.op === "member" && term.of.op === "unknown" && { tentative: undefined }),
      start,
      term,
      args: reference.args?.map(rewrite),
      within: within < 0 && reference.kind !== "import" ? outermost : within,
    };
  });
  const comments = distinct([
    ...facts.comments.filter((each) => !isAppended(each) || script.markAt(each.start)).map(placed),
    ...script.comments,
  ]);
  return {
    symbols,
    imports: facts.imports.map((fact) => ({ ...fact, ...placed(fact) })),
    exports,
    module: { ...facts.module, value: facts.module.value && inScript(facts.module.value) },
    references: distinct([...references, ...script.unread.flatMap((span) => wordsIn(text, span, outermost))]),
    comments: distinct([...comments, ...strayDirectives(script, comments)]),
    defaultValues: facts.defaultValues.map(placed),
    syntaxErrors: [
      ...script.errors,
      ...facts.syntaxErrors
        .filter(({ message }) => !script.mayReturn || !message.includes("'return' statement"))
        .map(({ start, message }) => ({
          start: Math.min(script.place(start), text.trimEnd().length),
          message,
        })),
    ].sort((a, b) => a.start - b.start),
  };
}

function withTerms(symbol: SymbolFact, rewrite: Rewrite): SymbolFact {
  return {
    ...symbol,
    holds: symbol.holds && rewrite(symbol.holds),
    returns: symbol.returns && rewrite(symbol.returns),
    bases: symbol.bases?.map(rewrite),
    decorators: symbol.decorators?.map(rewrite),
    typeParameters: symbol.typeParameters?.map(rewrite),
    signatures: symbol.signatures?.map(rewrite),
  };
}

/** `export let title`, and `title` in `let { title } = $props()`. */
function isPropVariable({ propRegions, text }: Script, symbol: SymbolFact): boolean {
  const name = { start: symbol.nameStart, end: symbol.nameStart };
  return propRegions.some((region) => {
    if (symbol.parent >= 0 || !contains(region, name)) return false;
    if (region.takes === "variables") return !/(?::|\.\.\.)\s*$/.test(text.slice(region.start, name.start));
    return /^export (?:let|var|const|(?:async )?function)\b/.test(slice(text, symbol));
  });
}

function isOption({ symbols }: FileFacts, symbol: SymbolFact, options: SymbolFact | undefined): boolean {
  const section = symbols[symbol.parent];
  return (
    !!section &&
    !!options &&
    symbols[section.parent] === options &&
    /^(?:props|methods|computed|inject|components)$/.test(section.name)
  );
}

/** It is named after its file. Its other members are the framework's, and those that it exposes. */
function componentSymbol(text: string, path: string, props: Term | undefined): SymbolFact {
  const stem = fileNameOf(path).replace(/\..*/, "");
  const name = isIdentifier(pascalCase(stem)) && stem !== "index" ? pascalCase(stem) : "default";
  const start = Math.max(0, text.search(/\S/));
  return {
    name,
    kind: "class",
    flags: SymbolFlag.exported | SymbolFlag.dynamic,
    start,
    end: Math.max(start, text.trimEnd().length),
    parent: -1,
    nameStart: start,
    header: { start, end: start },
    headerPrefix: `component ${name}`,
    holds: props,
  };
}

export function wordsIn(text: string, span: Span, within: number): ReferenceFact[] {
  return [...slice(text, span).matchAll(/[\p{L}_$][\p{L}\p{N}_$]*/gu)].map(({ 0: name, index }) => ({
    kind: "read",
    name,
    start: span.start + index,
    term: UNKNOWN,
    within,
  }));
}

/** Outside scripts we do not know what a comment is, so any line with a directive counts as one. */
function strayDirectives({ text, regions }: Script, comments: readonly Span[]): Span[] {
  return [...text.matchAll(/@ai:/gi)].flatMap(({ index }) => {
    if ([...regions, ...comments].some((span) => contains(span, { start: index, end: index + 1 }))) return [];
    return { start: Math.max(lineStartAt(text, index), index - 1), end: lineEndAt(text, index) };
  });
}

/** In order, and without those that appended code repeats. */
function distinct<Fact extends { start: number; shorthand?: string }>(facts: readonly Fact[]): Fact[] {
  const first = new Map(facts.toReversed().map((fact) => [`${fact.start} ${fact.shorthand}`, fact]));
  return [...first.values()].sort((a, b) => a.start - b.start);
}
