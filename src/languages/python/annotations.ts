import { wordSet } from "../../base/text.ts";
import { NOTHING, SELF, UNKNOWN } from "../../model/terms.ts";
import { type Draft, applied, builtinValue, instance, member } from "../../syntax/drafts.ts";
import { SyntaxNode, moved } from "../../syntax/syntax-node.ts";
import { type Use, TYPE } from "../../syntax/walker/rule.ts";
import type { Frame } from "./frame.ts";
import { lastWordOf, originOf } from "./names.ts";
import { BOOL, STR, collection, typeVariable, union } from "./values.ts";

const PERHAPS_TYPE: Use = { kind: "type", tentative: true };

const SCALARS = new Set(["str", "bytes", "int", "float", "bool", "complex", "bytearray"]);
const SAYS_NOTHING = wordSet(
  "Any object Incomplete NoReturn Never AnyStr Callable type Type Final ClassVar TypeAlias",
);
const QUALIFIERS = wordSet("Optional Union ClassVar Final Required NotRequired ReadOnly InitVar");
const CONCRETE = new Set(["list", "set", "frozenset", "tuple", "dict"]);
const SEQUENCES =
  wordSet(`list set frozenset tuple sequence mutablesequence iterable iterator collection abstractset mutableset
  generator asynciterable asynciterator asyncgenerator deque reversible keysview valuesview`);
const MAPPINGS = new Set(["dict", "mapping", "mutablemapping", "defaultdict", "ordereddict", "chainmap"]);
const STANDARD_ORIGIN = /^(?:(?:typing|typing_extensions|builtins|collections|collections\.abc)\.)?\w+$/;

/** Records the references in an annotation, and returns a value that it describes. */
export function evaluateAnnotation(node: SyntaxNode | undefined, frame: Frame, usage: Use = TYPE): Draft {
  switch (node?.type) {
    case undefined:
    case "ellipsis":
      return UNKNOWN;
    case "type":
    case "parenthesized_expression":
      return evaluateAnnotation(node.firstNamedChild, frame, usage);
    case "none":
      return NOTHING;
    case "identifier":
    case "attribute":
      return namedType(node, frame, usage);
    case "member_type":
      return memberType(node, frame, usage);
    case "generic_type":
    case "subscript":
      return genericType(node, frame, usage);
    case "union_type":
    case "binary_operator":
      return union(node.namedChildren.map((side) => evaluateAnnotation(side, frame, usage)));
    case "string":
      return evaluateAnnotation(parseQuoted(node, frame), frame, usage);
    case "list": {
      // Only the parameters of a `Callable` are written so.
      const items = node.namedChildren.map((child) => evaluateAnnotation(child, frame, usage));
      return /\*|Unpack\[/.test(frame.file.textOf(node)) ? UNKNOWN : { op: "tuple", items };
    }
    case "tuple":
    case "splat_type":
    case "list_splat":
    case "constrained_type":
      for (const child of node.namedChildren) evaluateAnnotation(child, frame, usage);
      return UNKNOWN;
    default:
      frame.evaluate(node);
      return UNKNOWN;
  }
}

/** Whether an assigned value is plainly a type, which makes the assignment an alias. */
export function isTypeExpression(node: SyntaxNode, frame: Frame): boolean {
  if (node.type === "binary_operator") {
    const isType = (side: SyntaxNode): boolean => side.type === "none" || isTypeExpression(side, frame);
    return node.childOfType("|") !== undefined && node.namedChildren.some(isType);
  }
  const origin = node.type === "subscript" ? originOf(node.field("value"), frame) : undefined;
  return (
    origin !== undefined && (CONCRETE.has(origin) || /^(?:typing\w*|collections\.abc)\.\w+$/.test(origin))
  );
}

/** The arguments of a generic base, as in `class Orders(Repository["Order"])`. */
export function evaluateTypeArguments(subscript: SyntaxNode, frame: Frame): Draft[] {
  return subscript.fields("subscript").map((argument) => evaluateArgument(argument, frame, TYPE));
}

function namedType(node: SyntaxNode, frame: Frame, usage: Use): Draft {
  const type = frame.evaluate(node, usage);
  const word = lastWordOf(node, frame);
  if (word === "Self" && frame.ownerClass) return typeVariable(SELF, frame.ownerClass.instance);
  if (word === "Any") return UNKNOWN;
  if (word === "LiteralString") return STR;
  if (!isStandard(node, frame) && word !== "Incomplete") return instance(type);
  if (SAYS_NOTHING.has(word)) return UNKNOWN;
  if (SCALARS.has(word)) return builtinValue(word);
  return containerType(word, []) ?? instance(type);
}

function memberType(node: SyntaxNode, frame: Frame, usage: Use): Draft {
  const [object, attribute] = node.namedChildren;
  const owner = evaluateAnnotation(object, frame, usage);
  if (!attribute) return UNKNOWN;
  const name = frame.file.textOf(attribute);
  const term = member(classOf(owner, frame), name);
  frame.file.refer(attribute, term, usage);
  return instance(term);
}

function genericType(node: SyntaxNode, frame: Frame, usage: Use): Draft {
  const head = node.firstNamedChild;
  const nodes = node.childOfType("type_parameter")?.namedChildren ?? node.fields("subscript");
  const type = frame.evaluate(head, usage);
  const word = lastWordOf(head, frame);
  if (word === "Literal") return literalType(nodes, frame);
  if (word === "Annotated") {
    for (const note of nodes.slice(1)) frame.evaluate(note);
    return evaluateAnnotation(nodes[0], frame, usage);
  }
  if (!QUALIFIERS.has(word) && !isStandard(head, frame)) {
    return applied(
      instance(type),
      nodes.map((argument) => evaluateArgument(argument, frame, usage)),
    );
  }
  const items = nodes.map((argument) => evaluateAnnotation(argument, frame, usage));
  const [first = UNKNOWN] = items;
  const last = items.at(-1) ?? UNKNOWN;
  if (QUALIFIERS.has(word)) return union(items);
  switch (word) {
    case "type":
    case "Type":
      return classOf(first, frame);
    case "Callable": {
      const args = first.op === "tuple" ? first.items : undefined;
      return {
        op: "callable",
        of: last,
        args,
        parameters: args?.map(() => ({ name: "", passed: "position" })),
      };
    }
    case "Awaitable":
    case "Coroutine":
      return { op: "promise", of: last };
    case "TypeGuard":
    case "TypeIs":
      return BOOL;
    case "Unpack":
      return UNKNOWN;
    case "tuple":
    case "Tuple":
      if (nodes.some((item) => /^(?:\*|Unpack\[)/.test(frame.file.textOf(item))))
        return collection("tuple", UNKNOWN);
      if (nodes.every((item) => frame.file.textOf(item) !== "...")) return { op: "tuple", items };
  }
  const [container, declared] = [containerType(word, items), applied(instance(type), items)];
  // The container says what it holds with no stubs; only those declare `popleft` or `setdefault`.
  const hasOwnMethods =
    container?.op === "collection" && !container.name && (container.key || /^deque$/i.test(word));
  return hasOwnMethods ? { op: "all", items: [container, declared] } : (container ?? declared);
}

/** A library's own generic may take strings that are no types, such as the axes of an array. */
function evaluateArgument(node: SyntaxNode, frame: Frame, usage: Use): Draft {
  return evaluateAnnotation(node, frame, unwrapType(node).type === "string" ? PERHAPS_TYPE : usage);
}

function literalType(nodes: readonly SyntaxNode[], frame: Frame): Draft {
  const values = nodes.map(unwrapType).map((node) => frame.evaluate(node));
  return values.every((value) => value.op === "builtin" || value === NOTHING) ? union(values) : UNKNOWN;
}

function containerType(
  word: string,
  [first = UNKNOWN, second = UNKNOWN]: readonly Draft[],
): Draft | undefined {
  const lower = word.toLowerCase();
  const name = CONCRETE.has(lower) ? lower : undefined;
  if (MAPPINGS.has(lower)) return collection(name, second, first);
  return SEQUENCES.has(lower) ? collection(name, first) : undefined;
}

function isStandard(node: SyntaxNode | undefined, frame: Frame): boolean {
  const origin = originOf(node, frame);
  if (origin === undefined || !STANDARD_ORIGIN.test(origin)) return false;
  // An unbound `Collection` or `Sequence` may well be a class further down in this file.
  return origin.includes(".") || /^(?:[a-z]+|List|Dict|Tuple|Callable)$/.test(origin);
}

function classOf(value: Draft, frame: Frame): Draft {
  if (value.op === "union") return union(value.items.map((item) => classOf(item, frame)));
  if (value.op === "applied") return classOf(value.of, frame);
  if (value.op !== "instance") return UNKNOWN;
  // A type parameter stands for an instance, which is what calling the class gives.
  return isTypeParameter(value.of, frame)
    ? { op: "first", items: [{ op: "callable", of: value }, UNKNOWN] }
    : value.of;
}

function isTypeParameter(term: Draft, frame: Frame | undefined): boolean {
  if (term.op !== "name" || !frame) return term.op === "variable" && term.name !== SELF;
  const variable = frame.variables.get(term.name);
  return variable ? variable.values[0]?.op === "variable" : isTypeParameter(term, frame.enclosing);
}

function unwrapType(node: SyntaxNode): SyntaxNode {
  return node.type === "type" ? (node.firstNamedChild ?? node) : node;
}

/** The expression inside a quoted annotation, at its place in the file. */
function parseQuoted(string: SyntaxNode, { file }: Frame): SyntaxNode | undefined {
  const content = file.plainStringContent(string);
  if (!content) return undefined;
  const text = file.textOf(content);
  if (/^(?!None$)[A-Za-z_]\w*$/.test(text)) {
    return new SyntaxNode("identifier", undefined, true, content.start, content.end, string);
  }
  const { root, errors } = file.parse(`(${text})`);
  const expression = root.children.length === 1 ? root.firstNamedChild?.firstNamedChild : undefined;
  return errors.length === 0 && expression
    ? moved(expression, content.start - 1, string.end, string)
    : undefined;
}
