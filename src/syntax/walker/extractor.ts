import { wordSet } from "../../base/text.ts";
import type { FileFacts } from "../../model/facts.ts";
import type { Extractor } from "../../model/language.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { loadGrammar } from "../tree-sitter.ts";
import * as calls from "./calls.ts";
import { declaration, variable } from "./declarations.ts";
import type { CompiledDescription, Condition, Description, ParsedFile, Table } from "./description.ts";
import * as expressions from "./expressions.ts";
import { importing, packaging } from "./imports.ts";
import * as locals from "./locals.ts";
import { READ, type Rule, type Rules } from "./rule.ts";
import * as types from "./types.ts";
import { Walk } from "./walk.ts";

export async function loadWalker<State extends Walk>(described: Description<State>): Promise<Extractor> {
  // Its rules only ever get the state that it makes.
  const description = described as unknown as Description;
  const parse = await loadGrammar(description.grammar, description.comments);
  const language = compile(description);
  return {
    extract: (text, path) =>
      extract(language, description.parse?.(parse, text, path) ?? parse(text), text, path),
  };
}

function extract(language: CompiledDescription, file: ParsedFile, text: string, path: string): FileFacts {
  const { description } = language;
  const walk = new (description.state ?? Walk)(language, file, text, path);
  description.begin?.(walk, file.root);
  walk.visit(file.root);
  description.end?.(walk, file.root);
  for (const span of file.unread ?? []) {
    for (const { 0: word, index } of walk.textOf(span).matchAll(/[\p{L}_][\p{L}\p{N}_]*/gu))
      walk.refer({ start: span.start + index, end: span.start + index + word.length }, UNKNOWN, READ);
  }
  walk.finish();
  return walk.facts.build();
}

type Candidate = readonly [types: string, rule: Rule, condition?: Condition];

function compile(described: Description): CompiledDescription {
  const listed = (rules: Rules = {}): Candidate[] => Object.entries(rules);
  const rules: Candidate[] = [
    ...table(described.packages, packaging),
    ...table(described.imports, importing),
    ...table(described.symbols, declaration),
    ...table(described.variables, variable),
    ...table(described.lambdas, locals.lambda),
    ...table(described.parameters, locals.parameter),
    ...table(described.typeParameters, locals.typeParameter),
    ...table(described.locals, locals.local),
    ...table(described.loops, locals.loop),
    ...table(described.annotations, calls.annotation),
    ...table(described.calls, calls.call),
    ...table(described.creations, calls.creation),
    ...table(described.members, expressions.memberAccess),
    ...table(described.assignments, expressions.assignment),
    ...table(described.wrappers, expressions.wrapper),
    ...table(described.choices, expressions.choice),
    ...table(described.casts, expressions.cast),
    ...listed(described.rules),
    [described.names ?? "", expressions.bareName],
    [described.returns ?? "", expressions.returning],
    [described.lists ?? "", expressions.listing],
    [described.self ?? "", (walk) => walk.self],
    [described.super ?? "", expressions.superOfSelf],
    [described.scopes ?? "", (walk, node) => walk.inScope(() => walk.visitChildren(node))],
    [described.skipped ?? "", () => UNKNOWN],
    ...Object.entries(described.builtins ?? {}).map(([each, name]): Candidate => [
      each,
      expressions.builtin(name),
    ]),
  ];
  const typeRules: Candidate[] = [
    ...table(described.nestedTypes, types.nestedType),
    ...table(described.genericTypes, types.genericType),
    ...table(described.arrayTypes, types.arrayType),
    ...table(described.sameTypes, types.sameType),
    ...listed(described.types),
    [described.typeNames ?? "", types.typeName],
  ];
  return {
    description: described,
    rules: byNodeType(rules, (walk, node) => walk.visitChildren(node)),
    types: byNodeType(typeRules, (walk, node) => walk.visitChildren(node)),
    names: wordSet(described.names ?? "identifier"),
    spreads: wordSet(described.spreads ?? ""),
    contextual: wordSet([described.contextual, ...Object.keys(described.lambdas ?? {})].join(" ")),
  };
}

function table<Parts>(entries: Table<Parts> | undefined, ruleFor: (parts: Parts) => Rule): Candidate[] {
  return Object.entries(entries ?? {}).flatMap(([nodeTypes, each]) =>
    ([each].flat() as (Parts & Condition)[]).map((parts): Candidate => [nodeTypes, ruleFor(parts), parts]),
  );
}

function byNodeType(candidates: readonly Candidate[], otherwise: Rule): Map<string, Rule> {
  const rules = new Map<string, Rule>();
  for (const [nodeTypes, rule, { when = [], unless } = {}] of candidates.toReversed()) {
    const tests = [when].flat();
    for (const type of wordSet(nodeTypes)) {
      const next = rules.get(type) ?? otherwise;
      const guarded: Rule = (walk, node, use) =>
        (tests.every((test) => walk.pick(node, test)) && !walk.pick(node, unless) ? rule : next)(
          walk,
          node,
          use,
        );
      rules.set(type, tests.length > 0 || unless !== undefined ? guarded : rule);
    }
  }
  return rules;
}

/** For a grammar that rejects some valid code, so that its errors blame no one. */
export function parseWithoutBlame(language: string): Description["parse"] {
  const message = `a mistake, or valid ${language} that Pleat cannot read`;
  return (parse, text) => {
    const tree = parse(text);
    return { ...tree, errors: tree.errors.map(({ start }) => ({ start, message })) };
  };
}
