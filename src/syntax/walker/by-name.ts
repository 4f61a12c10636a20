// For languages whose imports are not followed, where a name from another file is known by its spelling alone.
import { UNKNOWN } from "../../model/terms.ts";
import { SyntaxNode } from "../syntax-node.ts";
import type { Rule } from "./rule.ts";
import { type Selector, select } from "./selectors.ts";

/** The name is a possible use of every symbol that has it, as the `f` of `module:f` is. */
export function anySymbol(name: Selector = "."): Rule {
  return (walk, node, use) => {
    const word = walk.pick(node, name);
    walk.visitAround(node, [word]);
    if (word && word.start < word.end) walk.refer(word, UNKNOWN, use);
  };
}

/** Picks what a pattern matches in one token, as the last part of `A::B` is. */
export function partOf(token: Selector, pattern: RegExp): Selector {
  return (node, text) => {
    const whole = select(node, token, text);
    const match = whole && pattern.exec(text.slice(whole.start, whole.end));
    if (!whole || !match) return undefined;
    const start = whole.start + match.index;
    return new SyntaxNode("part", undefined, true, start, start + match[0].length, whole);
  };
}

/** Picks the siblings directly before a node, as far back as `each` picks something in them. */
export function preceding(each: Selector): Selector {
  return (node, text) => {
    const found: SyntaxNode[] = [];
    for (let at = node.sibling(-1); at && select(at, each, text); at = at.sibling(-1)) found.unshift(at);
    return found;
  };
}

/** A bare name in a language that ignores case. Its symbols must be bound under `lowerCase`. */
export const inAnyCase: Rule = (walk, node, use) =>
  walk.useName(node, use, "any", { name: lowerCase(walk.textOf(node)) });

export function lowerCase(name: string): string {
  return name.toLowerCase();
}
