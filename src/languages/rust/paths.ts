import { type Draft, type Space, type SymbolDraft, declared, member, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { IMPORT, READ, type Rule, TYPE, type Use } from "../../syntax/walker/rule.ts";
import { firstOf, globalName, typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { inlineRegions, memberOfAncestor, publicImports, searchGlob } from "./visibility.ts";

const KEYWORDS = new Set(["crate", "self", "super"]);

/** The modules of this file that the code being visited is in, outermost first. */
export function inlineModules(walk: Walk): SymbolDraft[] {
  const modules: SymbolDraft[] = [];
  for (let symbol = walk.enclosing; symbol; symbol = symbol.parent)
    if (symbol.kind === "namespace") modules.unshift(symbol);
  return modules;
}

/** The module that `crate`, `self` or a row of `super`s means here. */
export function keywordModule(walk: Walk, keywords: readonly string[]): Draft {
  if (keywords[0] === "crate") return walk.module("crate");
  const modules = inlineModules(walk);
  const depth = modules.length - keywords.filter((keyword) => keyword === "super").length;
  const inline = modules[depth - 1];
  return inline
    ? declared(inline)
    : walk.module(depth === 0 ? "self" : Array(-depth).fill("super").join("::"));
}

/** The parts of `a::b::<T>::c`, without type arguments, which are visited. */
function segmentsOf(walk: Walk, node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node) return [];
  if (node.type.startsWith("scoped_"))
    return [...segmentsOf(walk, node.field("path")), ...node.fields("name")];
  if (!node.type.startsWith("generic_type")) return [node];
  walk.type(node.field("type_arguments"));
  return segmentsOf(walk, node.field("type"));
}

/** What a path stands for. Its last part is used as `use` says, and looked up in `space` if it is the only one. */
export function visitPath(walk: Walk, node: SyntaxNode, use: Use, space: Space): Draft {
  if (!walk.facts.text.startsWith("!(", node.end))
    return followSegments(walk, segmentsOf(walk, node), use, space);
  // A macro that `parseRust` has passed off as a pattern or a type.
  useMacro(walk, node);
  return UNKNOWN;
}

function followSegments(walk: Walk, segments: readonly SyntaxNode[], use: Use, space: Space): Draft {
  const names = segments.map((segment) => walk.textOf(segment));
  const keywords = names.findLastIndex((name) => KEYWORDS.has(name)) + 1;
  let term = keywords > 0 ? keywordModule(walk, names.slice(0, keywords)) : undefined;
  for (const [index, segment] of segments.entries()) {
    if (index < keywords) continue;
    const isLast = index === segments.length - 1;
    const own = isLast || use.kind === "import" ? use : /^\p{Lu}/u.test(names[index] ?? "") ? TYPE : READ;
    if (!term) term = firstSegment(walk, segment, own, isLast ? space : "type");
    else if (index === keywords) {
      const name = names[index] ?? "";
      // An ancestor inside this file shows its imports too, which are not among its members.
      const region = term.op === "declared" ? inlineRegions.get(term.symbol) : undefined;
      const imported = region?.own(name)?.find((each) => each.term.op !== "declared")?.term;
      walk.refer(segment, (term = imported ?? memberOfAncestor(term, name)), own);
    } else if (
      own.kind === "call" &&
      /^\p{Lu}.*::\p{Ll}|^[iuf]\d|^str::/u.test(names.slice(index - 1, index + 1).join("::"))
    )
      term = walk.useMember(term, segment, own);
    // Only a type's functions can have namesakes, or come from a trait.
    else walk.refer(segment, (term = member(term, names[index] ?? "")), own);
  }
  return term ?? UNKNOWN;
}

function firstSegment(walk: Walk, segment: SyntaxNode, use: Use, space: Space): Draft {
  if (walk.textOf(segment) === "Self") return typeOf(walk.self);
  // No module of the project's can hide `::std`.
  if (/^::(?:std|core|alloc)$/.test(walk.textOf({ start: segment.start - 2, end: segment.end })))
    return globalName(walk.textOf(segment));
  if (segment.type.endsWith("identifier") || segment.type === "primitive_type")
    return walk.useName(segment, use, space);
  const inner = segment.type === "bracketed_type" ? segment.firstNamedChild : segment;
  if (inner?.type !== "qualified_type") return typeOf(walk.type(inner));
  // `<T as Trait>::f` names the trait's function.
  walk.type(inner.field("type"));
  return typeOf(walk.type(inner.field("alias")));
}

/** A path that starts with a name which nothing binds starts with a crate. */
export function unbound(walk: Walk, name: string, space: Space): Draft {
  const isCrate =
    space === "type" &&
    /^\p{Ll}/u.test(name) &&
    !/^(?:std|core|alloc|[iuf](?:\d+|size)|str|char|bool)$/.test(name);
  return isCrate ? walk.module(name) : globalName(name);
}

export function bindImport(walk: Walk, statement: SyntaxNode, name: string, term: Draft, space: Space): void {
  const binding = { term, space };
  walk.scope.bind(name, binding);
  if (statement.childOfType("visibility_modifier")) publicImports.add(binding);
  // A child module sees its parent's imports, public or not.
  if (walk.scope === walk.fileScope) walk.facts.addExport(name, term);
  const module = moduleThatPassesOn(walk, statement);
  if (!module) return;
  const { names, items } = module.holds?.op === "object" ? module.holds : { names: [], items: [] };
  module.holds = { op: "object", names: [...names, name], items: [...items, term] };
}

/** The module inside this file of which the statement is a public item. */
function moduleThatPassesOn({ enclosing, scope }: Walk, statement: SyntaxNode): SymbolDraft | undefined {
  const isItem = enclosing !== undefined && inlineRegions.get(enclosing) === scope;
  return isItem && statement.childOfType("visibility_modifier") ? enclosing : undefined;
}

export const useDeclaration: Rule = (walk, statement) => {
  const visitTree = (node: SyntaxNode, prefix: readonly SyntaxNode[], outer: Draft | undefined): void => {
    if (node.type === "use_list") {
      for (const child of node.namedChildren) visitTree(child, prefix, outer);
      return;
    }
    const isWrapper = ["scoped_use_list", "use_as_clause", "use_wildcard"].includes(node.type);
    const written =
      node.type === "use_wildcard" ? node.firstNamedChild : isWrapper ? node.field("path") : node;
    const own = written?.type === "self" && outer ? [] : segmentsOf(walk, written);
    const segments = [...prefix, ...own];
    const names = segments.map((segment) => walk.textOf(segment));
    const isKeywords = names.every((name) => KEYWORDS.has(name));
    const term =
      outer && !isKeywords && !own.some((segment) => segment.type === "super")
        ? own.reduce((of, segment) => walk.useMember(of, segment, IMPORT), outer)
        : followSegments(walk, segments, IMPORT, "type");
    const list = node.field("list");
    if (list) return visitTree(list, segments, isKeywords ? undefined : term);

    const isWildcard = node.type === "use_wildcard";
    recordImport(walk, statement, names, isWildcard);
    if (isWildcard) searchGlob(walk, term, names, isKeywords);
    const opened = isWildcard ? moduleThatPassesOn(walk, statement) : undefined;
    if (opened) opened.flags |= SymbolFlag.dynamic;
    const name = walk.textOf(node.field("alias") ?? segments.at(-1) ?? node);
    // `use a;` binds nothing new, and in `use a::a;` the first `a` must not mean the second.
    if (!isWildcard && (name !== names[0] || names.length > 1))
      bindImport(walk, statement, name, term, name === names[0] ? "value" : "any");
  };
  const argument = statement.field("argument");
  if (argument) visitTree(argument, [], undefined);
};

/** Names are found by following terms. This fact says which file is depended on, and passes a glob on. */
function recordImport(
  walk: Walk,
  statement: SyntaxNode,
  names: readonly string[],
  isWildcard: boolean,
): void {
  const first = names[0] ?? "";
  const isOwn = walk.fileScope.own(first) !== undefined || isDeclaredBeside(walk, statement, first);
  const path = [...(isOwn ? ["self"] : []), ...names];
  const hasName = path.length > 1 && !KEYWORDS.has(path.at(-1) ?? "");
  const isAtTop = walk.scope === walk.fileScope;
  if (!isAtTop && inlineModules(walk).length > 0 && (first === "self" || first === "super")) return;
  walk.facts.addImport({
    ...spanOf(statement),
    specifier: (hasName ? path.slice(0, -1) : path).join("::"),
    name: hasName ? path.at(-1) : undefined,
    wildcard: isWildcard && isAtTop ? "export" : undefined,
  });
}

const namesDeclared = new WeakMap<SyntaxNode, Set<string>>();

/** Whether a type or module of this name is declared before or after the node, in the same block. */
export function isDeclaredBeside(walk: Walk, node: SyntaxNode, name: string): boolean {
  const container = node.parent ?? node;
  let names = namesDeclared.get(container);
  if (!names) {
    const items = container.children.filter(({ type }) =>
      /^(?:struct|enum|union|type|trait|mod)_item$/.test(type),
    );
    names = new Set(items.map((item) => walk.textOf(item.field("name") ?? item)));
    namesDeclared.set(container, names);
  }
  return names.has(name);
}

/** A macro that is not in sight may still be the project's: `#[macro_use]` needs no import. */
export function useMacro(walk: Walk, name: SyntaxNode): void {
  const { scope } = walk;
  const key = `${walk.textOf(name)}!`;
  const term = walk.later(() => {
    const [binding] = [scope, walk.fileScope].flatMap((region) => region.own(key) ?? []);
    return firstOf(binding ? [binding.term] : []);
  });
  walk.refer(name, term, { kind: "call" });
}
