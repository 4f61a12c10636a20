import { type Draft, member } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { READ, WRITE } from "../../syntax/walker/rule.ts";
import { firstOf, globalName } from "../../syntax/walker/terms.ts";
import type { Walk } from "../../syntax/walker/walk.ts";
import { typeDefinitions } from "./declarations.ts";
import { isExportedName } from "./names.ts";
import { anonymousStructs, useField } from "./types.ts";
import { bindingOf, partOf } from "./values.ts";

// Types defined in terms of each other may go round in a circle in broken code.
const MAX_DEFINITION_STEPS = 16;

export function visitCompositeLiteral(walk: Walk, node: SyntaxNode): Draft {
  const type = node.field("type");
  const value = walk.type(type);
  const body = node.field("body");
  if (body) visitLiteralBody(walk, body, value, type);
  return value;
}

function visitLiteralBody(walk: Walk, body: SyntaxNode, value: Draft, written: SyntaxNode | undefined): void {
  const type = underlyingSyntax(walk, written);
  const elementType = type?.field("element") ?? type?.field("value");
  const hasFieldKeys = type?.type === "struct_type" || (!elementType && body.children.every(mayBeField));
  const element = partOf(value, "element");
  for (const entry of body.children) {
    if (entry.type === "literal_element") visitElement(walk, entry, element, elementType);
    else if (entry.type === "keyed_element") {
      const key = entry.field("key");
      if (!hasFieldKeys) visitElement(walk, key, partOf(value, "iterated"), type?.field("key"));
      else if (key) visitFieldKey(walk, key, value, type);
      visitElement(walk, entry.field("value"), element, elementType);
    }
  }
}

/** A struct's keys are bare names, and its values cannot leave out their types. */
function mayBeField(entry: SyntaxNode): boolean {
  if (entry.type !== "keyed_element") return true;
  const key = entry.field("key")?.firstNamedChild?.type;
  return (
    (key === "identifier" || key === "iota") &&
    entry.field("value")?.firstNamedChild?.type !== "literal_value"
  );
}

function visitElement(
  walk: Walk,
  element: SyntaxNode | undefined,
  value: Draft,
  type: SyntaxNode | undefined,
): void {
  const inner = element?.firstNamedChild;
  if (inner?.type === "literal_value") visitLiteralBody(walk, inner, value, type);
  else walk.visit(inner);
}

/** Where another file defines the type, `T{a: 1}` may as well be a map with the key `a`. */
function visitFieldKey(walk: Walk, key: SyntaxNode, value: Draft, type: SyntaxNode | undefined): void {
  const name = walk.textOf(key);
  if (type?.type === "struct_type" || anonymousStructs.has(value)) useField(walk, value, key, WRITE);
  else if (type?.type === "qualified_type" && !isExportedName(name)) {
    // Another package's fields are capitalised, except for those of cgo's structs.
    if (!walk.textOf(type).startsWith("C.")) walk.useName(key, READ);
  } else {
    const binding = bindingOf(walk, key);
    const field = member(value, name);
    if (binding?.isLocal) walk.refer(key, field, WRITE, { tentative: true });
    else
      walk.refer(
        key,
        binding && !mayBeKey(binding.term) ? field : firstOf([field, binding?.term ?? globalName(name)]),
        WRITE,
      );
  }
}

function mayBeKey(term: Draft): boolean {
  return term.op === "declared" && (term.symbol.kind === "constant" || term.symbol.kind === "variable");
}

/** Follows pointers, type arguments and this file's definitions as far as they go. */
function underlyingSyntax(walk: Walk, written: SyntaxNode | undefined): SyntaxNode | undefined {
  let type = written;
  for (let step = 0; type && step < MAX_DEFINITION_STEPS; step++) {
    if (type.type === "type_identifier") {
      const term = bindingOf(walk, type)?.term;
      type = term?.op === "declared" ? typeDefinitions.get(term.symbol) : undefined;
    } else if (["pointer_type", "parenthesized_type", "generic_type"].includes(type.type))
      type = type.firstNamedChild;
    else return type;
  }
  return undefined;
}
