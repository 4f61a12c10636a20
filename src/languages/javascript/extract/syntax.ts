// Questions about the shape of syntax, which record nothing.
import type { Argument, Expression, Node, ObjectExpression, PropertyKey } from "oxc-parser";
import type { AnyFunction, Name } from "./context.ts";

export function withoutParentheses(node: Expression): Expression {
  let inner = node;
  while (inner.type === "ParenthesizedExpression") inner = inner.expression;
  return inner;
}

export function isFunction(node: Node): node is AnyFunction {
  return node.type === "ArrowFunctionExpression" || node.type === "FunctionExpression";
}

/** `a.b.c` for a chain of plain names. */
export function dottedName(node: Node): string | undefined {
  if (node.type === "Identifier") return node.name;
  if (node.type !== "MemberExpression" || node.computed) return undefined;
  const object = dottedName(node.object);
  return object && `${object}.${node.property.name}`;
}

export function stringValue(node: Node | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** A computed key that is a name keeps its brackets: `[Symbol.iterator]`. Other computed keys have no name. */
export function nameOfKey(key: PropertyKey, isComputed: boolean, text: string): Name | undefined {
  if (key.type === "PrivateIdentifier") return { name: `#${key.name}`, start: key.start };
  if (key.type === "Identifier" && !isComputed) return key;
  const quoted = stringValue(key);
  if (quoted !== undefined)
    return isPlainName(quoted, key) ? { name: quoted, start: key.start + 1 } : undefined;
  if (key.type === "Literal") return { name: text.slice(key.start, key.end), start: key.start };
  const dotted = dottedName(key);
  return dotted === undefined ? undefined : { name: `[${dotted}]`, start: text.lastIndexOf("[", key.start) };
}

/** Whether a key such as `[Brand]` is a symbol. An imported one shows that only by its name. */
export function isSymbolKey(key: string | undefined, text: string): boolean {
  const constant = /(\w+)\]$/.exec(key ?? "")?.[1];
  if (!key || !constant) return false;
  const declaration = new RegExp(String.raw`\bconst ${constant}\b(?:: unique symbol|[^=\n]*=\s*Symbol[.(])`);
  return /^\[Symbol\.|(?:[sS]ymbol|TypeId)\]$/.test(key) || declaration.test(text);
}

/** Whether a string literal is written as its value, without escapes, and so can be found and renamed. */
export function isPlainName(value: string, literal: Node): boolean {
  return value !== "" && value.length === literal.end - literal.start - 2;
}

/** The specifier in `require("x")`. */
export function requiredSpecifier(node: Node): string | undefined {
  if (node.type !== "CallExpression" || node.callee.type !== "Identifier") return undefined;
  return node.callee.name === "require" && node.arguments.length === 1
    ? stringValue(node.arguments[0])
    : undefined;
}

/** The literal in `{…}`, `{…} as const`, `{…} satisfies T` or `Object.freeze({…})`. */
export function objectLiteralIn(node: Argument | undefined): ObjectExpression | undefined {
  switch (node?.type) {
    case "ObjectExpression":
      return node;
    case "ParenthesizedExpression":
    case "TSAsExpression":
    case "TSSatisfiesExpression":
      return objectLiteralIn(node.expression);
    case "CallExpression":
      return dottedName(node.callee) === "Object.freeze" ? objectLiteralIn(node.arguments[0]) : undefined;
    default:
      return undefined;
  }
}

const TRIVIA = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;

/** The offset of the next token. */
export function skipTrivia(text: string, from: number): number {
  TRIVIA.lastIndex = from;
  TRIVIA.test(text);
  return TRIVIA.lastIndex;
}

export function isConstAssertion(type: Node): boolean {
  return (
    type.type === "TSTypeReference" && type.typeName.type === "Identifier" && type.typeName.name === "const"
  );
}
