import { getOrCreate } from "../../base/collections.ts";
import { type SymbolKind, SymbolFlag, hasFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, declared, instance, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { callWith, referToConstructor } from "../../syntax/walker/calls.ts";
import { Region } from "../../syntax/walker/region.ts";
import { EXTENDS, IMPORT, READ } from "../../syntax/walker/rule.ts";
import { typeOf } from "../../syntax/walker/terms.ts";
import { type Declarator, addSymbol, bareName, hasWord, readDeclarator, setBody } from "./declarators.ts";
import { declareFunction, enterOwner } from "./functions.ts";
import { methodKey } from "./linkage.ts";
import { isHeader } from "./paths.ts";
import { type CWalk, tagKey } from "./walk.ts";

/** Makes a type, variable or constant known: in its region, to its type, and to other files. */
function publish(walk: CWalk, symbol: SymbolDraft, keys: readonly string[], isInternal: boolean): void {
  const space = /^(?:field|variable|constant)$/.test(symbol.kind) ? "value" : "any";
  // C has no scope in a struct.
  const isMember = walk.ownType && (!walk.syntax.isPlainC || symbol.kind === "field");
  const region = walk.ownType && !isMember ? walk.fileScope : walk.declaringScope;
  if (walk.ownType) walk.addMember(walk.ownType, symbol);
  for (const key of keys) {
    if (!isMember && !walk.isInRoutine && walk.export(key, symbol, isInternal))
      symbol.flags |= SymbolFlag.exported;
    if (!isMember || !walk.syntax.isPlainC) region.bind(key, { term: declared(symbol), space });
  }
}

/** Variables, fields, prototypes and typedefs: a type, then any number of declarators. */
export function declareAll(walk: CWalk, node: SyntaxNode): void {
  const typeNode = node.field("type");
  const declarators = node.fields("declarator");
  const isTypedef = node.type === "type_definition";
  const body = typeNode?.type.endsWith("_specifier") ? typeNode.field("body") : undefined;
  const tag = typeNode?.field("name");
  // `typedef struct a { } a;` and `typedef struct { } a;` are one type.
  const alias =
    isTypedef && body
      ? declarators.find(
          (each) => each.type === "type_identifier" && (!tag || walk.textOf(tag) === walk.textOf(each)),
        )
      : undefined;
  const isUnnamed = body !== undefined && !tag && !alias;
  const type = typeNode && body && !isUnnamed ? defineType(walk, typeNode, node, alias) : undefined;
  let holds: Draft | undefined = type && instance(declared(type));
  const typeValue = (): Draft => (holds ??= isUnnamed ? UNKNOWN : walk.type(typeNode));
  const symbols = declarators
    .filter((declarator) => declarator !== alias)
    .flatMap((declarator) => {
      const symbol = declareOne(walk, node, declarator, typeValue);
      if (symbol && (declarator !== declarators[0] || body)) {
        const typeEnd = tag && body ? tag.end : (body?.start ?? typeNode?.end);
        symbol.headerPrefix = walk.facts.text
          .slice(symbol.start, typeEnd)
          .replace(/\/\*[^]*?\*\/|\/\/.*|\s+/g, " ");
        symbol.header = { start: declarator.start, end: Math.min(declarator.end, symbol.header.end) };
      }
      return symbol ?? [];
    });
  if (declarators.length === 0) typeValue();
  if (typeNode && isUnnamed) visitUnnamedBody(walk, typeNode, symbols.at(-1));
  const sharing = type ? [type, ...symbols] : symbols;
  if (sharing.length > 1) for (const symbol of sharing) symbol.flags |= SymbolFlag.sharesStatement;
}

function declareOne(
  walk: CWalk,
  node: SyntaxNode,
  declarator: SyntaxNode,
  type: () => Draft,
): SymbolDraft | undefined {
  const parts = readDeclarator(declarator);
  const { name, signature, qualifiers } = parts;
  const isTypedef = node.type === "type_definition";
  const following = node.children[node.children.indexOf(declarator) + 2];
  const value =
    parts.value ??
    (/^(?:default_)?value$/.test(following?.fieldName ?? "") ? following : undefined) ??
    (node.fields("declarator").length === 1
      ? (node.field("default_value") ?? node.field("value"))
      : undefined);
  if (!name || name.start === name.end) return undefined;
  if (walk.isInRoutine && !isTypedef) {
    declareLocal(walk, node, { ...parts, value }, type());
    return undefined;
  }
  if (signature && !isTypedef) return declareFunction(walk, node, parts, name, type);

  const isConstant =
    hasWord(walk, node, "constexpr") ||
    (hasWord(walk, node, "const") &&
      !walk.textOf({ start: declarator.start, end: name.start }).includes("*"));
  const kind: SymbolKind = isTypedef
    ? "type"
    : walk.ownType || qualifiers.length > 0
      ? "field"
      : isConstant
        ? "constant"
        : "variable";
  const symbol = addSymbol(walk, kind, name, node);
  if (value) setBody(walk, symbol, value);
  const isExtern = !value && hasWord(walk, node, "extern");
  if (isExtern) symbol.flags |= SymbolFlag.declaration;
  if (qualifiers.length > 0) symbol.owner = qualifiers.map((each) => walk.textOf(bareName(each))).join(".");
  else if (!isExtern) publish(walk, symbol, [symbol.name], isTypedef || hasWord(walk, node, "static"));
  else if (walk.export(symbol.name, symbol)) symbol.flags |= SymbolFlag.exported;
  const stated = type();
  walk.inScope(() => {
    enterOwner(walk, qualifiers);
    for (const other of [...parts.others, signature?.field("parameters")]) walk.visit(other);
    const given = walk.visit(value);
    const isInferred = node.field("type")?.type === "placeholder_type_specifier";
    symbol.holds = isInferred ? given : signature ? { op: "callable", of: stated } : parts.wrap(stated);
  });
  return symbol;
}

export function declareLocal(
  walk: CWalk,
  node: SyntaxNode,
  parts: Declarator,
  stated: Draft,
  given?: Draft,
): void {
  const { name, signature, value } = parts;
  const type = node.field("type");
  for (const other of parts.others) walk.visit(other);
  // The grammar reads `Lock lock(mutex);` as a prototype.
  const listed = signature?.field("parameters")?.namedChildren ?? [];
  if (signature && (walk.syntax.isPlainC || listed.length === 0 || hasWord(walk, node, "extern"))) return;
  const useAsValue = (part: SyntaxNode): void => {
    if (part.type.endsWith("identifier") && part.children.length === 0) walk.useName(part, READ);
    else if (part.type === "qualified_identifier") walk.visit(part);
    else part.children.forEach(useAsValue);
  };
  listed.forEach(useAsValue);
  const isConstructed = signature !== undefined || value?.type === "argument_list";
  const typeName = readDeclarator(type).name;
  if (isConstructed && typeName) {
    const use = signature
      ? { kind: "call" as const, arguments: { positional: listed.length } }
      : callWith(walk, value?.namedChildren);
    referToConstructor(walk, typeName, stated, use);
  }
  const initial = given ?? (isConstructed ? UNKNOWN : walk.visit(value));
  if (name?.type === "structured_binding_declarator")
    for (const each of name.namedChildren) walk.bindLocal(each, UNKNOWN);
  else if (name)
    walk.bindLocal(name, type?.type === "placeholder_type_specifier" ? initial : parts.wrap(stated));
}

/** A class, struct, union or enum with a body. `alias` is the name that a typedef gives it. */
export function defineType(
  walk: CWalk,
  node: SyntaxNode,
  statement = node,
  alias?: SyntaxNode,
): SymbolDraft | undefined {
  const { name: tag, qualifiers, others } = readDeclarator(node.field("name"));
  const [name, body] = [tag ?? alias, node.field("body")];
  if (!name || !body || name.start === name.end) {
    visitUnnamedBody(walk, node);
    return undefined;
  }
  const kind = node.type === "class_specifier" ? "class" : node.type === "enum_specifier" ? "enum" : "struct";
  const symbol = addSymbol(walk, kind, name, statement);
  setBody(walk, symbol, body);
  if (!tag) {
    symbol.headerPrefix = `typedef ${walk.textOf(node.children[0] ?? node)}`;
    symbol.header = spanOf(name);
  }
  const owners = qualifiers.map((each) => walk.textOf(bareName(each)));
  if (owners.length > 0) symbol.owner = owners.join(".");
  const keys = walk.syntax.isPlainC
    ? [...(tag ? [tagKey(symbol.name)] : []), ...(alias ? [symbol.name] : [])]
    : [[...owners, symbol.name].join("::")];
  // A header may declare a struct that a source file defines.
  publish(walk, symbol, keys, !tag);
  for (const other of others) walk.visit(other);
  const bases = node
    .childOfType("base_class_clause")
    ?.namedChildren.filter((base) => base.type !== "access_specifier");
  symbol.bases = bases?.map((base) => typeOf(walk.type(base, EXTENDS)));
  if (kind === "enum") declareEnumerators(walk, node, symbol);
  else
    walk.inScope(() => {
      enterOwner(walk, qualifiers);
      visitMembers(walk, node, symbol);
    });
  return symbol;
}

function visitMembers(walk: CWalk, node: SyntaxNode, symbol: SymbolDraft): void {
  const { isPrivate } = walk;
  walk.inScope((region) => {
    walk.enclosing = symbol;
    walk.isPrivate = node.type === "class_specifier";
    const self = instance(declared(symbol));
    region.self = self;
    if (!walk.syntax.isPlainC) walk.inherit(self, symbol.name);
    walk.visitChildren(node.field("body"));
  });
  walk.isPrivate = isPrivate;
}

/** The members of a type without a name belong to the variable that has it, or else to the type around it. */
function visitUnnamedBody(walk: CWalk, node: SyntaxNode, holder?: SymbolDraft): void {
  if (node.type === "enum_specifier") declareEnumerators(walk, node, holder ?? walk.enclosing);
  else if (holder) visitMembers(walk, node, holder);
  else if (walk.ownType) walk.visitChildren(node.field("body"));
  else
    walk.inScope((region) => {
      region.parameters = [];
      walk.visitChildren(node.field("body"));
    });
}

function declareEnumerators(walk: CWalk, node: SyntaxNode, parent: SymbolDraft | undefined): void {
  const isScoped = hasWord(walk, node, "class") || hasWord(walk, node, "struct");
  for (const entry of node.field("body")?.namedChildren ?? []) {
    const [name, value] = [entry.field("name"), entry.field("value")];
    if (!name) continue;
    const symbol = addSymbol(walk, "constant", name, entry);
    symbol.parent = parent;
    if (value) setBody(walk, symbol, value);
    if (!isScoped) publish(walk, symbol, [symbol.name], true);
    else if (parent && hasFlag(parent, "exported")) symbol.flags |= SymbolFlag.exported;
    walk.visit(value);
  }
}

/** `using Name = Type;`, a concept, or another name for a namespace. */
export function defineAlias(walk: CWalk, node: SyntaxNode): void {
  const [name, value] = [node.field("name"), node.namedChildren.at(-1)];
  if (!name || !value || value === name) return;
  const symbol = addSymbol(walk, node.type === "concept_definition" ? "interface" : "type", name, node);
  symbol.body = spanOf(value);
  publish(walk, symbol, [symbol.name], true);
  if (node.type === "alias_declaration") symbol.holds = walk.type(value);
  else walk.visit(value);
}

export function defineNamespace(walk: CWalk, node: SyntaxNode): void {
  const { prefix, isInUnnamedNamespace } = walk;
  const body = node.field("body");
  const leaves = (part: SyntaxNode): SyntaxNode[] =>
    part.children.length > 0 ? part.namedChildren.flatMap(leaves) : [part];
  // What an inline namespace declares is found in the one around it.
  const names = hasWord(walk, node, "inline") ? [] : node.fields("name").flatMap(leaves);
  walk.isInUnnamedNamespace ||= !node.field("name");
  walk.inScope((region) => {
    walk.scope = region.outer ?? region;
    for (const name of names) {
      const symbol = addSymbol(walk, "namespace", name, node);
      if (body) setBody(walk, symbol, body);
      symbol.flags |= SymbolFlag.exported | (names.length > 1 ? SymbolFlag.sharesStatement : 0);
      walk.facts.addExport(walk.prefix + symbol.name, declared(symbol));
      const inner = (walk.prefix += `${symbol.name}::`);
      walk.enclosing = symbol;
      walk.scope = getOrCreate(walk.namespaceRegions, inner, () => {
        const opened = new Region(walk.scope);
        opened.fallbacks.push(...walk.exportedUnder(inner));
        return opened;
      });
    }
    walk.visitChildren(body);
  });
  Object.assign(walk, { prefix, isInUnnamedNamespace });
}

export function useDeclaration(walk: CWalk, node: SyntaxNode): void {
  const path = node.namedChildren.at(-1);
  const term = walk.visit(path, IMPORT);
  const { name, qualifiers } = readDeclarator(path);
  // It adds a base's overloads to the class's own.
  if (name && walk.ownType) walk.linkage.addOverloads(methodKey(walk.textOf(name)));
  if (!name || walk.ownType) return;
  if (hasWord(walk, node, "namespace") || hasWord(walk, node, "enum")) {
    const written = [...qualifiers, name].map((part) => `${walk.textOf(part)}::`).join("");
    for (const full of new Set([walk.prefix + written, written]))
      walk.scope.lastResorts.push(...walk.exportedUnder(full));
    return;
  }
  walk.scope.bind(walk.textOf(name), { term });
  if (!walk.isInRoutine && isHeader(walk.path))
    walk.facts.addExport(walk.prefix + walk.textOf(name), UNKNOWN);
}
