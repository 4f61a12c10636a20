import type { JSXChild, JSXElement, JSXElementName, JSXFragment } from "oxc-parser";
import type { ReferenceKind } from "../../../model/facts.ts";
import { type Draft, member } from "../../../syntax/drafts.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import { type Context, addReference } from "./context.ts";
import { walkTypeArguments } from "./types.ts";

/** An element calls its component. */
export function walkJsx(node: JSXElement | JSXFragment, context: Context): void {
  if (node.type === "JSXElement") {
    const { name, attributes, typeArguments } = node.openingElement;
    if (isComponent(name)) {
      walkTagName(name, context, "call");
      if (node.closingElement) walkTagName(node.closingElement.name, context, "read");
    }
    walkTypeArguments(typeArguments, context);
    for (const attribute of attributes) {
      if (attribute.type === "JSXSpreadAttribute") context.file.expression(attribute.argument, context);
      else if (attribute.value && attribute.value.type !== "Literal") walkChild(attribute.value, context);
    }
  }
  for (const child of node.children) walkChild(child, context);
}

function walkChild(node: JSXChild, context: Context): void {
  if (node.type === "JSXElement" || node.type === "JSXFragment") walkJsx(node, context);
  else if (node.type !== "JSXText" && node.expression.type !== "JSXEmptyExpression") {
    context.file.expression(node.expression, context);
  }
}

function isComponent(name: JSXElementName): boolean {
  return (
    name.type === "JSXMemberExpression" || (name.type === "JSXIdentifier" && !/^[a-z]|-/.test(name.name))
  );
}

function walkTagName(node: JSXElementName, context: Context, kind: ReferenceKind): Draft {
  if (node.type === "JSXNamespacedName") return UNKNOWN;
  if (node.type === "JSXIdentifier" && node.name === "this") return context.receiver.self;
  const { name, start } = node.type === "JSXIdentifier" ? node : node.property;
  const term =
    node.type === "JSXIdentifier"
      ? context.scope.use(name, start, "value")
      : member(walkTagName(node.object, context, "read"), name);
  // How many arguments a component gets is up to the framework.
  addReference(
    context,
    kind,
    name,
    start,
    term,
    kind === "call" ? { positional: 0, spread: true } : undefined,
  );
  return term;
}
