// Declaring adds symbols and binds their names. It returns the visit, which waits until all are bound.
import { SymbolFlag } from "../../model/facts.ts";
import { type Draft, type SymbolDraft, declared } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { isCall, visitExpression } from "./expressions.ts";
import { declareTypeParameters, valueOfType, visitFields, visitInterface } from "./types.ts";
import { type Walk, BOOL } from "./walk.ts";

export type Visit = () => void;

export function bindSymbol(walk: Walk, symbol: SymbolDraft): void {
  if (symbol.name === "_") return;
  const term = declared(symbol);
  walk.scope.bind(symbol.name, { term });
  if (!symbol.parent) walk.facts.addExport(symbol.name, term);
}

export function declareTypes(walk: Walk, declaration: SyntaxNode): Visit[] {
  return specsOf(declaration).flatMap((spec) => {
    const name = spec.field("name");
    const type = spec.field("type");
    if (!name || !type) return [];
    const kind =
      type.type === "struct_type" ? "struct" : type.type === "interface_type" ? "interface" : "type";
    const symbol = addSpecSymbol(walk, kind, name, spec, declaration);
    const opener = kind === "type" ? undefined : type.children[1];
    if (opener) walk.setBody(symbol, { start: opener.start, end: type.end });
    walk.typeDefinitions.set(symbol, type);
    return () =>
      walk.inScope(() => {
        declareTypeParameters(walk, spec);
        if (kind === "struct") visitFields(walk, type, symbol);
        else if (kind === "interface") visitInterface(walk, type, symbol);
        else symbol.holds = valueOfType(walk, type, symbol);
      }, symbol);
  });
}

/** Constants and variables are symbols at package level, and locals in a function. */
export function declareValues(walk: Walk, declaration: SyntaxNode, isLocal: boolean): Visit[] {
  const kind = declaration.type === "const_declaration" ? "constant" : "variable";
  let values: Draft[] = [];
  return specsOf(declaration).map((spec) => {
    const names = spec.fields("name");
    const type = spec.field("type");
    const list = spec.field("value");
    const equals = spec.childOfType("=");
    const symbols = names.map((name) => {
      if (isLocal || walk.textOf(name) === "_") return undefined;
      const symbol = addSpecSymbol(walk, kind, name, spec, declaration);
      if (names.length > 1) symbol.flags |= SymbolFlag.sharesStatement;
      if (list) walk.setBody(symbol, list, equals);
      return symbol;
    });
    return () => {
      const host = symbols.at(-1);
      // A constant without a value repeats the one above it, type and all.
      if (type ?? list) {
        values = walk.inScope(() => {
          const assigned = assignedValues(walk, list, names.length);
          const stated = type && valueOfType(walk, type, host);
          return stated ? names.map(() => stated) : assigned;
        }, host);
      }
      names.forEach((name, index) => {
        const symbol = symbols[index];
        if (symbol) symbol.holds = values[index] ?? UNKNOWN;
        else if (isLocal) walk.bindLocal(name, values[index] ?? UNKNOWN);
      });
    };
  });
}

/** Visits the right side of an assignment to `count` variables, and returns what each gets. */
export function assignedValues(walk: Walk, right: SyntaxNode | undefined, count: number): Draft[] {
  if (!right) return [];
  const nodes = right.type === "expression_list" ? right.namedChildren : [right];
  const values = nodes.map((node) => visitExpression(walk, node));
  const [only] = values;
  if (!only || values.length > 1 || count === 1) return values;
  if (!isCall(nodes[0])) return [only, BOOL];
  if (only.op === "tuple") return [...only.items];
  return Array.from({ length: count }, (_, index) => ({ op: "item", of: only, index }));
}

function specsOf(declaration: SyntaxNode): SyntaxNode[] {
  return (declaration.childOfType("var_spec_list") ?? declaration).children.filter(
    ({ type }) => type.endsWith("_spec") || type === "type_alias",
  );
}

function addSpecSymbol(
  walk: Walk,
  kind: SymbolDraft["kind"],
  name: SyntaxNode,
  spec: SyntaxNode,
  declaration: SyntaxNode,
): SymbolDraft {
  const [keyword, afterKeyword] = declaration.children;
  const isGrouped = afterKeyword !== spec;
  const symbol = walk.addSymbol(kind, name, isGrouped ? spec : declaration);
  if (isGrouped) symbol.headerPrefix = keyword?.type;
  bindSymbol(walk, symbol);
  return symbol;
}
