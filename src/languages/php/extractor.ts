import type { Extractor } from "../../model/language.ts";
import { loadWalker, parseWithoutBlame } from "../../syntax/walker/extractor.ts";
import type { Grammar, Rules } from "../../syntax/walker/grammar.ts";
import { RULES, TYPE_RULES } from "./rules.ts";
import { PhpWalk } from "./walk.ts";

const PHP: Grammar = {
  name: "php",
  // These rules only ever get a `PhpWalk`.
  rules: RULES as Rules,
  types: TYPE_RULES as Rules,
  reassignsLocals: true,
  walk: PhpWalk,
  parse: parseWithoutBlame("PHP"),
  attributesOf: (node) => node.fields("attributes"),
  begin(walk, root) {
    const [only, second] = root.children.filter(({ type }) => type === "namespace_definition");
    const name = second ? undefined : only?.field("name");
    if (name) walk.facts.module.packageName = walk.textOf(name);
  },
};

export function loadExtractor(): Promise<Extractor> {
  return loadWalker(PHP);
}
