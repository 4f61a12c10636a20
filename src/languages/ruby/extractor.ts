import type { FileFacts, SymbolFact } from "../facts.ts";
import type { Extractor } from "../language.ts";
import { type SyntaxTree, loadGrammar } from "../shared/tree-sitter.ts";
import type { Grammar, Rules } from "../shared/walker/grammar.ts";
import { RULES } from "./rules.ts";
import { RubyWalk } from "./walk.ts";

// These rules only ever get a `RubyWalk`.
const RUBY: Grammar = { name: "ruby", rules: RULES as Rules, reassignsLocals: true };

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(RUBY.name);
  return { extract: (text, path) => extract(parse(text), text, path) };
}

function extract({ root, comments, errors }: SyntaxTree, text: string, path: string): FileFacts {
  const walk = new RubyWalk(RUBY, text, path);
  for (const comment of comments) walk.facts.comments.push(comment);
  for (const { start } of errors)
    walk.facts.syntaxErrors.push({ start, message: "a mistake, or valid Ruby that Pleat cannot read" });
  walk.visit(root);
  walk.finish();
  const facts = walk.facts.build();
  return { ...facts, symbols: facts.symbols.map((symbol) => withoutMagicComments(text, symbol)) };
}

const MAGIC_COMMENTS =
  /^(?:#.*\b(?:frozen_string_literal|(?:en)?coding|typed|shareable_constant_value):.*\s*)+/;

/** These speak to the interpreter, so they must not go where the first definition's doc comment goes. */
function withoutMagicComments(text: string, symbol: SymbolFact): SymbolFact {
  const { doc } = symbol;
  const skipped = doc && MAGIC_COMMENTS.exec(text.slice(doc.start, doc.end))?.[0].length;
  if (!doc || !skipped) return symbol;
  return {
    ...symbol,
    doc: doc.start + skipped < doc.end ? { ...doc, start: doc.start + skipped } : undefined,
  };
}
