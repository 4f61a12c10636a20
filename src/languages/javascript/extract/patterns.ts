import type { AssignmentTargetMaybeDefault, BindingPattern, Node, ParamPattern } from "oxc-parser";
import { type Draft, type Scope, member, spanOf } from "../../../syntax/drafts.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import { type Context, type Name, addReference } from "./context.ts";
import { expect } from "./expected.ts";
import { nameOfKey } from "./syntax.ts";
import { anyOf, arrayOf, atLeast } from "./values.ts";

export type Pattern =
  | BindingPattern
  | AssignmentTargetMaybeDefault
  | ParamPattern
  | Extract<Node, { type: "RestElement" }>;

/** Calls `bind` with each name in a pattern and the part of `value` that it gets. */
export function walkPattern(
  pattern: Pattern,
  value: Draft,
  context: Context,
  bind: (name: Name, value: Draft, isShorthand: boolean) => void,
  isParameter = false,
): void {
  const { file } = context;
  function walk(node: Pattern, part: Draft, isShorthand: boolean): void {
    switch (node.type) {
      case "Identifier":
        return bind(node, part, isShorthand);
      case "AssignmentPattern": {
        if (isParameter) file.facts.defaultValues.push(spanOf(node.right));
        if (file.isTyped) expect(node.right, context, () => part, node.left.type !== "Identifier");
        const fallback = file.expression(node.right, context);
        return walk(
          node.left,
          file.isTyped && part !== UNKNOWN ? part : anyOf([part, fallback]),
          isShorthand,
        );
      }
      case "RestElement":
        return walk(node.argument, part, false);
      case "TSParameterProperty":
        return walk(node.parameter, part, false);
      case "ArrayPattern":
        return node.elements.forEach((element, index) => {
          if (element?.type === "RestElement") walk(element, arrayOf({ op: "iterated", of: part }), false);
          else if (element) walk(element, { op: "item", of: part, index }, false);
        });
      case "ObjectPattern":
        for (const property of node.properties) {
          if (property.type === "RestElement") {
            walk(property, atLeast(part), false);
            continue;
          }
          const { key, computed, shorthand } = property;
          if (computed && key.type !== "PrivateIdentifier") file.expression(key, context);
          const name = computed ? undefined : nameOfKey(key, false, file.text);
          const term = name ? member(part, name.name) : UNKNOWN;
          if (name && key.type === "Identifier") {
            const isGuarded =
              (!file.isTyped && property.value.type === "AssignmentPattern") || context.tested.size > 0;
            addReference(
              context,
              "read",
              name.name,
              name.start,
              term,
              undefined,
              isGuarded || undefined,
              shorthand ? "key" : undefined,
            );
          }
          walk(property.value, term, shorthand);
        }
        return;
      default:
        file.expression(node, context, "write");
    }
  }
  walk(pattern, value, false);
}

/** Past this many values a variable may hold anything, and each use of it stays cheap to look up. */
const MAX_VALUES = 32;

export function bindLocal(scope: Scope, name: string, value: Draft, isAnnotated: boolean): void {
  const count = scope.own(name)?.length ?? 0;
  if (count > MAX_VALUES) return;
  scope.bind(name, {
    term: count === MAX_VALUES ? UNKNOWN : value,
    isLocal: true,
    isAnnotated,
    space: "value",
  });
}

/** Records an assignment to an existing variable, or to each one in a pattern. */
export function assignTo(target: Pattern, value: Draft, context: Context): void {
  walkPattern(target, value, context, ({ name, start }, part, isShorthand) => {
    const use = context.scope.use(name, start, "value");
    const isGuarded = context.tested.has(name) || undefined;
    addReference(context, "write", name, start, use, undefined, isGuarded, isShorthand ? "value" : undefined);
    context.file.assignments.push({ name: use, value: part });
  });
}
