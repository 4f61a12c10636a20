import { wordSet } from "../../base/text.ts";
import type { Span } from "../../base/positions.ts";
import type { CallArguments } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, declared, instance, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { READ, THROW, type Use } from "../../syntax/walker/rule.ts";
import { anyOf, firstOf, globalName, memberUnlessDoubted, perhaps } from "../../syntax/walker/terms.ts";
import { declareParameters } from "./definitions.ts";
import { literalName, visitMacro } from "./macros.ts";
import { type RubyWalk, anywhereKey, classOnlyKey, constantPath, memberKey } from "./walk.ts";

/** Every object has these, so one that the project does not define is the language's. */
const KERNEL = wordSet(`puts print p pp warn raise fail require require_relative load loop lambda proc format
  sprintf sleep rand exit abort catch throw block_given? binding caller system exec spawn fork eval open`);
const CHANGES_SELF = /^(?:(?:instance|class|module)_(?:eval|exec)|define_(?:singleton_)?method|new)$/;
const NAMES_A_METHOD =
  /^(?:(?:public_|__)?send(?:__)?|(?:instance_)?method|respond_to\?|try!?|(?:before|after|around)_\w+|validate|delegate|def_delegators?|helper_method|private_class_method)$/;

export function visitCall(walk: RubyWalk, node: SyntaxNode, use: Use): Draft {
  const [receiver, method] = [node.field("receiver"), node.field("method")];
  const word = method ? walk.textOf(method) : "";
  if (visitMacro(walk, node, word)) return UNKNOWN;
  const isRaise = !receiver && (word === "raise" || word === "fail");
  const given = visitArguments(walk, node.field("arguments"), isRaise, NAMES_A_METHOD.test(word));
  const call: Use = { kind: use.kind === "write" ? "write" : "call", arguments: given };
  const name = use.kind === "write" ? `${word}=` : word;
  let result: Draft = UNKNOWN;
  if (method?.type === "super") callSuper(walk, method, call);
  else if (method && (!receiver || receiver.type === "self")) result = callOnSelf(walk, method, name, call);
  else {
    const of = walk.visit(receiver, use.kind === "throw" ? THROW : word === "new" ? call : READ);
    const path = constantPath(walk, receiver);
    if (method && path) result = callOnClass(walk, method, name, call, of, walk.keysOf(path));
    else if (method) walk.refer(method, instanceMethod(of, name), call);
  }
  // A loose reference goes by the word as it is written, which lacks a setter's `=`.
  if (method && name !== word && receiver?.type !== "self")
    walk.refer(method, perhaps(globalName(anywhereKey(name))), call, { tentative: true });
  visitBlock(walk, node.field("block"), CHANGES_SELF.test(word));
  return result;
}

function instanceMethod(of: Draft, name: string): Draft {
  return memberUnlessDoubted(of, name, classOnlyKey(name));
}

/** Gives the result, which is known only for `new`. */
export function callOnSelf(walk: RubyWalk, at: Span, name: string, use: Use): Draft {
  const { opening, side } = walk.place;
  if (opening && side === "class" && !KERNEL.has(name))
    return callOnClass(walk, at, name, use, globalName(opening.key), [opening.key]);
  const { self } = walk;
  walk.atEnd(() => {
    const own = opening?.members.get(memberKey(name, side === "class"));
    const inFile = walk.functions.get(name);
    const topLevel = inFile ? anyOf(inFile.map(declared)) : globalName(name);
    const doubt = own ? [] : [globalName(classOnlyKey(name))];
    if (KERNEL.has(name) && !own) {
      walk.refer(at, topLevel, use);
      // An ancestor, or another opening of the class, may define it too.
      if (self !== UNKNOWN) walk.refer(at, instanceMethod(self, name), use, { tentative: true });
    } else if (!opening && side === "instance") walk.refer(at, firstOf([topLevel, UNKNOWN]), use);
    else walk.refer(at, firstOf([...doubt, member(self, name), topLevel, UNKNOWN]), use);
  });
  return UNKNOWN;
}

function callOnClass(
  walk: RubyWalk,
  at: Span,
  name: string,
  use: Use,
  of: Draft,
  keys: readonly string[],
): Draft {
  const own = keys.map((key) => globalName(`${key}.${name}`));
  if (name === "new") {
    walk.refer(at, firstOf([...own, member(instance(of), "initialize")]), use, { tentative: true });
    return instance(of);
  }
  // Unknown for anything of the project's, which may inherit or extend its way to the method.
  const unlessExternal = member(member(of, name), "");
  walk.refer(at, firstOf([...own, unlessExternal]), use);
  return UNKNOWN;
}

export function callSuper(walk: RubyWalk, at: Span, use: Use): void {
  const { opening, side, method } = walk.place;
  if (!opening || !method || side !== "instance") return;
  walk.refer(at, instanceMethod({ op: "super", of: globalName(opening.key) }, method.name), use, {
    tentative: true,
  });
}

function visitArguments(
  walk: RubyWalk,
  list: SyntaxNode | undefined,
  isRaise: boolean,
  namesMethods: boolean,
): CallArguments {
  const given = list?.namedChildren ?? [];
  for (const argument of given) {
    const named =
      argument.type === "block_argument"
        ? literalName(argument.firstNamedChild)
        : namesMethods && literalName(argument);
    if (named) walk.refer(named, UNKNOWN, READ);
    else walk.visit(argument, isRaise && argument === given[0] ? THROW : READ);
  }
  const pairs = given.filter(({ type }) => type === "pair");
  return {
    positional: given.filter(({ type }) => !/^(?:pair|heredoc_body|\w+_argument)$/.test(type)).length,
    keywords: pairs.length > 0 ? pairs.map((pair) => walk.textOf(pair.field("key") ?? pair)) : undefined,
    spread: given.some(({ type }) => /splat_argument|forward_argument/.test(type)) || undefined,
  };
}

/** Outside a method, a block is mostly a DSL's, which runs it on an object of its own. */
export function visitBlock(
  walk: RubyWalk,
  block: SyntaxNode | undefined,
  changesSelf: boolean,
  parameters = block?.field("parameters"),
): void {
  if (!block) return;
  const { place } = walk;
  const keepsSelf = !changesSelf && (place.method !== undefined || walk.enclosing?.kind === "test");
  walk.at(keepsSelf ? place : { ...place, side: "unknown" }, () => {
    declareParameters(walk, parameters);
    walk.visit(block.field("body"));
  });
}
