import type { Expression, ObjectExpression } from "oxc-parser";
import type { Span } from "../../../base/positions.ts";
import { SymbolFlag, type SymbolKind } from "../../../model/facts.ts";
import { type Draft, type SymbolDraft, declared } from "../../../syntax/drafts.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import {
  type Context,
  type Name,
  type Receiver,
  addReference,
  addSymbol,
  inSymbol,
  setBody,
} from "./context.ts";
import { type Expectation, expect, expectLater } from "./expected.ts";
import { accessorFlag, walkFunction } from "./functions.ts";
import { documentedType } from "./jsdoc.ts";
import { narrowedValue, tagOf } from "./narrowing.ts";
import { isFunction, nameOfKey, objectLiteralIn, withoutParentheses } from "./syntax.ts";
import { OBJECT, allOf, atLeast } from "./values.ts";

/** A larger literal is data, whose members no code names. */
const MAX_PROPERTIES = 100;
const MAX_TAGS = 2;

/** Where the properties of an object literal go, when they are symbols. */
export interface MemberPlace {
  readonly self: Draft;
  /** For `Owner.prototype = {…}`. */
  readonly owner?: string;
  /** For `module.exports = {…}`, whose properties are exports. */
  readonly onExport?: (name: string, term: Draft) => void;
}

/** Returns what the object has beyond the symbols of its properties. */
export function walkObject(node: ObjectExpression, context: Context, place?: MemberPlace): Draft {
  const { file } = context;
  const spread: Draft[] = [];
  // Untyped code may add properties later.
  let isOpen = !file.isTyped;
  const expected = expectationOf(node, context);
  const values = new Map<string, Draft>();
  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      if (expected) expect(property.argument, context, () => expected.type, true);
      spread.unshift(file.expression(property.argument, context));
      continue;
    }
    const { key, value, computed } = property;
    if (computed && key.type !== "PrivateIdentifier") file.expression(key, context);
    isOpen ||= computed;
    const written = nameOfKey(key, computed, file.text);
    const name = place && written;
    const meant: Draft | undefined =
      expected && written && !computed
        ? { op: "property", of: expected.type, name: written.name }
        : undefined;
    if (meant && property.kind === "init") expect(value, context, () => meant, expected?.isLenient);
    if (name && place.onExport && value.type === "Identifier" && value.name !== "undefined") {
      place.onExport(name.name, walkExportedName(name, value, context));
      continue;
    }
    let symbol: SymbolDraft | undefined;
    if (property.shorthand && value.type === "Identifier") {
      const use = context.scope.use(value.name, value.start, "value");
      const isGuarded = context.tested.has(value.name) || undefined;
      addReference(context, "read", value.name, value.start, use, undefined, isGuarded, "value");
      if (name) (symbol = addSymbol(context, "field", name, property, 0)).holds = use;
      else values.set(value.name, narrowedValue(value, use, context));
    } else if (name) {
      const flags = accessorFlag(property.kind) | (place.onExport ? SymbolFlag.exported : 0);
      symbol = defineValue(
        context,
        { name, range: property, flags, kind: "field", receiver: { self: place.self } },
        value,
      );
    } else {
      const held = file.expression(value, context);
      if (written && property.kind !== "set")
        values.set(written.name, property.kind === "get" && held.op === "callable" ? held.of : held);
      else if (written && !values.has(written.name)) values.set(written.name, UNKNOWN);
    }
    if (meant && written && expected && /^[\p{L}_$]/u.test(written.name))
      addKey(context, written, meant, expected.isLenient, property.shorthand);
    if (!symbol) continue;
    symbol.owner = place?.owner;
    place?.onExport?.(symbol.name, declared(symbol));
  }
  if (place) return allOf([...spread, isOpen ? UNKNOWN : OBJECT]);
  if (node.properties.length === 0 || values.size > MAX_PROPERTIES) return UNKNOWN;
  const own: Draft = { op: "object", names: [...values.keys()], items: [...values.values()] };
  return allOf([own, ...spread, ...(isOpen ? [UNKNOWN] : [])]);
}

/** Of a union, the alternatives that agree with the literal's tags, as in `{ kind: "circle" }`. */
function expectationOf(node: ObjectExpression, context: Context): Expectation | undefined {
  const expected = context.file.expectations.get(node);
  if (!expected) return undefined;
  let { type } = expected;
  let tags = 0;
  for (const property of node.properties) {
    if (property.type === "SpreadElement" || property.key.type !== "Identifier" || property.computed)
      continue;
    const to = tagOf(property.value, context);
    if (to && tags++ < MAX_TAGS) type = { op: "narrowed", of: type, name: property.key.name, to };
  }
  return { type, isLenient: expected.isLenient };
}

/** In untyped code, a key counts only where its type is known. */
export function addKey(
  { file }: Context,
  { name, start }: Name,
  term: Draft,
  isLenient: boolean,
  isShorthand = false,
): void {
  const [shorthand, tentative] = [isShorthand ? ("key" as const) : undefined, !file.isTyped || undefined];
  file.facts.addReference({
    kind: "write",
    name,
    start,
    term,
    shorthand,
    tentative,
    guarded: isLenient || undefined,
  });
}

/** `{ f }` in `module.exports`, or `exports.f = f`, means what `export { f }` does. */
export function walkExportedName(exported: Name, local: Name, context: Context): Draft {
  const use = context.scope.use(local.name, local.start, "value");
  context.file.exportedNames.push(use);
  addReference(context, "import", local.name, local.start, use);
  if (exported.name === local.name && exported.start !== local.start) {
    addReference(context, "import", exported.name, exported.start, use);
  }
  return use;
}

export interface Definition {
  readonly name: Name;
  readonly range: Span;
  readonly flags: number;
  /** Its kind unless its value is a function or class. */
  readonly kind: SymbolKind;
  readonly receiver?: Receiver | undefined;
  /** Runs before the value is walked. */
  readonly onSymbol?: (symbol: SymbolDraft) => void;
  readonly onExport?: MemberPlace["onExport"];
  /** The properties of its object literal are no symbols. */
  readonly isOpaque?: boolean;
}

/** Adds the symbol for a name that is given a value, whose shape decides the kind. */
export function defineValue(context: Context, definition: Definition, node: Expression): SymbolDraft {
  const { file } = context;
  const { name, range, flags, kind, receiver } = definition;
  const value = withoutParentheses(node);
  const functionKind = kind === "field" ? "method" : "function";
  const valueKind = isFunction(value) ? functionKind : value.type === "ClassExpression" ? "class" : kind;
  const symbol = addSymbol(context, valueKind, name, range, flags);
  definition.onSymbol?.(symbol);
  if (isFunction(value)) walkFunction(value, context, { symbol, receiver, start: range.start });
  else if (value.type === "ClassExpression") file.class(value, context, symbol);
  else {
    setBody(context, symbol, node);
    const inner = inSymbol(context, symbol);
    const literal = definition.isOpaque ? undefined : objectLiteralIn(value);
    const holds = literal
      ? walkWrappedObject(value, literal, inner, {
          self: atLeast(declared(symbol)),
          onExport: definition.onExport,
        })
      : file.expression(node, inner);
    symbol.holds = documentedType(context, range.start) ?? holds;
  }
  return symbol;
}

function walkWrappedObject(
  node: Expression,
  literal: ObjectExpression,
  context: Context,
  place: MemberPlace,
): Draft {
  const { file } = context;
  switch (node.type) {
    case "ParenthesizedExpression":
      return walkWrappedObject(node.expression, literal, context, place);
    case "TSAsExpression":
    case "TSSatisfiesExpression": {
      const isConst = file.text.startsWith("const", node.typeAnnotation.start);
      const expected = isConst ? undefined : expectLater(literal, context, node.type === "TSAsExpression");
      const value = walkWrappedObject(node.expression, literal, context, place);
      const type = file.type(node.typeAnnotation, context);
      expected?.fill(type);
      return node.type === "TSAsExpression" && !isConst ? type : value;
    }
    case "CallExpression":
      file.expression(node.callee, context, "call", { positional: node.arguments.length });
      return walkWrappedObject(node.arguments[0] as Expression, literal, context, place);
    default:
      return walkObject(literal, context, place);
  }
}
