// Each function here records the references in a piece of type syntax, so each piece is visited once.
import { type Parameter, type ReferenceKind, SymbolFlag } from "../../model/facts.ts";
import { type Draft, type SymbolDraft, builtinValue, declared, instance } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { BASIC_TYPES, OPEN_TYPES } from "./names.ts";
import { type AnonymousStruct, type Walk, INT } from "./walk.ts";

/** A value of the type. The fields of an anonymous struct in it become symbols under `host`. */
export function valueOfType(walk: Walk, node: SyntaxNode | undefined, host?: SymbolDraft): Draft {
  switch (node?.type) {
    case undefined:
      return UNKNOWN;
    case "type_identifier":
    case "qualified_type":
    case "generic_type":
      return namedType(walk, node, "type").value;
    case "pointer_type":
    case "parenthesized_type":
    case "negated_type":
      return valueOfType(walk, node.firstNamedChild, host);
    case "slice_type":
    case "array_type":
    case "implicit_length_array_type":
      walk.visit.expression(walk, node.field("length"));
      return sliceOf(elementOfType(walk, node.field("element"), host));
    case "map_type": {
      const key = valueOfType(walk, node.field("key"));
      return { op: "collection", of: elementOfType(walk, node.field("value"), host), key, name: "map" };
    }
    case "channel_type":
      return { op: "collection", of: valueOfType(walk, node.field("value")), name: "chan" };
    case "function_type":
      return { op: "callable", of: visitSignature(walk, node).returns };
    case "struct_type": {
      const value: Draft = { op: "unknown" };
      walk.anonymousStructs.set(value, visitFields(walk, node, host));
      return value;
    }
    case "interface_type":
      visitInterface(walk, node);
      return UNKNOWN;
    case "type_elem":
    case "type_constraint": {
      const [only = UNKNOWN, ...others] = node.namedChildren.map((child) => valueOfType(walk, child));
      return others.length === 0 ? only : UNKNOWN;
    }
    default:
      walk.visit.expression(walk, node);
      return UNKNOWN;
  }
}

/** In `items []struct{ id int }` the symbol `items` stands for an element too, so other files find `id` under it. */
function elementOfType(walk: Walk, node: SyntaxNode | undefined, host: SymbolDraft | undefined): Draft {
  const value = valueOfType(walk, node, host);
  const struct = walk.anonymousStructs.get(value);
  if (!host || !struct || struct.embedded.length > 0) return value;
  const element = declared(host);
  walk.anonymousStructs.set(element, struct);
  return element;
}

/** Its `key` is what the first variable of a `range` loop gets. */
function sliceOf(element: Draft): Draft {
  return { op: "collection", of: element, key: INT, name: "slice" };
}

interface NamedType {
  /** The type itself; unknown for a predeclared type and a type parameter. */
  readonly type: Draft;
  readonly value: Draft;
  readonly nameNode: SyntaxNode;
}

function namedType(walk: Walk, node: SyntaxNode, kind: ReferenceKind): NamedType {
  if (node.type === "generic_type") {
    const generic = node.field("type");
    if (!generic) return { type: UNKNOWN, value: UNKNOWN, nameNode: node };
    const named = namedType(walk, generic, kind);
    const [first, second] = visitTypeArguments(walk, node);
    if (!first || !/^iter\.Seq2?$/.test(walk.textOf(generic))) return named;
    return { ...named, value: { op: "collection", of: second ?? first, key: second && first } };
  }
  const qualifier = node.field("package");
  const nameNode = node.field("name") ?? node;
  if (qualifier) {
    const type = walk.useMember(walk.useName(qualifier, "read"), nameNode, kind);
    // The grammar takes the `a.b` of `new(a.b)` for a type, whatever `a` is.
    return { type, value: walk.lookUp(walk.textOf(qualifier))?.isLocal ? type : instance(type), nameNode };
  }
  const type = walk.useName(node, kind);
  if (walk.lookUp(walk.textOf(node))?.isLocal) return { type: UNKNOWN, value: type, nameNode };
  const value = predeclaredValue(type);
  return value ? { type: UNKNOWN, value, nameNode } : { type, value: instance(type), nameNode };
}

/** A value of the type, if it is one that Go predeclares. */
export function predeclaredValue(type: Draft): Draft | undefined {
  if (type.op !== "global") return undefined;
  if (BASIC_TYPES.has(type.name)) return builtinValue(type.name);
  return OPEN_TYPES.has(type.name) ? UNKNOWN : undefined;
}

export function visitTypeArguments(walk: Walk, node: SyntaxNode): Draft[] {
  return node.field("type_arguments")?.namedChildren.map((argument) => valueOfType(walk, argument)) ?? [];
}

/** Visits a `struct_type`. A named struct is its own host, and gets the embedded types as bases. */
export function visitFields(walk: Walk, node: SyntaxNode, host: SymbolDraft | undefined): AnonymousStruct {
  const struct: AnonymousStruct = { fields: new Map(), embedded: [] };
  const addField = (name: SyntaxNode, declaration: SyntaxNode, flags: number): SymbolDraft | undefined => {
    if (!host || walk.textOf(name) === "_") return undefined;
    const symbol = walk.addSymbol("field", name, declaration, host);
    symbol.flags |= flags;
    return symbol;
  };
  const setValue = (name: SyntaxNode, symbol: SymbolDraft | undefined, value: Draft): void => {
    if (symbol) symbol.holds = value;
    struct.fields.set(walk.textOf(name), { term: symbol ? declared(symbol) : value, isLocal: !symbol });
  };
  for (const declaration of node.childOfType("field_declaration_list")?.children ?? []) {
    const typeNode = declaration.field("type");
    if (declaration.type !== "field_declaration" || !typeNode) continue;
    const names = declaration.fields("name");
    if (names.length > 0) {
      const flags = names.length > 1 ? SymbolFlag.sharesStatement : 0;
      const symbols = names.map((name) => addField(name, declaration, flags));
      const value = valueOfType(walk, typeNode, symbols.at(-1));
      names.forEach((name, index) => setValue(name, symbols[index], value));
    } else {
      const isNamedStruct = host !== undefined && walk.typeDefinitions.get(host) === node;
      const { type, value, nameNode } = namedType(walk, typeNode, isNamedStruct ? "extends" : "type");
      setValue(nameNode, addField(nameNode, declaration, SymbolFlag.implicit), value);
      if (value.op === "builtin") continue;
      struct.embedded.push(value);
      if (isNamedStruct) (host.bases ??= []).push(type);
    }
  }
  return struct;
}

export function visitInterface(walk: Walk, node: SyntaxNode, symbol?: SymbolDraft): void {
  for (const element of node.namedChildren) {
    const name = element.field("name");
    if (element.type === "method_elem" && name) {
      const { parameters, returns } = visitSignature(walk, element);
      if (!symbol) continue;
      const method = walk.addSymbol("method", name, element, symbol);
      method.flags |= SymbolFlag.declaration;
      method.returns = returns;
      method.parameterLists = [parameters];
    } else if (symbol && element.children.length === 1 && isNamedType(element.firstNamedChild)) {
      const { type } = namedType(walk, element.firstNamedChild, "extends");
      // Of the predeclared types, only `error` brings a method.
      if (type.op !== "unknown" || walk.textOf(element) === "error") (symbol.bases ??= []).push(type);
    } else valueOfType(walk, element);
  }
}

function isNamedType(node: SyntaxNode | undefined): node is SyntaxNode {
  return node?.type === "type_identifier" || node?.type === "qualified_type" || node?.type === "generic_type";
}

export interface Variable {
  readonly name: SyntaxNode | undefined;
  readonly value: Draft;
  readonly isVariadic?: boolean;
}

export interface Signature {
  readonly parameters: Parameter[];
  readonly returns: Draft;
  /** The parameters and results, for the body to bind. */
  readonly variables: Variable[];
}

/** Leaves the function's type parameters bound, so a caller that may meet some opens a scope first. */
export function visitSignature(walk: Walk, node: SyntaxNode): Signature {
  const constraints = declareTypeParameters(walk, node);
  const result = node.field("result");
  // A caller gets its own type argument back and not the constraint, so results come before constraints.
  const results =
    result && result.type !== "parameter_list"
      ? [{ name: undefined, value: valueOfType(walk, result) }]
      : variablesOf(walk, result);
  if (constraints.length > 0) walk.openScope();
  for (const { name, value } of constraints) if (name) walk.bindLocal(name, value, "type");
  const inputs = variablesOf(walk, node.field("parameters"));
  const items = results.map(({ value }) => value);
  return {
    parameters: inputs.map(({ name, isVariadic }) => ({
      name: name ? walk.textOf(name) : "_",
      passed: isVariadic ? "rest" : "position",
    })),
    returns: items.length > 1 ? { op: "tuple", items } : (items[0] ?? UNKNOWN),
    variables: [...inputs, ...results],
  };
}

/** Binds them as unknown types, and returns their constraints. */
export function declareTypeParameters(walk: Walk, declaration: SyntaxNode): Variable[] {
  const list = declaration.field("type_parameters");
  for (const parameter of list?.children ?? [])
    for (const name of parameter.fields("name")) walk.bindLocal(name, UNKNOWN, "type");
  return variablesOf(walk, list);
}

export function variablesOf(walk: Walk, list: SyntaxNode | undefined): Variable[] {
  const variables: Variable[] = [];
  const declarations = list?.namedChildren ?? [];
  const hasNames = declarations.some((declaration) => declaration.field("name"));
  const names: SyntaxNode[] = [];
  for (const declaration of declarations) {
    // In a long `(a, b, c, ... int)`, the grammar takes the first names for types.
    if (hasNames && !declaration.field("name")) {
      names.push(declaration);
      continue;
    }
    const isVariadic = declaration.type === "variadic_parameter_declaration";
    const written = valueOfType(walk, declaration.field("type"));
    const value = isVariadic ? sliceOf(written) : written;
    if (!hasNames) variables.push({ name: undefined, value, isVariadic });
    for (const name of names.splice(0).concat(declaration.fields("name")))
      variables.push({ name, value, isVariadic });
  }
  return variables;
}
