import type { Node } from "oxc-parser";
import { type Span, contains, slice } from "../../../base/positions.ts";
import { wordSet } from "../../../base/text.ts";
import type { EditSource } from "../../../model/editor.ts";
import { hasFlag } from "../../../model/facts.ts";
import type {
  CallSyntax,
  SignatureRules,
  WrittenArgument,
  WrittenParameter,
} from "../../../model/parameters.ts";
import { paramTag, writtenParameter } from "../../../syntax/editing/calls.ts";
import { skipTrivia } from "../../../syntax/editing/text-edits.ts";
import { dialectOf, parseSource } from "../parse.ts";
import { type Routine, parametersOf } from "./slots.ts";
import { childrenOf, nodesAround, nodesIn, programOf } from "./tree.ts";

const ACTING = /^(?:Call|New|Await|Yield|Assignment|Update|TaggedTemplate|Import)Expression$/;
const WRAPPER = /^(?:ParenthesizedExpression|TSNonNullExpression|TSInstantiationExpression|ChainExpression)$/;

export const signatureRules: SignatureRules = {
  read,
  parse(list, path) {
    const text = `class C { constructor(${list}\n) {} }`;
    const { program, errors } = parseSource(text, path.replace(/\.d(?=\.\w+$)/, ""));
    const routine = [...nodesIn(program)]
      .map(([node]) => node)
      .find((node) => isRoutine(node) && node.end === text.length - 2);
    return errors.length === 0 && routine && isRoutine(routine) && routine.start === text.indexOf("(")
      ? routine.params.map((node) => parameterOf(node, text))
      : undefined;
  },
  // A signature without a body can have no default, and a file without types no types.
  adapt({ text, name, defaultValue, passed }, symbol, _, path) {
    if (name === undefined) return text;
    if (dialectOf(path) === "jsx")
      return `${passed === "rest" ? "..." : ""}${name}${defaultValue === undefined ? "" : ` = ${defaultValue}`}`;
    if (defaultValue === undefined || (symbol.body && !hasFlag(symbol, "declaration"))) return text;
    const stated = /:\s*([^]*?)\s*=\s*$/.exec(text.slice(0, -defaultValue.length))?.[1];
    const implied = /^(?:true|false)$/.test(defaultValue)
      ? "boolean"
      : /^["'`]/.test(defaultValue)
        ? "string"
        : /^-?\d/.test(defaultValue)
          ? "number"
          : "any";
    return `${name}?: ${stated ?? implied}`;
  },
  absent: "undefined",
  predeclared: wordSet("any bigint boolean never number object string symbol undefined unknown void"),
  constructorCalls: { own: "this", base: "super" },
  // Any assignment but a declaration, alone or in a pattern.
  sharesLocal: (name) =>
    new RegExp(
      String.raw`(?<!\b(?:const|let|var)\s+|\.)\b${name}\s*(?:[-+*/%&|^?<>]*=(?![=>])|\+\+|--)|(?:\+\+|--)${name}\b|[;({\n]\s*[[{][^=;]*\b${name}\b[^;]*[\]}]\s*=(?![=>])|\barguments\b`,
    ),
  docOf: paramTag,
};

function isRoutine(node: Node): node is Routine {
  return "params" in node && Array.isArray(node.params) && !node.type.startsWith("TSTypeParameter");
}

function parameterOf(node: Node, text: string): WrittenParameter {
  const declared = node.type === "TSParameterProperty" ? node.parameter : node;
  const target =
    declared.type === "AssignmentPattern"
      ? declared.left
      : declared.type === "RestElement"
        ? declared.argument
        : declared;
  const name = target.type === "Identifier" ? target.name : undefined;
  const defaultValue = declared.type === "AssignmentPattern" ? slice(text, declared.right) : undefined;
  const decorators: readonly Span[] = ("decorators" in node && node.decorators) || [];
  return writtenParameter(
    { start: Math.min(node.start, decorators[0]?.start ?? Infinity), end: node.end },
    text,
    {
      name,
      passed: declared.type === "RestElement" ? "rest" : name === "this" ? "receiver" : "position",
      isOptional: defaultValue !== undefined || ("optional" in target && target.optional === true),
      defaultValue,
    },
  );
}

function effectOf(node: Node): WrittenArgument["effect"] {
  if (ACTING.test(node.type) || (node.type === "UnaryExpression" && node.operator === "delete"))
    return "acts";
  if (isRoutine(node) || (node.type === "Identifier" && node.name === "undefined")) return "none";
  const inner = childrenOf(node).map(effectOf);
  return inner.includes("acts")
    ? "acts"
    : inner.includes("reads") || node.type === "Identifier"
      ? "reads"
      : "none";
}

function read(source: EditSource): CallSyntax {
  const { text, path, facts } = source;
  const program = programOf(text, path);
  /** The whole expression that ends with a name, and the node around that. */
  const expressionAt = (start: number): [Node | undefined, Node | undefined] => {
    const around = nodesAround(program, { start, end: start + 1 });
    let node = around.pop();
    for (let outer = around.at(-1); outer; outer = around.at(-1)) {
      if (
        !WRAPPER.test(outer.type) &&
        !(outer.type === "MemberExpression" && outer.property === node && !outer.computed)
      )
        break;
      node = around.pop();
    }
    return [node, around.at(-1)];
  };
  return {
    parametersOf(symbol) {
      const [, declaration] = expressionAt(symbol.nameStart);
      const holder =
        declaration && contains(symbol, declaration) ? declaration : nodesAround(program, symbol).at(-1);
      // The function itself, or else the variable's, field's or property's type or value.
      const typed = (node: Node): Node[] =>
        /^(?:TSTypeAnnotation|ParenthesizedExpression|Identifier|TSParenthesizedType)$/.test(node.type)
          ? childrenOf(node).flatMap(typed)
          : [node];
      const routines = holder
        ? isRoutine(holder)
          ? [holder]
          : childrenOf(holder).flatMap(typed).filter(isRoutine)
        : [];
      const lists = routines.map((routine) => ({
        ...parametersOf(source, routine),
        items: routine.params.map((node) => parameterOf(node, text)),
      }));
      const isOverload = routines.some(
        (routine) =>
          symbol.body && routine.end <= symbol.body.start && /^TS(?:Declare|EmptyBody)/.test(routine.type),
      );
      return isOverload || (symbol.parameterLists?.length ?? 1) > 1 ? [...lists, ...lists] : lists;
    },
    argumentsAt(start) {
      const [callee, call] = expressionAt(start);
      if ((call?.type !== "CallExpression" && call?.type !== "NewExpression") || call.callee !== callee)
        return undefined;
      const next = skipTrivia(text, (call.typeArguments ?? callee).end, facts.comments);
      const items = call.arguments.map((node): WrittenArgument => ({
        start: node.start,
        end: node.end,
        spreads: node.type === "SpreadElement" ? "positions" : undefined,
        effect: effectOf(node),
      }));
      return { start: next >= call.end ? call.end : text.indexOf("(", next), end: call.end, items };
    },
    aliasAt(start) {
      const [value, declarator] = expressionAt(start);
      if (declarator?.type !== "VariableDeclarator" || declarator.init !== value) return undefined;
      return declarator.id.type === "Identifier" && !declarator.id.typeAnnotation
        ? { start: declarator.id.start, end: declarator.id.end }
        : undefined;
    },
  };
}
