import type { AssignmentExpression, BinaryExpression, Expression, MemberExpression } from "oxc-parser";
import type { Span } from "../../../base/positions.ts";
import { type CallArguments, type ReferenceKind, SymbolFlag } from "../../../model/facts.ts";
import { type Draft, type NameDraft, applied, bindingsOf, member } from "../../../syntax/drafts.ts";
import { NOTHING, UNKNOWN } from "../../../model/terms.ts";
import { markDynamic, walkArgument, walkCall } from "./calls.ts";
import { addModuleImport, exportedValues, isExportsObject, noteExportsEscape } from "./commonjs.ts";
import { type Context, addReference } from "./context.ts";
import { expect, expectLater } from "./expected.ts";
import { walkFunction } from "./functions.ts";
import { documentedType } from "./jsdoc.ts";
import { walkJsx } from "./jsx.ts";
import { noteCondition, noteExistenceTest, noteTypeTest, subjectOf } from "./conditions.ts";
import { assuming, forgetNarrowing, narrowedValue, termOfPath } from "./narrowing.ts";
import { walkObject } from "./objects.ts";
import { assignTo } from "./patterns.ts";
import { isConstAssertion, isPlainName, stringValue } from "./syntax.ts";
import { walkType, walkTypeArguments } from "./types.ts";
import { BOOLEAN, NUMBER, STRING, anyOf, arrayOf, isOfType, valueOfLiteral } from "./values.ts";

const MAX_ITEMS = 16;

/** Records the references in an expression and returns its term. `kind` and `passed` describe its last name. */
export function walkExpression(
  node: Expression,
  context: Context,
  kind: ReferenceKind = "read",
  passed?: CallArguments,
): Draft {
  switch (node.type) {
    case "Identifier":
      return narrowedValue(node, walkName(node.name, node.start, context, kind, passed), context);
    case "MemberExpression":
      return narrowedValue(node, walkMember(node, context, kind, passed), context);
    case "CallExpression":
    case "NewExpression":
      return walkCall(node, context, kind === "throw" ? kind : "call");
    case "Literal":
      return valueOfLiteral(node);
    case "ThisExpression":
      return context.receiver.self;
    case "Super":
      return context.receiver.base ?? UNKNOWN;
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return walkFunction(node, context);
    case "ClassExpression":
      return context.file.class(node, context, undefined);
    case "ObjectExpression":
      return walkObject(node, context);
    case "ArrayExpression": {
      const items = new Set<Draft>();
      for (const element of node.elements) if (element) items.add(walkArgument(element, context));
      return arrayOf(items.size === 0 || items.size > MAX_ITEMS ? UNKNOWN : anyOf([...items]));
    }
    case "BinaryExpression":
      return walkBinary(node, context);
    case "LogicalExpression": {
      noteCondition(node.left, context);
      const left = walkExpression(node.left, context);
      const known = node.operator === "??" ? context : assuming(node.left, context, node.operator === "&&");
      const right = walkAlternative(node.right, known);
      return node.operator === "&&" ? right : anyOf([left, right]);
    }
    case "ConditionalExpression":
      noteCondition(node.test, context);
      walkExpression(node.test, context);
      return anyOf([
        walkAlternative(node.consequent, assuming(node.test, context)),
        walkAlternative(node.alternate, assuming(node.test, context, false)),
      ]);
    case "AssignmentExpression":
      return walkAssignment(node, context);
    case "UnaryExpression":
      if (node.operator === "typeof") {
        if (!context.file.isTyped || node.argument.type === "Identifier")
          noteExistenceTest(node.argument, context);
        noteTypeTest(node.argument, context);
      } else if (node.operator === "!") noteCondition(node.argument, context);
      walkExpression(node.argument, context);
      if (node.operator === "void") return NOTHING;
      return node.operator === "typeof"
        ? STRING
        : node.operator === "!" || node.operator === "delete"
          ? BOOLEAN
          : NUMBER;
    case "UpdateExpression":
      noteConversion(walkExpression(node.argument, context, "write"), NUMBER, context);
      return NUMBER;
    case "ParenthesizedExpression": {
      const value = walkExpression(node.expression, context, kind, passed);
      return documentedType(context, node.start) ?? value;
    }
    case "ChainExpression":
    case "TSNonNullExpression":
      return walkExpression(node.expression, context, kind, passed);
    case "TSInstantiationExpression":
      return applied(
        walkExpression(node.expression, context, kind, passed),
        walkTypeArguments(node.typeArguments, context),
      );
    case "TSAsExpression":
    case "TSTypeAssertion":
    case "TSSatisfiesExpression": {
      const isConst = isConstAssertion(node.typeAnnotation);
      const keepsType = node.type === "TSSatisfiesExpression" || isConst;
      const { expression } = node;
      if (isConst && expression.type === "ArrayExpression" && expression.elements.length <= MAX_ITEMS) {
        const items = expression.elements.map((element) =>
          element ? walkArgument(element, context) : NOTHING,
        );
        return expression.elements.some((each) => each?.type === "SpreadElement")
          ? arrayOf(anyOf(items))
          : { op: "tuple", items };
      }
      const expected = isConst ? undefined : expectLater(expression, context, !keepsType);
      const value = walkExpression(expression, context, kind, keepsType ? passed : undefined);
      const type = walkType(node.typeAnnotation, context);
      expected?.fill(type);
      return keepsType ? value : type;
    }
    case "AwaitExpression":
      return { op: "awaited", of: walkExpression(node.argument, context) };
    case "YieldExpression":
      if (!node.argument) return UNKNOWN;
      if (!node.delegate) expect(node.argument, context, () => context.routine?.yields, true);
      walkExpression(node.argument, context);
      return UNKNOWN;
    case "TemplateLiteral":
      for (const part of node.expressions) walkExpression(part, context);
      return STRING;
    case "TaggedTemplateExpression": {
      const tag = walkExpression(node.tag, context, "call", {
        positional: node.quasi.expressions.length + 1,
      });
      walkTypeArguments(node.typeArguments, context);
      walkExpression(node.quasi, context);
      return { op: "call", of: tag };
    }
    case "SequenceExpression":
      // Compilers write a plain call of an imported function as `(0, module.f)()`.
      for (const item of node.expressions.slice(0, -1)) walkExpression(item, context);
      return walkExpression(node.expressions.at(-1) as Expression, context, kind, passed);
    case "ImportExpression": {
      const specifier = stringValue(node.source);
      walkExpression(node.source, context);
      if (node.options) walkExpression(node.options, context);
      return {
        op: "promise",
        of: specifier === undefined ? UNKNOWN : addModuleImport(context, node, specifier),
      };
    }
    case "JSXElement":
    case "JSXFragment":
      walkJsx(node, context);
      return UNKNOWN;
    default:
      return UNKNOWN;
  }
}

/** An empty literal adds nothing to what the other alternative is. */
function walkAlternative(node: Expression, context: Context): Draft {
  const parts =
    node.type === "ArrayExpression"
      ? node.elements
      : node.type === "ObjectExpression"
        ? node.properties
        : undefined;
  return parts?.length === 0 && context.file.isTyped ? NOTHING : walkExpression(node, context);
}

function walkName(
  name: string,
  start: number,
  context: Context,
  kind: ReferenceKind,
  passed: CallArguments | undefined,
): Draft {
  if (name === "undefined") return NOTHING;
  if (name === "arguments" && context.routine) {
    (context.routine.outer ?? context.routine).readsArguments = true;
    return UNKNOWN;
  }
  if (name === "exports" || name === "module") noteExportsEscape(context);
  const use = context.scope.use(name, start, "value");
  const isGuarded = context.tested.size > 0 && context.tested.has(name);
  addReference(context, kind, name, start, use, passed, isGuarded || undefined);
  return use;
}

function walkMember(
  node: MemberExpression,
  context: Context,
  kind: ReferenceKind,
  passed: CallArguments | undefined,
): Draft {
  const { file, tested } = context;
  if (node.computed) {
    const of = walkExpression(node.object, context);
    const given = walkExpression(node.property, context);
    const key = stringValue(node.property);
    if (key !== undefined && isPlainName(key, node.property)) {
      // Brackets are how code reaches a member that the type does not admit to.
      const term = member(of, key);
      addReference(context, kind, key, node.property.start + 1, term, passed, true);
      return term;
    }
    if (kind === "write" && node.object.type === "ThisExpression") markDynamic(context);
    const index = node.property.type === "Literal" ? node.property.value : undefined;
    return typeof index === "number" ? { op: "item", of, index } : { op: "element", of, key: given };
  }
  const { object, property } = node;
  const name = property.type === "PrivateIdentifier" ? `#${property.name}` : property.name;
  let term: Draft;
  if (isExportsObject(object, context)) {
    term = { op: "union", items: exportedValues(context, name) };
    if (kind === "write") file.facts.addExport(name, term);
  } else if (object.type === "Identifier" && object.name === "module" && name !== "exports") {
    // Reading `module.id` gives the exports away to nobody.
    const use = context.scope.use("module", object.start, "value");
    addReference(context, "read", "module", object.start, use);
    term = member(use, name);
  } else {
    const of = walkExpression(object, context);
    if (name === "prototype") return { op: "instance", of };
    // This is the class, perhaps a subclass, and never the method of that name.
    if (name === "constructor") return UNKNOWN;
    if (kind === "write" && of.op === "name" && !file.isTyped) noteWriteThroughAlias(of);
    term = member(of, name);
  }
  const isGuarded =
    (kind === "write" && !file.isTyped) ||
    (tested.size > 0 && (tested.has(name) || tested.has(`${subjectOf(object)}.`)));
  addReference(context, kind, name, property.start, term, passed, isGuarded || undefined);
  return term;
}

/** After `const self = this`, `self.x = 1` gives the class a field that no symbol shows. */
function noteWriteThroughAlias(name: NameDraft): void {
  const held = bindingsOf(name)[0]?.term;
  if (held?.op === "instance" && held.of.op === "declared") held.of.symbol.flags |= SymbolFlag.dynamic;
}

function walkBinary(node: Extract<Expression, { type: BinaryExpression["type"] }>, context: Context): Draft {
  const { operator } = node;
  if (operator === "instanceof") noteTypeTest(node.left, context);
  else if (operator === "in") noteTypeTest(node.right, context);
  const left = node.left.type === "PrivateIdentifier" ? UNKNOWN : walkExpression(node.left, context);
  const right = walkExpression(node.right, context);
  if (node.left.type === "PrivateIdentifier") {
    const name = `#${node.left.name}`;
    addReference(
      context,
      "read",
      name,
      node.left.start,
      member(context.receiver.self, name),
      undefined,
      true,
    );
  }
  if (operator !== "+") return /^(?:[=!]==?|[<>]=?|in|instanceof)$/.test(operator) ? BOOLEAN : NUMBER;
  return isOfType(left, STRING) || isOfType(right, STRING)
    ? STRING
    : isOfType(left, NUMBER) && isOfType(right, NUMBER)
      ? NUMBER
      : UNKNOWN;
}

/** In untyped code, `hours += ""` makes a variable a string, and `count *= 1` makes it a number. */
function noteConversion(target: Draft, value: Draft, { file }: Context): void {
  if (file.isTyped || target.op !== "name") return;
  if (bindingsOf(target).every(({ term }) => term !== value && term !== UNKNOWN))
    file.assignments.push({ name: target, value });
}

/** `statement` is the range of the statement, where the assignment is all of one. */
export function walkAssignment(node: AssignmentExpression, context: Context, statement: Span = node): Draft {
  const { left, operator } = node;
  const { receiver } = context;
  if (context.file.isTyped) expect(node.right, context, () => termOfPath(left, context, false), true);
  const value = walkExpression(node.right, context);
  forgetNarrowing(left, context);
  const replaces = operator === "=" || operator === "??=" || operator === "||=" || operator === "&&=";
  if (!replaces && left.type !== "ArrayPattern" && left.type !== "ObjectPattern") {
    const target = walkExpression(left, context, "write");
    if (operator !== "+=" || isOfType(value, STRING))
      noteConversion(target, operator === "+=" ? STRING : NUMBER, context);
    return UNKNOWN;
  }
  if (
    receiver.fieldAssignments &&
    left.type === "MemberExpression" &&
    left.object.type === "ThisExpression" &&
    !left.computed
  ) {
    const { property } = left;
    receiver.fieldAssignments.push({
      name: property.type === "PrivateIdentifier" ? `#${property.name}` : property.name,
      nameStart: property.start,
      statement,
      valueSpan: node.right,
      value,
      statedType: documentedType(context, statement.start),
      receiver,
    });
  } else assignTo(left, value, context);
  return value;
}
