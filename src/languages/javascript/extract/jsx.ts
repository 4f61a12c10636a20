import type { JSXChild, JSXElement, JSXElementName, JSXFragment } from "oxc-parser";
import type { ReferenceKind } from "../../../model/facts.ts";
import { type Draft, applied, expectedArgument, member } from "../../../syntax/drafts.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import { type Context, addReference } from "./context.ts";
import { expect } from "./expected.ts";
import { addKey } from "./objects.ts";
import { walkTypeArguments } from "./types.ts";

/** An element calls its component. */
export function walkJsx(node: JSXElement | JSXFragment, context: Context): void {
  if (node.type === "JSXElement") {
    const { name, attributes, typeArguments } = node.openingElement;
    const component = isComponent(name) ? walkTagName(name, context, "call") : undefined;
    if (component && node.closingElement) walkTagName(node.closingElement.name, context, "read");
    const callee = applied(component ?? UNKNOWN, walkTypeArguments(typeArguments, context));
    // Its attributes are the keys of its first argument.
    const props = component && expectedArgument(callee, { positional: 1, spread: true }, [UNKNOWN], 0);
    for (const attribute of attributes) {
      if (attribute.type === "JSXSpreadAttribute") {
        context.file.expression(attribute.argument, context);
        continue;
      }
      const { name: key, value } = attribute;
      if (props && key.type === "JSXIdentifier" && !key.name.includes("-")) {
        const meant: Draft = { op: "property", of: props, name: key.name };
        // A framework adds attributes of its own.
        addKey(context, key, meant, true);
        if (value?.type === "JSXExpressionContainer") expect(value.expression, context, () => meant);
      }
      if (value && value.type !== "Literal") walkChild(value, context);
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
