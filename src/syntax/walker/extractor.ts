import type { FileFacts } from "../../model/facts.ts";
import type { Extractor } from "../../model/language.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { loadGrammar } from "../tree-sitter.ts";
import { type Grammar, type ParsedFile, READ } from "./grammar.ts";
import { Walk } from "./walk.ts";

export async function loadWalker(grammar: Grammar): Promise<Extractor> {
  const parse = await loadGrammar(grammar.name);
  return {
    extract: (text, path) => extract(grammar, grammar.parse?.(parse, text) ?? parse(text), text, path),
  };
}

function extract(grammar: Grammar, file: ParsedFile, text: string, path: string): FileFacts {
  const walk = new (grammar.walk ?? Walk)(grammar, text, path);
  walk.facts.addParsed({ ...file, comments: file.comments.toSorted((a, b) => a.start - b.start) });
  grammar.begin?.(walk, file.root);
  walk.visit(file.root);
  for (const span of file.unread ?? []) {
    for (const { 0: word, index } of walk.textOf(span).matchAll(/[\p{L}_][\p{L}\p{N}_]*/gu))
      walk.refer({ start: span.start + index, end: span.start + index + word.length }, UNKNOWN, READ);
  }
  walk.finish();
  return walk.facts.build();
}

/** For a grammar that rejects some valid code, so that its errors blame no one. */
export function parseWithoutBlame(language: string): Grammar["parse"] {
  const message = `a mistake, or valid ${language} that Pleat cannot read`;
  return (parse, text) => {
    const tree = parse(text);
    return { ...tree, errors: tree.errors.map(({ start }) => ({ start, message })) };
  };
}
