import { type SymbolKind, SymbolFlag, hasFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, addSignature, applied, declared } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { EXTENDS } from "../../syntax/walker/rule.ts";
import { evaluateAnnotation, evaluateTypeArguments } from "./annotations.ts";
import { addImplicitFields } from "./assignments.ts";
import { type Decorators, evaluateDecorators } from "./decorators.ts";
import { type Frame, openClass } from "./frame.ts";
import { referToSlots } from "./listed-names.ts";
import { endOf, lastWordOf } from "./names.ts";
import { bindParameters, openTypeParameters } from "./parameters.ts";
import { memberFlags } from "./targets.ts";
import { holdsTestCases } from "./test-files.ts";
import { atLeast, capped, union, unlessPlaceholder } from "./values.ts";

type WalkBlock = (block: SyntaxNode | undefined, frame: Frame) => unknown;

const TAKE_THE_CLASS = new Set(["__new__", "__init_subclass__", "__class_getitem__"]);

/** Walks a function or class, with or without decorators. */
export function walkDefinition(statement: SyntaxNode, outer: Frame, walkBlock: WalkBlock): void {
  const { file } = outer;
  const decorators = evaluateDecorators(statement, outer);
  const node = statement.field("definition") ?? statement;
  const identifier = node.field("name");
  if (!identifier) return;
  const name = file.textOf(identifier);
  const block = node.field("body");
  const firstStatement = block?.firstNamedChild;
  const end = endOf(node);
  const colon = node.children.findLastIndex((child) => child.type === ":");
  const symbol = file.facts.addSymbol({
    name,
    kind: node.type === "class_definition" ? "class" : kindOfFunction(name, outer),
    flags: decorators.flags | (outer.kind === "class" ? memberFlags(name) : 0),
    start: statement.start,
    end,
    parent: outer.owner,
    nameStart: identifier.start,
    header: { start: node.start, end: (node.children[colon - 1] ?? identifier).end },
    body: firstStatement && { start: firstStatement.start, end },
    doc: block && file.takeDocstring(block),
    decorators: decorators.terms,
  });
  const frame = openTypeParameters(node.field("type_parameters"), outer);
  if (symbol.kind === "class") walkClass(node, symbol, decorators, frame, walkBlock);
  else walkFunction(node, symbol, decorators, frame, walkBlock);
  if (frame !== outer) frame.close();
  outer.define(name, declared(symbol), end);
  // Every class inherits the `__getattribute__` of the stub for `object`.
  if (name === "__getattr__" || (name === "__getattribute__" && outer.owner?.name !== "object")) {
    outer.markDynamic();
  }
}

function kindOfFunction(name: string, outer: Frame): SymbolKind {
  const isTest = name.startsWith("test") && outer.kind !== "function" && holdsTestCases(outer.file.path);
  return isTest ? "test" : outer.kind === "class" ? "method" : "function";
}

function walkFunction(
  node: SyntaxNode,
  symbol: SymbolDraft,
  { words }: Decorators,
  outer: Frame,
  walkBlock: WalkBlock,
): void {
  const frame = outer.open("function");
  frame.owner = symbol;
  const ownerClass = symbol.parent === outer.ownerClass?.symbol ? outer.ownerClass : undefined;
  const takesClass =
    TAKE_THE_CLASS.has(symbol.name) ||
    words.some((word) => /^class_?(?:only)?(?:method|property)$/.test(word));
  const receiver = takesClass
    ? ownerClass?.itself
    : words.includes("staticmethod")
      ? undefined
      : ownerClass?.instance;
  if (ownerClass && takesClass && symbol.name !== "__new__") symbol.flags |= SymbolFlag.static;
  if (ownerClass && symbol.name === "__init__") symbol.flags |= SymbolFlag.constructor;
  if (node.children[0]?.type === "async") symbol.flags |= SymbolFlag.async;
  if (outer.file.path.endsWith(".pyi")) symbol.flags |= SymbolFlag.declaration;
  const signature = bindParameters(node.field("parameters"), outer, frame, { receiver });
  const annotation = node.field("return_type");
  const stated = annotation && evaluateAnnotation(annotation, outer);
  walkBlock(node.field("body"), frame);
  frame.close();
  const result = stated ?? inferredResult(frame);
  const isCoroutine = hasFlag(symbol, "async") && !frame.isGenerator;
  const returns: Draft = isCoroutine ? { op: "promise", of: result } : result;
  const isReplaced = words.some((word) => /contextmanager$|^fixture$/.test(word));
  const of = isReplaced ? UNKNOWN : hasFlag(symbol, "wrapped") && !isCoroutine ? atLeast(returns) : returns;
  // Most functions state no type, and a signature would only say so at length.
  if (signature.args.some((type) => type !== UNKNOWN))
    addSignature(symbol, { op: "callable", of, ...signature });
  else Object.assign(symbol, { returns: of, parameterLists: [signature.parameters] });
}

function inferredResult({ isGenerator, returned, ownerClass }: Frame): Draft {
  if (isGenerator) return UNKNOWN;
  // Called on a subclass, `return self` and `return cls()` give that subclass.
  const followsReceiver = (value: Draft): boolean =>
    value === ownerClass?.instance || (value.op === "call" && value.of === ownerClass?.itself);
  const values = returned.map((value) =>
    ownerClass && followsReceiver(value) ? ownerClass.instance : value,
  );
  const result = unlessPlaceholder(capped(union(values)));
  return returned.some(followsReceiver) ? atLeast(result) : result;
}

function walkClass(
  node: SyntaxNode,
  symbol: SymbolDraft,
  { words }: Decorators,
  outer: Frame,
  walkBlock: WalkBlock,
): void {
  const baseWords: string[] = [];
  for (const argument of node.field("superclasses")?.namedChildren ?? []) {
    if (argument.type === "keyword_argument") {
      outer.evaluate(argument);
      const isMetaclass = outer.file.text.startsWith("metaclass", argument.start);
      if (isMetaclass && !/^(?:ABCMeta|EnumMeta|EnumType)$/.test(lastWordOf(argument.field("value"), outer)))
        symbol.flags |= SymbolFlag.dynamic;
      continue;
    }
    const base = argument.type === "subscript" ? (argument.field("value") ?? argument) : argument;
    const given = base === argument ? [] : evaluateTypeArguments(argument, outer);
    baseWords.push(lastWordOf(base, outer));
    const term = evaluateBase(base, symbol.name, outer);
    if (baseWords.at(-1) !== "object") (symbol.bases ??= []).push(applied(term, given));
    // `Generic[K, V]` gives their order. Without it, they come as the bases mention them.
    const earlier = symbol.typeParameters ?? [];
    if (given.length > 0)
      symbol.typeParameters = /^(?:Generic|Protocol)$/.test(baseWords.at(-1) ?? "")
        ? given
        : [...earlier, ...given];
  }
  if (outer.kind === "typeParameters")
    symbol.typeParameters = [...outer.variables.values()].flatMap(({ values }) => values);
  const addsNoMembers = words.every((word) => word === "dataclass" || word === "total_ordering");
  if (hasFlag(symbol, "wrapped") && !addsNoMembers) symbol.flags |= SymbolFlag.dynamic;
  if (words.includes("global_enum")) outer.module.markDynamic();
  const frame = outer.open("class");
  frame.owner = symbol;
  frame.ownerClass = openClass(
    symbol,
    baseWords.some((word) => /(?:Enum|Flag|Choices)$/.test(word)),
  );
  const block = node.field("body");
  walkBlock(block, frame);
  addImplicitFields(frame);
  const slots = frame.variables.get("__slots__")?.symbol?.start;
  const slotList = slots === undefined ? undefined : block?.children.find((child) => child.start === slots);
  const slotNames = slotList?.firstNamedChild?.field("right");
  if (slotNames) referToSlots(slotNames, frame);
  frame.close();
}

function evaluateBase(base: SyntaxNode, className: string, frame: Frame): Draft {
  // In `class Cart(Cart)` the base is what the name meant until now, not the new class.
  const earlier =
    frame.file.textOf(base) === className ? frame.lookUp(className)?.definitions.at(-1) : undefined;
  if (earlier) {
    frame.file.refer(base, earlier, EXTENDS);
    return earlier;
  }
  const isNamed = base.type === "identifier" || base.type === "attribute";
  const term = frame.evaluate(base, isNamed ? EXTENDS : undefined);
  return isNamed ? term : UNKNOWN;
}
