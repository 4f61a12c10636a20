import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, builtinValue, instance, member, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { Region } from "../../syntax/walker/region.ts";
import { type Rules, type Use, IMPORT, READ } from "../../syntax/walker/rule.ts";
import { addSymbol, setBody } from "../../syntax/walker/symbols.ts";
import { firstOf, typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { GLOBAL_NAMESPACE } from "./index.ts";

const namespaceOfRegion = new WeakMap<Region, string>();

/** `List` and `List<T>` are different types, so a generic one is known as ``List`1``. */
export function withArity(name: string, list: SyntaxNode | undefined): string {
  return list ? `${name}\`${list.children.filter((child) => child.type === ",").length + 1}` : name;
}

export function withoutArity(key: string): string {
  return key.split("`", 1)[0] ?? key;
}

/** The namespaces around the code that is being visited, innermost first. */
export function enclosingNamespaces(walk: Walk): string[] {
  const names: string[] = [];
  for (let region: Region | undefined = walk.scope; region; region = region.outer) {
    const name = namespaceOfRegion.get(region);
    if (name !== undefined) names.push(name);
  }
  return names;
}

/** The identifier of `Name` or `Name<T>`, and the key under which a type of that name is known. */
export function simpleName(walk: Walk, node: SyntaxNode): { identifier: SyntaxNode; key: string } {
  const identifier = node.type === "generic_name" ? (node.firstNamedChild ?? node) : node;
  return { identifier, key: withArity(walk.textOf(identifier), node.childOfType("type_argument_list")) };
}

/** Each namespace that a dotted name may mean here, the likeliest first. */
function namespacesMeant(walk: Walk, written: string): string[] {
  const name = written.replace(/\s/g, "");
  if (name.startsWith(GLOBAL_NAMESPACE)) return [name.slice(GLOBAL_NAMESPACE.length)];
  const outer = enclosingNamespaces(walk);
  // Code in `A.B` that writes `A.C` hardly means `A.B.A.C`.
  const isRooted = name.split(".", 1)[0] === outer.at(-1) || /^System\b/.test(name);
  return isRooted ? [name] : [...outer.map((each) => `${each}.${name}`), name];
}

/** In `A.B`, `A` may be a type or a namespace. */
export function qualifiedType(walk: Walk, node: SyntaxNode, use: Use): Draft {
  const [qualifier, name] = [node.field("qualifier"), node.field("name")];
  if (!name) return UNKNOWN;
  const { identifier, key } = simpleName(walk, name);
  walk.type(name.childOfType("type_argument_list"));
  const written = qualifier ? walk.textOf(qualifier) : "";
  const namespaces = qualifier
    ? written.includes("<")
      ? []
      : namespacesMeant(walk, written)
    : [GLOBAL_NAMESPACE];
  const term = firstOf([
    ...namespaces.map((each) => member(walk.module(each), key)),
    qualifier ? member(typeOf(walk.type(qualifier)), withoutArity(key)) : UNKNOWN,
  ]);
  walk.refer(identifier, term, use);
  return instance(term);
}

/** In the expression `A.B.C`, `A.B` may be a type of the namespace `A`. `plain` is what it is otherwise. */
export function orTypeInNamespace(walk: Walk, node: SyntaxNode, plain: Draft): Draft {
  const [qualifier, name] = [node.field("expression"), node.field("name")];
  const written = qualifier && node.parent?.type === node.type ? walk.textOf(qualifier) : "";
  if (name?.type !== "identifier" || !/^(?!System\b)\p{Lu}[\w.]*$/u.test(written)) return plain;
  const { scope } = walk;
  const query = { name: written.split(".", 1)[0] ?? "", at: node.start, space: "any" } as const;
  const types = namespacesMeant(walk, written).map((each) => member(walk.module(each), walk.textOf(name)));
  return walk.later(() => {
    // What the file itself declares under the first name hides a namespace.
    const { term, isLocal } = walk.lookUp(query, scope);
    if (isLocal || term.op !== "first" || !term.items.some(({ op }) => op === "global")) return plain;
    walk.refer(name, firstOf([...types, builtinValue("something else")]), READ, { tentative: true });
    return firstOf([...types, plain]);
  });
}

function searchNamespace(walk: Walk, module: Draft): void {
  walk.scope.fallbacks.push(({ name, space }) => (space === "value" ? undefined : member(module, name)));
}

/** Opens one region for each part of the name, and gives the whole name. */
function enterNamespace(walk: Walk, node: SyntaxNode): string {
  let [full] = enclosingNamespaces(walk);
  const name = node.field("name");
  for (const part of name ? walk.textOf(name).split(".") : []) {
    full = full === undefined ? part.trim() : `${full}.${part.trim()}`;
    walk.scope = new Region(walk.scope);
    namespaceOfRegion.set(walk.scope, full);
    searchNamespace(walk, walk.module(full));
  }
  return full ?? "";
}

/** A file belongs to the first namespace in which it declares a type. */
function mainNamespace(walk: Walk, node: SyntaxNode, outer?: string): string | undefined {
  for (const child of node.children) {
    const name = child.type.endsWith("namespace_declaration") ? child.field("name") : undefined;
    const full = name && [outer, walk.textOf(name).replace(/\s/g, "")].filter(Boolean).join(".");
    if (child.type === "file_scoped_namespace_declaration") return full;
    const inner = full ? child.field("body") : child.type.startsWith("preproc_") ? child : undefined;
    const found = inner
      ? mainNamespace(walk, inner, full ?? outer)
      : child.type.endsWith("_declaration") && outer;
    if (found) return found;
  }
  return undefined;
}

export function beginFile(walk: Walk, root: SyntaxNode): void {
  walk.facts.module.packageName = mainNamespace(walk, root);
  searchNamespace(walk, walk.module(GLOBAL_NAMESPACE));
}

export const NAMESPACES: Rules = {
  file_scoped_namespace_declaration: (walk, node) => void enterNamespace(walk, node),
  namespace_declaration: (walk, node) =>
    walk.inScope(() => {
      const full = enterNamespace(walk, node);
      const [name, body] = [node.field("name"), node.field("body")];
      // Any other namespace than the file's own is a symbol, which keeps its types apart.
      if (name && !`${walk.facts.module.packageName}.`.startsWith(`${full}.`)) {
        walk.enclosing = addSymbol(walk, "namespace", name, node);
        walk.enclosing.flags = SymbolFlag.exported;
        setBody(walk, walk.enclosing, body);
      }
      walk.visit(body);
    }),
  using_directive(walk, node) {
    const [alias, target] = [node.field("name"), node.namedChildren.at(-1)];
    if (!target) return;
    if (!alias && !node.childOfType("static")) {
      for (const specifier of namespacesMeant(walk, walk.textOf(target)))
        searchNamespace(walk, walk.facts.addImport({ ...spanOf(node), specifier }));
      return;
    }
    const { scope } = walk;
    // A directive does not see the aliases beside it, itself included.
    walk.scope = new Region(scope.outer);
    walk.scope.fallbacks.push(...scope.fallbacks.slice(0, 1));
    const namespace = namespaceOfRegion.get(scope);
    if (namespace !== undefined) namespaceOfRegion.set(walk.scope, namespace);
    const type = typeOf(walk.type(target, IMPORT));
    walk.scope = scope;
    if (alias) scope.bind(walk.textOf(alias), { term: type, space: "type" });
    else scope.lastResorts.push(({ name }) => member(type, withoutArity(name)));
  },
};
