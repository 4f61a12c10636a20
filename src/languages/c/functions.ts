import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, declared, instance, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { CONSTRUCTOR } from "../../syntax/walker/calls.ts";
import { TYPE, WRITE } from "../../syntax/walker/rule.ts";
import { globalName } from "../../syntax/walker/terms.ts";
import { type Declarator, addSymbol, bareName, hasWord, readDeclarator, setBody } from "./declarators.ts";
import { methodKey } from "./linkage.ts";
import { TITLED_TEST } from "./syntax/disguises.ts";
import { endOfInvocation } from "./syntax/tokens.ts";
import type { CWalk } from "./walk.ts";

export function defineFunction(walk: CWalk, node: SyntaxNode): void {
  const parts = readDeclarator(node.field("declarator"));
  const { name, qualifiers } = parts;
  const isMacroBlock = name?.type === "identifier" && !node.field("type") && qualifiers.length === 0;
  if (isMacroBlock && walk.textOf(name) !== walk.enclosing?.name && defineByMacro(walk, node, name)) return;
  if (!name || !parts.signature || walk.isInRoutine) return walk.inScope(() => walk.visitChildren(node));
  declareFunction(walk, node, parts, name, () => walk.type(node.field("type")));
}

/** A prototype or a definition. */
export function declareFunction(
  walk: CWalk,
  node: SyntaxNode,
  parts: Declarator,
  name: SyntaxNode,
  type: () => Draft,
): SymbolDraft {
  const { signature, qualifiers } = parts;
  const isFriend = [node.parent, node.parent?.parent].some((each) => each?.type === "friend_declaration");
  const { ownType } = walk;
  const owners = qualifiers.map((qualifier) => walk.textOf(bareName(qualifier)));
  const written = walk.textOf({
    start: name.start,
    end: name.type === "operator_cast" ? (signature?.start ?? name.end) : name.end,
  });
  const isConstructor = !node.field("type") && written === (owners.at(-1) ?? ownType?.name);
  const title = isConstructor
    ? CONSTRUCTOR
    : written
        .replace(/\s+/g, " ")
        .replace(/\B | \B/g, "")
        .trim();
  const isMethod = !isFriend && (owners.length > 0 || ownType !== undefined);
  const symbol = addSymbol(walk, isMethod ? "method" : "function", name, node, title);
  const body = node.field("body") ?? node.childOfType("try_statement");
  const initializers = node.childOfType("field_initializer_list");
  const isStatic = hasWord(walk, node, "static");
  if (body) setBody(walk, symbol, body, initializers);
  else symbol.flags |= SymbolFlag.declaration;
  if (isConstructor) symbol.flags |= SymbolFlag.constructor;
  if (owners.length > 0) symbol.owner = owners.join(".");
  if (!ownType || !isMethod)
    publishFunction(walk, symbol, [...owners, title].join("::"), signature, isStatic);
  else if (walk.addMember(ownType, symbol) > 1) walk.linkage.addOverloads(methodKey(title));

  const returned = type();
  walk.inScope(() => {
    walk.enclosing = symbol;
    enterOwner(walk, qualifiers);
    walk.inScope((region) => {
      symbol.parameterLists = [(region.parameters = [])];
      declareParameters(walk, signature?.field("parameters"), body !== undefined);
      const trailing = signature?.childOfType("trailing_return_type");
      symbol.returns = parts.wrap(trailing ? walk.type(trailing.firstNamedChild) : returned);
      if (name.type === "operator_cast") symbol.returns = walk.type(name.field("type"));
      for (const other of parts.others) walk.visit(other);
      walk.visit(initializers);
      walk.visit(body);
    });
  });
  return symbol;
}

function publishFunction(
  walk: CWalk,
  symbol: SymbolDraft,
  key: string,
  signature: SyntaxNode | undefined,
  isStatic: boolean,
): void {
  const { isPlainC } = walk.syntax;
  const isExported = walk.export(key, symbol, isStatic);
  if (isExported) symbol.flags |= SymbolFlag.exported;
  const types = (signature?.field("parameters")?.namedChildren ?? []).map((parameter) => {
    const declarator = parameter.field("declarator");
    const end =
      readDeclarator(declarator).name?.start ?? (declarator ?? parameter.field("type") ?? parameter).end;
    return walk.textOf({ start: parameter.start, end }).replace(/\s+/g, "");
  });
  if (!isPlainC) walk.linkage.addSignature(walk.prefix + key, types.join().replace(/^void$/, ""));
  // An exported function is found through the shared scope, with its prototypes and overloads.
  if (symbol.owner !== undefined || (isExported && !(isPlainC && symbol.body))) return;
  const full = walk.prefix + key;
  const term = walk.later(() => (walk.linkage.hasOverloads(full) ? UNKNOWN : declared(symbol)));
  walk.declaringScope.bind(key, { term, space: "value" });
}

/** In `void a::B::f()`, names are looked up in `a::B` first. */
export function enterOwner(walk: CWalk, qualifiers: readonly SyntaxNode[]): void {
  let owner: Draft | undefined;
  for (const qualifier of qualifiers) {
    const name = bareName(qualifier);
    const found: Draft = owner ? walk.useQualified(owner, name, TYPE, "") : walk.useName(name, TYPE, "type");
    walk.inherit(found, walk.textOf(name));
    owner = found;
  }
  if (owner) walk.scope.self = instance(owner);
}

export function declareParameters(walk: CWalk, list: SyntaxNode | undefined, isDefinition = false): void {
  for (const node of list?.children ?? []) {
    if (node.type === "...") walk.scope.parameters?.push({ name: "", passed: "rest" });
    if (!node.isNamed) continue;
    const [type, value] = [node.field("type"), node.field("default_value")];
    const { name, others, wrap } = readDeclarator(node.field("declarator"));
    if (walk.textOf(node) === "void") continue;
    // A K&R list has names alone, which the grammar takes for types.
    const isOldStyle = isDefinition && walk.syntax.isPlainC && !name && type?.type === "type_identifier";
    const local = isOldStyle ? type : name;
    const holds = isOldStyle ? UNKNOWN : wrap(walk.type(type));
    if (local) walk.bindLocal(local, holds);
    const next = walk.syntax.code[walk.tokenIndexAt(value?.start ?? 0)];
    if (value)
      walk.facts.defaultValues.push({
        ...spanOf(value),
        end: Math.max(value.end, walk.syntax.code[next?.partner ?? -1]?.end ?? 0),
      });
    for (const other of [...others, value]) walk.visit(other);
    const passed = node.type.startsWith("variadic") ? "rest" : "position";
    walk.scope.parameters?.push({ name: local ? walk.textOf(local) : "", passed, optional: value && true });
  }
}

export function initializeMember(walk: CWalk, node: SyntaxNode): void {
  const [name, ...rest] = node.namedChildren;
  if (name?.type === "field_identifier") {
    // The parameter of the same name is not meant, but a base may be.
    const { scope } = walk;
    walk.scope = scope.outer ?? scope;
    walk.useName(name, WRITE);
    walk.scope = scope;
  } else walk.visit(name, TYPE);
  for (const part of rest) walk.visit(part);
}

/** A block after a macro, as with `TEST(Suite, Name) { }`. Gives false for a function without a type. */
function defineByMacro(walk: CWalk, node: SyntaxNode, macro: SyntaxNode): boolean {
  const word = walk.textOf(macro);
  const { code } = walk.syntax;
  const index = walk.tokenIndexAt(macro.start);
  const given = code.slice(index + 2, endOfInvocation(code, index));
  const words = given.filter(({ kind }) => kind === "word");
  const quoted = TITLED_TEST.test(word) ? given.find(({ kind }) => kind === "string") : undefined;
  const isTest = quoted !== undefined || (/TEST/.test(word) && words.length > 0);
  const body = node.field("body");
  if (!body || !/^[A-Z][A-Z\d_]+$/.test(word) || (walk.isInRoutine && !quoted)) return false;

  // gtest names the suite first, and Boost.Test the case.
  const suite = !quoted && words.length === 2 && !word.startsWith("BOOST") ? words[0] : undefined;
  const name = quoted ?? (isTest ? words[suite ? 1 : 0] : undefined) ?? macro;
  const invocation = `${word}(${given
    .map(({ text }) => text)
    .join(" ")
    .replaceAll(" ,", ",")})`;
  const title = quoted ? quoted.text.slice(1, -1).trim() || word : isTest ? undefined : invocation;
  const symbol = addSymbol(
    walk,
    isTest ? "test" : "function",
    quoted ? { ...quoted, start: quoted.start + 1 } : name,
    node,
    title,
  );
  setBody(walk, symbol, body);
  symbol.owner = isTest ? suite?.text : undefined;
  walk.refer(macro, globalName(word), { kind: "call" });
  const fixture =
    suite && /_[FP]$|^TYPED_TEST$/.test(word) ? instance(walk.useName(suite, TYPE, "type")) : undefined;
  walk.inScope((region) => {
    walk.enclosing = symbol;
    if (fixture) {
      region.self = fixture;
      walk.inherit(fixture, "");
    }
    walk.inScope((inner) => {
      inner.parameters = [];
      walk.visit(body);
    });
  });
  return true;
}
