// Imports as Kotlin and Scala write them: a package, then a declaration, then perhaps its members.
import { type Draft, member, spanOf } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import { IMPORT } from "./rule.ts";
import { firstOf, globalName } from "./terms.ts";
import type { Walk } from "./walk.ts";

export interface DottedImport {
  readonly parts: readonly SyntaxNode[];
  readonly alias?: SyntaxNode | undefined;
  readonly isWildcard?: boolean;
}

/** The package ends before the first capital, or else before the last part. */
export function importDotted(
  walk: Walk,
  statement: SyntaxNode,
  { parts, alias, isWildcard }: DottedImport,
): void {
  const names = parts.map((part) => walk.textOf(part).replaceAll("`", ""));
  const capitalized = names.findIndex((name) => /^\p{Lu}/u.test(name));
  const topAt = capitalized >= 0 ? capitalized : names.length - (isWildcard ? 0 : 1);
  const top = parts[topAt];
  let term: Draft;
  if (top && topAt === 0) term = walk.useName(top, IMPORT);
  else {
    const specifier = names.slice(0, topAt).join(".");
    term = walk.facts.addImport({ ...spanOf(statement), specifier, name: names[topAt] });
    if (top) walk.refer(top, term, IMPORT);
    // What the project lacks is a library's.
    if (top) term = firstOf([term, globalName(names.slice(0, topAt + 1).join("."))]);
  }
  for (const part of parts.slice(topAt + 1)) term = walk.useMember(term, part, IMPORT);
  const imported = term;
  if (!isWildcard) walk.scope.bind(alias ? walk.textOf(alias) : (names.at(-1) ?? ""), { term });
  // `import A._` cannot be where `A` itself is found.
  else walk.scope.fallbacks.push(({ name, at }) => (at > statement.end ? member(imported, name) : undefined));
}

/** The file's own package comes before its wildcard imports. */
export function beginPackagedFile(walk: Walk): void {
  walk.fileScope.fallbacks.push(({ name }) => globalName(name));
}
