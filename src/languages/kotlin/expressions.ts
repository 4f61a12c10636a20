import { wordSet } from "../../base/text.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { invoke } from "../../syntax/walker/calls.ts";
import { type Rule, type Rules, type Use, READ, WRITE } from "../../syntax/walker/rule.ts";
import { anyOf, collectionOf, elementOf, firstOf, perhaps } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { TYPES, receive } from "./declarations.ts";

/** The standard library's functions by what their lambda gets, and by what they give. */
const PASS_RECEIVER = wordSet("let also takeIf takeUnless use");
const PASS_ELEMENT =
  wordSet(`forEach onEach map mapNotNull flatMap filter filterNot any all none count find first
  firstOrNull last lastOrNull single singleOrNull sortedBy groupBy associate associateBy sumOf joinToString partition`);
const GIVE_RECEIVER = wordSet(
  "also apply takeIf takeUnless filter filterNot onEach sortedBy toList toSet reversed",
);
const GIVE_ELEMENT = wordSet(
  "get getOrNull getValue find first firstOrNull last lastOrNull single singleOrNull",
);

const MAKE_LIST = /^(?:(?:mutable|array)?[lL]istOf|(?:mutableS|s)etOf|arrayOf|emptyList)$/;

const ANY_CALL: Use = { kind: "call", arguments: { positional: 0, spread: true } };
/** The grammar may read `f<A, B> { }` as comparisons, and then parts it at the comma. */
const TYPE_ARGUMENTS = /^<[\w\s.,?*<>]+>\s*[({]/;

const bareName: Rule = (walk, node, given) => {
  const isMisread =
    node.parent?.type === "binary_expression" &&
    TYPE_ARGUMENTS.test(walk.textOf({ start: node.end, end: node.end + 200 }));
  const written = isMisread ? ANY_CALL : given;
  const use = mayHaveReceiver(walk, true) ? { ...written, guarded: true } : written;
  if (/^(?:null|true|false|break|continue)$/.test(walk.textOf(node))) return UNKNOWN;
  if (use.kind !== "call") return walk.useName(node, use, "any", { isCalled: false });
  // A local can be called, but one that is no function does not hide the function of its name.
  const { scope } = walk;
  const query = { name: walk.textOf(node), at: node.start, space: "any" } as const;
  walk.atEnd(() => {
    if (walk.lookUp(query, scope).isLocal)
      walk.refer(node, perhaps(walk.lookUp({ ...query, isCalled: true }, scope).term), use, {
        tentative: true,
      });
  });
  return walk.useName(node, use);
};

/** A member, or else an extension that is in scope. */
function memberOf(walk: Walk, of: Draft, name: SyntaxNode, use: Use): Draft {
  const { scope } = walk;
  const query = { name: walk.textOf(name), at: name.start, space: "value" } as const;
  const term: Draft = {
    op: "member",
    of,
    name: query.name,
    extensions: walk.later(() => {
      const nearest = walk.lookUp(query, scope).term;
      const outer = walk.lookUp(query, walk.fileScope).term;
      // A member or a local of that name hides no extension.
      return nearest.op === "first" || nearest === outer ? nearest : anyOf([nearest, outer]);
    }),
  };
  // A local function, or a local of a type such as `A.() -> B`, is called like a member.
  const mayBeLocal = use.kind === "call" && walk.lookUp(query, scope).isLocal;
  walk.refer(name, term, mayBeLocal ? { ...use, guarded: true } : use);
  return term;
}

const navigation: Rule = (walk, node, use) => {
  const [object, name] = [node.firstNamedChild, node.namedChildren.at(-1)];
  const of = walk.visit(object);
  if (!name || name === object || walk.textOf(name) === "class") return UNKNOWN;
  return memberOf(walk, of, name, node.childOfType("::") ? { kind: "call" } : use);
};

const call: Rule = (walk, node, outerUse) => {
  const trailing = walk.pick(node, "annotated_lambda/lambda_literal");
  const isCurried =
    trailing && !node.childOfType("value_arguments") && node.firstNamedChild?.type === "call_expression";
  const head = (isCurried && node.firstNamedChild) || node;
  let callee = head.firstNamedChild;
  // The grammar reads `!f(x)` as `(!f)(x)`.
  while (callee?.type === "unary_expression" && callee.field("operator")?.start === callee.start)
    callee = callee.field("argument");
  const name = callee?.type === "navigation_expression" ? callee.namedChildren.at(-1) : callee;
  const word = name ? walk.textOf(name) : "";
  const given = walk.pickAll(head, "value_arguments/*");
  const receiver = name === callee ? undefined : walk.visit(callee?.firstNamedChild);
  const stated = MAKE_LIST.test(word) ? walk.pick(head, `type_arguments/0/*:${TYPES}`) : undefined;
  const element = stated && walk.type(stated);
  walk.visitAround(head, [callee, trailing, stated, ...given]);
  const isOpen =
    trailing !== undefined ||
    walk.pick(head, "value_arguments/*/spread_expression") !== undefined ||
    given.some((each) => /\w<[^>]*$/.test(walk.textOf(each)));
  const result = invoke(walk, given, (written) => {
    // A trailing lambda is the last argument, however many are left out before it.
    const counted: Use = isOpen ? ANY_CALL : written;
    const use: Use = outerUse.kind === "throw" ? { ...counted, kind: "throw" } : counted;
    return receiver && name ? memberOf(walk, receiver, name, use) : walk.visit(callee, use);
  });
  for (const key of walk.pickAll(head, "value_arguments/*/=/-")) {
    const of = word === "copy" ? (receiver ?? walk.self) : undefined;
    const term: Draft = of
      ? member(of, walk.textOf(key))
      : { op: "keyword", of: result.of, name: walk.textOf(key) };
    if (of || /^\p{Lu}/u.test(word)) walk.refer(key, term, WRITE, { tentative: true });
  }
  if (isOpen) Object.assign(result, { passed: { ...result.passed, spread: true } });
  const subject = word === "with" ? result.args?.[0] : receiver;
  if (trailing) visitLambda(walk, trailing, subject && word, subject);
  if (!receiver && word === "apply" && !mayHaveReceiver(walk)) return firstOf([result, walk.self]);
  if (!receiver && element) return collectionOf(element, "List");
  if (!receiver && walk.fileScope.own(word)?.some(({ term }) => term.op !== "declared")) {
    const { scope } = walk;
    // A call that does not suit the nearer function goes on to the imported one.
    return walk.later(() => {
      const { op } = walk.lookUp({ name: word, at: node.start, space: "any" }, scope).term;
      return op === "member" || op === "declared" ? anyOf([result, UNKNOWN]) : result;
    });
  }
  if (receiver && GIVE_RECEIVER.has(word)) return firstOf([result, receiver]);
  return receiver && GIVE_ELEMENT.has(word) ? firstOf([elementOf(receiver), result]) : result;
};

/** `word` names the function that it is passed to, along with `subject`. */
function visitLambda(walk: Walk, node: SyntaxNode, word = "", subject: Draft = UNKNOWN): void {
  walk.inScope((region) => {
    region.parameters = [];
    const passed: Draft = PASS_RECEIVER.has(word)
      ? subject
      : PASS_ELEMENT.has(word)
        ? { op: "iterated", of: subject }
        : UNKNOWN;
    if (/^(?:apply|run|with)$/.test(word)) receive(walk, subject);
    // It may have a receiver, whose members it names bare.
    else if (!PASS_RECEIVER.has(word) && !PASS_ELEMENT.has(word)) region.lastResorts.push(() => UNKNOWN);
    const list = node.childOfType("lambda_parameters");
    if (list) bindVariables(walk, list, passed);
    else region.bind("it", { term: passed, isLocal: true, space: "value" });
    walk.visitAround(node, [list]);
  });
}

function bindVariables(walk: Walk, holder: SyntaxNode, value: Draft): void {
  const variables = walk.pickAll(
    holder,
    "variable_declaration|multi_variable_declaration/variable_declaration",
  );
  for (const variable of variables) {
    const [name, type] = [variable.childOfType("identifier"), walk.pick(variable, `*:${TYPES}`)];
    const isWhole = variables.length === 1 && variable.parent === holder;
    if (name) walk.bindLocal(name, type ? walk.type(type) : isWhole ? value : UNKNOWN);
  }
}

/** Whether a lambda around this place may have a receiver that is not known: as `this`, or else behind it too. */
function mayHaveReceiver({ scope }: Walk, countsOuter = false): boolean {
  for (let region: typeof scope | undefined = scope; region; region = region.outer) {
    if (region.parameters && !region.self && region.lastResorts.length > 0) return true;
    if (region.self && !countsOuter) break;
  }
  return false;
}

const withVariables: Rule = (walk, node) => {
  const declared = walk.pickAll(node, "variable_declaration|multi_variable_declaration");
  const source = declared[0]?.sibling(1);
  const value = walk.visit(source);
  bindVariables(walk, node, node.type === "for_statement" ? { op: "iterated", of: value } : value);
  walk.visitAround(node, [...declared, source]);
};

export const EXPRESSIONS: Rules = {
  identifier: bareName,
  navigation_expression: navigation,
  call_expression: call,
  // The grammar reads `f<A> { }` as two comparisons.
  binary_expression(walk, node) {
    const callee = walk.pick(node, "right:lambda_literal") && walk.pick(node, "left/operator=</../left");
    walk.visitAround(node, [callee]);
    return callee && { op: "call", of: walk.visit(callee, ANY_CALL) };
  },
  lambda_literal: (walk, node) => visitLambda(walk, node),
  for_statement: (walk, node, use) => walk.inScope(() => withVariables(walk, node, use)),
  // The condition sees the body's locals.
  do_while_statement: (walk, node) =>
    walk.inScope(() => {
      const body = node.childOfType("block");
      walk.visitChildren(body);
      walk.visitChildren(node, body);
    }),
  when_subject: withVariables,
  catch_block: (walk, node) =>
    walk.inScope(() => {
      const [name, type] = [node.childOfType("identifier"), walk.pick(node, `*:${TYPES}`)];
      if (name) walk.bindLocal(name, walk.type(type));
      walk.visitAround(node, [name, type]);
    }),
  callable_reference(walk, node) {
    const [type, name] = [walk.pick(node, `*:${TYPES}`), walk.pick(node, "-1:identifier")];
    const of = type && walk.type(type);
    if (!name || walk.textOf(name) === "class") return;
    if (of) memberOf(walk, of, name, { kind: "call" });
    else walk.visit(name, { kind: "call" });
  },
  infix_expression(walk, node) {
    const [left, name, right] = node.namedChildren;
    const of = walk.visit(left);
    walk.visit(right);
    return (
      name && {
        op: "call",
        of: memberOf(walk, of, name, {
          kind: "call",
          arguments: { positional: 1 },
          guarded: mayHaveReceiver(walk, true),
        }),
      }
    );
  },
  assignment(walk, node) {
    const target = node.firstNamedChild;
    // A builder's lambda sets its receiver's properties, which the class around it often has too.
    const doubt = Number(target?.type === "identifier" && mayHaveReceiver(walk));
    walk.doubt += doubt;
    walk.visit(target, WRITE);
    walk.doubt -= doubt;
    walk.visitChildren(node, target);
  },
  this_expression: (walk, node) => (node.firstNamedChild || mayHaveReceiver(walk) ? UNKNOWN : walk.self),
  return_expression: (walk, node) => walk.visitChildren(node, node.field("label")),
  value_argument: (walk, node) => walk.visit(node.namedChildren.at(-1)),
  // The grammar reads `$name` as text.
  "string_literal multiline_string_literal"(walk, node) {
    const inner = node.namedChildren.filter(({ type }) => type === "interpolation");
    for (const each of inner) walk.visitChildren(each);
    for (const { 0: name, index } of walk
      .textOf(node)
      .matchAll(/(?<=(?<!\\)(?:\\\\)*\$)[\p{L}_][\p{L}\p{N}_]*/gu)) {
      const word = { start: node.start + index, end: node.start + index + name.length };
      if (name !== "this" && !inner.some(({ start, end }) => start < word.start && word.end <= end))
        walk.useName(word, { ...READ, guarded: mayHaveReceiver(walk, true) }, "any", { isCalled: false });
    }
    return { op: "builtin", name: "String" };
  },
};
