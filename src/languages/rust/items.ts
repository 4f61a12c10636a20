import { partitionPoint } from "../../base/positions.ts";
import { type SymbolKind, SymbolFlag, isTypeKind } from "../../model/facts.ts";
import { UNKNOWN, typeVariableKey } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, declared, instance, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { declare } from "../../syntax/walker/declarations.ts";
import type { Declaration, Table } from "../../syntax/walker/description.ts";
import { constrain, declareTypeParameter } from "../../syntax/walker/locals.ts";
import { Region } from "../../syntax/walker/region.ts";
import { type Rule, type Rules, EXTENDS } from "../../syntax/walker/rule.ts";
import { addSymbol, setBody } from "../../syntax/walker/symbols.ts";
import { typeOf } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { bindImport, inlineModules, isDeclaredBeside, useDeclaration } from "./paths.ts";
import { inlineRegions } from "./visibility.ts";

const TEST_ATTRIBUTE = /^#\[\s*(?:\w+::)*(?:test|rstest|test_case|bench)\b/;

/** The grammar puts attributes beside their item. */
export function attributesOf(node: SyntaxNode): readonly SyntaxNode[] {
  const siblings = node.parent?.children ?? [];
  const end = partitionPoint(siblings, (sibling) => sibling.start < node.start);
  let start = end;
  while (siblings[start - 1]?.type === "attribute_item") start--;
  return siblings.slice(start, end);
}

function hasAttribute(walk: Walk, node: SyntaxNode, pattern: RegExp): boolean {
  return attributesOf(node).some((attribute) => pattern.test(walk.textOf(attribute)));
}

/** The `impl` or trait whose body the item is in. */
function holderOf(node: SyntaxNode): SyntaxNode | undefined {
  const holder = node.parent?.parent;
  return holder?.type === "impl_item" || holder?.type === "trait_item" ? holder : undefined;
}

export function flagsOfItem(walk: Walk, node: SyntaxNode, symbol: SymbolDraft): number {
  const holder = holderOf(node);
  const isOfTrait =
    holder !== undefined && (holder.type === "trait_item" || holder.field("trait") !== undefined);
  const isPublic =
    isOfTrait ||
    node.type === "enum_variant" ||
    node.childOfType("visibility_modifier") !== undefined ||
    hasAttribute(walk, node, /^#\[macro_export/);
  const first = node.field("parameters")?.namedChildren.find((child) => child.type !== "attribute_item");
  const hasReceiver = first?.type === "self_parameter" || first?.field("pattern")?.type === "self";
  return (
    (isPublic ? SymbolFlag.exported : holder || symbol.kind === "field" ? SymbolFlag.private : 0) |
    (holder && !hasReceiver ? SymbolFlag.static : 0) |
    (node.childOfType("function_modifiers")?.childOfType("async") ? SymbolFlag.async : 0)
  );
}

/** A member is reached through its type alone. */
function keyOf(name: string, node: SyntaxNode): string | undefined {
  return holderOf(node) || node.type === "field_declaration" || node.type === "enum_variant"
    ? undefined
    : name;
}

function functionKind(walk: Walk, node: SyntaxNode): SymbolKind {
  return holderOf(node) ? "method" : hasAttribute(walk, node, TEST_ATTRIBUTE) ? "test" : "function";
}

const functionItem: Rule = (walk, node) => {
  const symbol = declare(walk, node, { kind: functionKind, type: "return_type", key: keyOf });
  const [signature] = symbol?.signatures ?? [];
  if (symbol?.returns && signature && symbol.flags & SymbolFlag.async)
    Object.assign(signature, { of: (symbol.returns = { op: "promise", of: symbol.returns }) });
};

/** The fields of a tuple struct stay in its signature. */
const NAMED_FIELDS = "field_declaration_list";

const tupleFields = new WeakMap<SymbolDraft, readonly Draft[]>();

const moduleItem: Rule = (walk, node) => {
  const name = node.field("name");
  if (name && !node.field("body")) {
    const path = attributesOf(node).flatMap(
      (one) => /^#\[\s*path\s*=\s*"(.*)"/.exec(walk.textOf(one))?.[1] ?? [],
    )[0];
    const outer = inlineModules(walk).map((module) => module.name);
    const specifier =
      path === undefined
        ? ["self", ...outer, walk.textOf(name).replace(/^r#/, "")].join("::")
        : [".", ...outer, path].join("/");
    return bindImport(
      walk,
      node,
      walk.textOf(name),
      walk.facts.addImport({ ...spanOf(node), specifier }),
      "type",
    );
  }
  // A module sees nothing of the one around it, unless it imports it.
  declare(walk, node, {
    kind: "namespace",
    space: "type",
    enter: (_, symbol) => inlineRegions.set(symbol, (walk.scope = new Region())),
  });
};

/** `Stack` for `&'a Stack<T>`, and `a.Stack` for `a::Stack`. */
function plainName(walk: Walk, type: SyntaxNode): string {
  const inner = type.field("type") ?? type.field("trait");
  return inner ? plainName(walk, inner) : walk.textOf(type).replaceAll("::", ".").replace(/\s+/g, " ");
}

/**
 * The block is a symbol beside its methods, whose owner is the type. Where a trait is implemented for a type
 * from elsewhere, the block stands in for that type, so that its methods still count as the trait's.
 */
const implItem: Rule = (walk, node) =>
  walk.inScope((region) => {
    const [type, trait, body] = [node.field("type"), node.field("trait"), node.field("body")];
    if (!type) return walk.visitChildren(node);
    const owner = plainName(walk, type);
    const isOwnType = isDeclaredBeside(walk, node, owner);
    const standsIn = trait !== undefined && !isOwnType;
    const title = trait ? `impl ${plainName(walk, trait).split(".").at(-1) ?? ""}` : "impl";
    walk.owner = standsIn ? undefined : owner;
    const keyword = node.childOfType("impl") ?? node;
    const block = addSymbol(
      walk,
      standsIn ? "type" : "namespace",
      keyword,
      node,
      standsIn ? `${title}.${owner}` : title,
    );
    setBody(walk, block, body);
    if (trait) block.flags |= SymbolFlag.exported;
    // The block's type parameters are those of the type, in the places where it is given them.
    const given = walk.pickAll(type, "type_arguments/*").filter((each) => each.type !== "lifetime");
    for (const parameter of walk.pickAll(node, "type_parameters/type_parameter/name")) {
      const position = given.findIndex((each) => walk.textOf(each) === walk.textOf(parameter));
      declareTypeParameter(
        walk,
        parameter,
        position < 0 ? `impl ${walk.textOf(parameter)}` : typeVariableKey(owner, position),
      );
    }
    walk.visitChildren(node, type, trait, body);
    region.self = walk.type(type);
    const base = trait && typeOf(walk.type(trait, EXTENDS));
    if (base && standsIn) [block.bases, walk.enclosing] = [[base], block];
    else if (base) walk.atEnd(() => addBase(region.outer?.own(owner) ?? [], base));
    walk.visit(body);
  });

function addBase(bindings: readonly { term: Draft }[], base: Draft): void {
  for (const { term } of bindings)
    if (term.op === "declared" && isTypeKind(term.symbol.kind)) (term.symbol.bases ??= []).push(base);
}

/** `self.0`, where the tuple struct is in sight. Its fields are no symbols. */
export function placeOfSelf(walk: Walk, place: SyntaxNode): Draft {
  let block = place.parent;
  while (block && block.type !== "impl_item") block = block.parent;
  const [type, { scope }] = [block?.field("type"), walk];
  if (!type) return UNKNOWN;
  const query = { name: plainName(walk, type), at: place.start, space: "type" } as const;
  return walk.later(() => {
    const { term } = walk.lookUp(query, scope);
    return (term.op === "declared" && tupleFields.get(term.symbol)?.[Number(walk.textOf(place))]) || UNKNOWN;
  });
}

export function boundsOf(node: SyntaxNode): SyntaxNode[] {
  return (node.field("bounds")?.namedChildren ?? []).filter(
    (bound) => !/^(?:lifetime|removed_trait_bound)$/.test(bound.type),
  );
}

export const SYMBOLS: Table<Declaration> = {
  // A tuple or unit struct is a value too.
  "struct_item union_item": { kind: "struct", body: NAMED_FIELDS, space: "any" },
  enum_item: { kind: "enum" },
  field_declaration: { kind: "field", key: keyOf, type: "type" },
  trait_item: { kind: "interface", bases: boundsOf },
  "type_item associated_type": { kind: "type", key: keyOf, type: "type" },
  const_item: { kind: "constant", key: keyOf, type: "type", value: "value" },
  static_item: { kind: "variable", type: "type", value: "value" },
  macro_definition: {
    kind: "macro",
    key: (name) => `${name}!`,
    refine: (walk, symbol, node) => {
      const opener = node.children.find((child) => "{([".includes(child.type));
      if (opener) setBody(walk, symbol, { start: opener.start, end: node.end });
    },
  },
};

export const ITEMS: Rules = {
  ordered_field_declaration_list(walk, node) {
    const types = node.fields("type");
    const held = types.map((type) => walk.type(type));
    if (walk.enclosing) tupleFields.set(walk.enclosing, held);
    walk.visitChildren(node, ...types);
  },
  "function_item function_signature_item": functionItem,
  enum_variant(walk, node) {
    const parts: Declaration = {
      kind: "constant",
      key: keyOf,
      body: NAMED_FIELDS,
      value: "value",
      flags: SymbolFlag.static,
    };
    const payload = node.childOfType("ordered_field_declaration_list");
    const self = walk.enclosing ? instance(declared(walk.enclosing)) : UNKNOWN;
    // As one part of an `all`, the enum's members come after the variant's own fields.
    if (!payload)
      return void declare(
        walk,
        node,
        parts,
        node.childOfType(NAMED_FIELDS) ? { op: "all", items: [self, self] } : self,
      );
    const args: Draft[] = [];
    const types = payload.fields("type");
    const parameters = types.map(() => ({ name: "_", passed: "position" }) as const);
    walk.passOver(payload);
    const variant = declare(walk, node, parts, { op: "callable", of: self, parameters, args });
    walk.inScope(() => {
      walk.enclosing = variant ?? walk.enclosing;
      args.push(...types.map((type) => walk.type(type)));
      for (const child of payload.namedChildren) if (!types.includes(child)) walk.visit(child);
    });
  },
  mod_item: moduleItem,
  impl_item: implItem,
  use_declaration: useDeclaration,
  extern_crate_declaration(walk, node) {
    const [name, alias] = [node.field("name"), node.field("alias")];
    if (!name) return;
    const specifier = walk.textOf(name) === "self" ? "crate" : walk.textOf(name);
    bindImport(
      walk,
      node,
      walk.textOf(alias ?? name),
      walk.facts.addImport({ ...spanOf(node), specifier }),
      "type",
    );
  },
  const_parameter(walk, node) {
    const name = node.field("name");
    if (name) walk.bindLocal(name, walk.type(node.field("type")), 0, "any");
  },
  where_predicate(walk, node) {
    const left = node.field("left");
    constrain(walk, left, boundsOf(node));
    walk.type(left);
  },
};
