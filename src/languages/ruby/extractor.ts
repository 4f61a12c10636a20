import type { SymbolFact } from "../../model/facts.ts";
import type { Extractor } from "../../model/language.ts";
import { loadWalker, parseWithoutBlame } from "../../syntax/walker/extractor.ts";
import type { Grammar, Rules } from "../../syntax/walker/grammar.ts";
import { RULES } from "./rules.ts";
import { RubyWalk } from "./walk.ts";

const RUBY: Grammar = {
  name: "ruby",
  // These rules only ever get a `RubyWalk`.
  rules: RULES as Rules,
  reassignsLocals: true,
  walk: RubyWalk,
  parse: parseWithoutBlame("Ruby"),
};

export async function loadExtractor(): Promise<Extractor> {
  const walker = await loadWalker(RUBY);
  return {
    extract(text, path) {
      const facts = walker.extract(text, path);
      return { ...facts, symbols: facts.symbols.map((symbol) => withoutMagicComments(text, symbol)) };
    },
  };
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
