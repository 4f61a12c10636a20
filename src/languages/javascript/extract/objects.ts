import type { Expression, ObjectExpression } from "oxc-parser";
import type { Span } from "../../../base/positions.ts";
import { SymbolFlag, type SymbolKind } from "../../../model/facts.ts";
import { type Draft, type SymbolDraft, declared, member } from "../../../syntax/drafts.ts";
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
import { expect, expectedType, objectOf } from "./details.ts";
import { accessorFlag, walkFunction } from "./functions.ts";
import { documentedType } from "./jsdoc.ts";
import { isFunction, nameOfKey, objectLiteralIn, withoutParentheses } from "./syntax.ts";
import { OBJECT, allOf, atLeast } from "./values.ts";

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
  const expected = expectedType(node, context);
  const values = file.isDetailed && !place ? new Map<string, Draft>() : undefined;
  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      spread.unshift(file.expression(property.argument, context));
      continue;
    }
    const { key, value, computed } = property;
    if (computed && key.type !== "PrivateIdentifier") file.expression(key, context);
    isOpen ||= computed;
    const written = place || values ? nameOfKey(key, computed, file.text) : undefined;
    const name = place && written;
    if (expected && written && property.kind === "init")
      expect(value, context, () => member(expected, written.name));
    if (name && place.onExport && value.type === "Identifier" && value.name !== "undefined") {
      place.onExport(name.name, walkExportedName(name, value, context));
      continue;
    }
    let symbol: SymbolDraft | undefined;
    if (property.shorthand && value.type === "Identifier") {
      const use = context.scope.use(value.name, value.start, "value");
      addReference(
        context,
        "read",
        value.name,
        value.start,
        use,
        undefined,
        context.tested.has(value.name) || undefined,
        "value",
      );
      if (name) (symbol = addSymbol(context, "field", name, property, 0)).holds = use;
      values?.set(value.name, use);
    } else if (name) {
      const flags = accessorFlag(property.kind) | (place.onExport ? SymbolFlag.exported : 0);
      symbol = defineValue(
        context,
        { name, range: property, flags, kind: "field", receiver: { self: place.self } },
        value,
      );
    } else {
      const held = file.expression(value, context);
      if (written) values?.set(written.name, property.kind === "init" ? held : UNKNOWN);
    }
    if (!symbol) continue;
    symbol.owner = place?.owner;
    place?.onExport?.(symbol.name, declared(symbol));
  }
  if (!place) return values?.size && !isOpen && spread.length === 0 ? objectOf(values) : UNKNOWN;
  return allOf([...spread, isOpen ? UNKNOWN : OBJECT]);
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
      const value = walkWrappedObject(node.expression, literal, context, place);
      const type = file.type(node.typeAnnotation, context);
      const isConst = file.text.startsWith("const", node.typeAnnotation.start);
      return node.type === "TSAsExpression" && !isConst ? type : value;
    }
    case "CallExpression":
      file.expression(node.callee, context, "call", { positional: node.arguments.length });
      return walkWrappedObject(node.arguments[0] as Expression, literal, context, place);
    default:
      return walkObject(literal, context, place);
  }
}
