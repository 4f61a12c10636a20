// A type becomes the term for a value of that type.
import type {
  Expression,
  TSImportType,
  TSImportTypeQualifier,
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
  addSignature,
  applied,
  bindingsOf,
  declared,
  instance,
  member,
} from "../../../syntax/drafts.ts";
import { NOTHING, UNKNOWN } from "../../../model/terms.ts";
import { type Context, addReference, addSymbol, inNewScope, inSymbol } from "./context.ts";
import { accessorFlag, addOverloadable } from "./functions.ts";
import { type TypeVariable, bindTypeVariable, parametersOf, walkSignature } from "./signatures.ts";
import { isSymbolKey, nameOfKey, stringValue } from "./syntax.ts";
import {
  BIGINT,
  BOOLEAN,
  NUMBER,
  STRING,
  SYMBOL,
  allOf,
  anyOf,
  arrayOf,
  builtinGeneric,
  opened,
  selfType,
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
      return walkSignature(node, context);
    case "TSUnionType":
      return anyOf(node.types.map((item) => walkType(item, context, holder)));
    case "TSIntersectionType": {
      const parts = node.types.map((item) => ({ item, type: walkType(item, context, holder) }));
      // A part that leaves members out keeps them here, so those that replace them must come first.
      return allOf(
        parts
          .toSorted((a, b) => Number(leavesOut(a.item)) - Number(leavesOut(b.item)))
          .map(({ type }) => type),
      );
    }
    case "TSTypeLiteral":
      return walkTypeMembers(node.members, context, holder, true) ?? UNKNOWN;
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
      return node.operator === "keyof" ? { op: "keys", of: operand, name: STRING.name } : operand;
    }
    case "TSLiteralType":
      return context.file.expression(node.literal, context);
    case "TSTemplateLiteralType":
      for (const item of node.types) walkType(item, context);
      return STRING;
    case "TSThisType":
      return selfType(context.receiver.self);
    case "TSTypePredicate":
      if (node.typeAnnotation)
        context.file.predicates.set(node, walkType(node.typeAnnotation.typeAnnotation, context));
      return node.asserts ? NOTHING : BOOLEAN;
    case "TSTypeQuery":
      walkTypeArguments(node.typeArguments, context);
      return node.exprName.type === "TSImportType"
        ? walkImportType(node.exprName, context)
        : walkTypeName(node.exprName, context, "type", "value");
    case "TSImportType":
      return applied(instance(walkImportType(node, context)), walkTypeArguments(node.typeArguments, context));
    case "TSIndexedAccessType": {
      const object = walkType(node.objectType, context);
      const key = walkType(node.indexType, context);
      const name = node.indexType.type === "TSLiteralType" ? stringValue(node.indexType.literal) : undefined;
      if (name !== undefined)
        addReference(context, "type", name, node.indexType.start + 1, member(object, name), undefined, true);
      return { op: "element", of: object, key };
    }
    case "TSConditionalType": {
      const of = walkType(node.checkType, context);
      // What `infer` binds is visible in the true branch.
      const inferred = { context: inNewScope(context), variables: [] as TypeVariable[] };
      const pattern = walkType(node.extendsType, { ...inferred.context, inferred });
      const outer = context.typeVariables;
      const yes = walkType(node.trueType, {
        ...inferred.context,
        typeVariables: [...outer, ...inferred.variables],
      });
      const args = [pattern, yes, walkType(node.falseType, context)];
      return { op: "conditional", of, args, variables: inferred.variables.map(({ name }) => name), outer };
    }
    case "TSInferType": {
      const variable = bindTypeVariable(context.inferred?.context ?? context, node.typeParameter.name.name);
      context.inferred?.variables.push(variable);
      if (node.typeParameter.constraint) walkType(node.typeParameter.constraint, context);
      return variable;
    }
    case "TSMappedType": {
      const scoped = inNewScope(context);
      const key = bindTypeVariable(scoped, node.key.name);
      const inner = { ...scoped, typeVariables: [...context.typeVariables, key] };
      const of = walkType(node.constraint, inner);
      if (node.nameType) walkType(node.nameType, inner);
      const to = node.typeAnnotation ? walkType(node.typeAnnotation, inner) : UNKNOWN;
      const mapped: Draft = { op: "mapped", of, name: key.name, to };
      return node.nameType ? opened(mapped) : mapped;
    }
    default:
      return UNKNOWN;
  }
}

/** `Pick<…>`, or a library's `Except<…>`, perhaps within the like of `Partial<…>`. */
function leavesOut(node: TSType | undefined): boolean {
  if (node?.type !== "TSTypeReference" || node.typeName.type !== "Identifier") return false;
  return /^(?:Pick|Except)$/.test(node.typeName.name) || leavesOut(node.typeArguments?.params[0]);
}

const NO_ARGUMENTS: readonly Draft[] = [];

export function walkTypeArguments(
  node: TSTypeParameterInstantiation | null | undefined,
  context: Context,
): readonly Draft[] {
  return node ? node.params.map((item) => walkTypeArgument(item, context)) : NO_ARGUMENTS;
}

/** A union drops its `void`, which makes an argument needless. So such a union is left open. */
function walkTypeArgument(node: TSType, context: Context, holder?: SymbolDraft): Draft {
  const type = walkType(node, context, holder);
  return node.type === "TSUnionType" && node.types.some((each) => each.type === "TSVoidKeyword")
    ? opened(type)
    : type;
}

function walkTypeReference(
  { typeName, typeArguments }: TSTypeReference,
  context: Context,
  holder: SymbolDraft | undefined,
): Draft {
  if (typeName.type !== "Identifier") {
    const values = walkTypeArguments(typeArguments, context);
    return applied(instance(walkTypeName(typeName, context, "type", "type")), values);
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
    walkTypeArgument(item, context, name === "Readonly" ? holder : undefined),
  );
  const builtin = context.file.ownTypeNames.has(name) ? undefined : builtinGeneric(name, values);
  return builtin ?? applied(instance(use), values);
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

/** Returns the type. Unless `isWhole`, that is only what it is beyond its named members: callable or indexable. */
export function walkTypeMembers(
  members: readonly TSSignature[],
  outer: Context,
  holder: SymbolDraft | undefined,
  isWhole = false,
): Draft | undefined {
  const context = inSymbol(outer, holder);
  const { file } = context;
  const parts: Draft[] = [];
  const properties = new Map<string, Draft>();
  let others: Draft | undefined;
  for (const node of members) {
    if (node.type === "TSCallSignatureDeclaration" || node.type === "TSConstructSignatureDeclaration") {
      parts.push(walkSignature(node, context));
      continue;
    }
    if (node.type === "TSIndexSignature") {
      for (const key of node.parameters) walkType(key.typeAnnotation.typeAnnotation, context);
      const of = walkType(node.typeAnnotation.typeAnnotation, context);
      // Numbers as keys bring no names beyond those of every object.
      if (node.parameters[0]?.typeAnnotation.typeAnnotation.type === "TSNumberKeyword")
        parts.push({ op: "collection", of, name: "Object" });
      else others = of;
      if (holder && others) holder.flags |= SymbolFlag.dynamic;
      continue;
    }
    if (node.computed && node.key.type !== "PrivateIdentifier")
      walkTypeName(node.key, context, "type", "value");
    const name = nameOfKey(node.key, node.computed, file.text);
    // A constant may stand for any name.
    if (node.computed && !isSymbolKey(name?.name, file.text) && stringValue(node.key) === undefined) {
      if (holder) holder.flags |= SymbolFlag.dynamic;
      others ??= UNKNOWN;
    }
    let symbol: SymbolDraft | undefined;
    let value: Draft;
    if (node.type === "TSMethodSignature") {
      symbol =
        holder && name && addOverloadable(context, "method", name, node, accessorFlag(node.kind), false);
      const signature = walkSignature(node, inSymbol(context, symbol));
      if (symbol) addSignature(symbol, signature);
      value = node.kind === "method" ? signature : signature.of;
    } else {
      symbol = holder && name && addSymbol(context, "field", name, node, 0);
      const type = node.typeAnnotation?.typeAnnotation;
      value = type ? walkType(type, context, symbol) : UNKNOWN;
      if (symbol) describeByType(symbol, type, value);
    }
    const earlier = name && properties.get(name.name);
    if (name && isWhole)
      properties.set(
        name.name,
        symbol ? (earlier ?? declared(symbol)) : earlier ? allOf([earlier, value]) : value,
      );
  }
  if (properties.size > 0 || others)
    parts.unshift({ op: "object", names: [...properties.keys()], items: [...properties.values()], others });
  return parts.length > 0 ? allOf(parts) : undefined;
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
