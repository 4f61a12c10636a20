import { type CallArguments, SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, builtinValue, instance } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { invoke } from "../../syntax/walker/calls.ts";
import type { Use } from "../../syntax/walker/rule.ts";
import { evaluateAnnotation } from "./annotations.ts";
import type { Frame } from "./frame.ts";
import { isReceiver, lastWordOf, noteUse, originOf } from "./names.ts";
import { BOOL, INT, STR, atLeast, collection, iterated } from "./values.ts";

const KEYWORD: Use = { kind: "write", tentative: true };
const CAST = /^typing(?:_extensions)?\.cast$/;

export function evaluateCall(call: SyntaxNode, frame: Frame, usage: Use): Draft {
  const target = call.field("function");
  const list = call.field("arguments");
  const nodes = list?.type === "argument_list" ? list.namedChildren : list ? [list] : [];
  const origin = originOf(target, frame);
  const word = lastWordOf(target, frame);
  const isCast = origin !== undefined && CAST.test(origin);
  const called = invoke(frame.file, isCast ? nodes.slice(1) : nodes, () =>
    frame.evaluate(target, {
      kind: usage.kind === "throw" ? "throw" : "call",
      arguments: countArguments(nodes, target, word, frame),
    }),
  );
  const { of: callee, args = [] } = called;
  const values = isCast ? [evaluateAnnotation(nodes[0], frame)] : args.slice(0, called.passed?.positional);
  if (target) noteUse("call", target, callee, frame);
  // The keywords of a constructor may name fields, as those of a dataclass do.
  for (const name of /^_*[A-Z]|^cls$/.test(word) && list
    ? frame.file.pickAll(list, "keyword_argument/name")
    : [])
    frame.file.refer(name, { op: "keyword", of: callee, name: frame.file.textOf(name) }, KEYWORD);
  noteReflection(call, word, nodes, frame);
  if (word === "__new__" && frame.ownerClass && isReceiver(nodes[0], frame)) return frame.ownerClass.instance;
  if (word === "__new__" && values[0]) return instance(values[0]);
  const isUnpacked = nodes.some((node) => frame.file.text[node.start] === "*");
  const known = origin === undefined ? undefined : standardResult(origin, values, nodes, frame);
  return (
    known ??
    methodResult(callee, nodes.length) ??
    (callee === UNKNOWN ? UNKNOWN : isUnpacked ? { op: "call", of: callee } : called)
  );
}

function countArguments(
  nodes: readonly SyntaxNode[],
  target: SyntaxNode | undefined,
  word: string,
  frame: Frame,
): CallArguments {
  const { file } = frame;
  let positional = 0;
  let keywords: string[] | undefined;
  // A function that a class body calls while it runs gets no receiver, so its count would mislead.
  let spread = frame.kind === "class" && target !== undefined && frame.variables.has(file.textOf(target));
  // `__new__` is given its class by hand.
  spread ||= word === "__new__";
  for (const node of nodes) {
    // The grammar puts the star of `*a.b()` deep inside the call.
    if (file.text[node.start] === "*") spread = true;
    else if (node.type === "keyword_argument") (keywords ??= []).push(file.textOf(node.children[0] ?? node));
    else positional++;
  }
  return { positional, keywords, spread: spread || undefined };
}

/** What a well-known function gives, where that depends on its arguments or needs no stub to tell. */
function standardResult(
  origin: string,
  values: readonly Draft[],
  nodes: readonly SyntaxNode[],
  frame: Frame,
): Draft | undefined {
  const [first = UNKNOWN] = values;
  switch (origin) {
    case "super":
      if (values.length > 0 && nodes[0]?.type !== "call") return { op: "super", of: first };
      return frame.ownerClass ? { op: "super", of: frame.ownerClass.itself } : UNKNOWN;
    case "type":
      return values.length === 1 && isReceiver(nodes[0], frame) ? frame.ownerClass?.itself : UNKNOWN;
    case "typing.cast":
    case "typing_extensions.cast":
    case "copy.copy":
    case "copy.deepcopy":
    case "staticmethod":
      return first;
    case "str":
    case "repr":
      return STR;
    case "len":
    case "int":
      return INT;
    case "bool":
    case "isinstance":
      return BOOL;
    case "float":
    case "bytes":
      return builtinValue(origin);
    case "list":
    case "set":
    case "tuple":
    case "frozenset":
      return collection(origin, iterated(first));
    case "sorted":
      return collection("list", iterated(first));
    case "reversed":
    case "iter":
      return collection(undefined, values.length === 1 ? iterated(first) : UNKNOWN);
    case "range":
      return collection(undefined, INT);
    case "dict":
      return collection("dict", UNKNOWN, UNKNOWN);
    case "enumerate":
      return collection(undefined, { op: "tuple", items: [INT, iterated(first)] });
    case "zip":
      if (nodes.some((node) => frame.file.text[node.start] === "*")) return collection(undefined, UNKNOWN);
      return collection(undefined, { op: "tuple", items: values.map(iterated) });
    case "next":
      return values.length === 1 ? atLeast(iterated(first)) : UNKNOWN;
    case "getattr":
    case "property":
    case "classmethod":
    case "object":
    case "eval":
    case "min":
    case "max":
    case "sum":
    case "__import__":
    case "importlib.import_module":
      return UNKNOWN;
    default:
      return undefined;
  }
}

const KEEPS_STRING = /^(?:[lr]?strip|lower|upper|title|capitalize|format|join|replace|remove(?:pre|suf)fix)$/;

/** What a method of a string or a mapping gives, where the receiver is plainly one. */
function methodResult(callee: Draft, argumentCount: number): Draft | undefined {
  if (callee.op !== "member") return undefined;
  const { of, name } = callee;
  const receiver = (of.op === "all" && of.items[0]) || of;
  if (receiver.op === "builtin" && receiver.name === "str") {
    return KEEPS_STRING.test(name)
      ? STR
      : /^(?:r?split|splitlines)$/.test(name)
        ? collection("list", STR)
        : undefined;
  }
  if (receiver.op !== "collection" || !receiver.key) return undefined;
  if (name === "keys" || name === "values")
    return collection(undefined, name === "keys" ? receiver.key : receiver.of);
  if (name === "items") return collection(undefined, { op: "tuple", items: [receiver.key, receiver.of] });
  return (name === "get" || name === "pop") && argumentCount === 1 ? receiver.of : undefined;
}

/** Notes calls that test for names, or that bind names which the text does not show. */
function noteReflection(call: SyntaxNode, word: string, nodes: readonly SyntaxNode[], frame: Frame): void {
  const { file } = frame;
  switch (word) {
    case "hasattr":
    case "getattr": {
      const name = file.plainStringContent(nodes[1]);
      if (name && (word === "hasattr" || nodes.length > 2)) file.probedNames.add(file.textOf(name));
      return;
    }
    case "setattr":
      // Unpickling only restores what the object had.
      return frame.owner?.name === "__setstate__" ? undefined : markDynamic(nodes[0], frame);
    case "__setattr__":
      if (frame.ownerClass) frame.ownerClass.symbol.flags |= SymbolFlag.dynamic;
      return;
    case "globals":
      return isOnlyRead(call, frame) ? undefined : frame.module.markDynamic();
    case "locals":
    case "vars":
      if (isOnlyRead(call, frame)) return;
      return nodes.length > 0 ? markDynamic(nodes[0], frame) : frame.markDynamic();
    case "exec":
    case "_convert_":
      return frame.markDynamic();
    default:
  }
}

/** Says that the class which `object` is, or is the receiver of, gets members that its text does not show. */
export function markDynamic(object: SyntaxNode | undefined, frame: Frame): void {
  if (object?.type !== "identifier") return;
  const variable = frame.lookUp(frame.file.textOf(object));
  const types = isReceiver(object, frame) ? [frame.ownerClass?.itself] : (variable?.definitions ?? []);
  const type = types.at(-1);
  if (type?.op === "declared") type.symbol.flags |= SymbolFlag.dynamic;
}

/** Whether a dictionary of names, such as `globals()`, is plainly left as it is. */
export function isOnlyRead(dictionary: SyntaxNode, frame: Frame): boolean {
  const { parent } = dictionary;
  switch (parent?.type) {
    case "subscript":
      return parent.fieldName !== "left" || parent.parent?.type !== "assignment";
    case "attribute":
      return !/^(?:update|setdefault|__setitem__)$/.test(lastWordOf(parent, frame));
    case "comparison_operator":
    case "binary_operator":
    case "dictionary_splat":
    case "for_statement":
    case "for_in_clause":
      return true;
    default:
      return false;
  }
}
