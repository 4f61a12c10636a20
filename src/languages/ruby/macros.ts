// Calls that declare something: attributes, mixins, visibility, imports and test cases.
import type { Span } from "../../base/positions.ts";
import { wordSet } from "../../base/text.ts";
import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { declared, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { EXTENDS, READ } from "../../syntax/walker/rule.ts";
import { setBody } from "../../syntax/walker/symbols.ts";
import { addStatement, closerOf, declareMember, declareParameters, setBlockBody } from "./definitions.ts";
import { type RubyWalk, memberKey } from "./walk.ts";

const TESTS =
  /^(?:[fx]?(?:describe|context|it|specify|example|scenario|feature)|test|should|shared_(?:examples(?:_for)?|context))$/;
const VISIBILITIES = wordSet("public private protected module_function");

/** Gives false where the call is an ordinary one. */
export function visitMacro(walk: RubyWalk, node: SyntaxNode, word: string): boolean {
  const receiver = node.field("receiver");
  const given = node.field("arguments")?.namedChildren ?? [];
  if (TESTS.test(word) && (!receiver || walk.textOf(receiver) === "RSpec"))
    return defineTest(walk, node, given);
  if (receiver) return false;
  if (word === "require" || word === "require_relative") return declareImport(walk, node, word, given[0]);
  const { opening, side, method } = walk.place;
  if (!opening || side !== "class" || method) return false;
  if (/^attr_(?:reader|writer|accessor)$/.test(word)) defineAttributes(walk, node, word, given);
  else if (word === "include" || word === "prepend") {
    // The last mixin is searched first, and the superclass after them all.
    opening.symbol.bases?.unshift(
      ...given.map((mixin) => walk.visit(mixin, EXTENDS)).filter(() => !walk.place.isSingleton),
    );
  } else if (word === "extend" && given[0]?.type === "self") opening.mode = "extend self";
  else if (word === "alias_method" && given[0] && given[1])
    return defineAlias(walk, node, given[0], given[1]);
  else if (VISIBILITIES.has(word)) setVisibility(walk, word, given);
  else return false;
  return true;
}

/** The text of a symbol or of a string without interpolation, and where it begins. */
export function literalName(node: SyntaxNode | undefined): Span | undefined {
  if (node?.type === "simple_symbol") return { start: node.start + 1, end: node.end };
  const [only, more] = node?.type === "string" ? node.namedChildren : [];
  return only?.type === "string_content" && !more ? only : undefined;
}

function declareImport(
  walk: RubyWalk,
  node: SyntaxNode,
  word: string,
  path: SyntaxNode | undefined,
): boolean {
  const name = literalName(path);
  if (!name) return false;
  const written = walk.textOf(name);
  const specifier = word === "require" || written.startsWith(".") ? written : `./${written}`;
  walk.facts.addImport({ start: node.start, end: node.end, specifier });
  return true;
}

function defineAttributes(
  walk: RubyWalk,
  node: SyntaxNode,
  word: string,
  given: readonly SyntaxNode[],
): void {
  const suffixes = word === "attr_accessor" ? ["", "="] : [word === "attr_writer" ? "=" : ""];
  const isStatic = walk.place.isSingleton === true;
  for (const argument of given) {
    const name = literalName(argument);
    if (!name) {
      walk.visit(argument);
      continue;
    }
    for (const suffix of suffixes) {
      const symbol = addStatement(walk, "method", name, node, walk.textOf(name) + suffix);
      if (given.length * suffixes.length > 1) symbol.flags |= SymbolFlag.sharesStatement;
      symbol.headerPrefix = suffix ? "attr_writer" : "attr_reader";
      symbol.header = { start: argument.start, end: argument.end };
      declareMember(walk, symbol, isStatic);
    }
  }
}

export function defineAlias(
  walk: RubyWalk,
  node: SyntaxNode,
  alias: SyntaxNode,
  original: SyntaxNode,
): boolean {
  const { opening, side, method, isSingleton = false } = walk.place;
  const [name, target] = [alias, original].map((part) =>
    node.type === "alias" && !part.type.endsWith("symbol") ? part : literalName(part),
  );
  if (!name || !target || !opening || side !== "class" || method) return false;
  declareMember(walk, addStatement(walk, "method", name, node), isSingleton);
  const own = opening.members.get(memberKey(walk.textOf(target), isSingleton));
  walk.refer(target, own ? declared(own) : member(UNKNOWN, walk.textOf(target)), READ);
  return true;
}

function setVisibility(walk: RubyWalk, word: string, given: readonly SyntaxNode[]): void {
  const { opening, isSingleton = false } = walk.place;
  if (opening && given.length === 0 && opening.mode !== "extend self") opening.mode = word;
  for (const argument of given) {
    const name = literalName(argument);
    const symbol = name && opening?.members.get(memberKey(walk.textOf(name), isSingleton));
    if (!name || !symbol) walk.visit(argument);
    else {
      declareMember(walk, symbol, isSingleton, word);
      walk.refer(name, declared(symbol), READ);
    }
  }
}

function defineTest(walk: RubyWalk, node: SyntaxNode, given: readonly SyntaxNode[]): boolean {
  const [block, subject] = [node.field("block"), given[0]];
  if (
    !block ||
    !subject ||
    walk.place.method ||
    !/^(?:string|constant|scope_resolution|simple_symbol)$/.test(subject.type)
  )
    return false;
  const parts = subject.type === "string" ? subject.namedChildren : [subject];
  const name = { start: parts[0]?.start ?? subject.start, end: parts.at(-1)?.end ?? subject.end };
  // A group that bore its class's very name would make that name ambiguous.
  const title =
    subject.type === "string"
      ? walk.textOf(name).trim()
      : `${walk.textOf(node.field("method") ?? node)} ${walk.textOf(subject)}`;
  if (title === "") return false;
  const symbol = addStatement(walk, "test", name, node, title);
  const parameters = block.field("parameters");
  if (block.type === "block") setBody(walk, symbol, block);
  else setBlockBody(walk, symbol, (parameters ?? block.children[0] ?? block).end, closerOf(block));
  const { opening, side } = walk.place;
  // Active Support's `test "…" do` defines an instance method.
  const isMethod = side === "class" && walk.textOf(node.field("method") ?? node) === "test";
  walk.at({ opening, side: isMethod ? "instance" : "unknown" }, () => {
    walk.enclosing = symbol;
    for (const argument of given) walk.visit(argument);
    declareParameters(walk, parameters);
    walk.visit(block.field("body"));
  });
  return true;
}
