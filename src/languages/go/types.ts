import { SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN, typeVariableKey } from "../../model/terms.ts";
import {
  type Binding,
  type Draft,
  type SymbolDraft,
  applied,
  declared,
  instance,
} from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { ownName } from "../../syntax/walker/calls.ts";
import { declare, flagsOf } from "../../syntax/walker/declarations.ts";
import type { Declaration } from "../../syntax/walker/description.ts";
import { addParameter, declareTypeParameter, lambda } from "../../syntax/walker/locals.ts";
import { type Rule, type Rules, type Use, EXTENDS, READ, TYPE } from "../../syntax/walker/rule.ts";
import { addSymbol } from "../../syntax/walker/symbols.ts";
import { collectionOf, firstOf, typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { INT, bindingOf, heldBy, predeclaredValue } from "./values.ts";

interface AnonymousStruct {
  /** A field's symbol where it has one, and otherwise its value. An embedded one also has the type that names it. */
  readonly fields: Map<string, Binding & { readonly type?: Draft }>;
  readonly embedded: Draft[];
}

/** Each of these has a term object of its own, which only its file can see into. */
export const anonymousStructs = new WeakMap<Draft, AnonymousStruct>();

export function useField(walk: Walk, of: Draft, name: SyntaxNode, use: Use): Draft {
  const struct = anonymousStructs.get(of) ?? anonymousStructs.get(heldBy(of));
  const field = struct?.fields.get(walk.textOf(name));
  if (!field) return walk.useMember(struct?.embedded.length ? firstOf(struct.embedded) : of, name, use);
  if (field.type ?? !field.isLocal)
    walk.refer(name, field.isLocal ? (field.type ?? UNKNOWN) : field.term, use);
  return field.term;
}

/** The symbol whose declaration gives this type, under which the fields of a struct in it become symbols. */
function hostOf({ enclosing }: Walk, type: SyntaxNode): SymbolDraft | undefined {
  let node = type;
  while (
    node.parent &&
    /^(?:pointer|parenthesized|slice|array|map)_type$/.test(node.parent.type) &&
    node.fieldName !== "key"
  )
    node = node.parent;
  const isOwn =
    node.fieldName === "type" &&
    node.parent?.fields("name").some(({ start }) => start === enclosing?.nameStart);
  return isOwn ? enclosing : undefined;
}

/** In `items []struct{ id int }` the symbol `items` stands for an element too, so other files find `id` under it. */
function elementType(walk: Walk, node: SyntaxNode | undefined): Draft {
  const value = walk.type(node);
  const struct = anonymousStructs.get(value);
  const host = node && struct?.embedded.length === 0 && hostOf(walk, node);
  if (!host) return value;
  const element = declared(host);
  anonymousStructs.set(element, struct);
  return element;
}

/** Its `key` is what the first variable of a `range` loop gets. */
function sliceOf(element: Draft): Draft {
  return { op: "collection", of: element, key: INT, name: "slice" };
}

/** A named struct is its own host, and gets the embedded types as bases. */
const structType: Rule = (walk, node) => {
  const host = hostOf(walk, node);
  const struct: AnonymousStruct = { fields: new Map(), embedded: [] };
  for (const declaration of walk.pickAll(node, "field_declaration_list/field_declaration")) {
    const [type, written] = [declaration.field("type"), declaration.fields("name")];
    if (!type) continue;
    const isEmbedded = written.length === 0;
    const names = isEmbedded ? [ownName(walk, type)] : written;
    const symbols = names.map((name) =>
      host && walk.textOf(name) !== "_" ? addField(walk, name, declaration) : undefined,
    );
    const value = walk.inScope(() => {
      if (!isEmbedded) walk.enclosing = symbols.at(-1);
      return walk.type(type, isEmbedded && host?.kind === "struct" ? EXTENDS : TYPE);
    });
    names.forEach((name, index) => {
      const symbol = symbols[index];
      if (symbol) symbol.holds = value;
      const field = { term: symbol ? declared(symbol) : value, isLocal: !symbol };
      struct.fields.set(
        walk.textOf(name),
        isEmbedded && typeOf(value) !== UNKNOWN ? { ...field, type: typeOf(value) } : field,
      );
    });
    if (!isEmbedded || value.op === "builtin") continue;
    struct.embedded.push(value);
    if (host?.kind === "struct") (host.bases ??= []).push(typeOf(value));
  }
  const value: Draft =
    struct.embedded.length > 0 && host ? { op: "first", items: struct.embedded } : { op: "unknown" };
  anonymousStructs.set(value, struct);
  return value;
};

function addField(walk: Walk, name: SyntaxNode, declaration: SyntaxNode): SymbolDraft {
  const symbol = addSymbol(walk, "field", name, declaration);
  const count = declaration.fields("name").length;
  symbol.flags =
    flagsOf(walk, declaration, symbol) |
    (count > 1 ? SymbolFlag.sharesStatement : count === 0 ? SymbolFlag.implicit : 0);
  return symbol;
}

const interfaceType: Rule = (walk, node) => {
  const host = hostOf(walk, node);
  for (const element of node.namedChildren) {
    const named =
      element.children.length === 1 && walk.pick(element, "0:type_identifier,qualified_type,generic_type");
    if (host?.kind !== "interface") walk.visit(element);
    else if (element.type === "method_elem") declare(walk, element, METHOD);
    else if (!named) walk.type(element);
    else {
      const type = typeOf(walk.type(named, EXTENDS));
      // Of the predeclared types, only `error` brings a method.
      if (type !== UNKNOWN || walk.textOf(element) === "error") (host.bases ??= []).push(type);
    }
  }
};

export const METHOD: Declaration = { kind: "method", type: "result", key: () => undefined };

interface Variable {
  readonly name: SyntaxNode | undefined;
  readonly value: Draft;
  readonly isRest: boolean;
}

/** Binds a receiver, parameters or results, from the function's body on. */
function declareVariables(walk: Walk, list: SyntaxNode): Variable[] {
  const variables: Variable[] = [];
  const declarations = list.namedChildren;
  const hasNames = declarations.some((declaration) => declaration.field("name"));
  const from = list.parent?.field("body")?.start ?? Infinity;
  const names: SyntaxNode[] = [];
  for (const declaration of declarations) {
    // In a long `(a, b, c, ... int)`, the grammar takes the first names for types.
    if (hasNames && !declaration.field("name")) {
      names.push(declaration);
      continue;
    }
    const isRest = declaration.type === "variadic_parameter_declaration";
    const value = walk.type(declaration.field("type"));
    if (!hasNames) variables.push({ name: undefined, value, isRest });
    for (const name of names.splice(0).concat(declaration.fields("name"))) {
      variables.push({ name, value, isRest });
      walk.bindLocal(name, isRest ? sliceOf(value) : value, from);
    }
  }
  return variables;
}

/** The `T` or `T[U]` of a method's receiver. */
export function receiverType(method: SyntaxNode | undefined): SyntaxNode | undefined {
  let type = method?.field("receiver")?.firstNamedChild?.field("type");
  while (type?.type === "pointer_type" || type?.type === "parenthesized_type") type = type.firstNamedChild;
  return type;
}

export const SIGNATURES: Rules = {
  parameter_list(walk, node) {
    if (node.fieldName === "receiver") {
      // In a receiver, `Stack[T]` declares `T`.
      const names = receiverType(node.parent)?.field("type_arguments")?.namedChildren ?? [];
      names.forEach((name, index) =>
        declareTypeParameter(walk, name, typeVariableKey(walk.enclosing?.owner ?? "", index)),
      );
      return void declareVariables(walk, node);
    }
    for (const { name, value, isRest } of declareVariables(walk, node))
      addParameter(
        walk,
        { name: name ? walk.textOf(name) : "_", passed: isRest ? "rest" : "position" },
        value,
      );
  },
  type_parameter_list(walk, node) {
    for (const name of walk.pickAll(node, "*/name")) declareTypeParameter(walk, name);
    for (const declaration of node.namedChildren) {
      const of = walk.type(declaration.field("type"));
      for (const name of declaration.fields("name")) Object.assign(bindingOf(walk, name)?.term ?? {}, { of });
    }
  },
};

export const TYPES: Rules = {
  type_identifier(walk, node, use) {
    const type = walk.useName(node, use);
    return bindingOf(walk, node)?.isLocal ? type : (predeclaredValue(type) ?? instance(type));
  },
  qualified_type(walk, node, use) {
    const [qualifier = node, name = node] = node.namedChildren;
    const type = useField(walk, walk.useName(qualifier, READ), name, use);
    // The grammar takes the `a.b` of `new(a.b)` for a type, whatever `a` is.
    return bindingOf(walk, qualifier)?.isLocal ? type : instance(type);
  },
  generic_type(walk, node, use) {
    const value = walk.type(node.field("type"), use);
    const given = walk.pickAll(node, "type_arguments/*").map((argument) => walk.type(argument));
    const [first, second] = given;
    const isSequence = first && walk.pick(node, "type=iter.Seq,iter.Seq2");
    return isSequence
      ? { op: "collection", of: second ?? first, key: second && first }
      : applied(value, given);
  },
  "slice_type array_type implicit_length_array_type"(walk, node) {
    walk.visit(node.field("length"));
    return sliceOf(elementType(walk, node.field("element")));
  },
  map_type: (walk, node) => ({
    op: "collection",
    key: walk.type(node.field("key")),
    of: elementType(walk, node.field("value")),
    name: "map",
  }),
  channel_type: (walk, node) => collectionOf(walk.type(node.field("value")), "chan"),
  "function_type method_elem": lambda({ type: "result" }),
  struct_type: structType,
  interface_type: interfaceType,
  // A function's results.
  parameter_list(walk, node) {
    const items = declareVariables(walk, node).map(({ value }) => value);
    return items.length > 1 ? { op: "tuple", items } : items[0];
  },
  "type_elem type_constraint"(walk, node) {
    const values = node.namedChildren.map((child) => walk.type(child));
    return values.length === 1 ? values[0] : UNKNOWN;
  },
};
