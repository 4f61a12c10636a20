// A type becomes the term for a value of that type.
import type {
  Expression,
  TSImportType,
  TSImportTypeQualifier,
  TSMethodSignature,
  TSPropertySignature,
  TSSignature,
  TSType,
  TSTypeName,
  TSTypeParameterInstantiation,
  TSTypeReference,
  TSTupleElement,
} from "oxc-parser";
import { type ReferenceKind, SymbolFlag } from "../../../model/facts.ts";
import {
  type Draft,
  type Space,
  type SymbolDraft,
  bindingsOf,
  instance,
  member,
} from "../../../syntax/drafts.ts";
import { NOTHING, UNKNOWN } from "../../../model/terms.ts";
import { type Context, addReference, addSymbol, inNewScope, inSymbol } from "./context.ts";
import { applied, objectOf } from "./details.ts";
import {
  type WalkedSignature,
  accessorFlag,
  addOverloadable,
  addSignature,
  bindTypeVariable,
  parametersOf,
  walkSignature,
} from "./functions.ts";
import { nameOfKey, stringValue } from "./syntax.ts";
import {
  BIGINT,
  BOOLEAN,
  NUMBER,
  OBJECT,
  STRING,
  SYMBOL,
  allOf,
  anyOf,
  arrayOf,
  atLeast,
  builtinGeneric,
} from "./values.ts";

export function walkType(node: TSType | TSTupleElement, context: Context, holder?: SymbolDraft): Draft {
  switch (node.type) {
    case "TSTypeReference":
      return walkTypeReference(node, context, holder);
    case "TSStringKeyword":
      return STRING;
    case "TSNumberKeyword":
      return NUMBER;
    case "TSBooleanKeyword":
      return BOOLEAN;
    case "TSBigIntKeyword":
      return BIGINT;
    case "TSSymbolKeyword":
      return SYMBOL;
    case "TSNeverKeyword":
    case "TSNullKeyword":
    case "TSUndefinedKeyword":
    case "TSVoidKeyword":
      return NOTHING;
    case "TSFunctionType":
    case "TSConstructorType":
      return callableOf([walkSignature(node, context)]);
    case "TSUnionType":
      return anyOf(node.types.map((item) => walkType(item, context, holder)));
    case "TSIntersectionType":
      return allOf(node.types.map((item) => walkType(item, context, holder)));
    case "TSTypeLiteral":
      return (
        walkTypeMembers(node.members, context, holder) ??
        (holder && node.members.length > 0 ? OBJECT : UNKNOWN)
      );
    case "TSArrayType":
      return arrayOf(walkType(node.elementType, context));
    case "TSTupleType": {
      const items = node.elementTypes.map((item) => walkType(item, context));
      const hasRest = node.elementTypes.some((item) => item.type === "TSRestType");
      return hasRest ? arrayOf(anyOf(items)) : { op: "tuple", items };
    }
    case "TSNamedTupleMember":
      return walkType(node.elementType, context);
    case "TSRestType":
      return { op: "element", of: walkType(node.typeAnnotation, context) };
    case "TSOptionalType":
    case "TSParenthesizedType":
      return walkType(node.typeAnnotation, context, holder);
    case "TSTypeOperator": {
      const operand = walkType(node.typeAnnotation, context);
      return node.operator === "keyof" ? UNKNOWN : operand;
    }
    case "TSLiteralType":
      return context.file.expression(node.literal, context);
    case "TSTemplateLiteralType":
      for (const item of node.types) walkType(item, context);
      return STRING;
    case "TSThisType":
      return atLeast(context.receiver.self);
    case "TSTypePredicate":
      if (node.typeAnnotation) walkType(node.typeAnnotation.typeAnnotation, context);
      return node.asserts ? NOTHING : BOOLEAN;
    case "TSTypeQuery":
      walkTypeArguments(node.typeArguments, context);
      return node.exprName.type === "TSImportType"
        ? walkImportType(node.exprName, context)
        : walkTypeName(node.exprName, context, "type", "value");
    case "TSImportType":
      return instance(walkImportType(node, context));
    case "TSIndexedAccessType": {
      const object = walkType(node.objectType, context);
      walkType(node.indexType, context);
      if (node.indexType.type === "TSNumberKeyword") return { op: "element", of: object };
      const key = node.indexType.type === "TSLiteralType" ? stringValue(node.indexType.literal) : undefined;
      if (key === undefined) return UNKNOWN;
      const term = member(object, key);
      addReference(context, "type", key, node.indexType.start + 1, term, undefined, true);
      return term;
    }
    case "TSConditionalType": {
      walkType(node.checkType, context);
      // What `infer` binds is visible in the true branch.
      const inner = inNewScope(context);
      const inferring = { ...inner, functionScope: inner.scope };
      walkType(node.extendsType, inferring);
      walkType(node.trueType, inner);
      walkType(node.falseType, context);
      return UNKNOWN;
    }
    case "TSInferType":
      bindTypeVariable(context.functionScope, node.typeParameter.name.name);
      if (node.typeParameter.constraint) walkType(node.typeParameter.constraint, context);
      return UNKNOWN;
    case "TSMappedType": {
      const inner = inNewScope(context);
      bindTypeVariable(inner.scope, node.key.name);
      for (const part of [node.constraint, node.nameType, node.typeAnnotation])
        if (part) walkType(part, inner);
      return UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

const NO_ARGUMENTS: readonly Draft[] = [];

export function walkTypeArguments(
  node: TSTypeParameterInstantiation | null | undefined,
  context: Context,
): readonly Draft[] {
  return node ? node.params.map((item) => walkType(item, context)) : NO_ARGUMENTS;
}

function walkTypeReference(
  { typeName, typeArguments }: TSTypeReference,
  context: Context,
  holder: SymbolDraft | undefined,
): Draft {
  if (typeName.type !== "Identifier") {
    const values = walkTypeArguments(typeArguments, context);
    return applied(instance(walkTypeName(typeName, context, "type", "type")), values, context);
  }
  const { name, start } = typeName;
  if (name === "const") return UNKNOWN;
  const use = context.scope.use(name, start, "type");
  if (!typeArguments) {
    // A type parameter is bound before its uses, and already stands for a value.
    const variable = bindingsOf(use)[0];
    if (variable?.isLocal) return variable.term;
    addReference(context, "type", name, start, use);
    return instance(use);
  }
  addReference(context, "type", name, start, use);
  const values = typeArguments.params.map((item) =>
    walkType(item, context, name === "Readonly" ? holder : undefined),
  );
  const builtin = context.file.ownTypeNames.has(name) ? undefined : builtinGeneric(name, values);
  return builtin ?? applied(instance(use), values, context);
}

/** Walks `A.B.C`, written as a type's name or, after `extends`, as an expression. */
export function walkTypeName(
  node: TSTypeName | Expression,
  context: Context,
  kind: ReferenceKind,
  space: Space,
): Draft {
  if (node.type === "Identifier") {
    const use = context.scope.use(node.name, node.start, space);
    addReference(context, kind, node.name, node.start, use);
    return use;
  }
  if (node.type !== "TSQualifiedName" && (node.type !== "MemberExpression" || node.computed)) {
    return context.file.expression(node, context);
  }
  const [left, right] =
    node.type === "TSQualifiedName" ? [node.left, node.right] : [node.object, node.property];
  const qualifier = walkTypeName(left, context, "type", space);
  if (space === "type" && qualifier.op === "name") context.file.qualifiers.push(qualifier);
  const term = member(qualifier, right.name);
  addReference(context, kind, right.name, right.start, term);
  return term;
}

function walkImportType(node: TSImportType, context: Context): Draft {
  walkTypeArguments(node.typeArguments, context);
  const { start, end, source } = node;
  const module = context.file.facts.addImport({ start, end, specifier: source.value, typeOnly: true });
  function qualify(qualifier: TSImportTypeQualifier): Draft {
    const name = qualifier.type === "Identifier" ? qualifier : qualifier.right;
    const term = member(qualifier.type === "Identifier" ? module : qualify(qualifier.left), name.name);
    addReference(context, "type", name.name, name.start, term);
    return term;
  }
  return node.qualifier ? qualify(node.qualifier) : module;
}

/** Returns what the type is beyond its named members: callable, indexable, or nothing more. */
export function walkTypeMembers(
  members: readonly TSSignature[],
  outer: Context,
  holder: SymbolDraft | undefined,
): Draft | undefined {
  const context = inSymbol(outer, holder);
  const { file } = context;
  const signatures: WalkedSignature[] = [];
  let indexed: Draft | undefined;
  let hasNamed = false;
  const properties = holder ? undefined : new Map<string, Draft>();
  let isClosed = true;
  const addProperty = ({ key, computed }: TSMethodSignature | TSPropertySignature, value: Draft): void => {
    const name = properties && nameOfKey(key, computed, file.text)?.name;
    const earlier = name === undefined ? undefined : properties?.get(name);
    if (name !== undefined) properties?.set(name, earlier ? allOf([earlier, value]) : value);
    isClosed &&= !computed;
  };
  for (const node of members) {
    if (node.type === "TSCallSignatureDeclaration" || node.type === "TSConstructSignatureDeclaration") {
      signatures.push(walkSignature(node, context));
      continue;
    }
    if (node.type === "TSIndexSignature") {
      for (const key of node.parameters) walkType(key.typeAnnotation.typeAnnotation, context);
      // Numbers as keys bring no names beyond those of every object.
      const isByNumber = node.parameters[0]?.typeAnnotation.typeAnnotation.type === "TSNumberKeyword";
      const of = walkType(node.typeAnnotation.typeAnnotation, context);
      if (!isByNumber || !indexed)
        indexed = { op: "collection", of, name: isByNumber ? "Object" : undefined };
      if (holder && !isByNumber) holder.flags |= SymbolFlag.dynamic;
      continue;
    }
    hasNamed = true;
    if (node.computed && node.key.type !== "PrivateIdentifier")
      walkTypeName(node.key, context, "type", "value");
    const name = holder && nameOfKey(node.key, node.computed, file.text);
    if (node.type === "TSMethodSignature") {
      const symbol = name && addOverloadable(context, "method", name, node, accessorFlag(node.kind), false);
      const { returns, detailed } = walkSignature(node, context);
      if (symbol) addSignature(symbol, parametersOf(node.params, true), returns, detailed);
      else if (detailed) addProperty(node, node.kind === "method" ? detailed : UNKNOWN);
    } else {
      const symbol = name && addSymbol(context, "field", name, node, 0);
      const type = node.typeAnnotation?.typeAnnotation;
      const holds = type ? walkType(type, context, symbol) : UNKNOWN;
      if (symbol) describeByType(symbol, type, holds);
      else addProperty(node, holds);
    }
  }
  const callable = signatures.length > 0 ? callableOf(signatures) : undefined;
  if (file.isDetailed && hasNamed && properties)
    return allOf([
      objectOf(properties),
      ...(callable ? [callable] : []),
      ...(indexed || !isClosed ? [UNKNOWN] : []),
    ]);
  if (callable) return callable;
  if (!hasNamed || !properties) return indexed;
  // Other files cannot see its members, so to them it is unknown.
  const inline: Draft = { op: "unknown" };
  file.inlineTypes.set(inline, properties);
  return inline;
}

function callableOf(signatures: readonly WalkedSignature[]): Draft {
  return signatures[0]?.detailed
    ? allOf(signatures.flatMap(({ detailed }) => detailed ?? []))
    : { op: "callable", of: anyOf(signatures.map(({ returns }) => returns)) };
}

/** Gives a variable or field its stated type, with the parameters of one that can be called. */
export function describeByType(symbol: SymbolDraft, type: TSType | undefined, holds: Draft): void {
  symbol.holds = holds;
  const signatures =
    type?.type === "TSFunctionType"
      ? [type]
      : type?.type === "TSTypeLiteral"
        ? type.members.filter(
            (item) =>
              item.type === "TSCallSignatureDeclaration" || item.type === "TSConstructSignatureDeclaration",
          )
        : [];
  symbol.parameterLists =
    signatures.length > 0 ? signatures.map(({ params }) => parametersOf(params, true)) : undefined;
  if (holds.op === "callable") symbol.returns = holds.of;
}
