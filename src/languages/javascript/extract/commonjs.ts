import type { BindingPattern, Expression, Node, VariableDeclarator } from "oxc-parser";
import type { Span } from "../../../base/positions.ts";
import { type Draft, type Scope, bindingsOf } from "../../../syntax/drafts.ts";
import { type Context, type Name, addReference } from "./context.ts";
import { requiredSpecifier, stringValue, withoutParentheses } from "./syntax.ts";

/** An import by `require()` or `import()`, of the module or of one name in it. */
export function addModuleImport(
  context: Context,
  { start, end }: Span,
  specifier: string,
  name?: string,
): Draft {
  const guarded = context.isAttempt || undefined;
  return context.file.facts.addImport({
    start,
    end,
    specifier,
    name,
    guarded,
    orModule: name === "default" || undefined,
  });
}

/**
 * Binds `x = require("m")`, `x = require("m").y` and `{ x, y: z } = require("m")` as imports, and likewise
 * with `await import("m")`. Returns the names that it bound, or undefined for any other declarator.
 */
export function bindRequired(
  pattern: BindingPattern,
  value: Expression,
  statement: Span,
  scope: Scope,
  context: Context,
): Name[] | undefined {
  const picked = value.type === "MemberExpression" && !value.computed ? value : undefined;
  const specifier = loadedSpecifier(picked?.object ?? value);
  if (specifier === undefined) return undefined;
  const bindings: [local: Name, imported: Name | undefined][] = [];
  if (pattern.type === "Identifier") bindings.push([pattern, picked?.property]);
  else if (pattern.type !== "ObjectPattern" || picked || pattern.properties.length === 0) return undefined;
  else {
    for (const property of pattern.properties) {
      if (property.type !== "Property" || property.computed) return undefined;
      if (property.key.type !== "Identifier" || property.value.type !== "Identifier") return undefined;
      bindings.push([property.value, property.key]);
    }
  }
  return bindings.map(([local, imported]) => {
    const term = addModuleImport(context, statement, specifier, imported?.name);
    scope.bind(local.name, { term });
    if (imported) addReference(context, "import", imported.name, imported.start, term);
    // Its uses are references under the local name, so that a rename which changes them must change it too.
    if (local.start !== imported?.start) addReference(context, "import", local.name, local.start, term);
    return local;
  });
}

function loadedSpecifier(node: Expression): string | undefined {
  const inner = withoutParentheses(node);
  const isImport = inner.type === "AwaitExpression" && inner.argument.type === "ImportExpression";
  return isImport
    ? stringValue((inner.argument as Extract<Node, { type: "ImportExpression" }>).source)
    : requiredSpecifier(inner);
}

/** Exports `x` in `var x = module.exports = value` or `var x = exports.y = value`, and returns `x = value`. */
export function exportDeclared(
  declarator: VariableDeclarator,
  scope: Scope,
  context: Context,
): VariableDeclarator {
  const { id, init } = declarator;
  if (id.type !== "Identifier" || init?.type !== "AssignmentExpression" || init.operator !== "=")
    return declarator;
  const { left, right } = init;
  const use = scope.use(id.name, id.start, "value");
  if (isModuleExports(left, context)) context.file.facts.module.value = use;
  else if (left.type === "MemberExpression" && !left.computed && isExportsObject(left.object, context)) {
    addCommonJsExport(left.property.name, use, context);
    addReference(context, "import", left.property.name, left.property.start, use);
  } else if (!isExportsObject(left, context) || right.type !== "AssignmentExpression") return declarator;
  context.file.exportedNames.push(use);
  return exportDeclared({ ...declarator, init: right }, scope, context);
}

export function addCommonJsExport(name: string, term: Draft, context: Context): void {
  exportedValues(context, name).push(term);
  context.file.facts.addExport(name, term);
}

export function isModuleExports(node: Node, context: Context): boolean {
  return (
    node.type === "MemberExpression" &&
    node.object.type === "Identifier" &&
    node.object.name === "module" &&
    (node.computed ? stringValue(node.property) : node.property.name) === "exports" &&
    isCommonJsName(node.object, context)
  );
}

/** Whether the node is `exports` or `module.exports`. */
export function isExportsObject(node: Node, context: Context): boolean {
  return node.type === "Identifier"
    ? node.name === "exports" && isCommonJsName(node, context)
    : isModuleExports(node, context);
}

function isCommonJsName({ name, start }: Name, context: Context): boolean {
  return !context.file.isEsModule && bindingsOf(context.scope.use(name, start, "value")).length === 0;
}

/** The list of the values that the file gives to `exports[name]`, which may still grow. */
export function exportedValues({ file }: Context, name: string): Draft[] {
  let values = file.commonJsExports.get(name);
  if (!values) file.commonJsExports.set(name, (values = []));
  return values;
}

/** The exports object is used in a way that we do not follow, so it may get any name. */
export function noteExportsEscape({ file }: Context): void {
  if (!file.isEsModule) file.facts.module.isDynamic = true;
}
