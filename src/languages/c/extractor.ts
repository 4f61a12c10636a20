import type { FileFacts } from "../../model/facts.ts";
import type { Extractor } from "../../model/language.ts";
import { loadGrammar } from "../../syntax/tree-sitter.ts";
import type { Grammar, Rules } from "../../syntax/walker/grammar.ts";
import { adoptMacros, declareDirectives, referToWords } from "./directives.ts";
import { RULES, TYPE_RULES } from "./rules.ts";
import { type CSyntax, parseC } from "./syntax/parse.ts";
import { CWalk } from "./walk.ts";

// These rules only ever get a `CWalk`.
const C: Grammar = {
  name: "cpp",
  rules: RULES as Rules,
  types: TYPE_RULES as Rules,
  unbound: (walk, name, space) => (walk as CWalk).unbound(name, space),
};

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(C.name);
  return { extract: (text, path) => extract(parseC(parse, text, path), text, path) };
}

function extract(syntax: CSyntax, text: string, path: string): FileFacts {
  const walk = new CWalk(C, text, path, syntax);
  walk.facts.addParsed(syntax);
  const macros = declareDirectives(walk);
  walk.visit(syntax.root);
  adoptMacros(macros, walk.symbols);
  referToWords(walk, syntax.code, ({ shown, text: word }) => shown.length !== word.length);
  referToWords(walk, syntax.leftOut, () => true);
  walk.linkage.addExports();
  walk.finish();
  return walk.facts.build();
}
