import type { FileFacts } from "../facts.ts";
import type { Extractor } from "../language.ts";
import { type SyntaxTree, loadGrammar } from "../shared/tree-sitter.ts";
import type { Grammar, Rules } from "../shared/walker/grammar.ts";
import { RULES, TYPE_RULES } from "./rules.ts";
import { PhpWalk } from "./walk.ts";

const PHP: Grammar = {
  name: "php",
  // These rules only ever get a `PhpWalk`.
  rules: RULES as Rules,
  types: TYPE_RULES as Rules,
  reassignsLocals: true,
  attributesOf: (node) => node.fields("attributes"),
};

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(PHP.name);
  return { extract: (text, path) => extract(parse(text), text, path) };
}

function extract({ root, comments, errors }: SyntaxTree, text: string, path: string): FileFacts {
  const walk = new PhpWalk(PHP, text, path);
  for (const comment of comments) walk.facts.comments.push(comment);
  for (const { start } of errors)
    walk.facts.syntaxErrors.push({ start, message: "a mistake, or valid PHP that Pleat cannot read" });
  const [only, second] = root.children.filter(({ type }) => type === "namespace_definition");
  const name = second ? undefined : only?.field("name");
  if (name) walk.facts.module.packageName = walk.textOf(name);
  walk.visit(root);
  walk.finish();
  return walk.facts.build();
}
