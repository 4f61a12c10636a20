import type { ParamPattern, TSTypeAnnotation, TSTypeParameterDeclaration } from "oxc-parser";
import type { Parameter } from "../../../model/facts.ts";
import { UNKNOWN, typeVariableKey } from "../../../model/terms.ts";
import type { Draft, SignatureDraft } from "../../../syntax/drafts.ts";
import { type Context, inNewScope } from "./context.ts";
import { bindLocal, walkPattern } from "./patterns.ts";
import { atLeast } from "./values.ts";

export interface SignatureNode {
  readonly typeParameters?: TSTypeParameterDeclaration | null;
  readonly params: readonly ParamPattern[];
  readonly returnType?: TSTypeAnnotation | null;
}

/** Its constraint is walked after it is bound, and may mention it. */
export interface TypeVariable {
  readonly op: "variable";
  readonly name: string;
  of: Draft;
  fallback: Draft | undefined;
}

/** A context of its own, to which type parameters can be added. */
type OwnContext = Omit<Context, "typeVariables"> & { typeVariables: readonly Draft[] };

/** Walks a signature in a type. */
export function walkSignature(
  node: SignatureNode,
  outer: Context,
): SignatureDraft & { readonly parameters: Parameter[] } {
  const context = inNewScope(outer);
  const variables = bindTypeParameters(node.typeParameters, context).map(({ name }) => name);
  const args: Draft[] = [];
  for (const parameter of node.params) {
    const stated = statedType(parameter, context);
    if (nameOfParameter(parameter) !== "this") args.push(typeOfArgument(parameter, stated));
    walkPattern(
      parameter,
      stated ?? UNKNOWN,
      context,
      ({ name }, part) => bindLocal(context.scope, name, part, true),
      true,
    );
  }
  const of = node.returnType ? context.file.type(node.returnType.typeAnnotation, context) : UNKNOWN;
  const parameters = parametersOf(node.params, true);
  return { op: "callable", of, parameters, args, variables, guards: guardOf(node, context) };
}

export function typeOfArgument(parameter: ParamPattern, stated: Draft | undefined): Draft {
  if (!stated || parameter.type !== "RestElement") return stated ?? UNKNOWN;
  return stated.op === "collection" ? stated.of : UNKNOWN;
}

/** The `T` of `first is T`, once the result's type has been walked. */
export function guardOf({ returnType, params }: SignatureNode, { file }: Context): Draft | undefined {
  const predicate = returnType?.typeAnnotation;
  if (predicate?.type !== "TSTypePredicate" || predicate.parameterName.type !== "Identifier")
    return undefined;
  const first = params.map(nameOfParameter).find((name) => name !== "this");
  return first === predicate.parameterName.name ? file.predicates.get(predicate) : undefined;
}

const NO_VARIABLES: readonly TypeVariable[] = [];

/** Without a `typeName`, they are a function's. */
export function bindTypeParameters(
  declaration: TSTypeParameterDeclaration | null | undefined,
  context: OwnContext,
  typeName?: string,
): readonly TypeVariable[] {
  if (!declaration) return NO_VARIABLES;
  const variables = declaration.params.map(({ name }, position) =>
    bindTypeVariable(
      context,
      name.name,
      typeName === undefined ? undefined : typeVariableKey(typeName, position),
    ),
  );
  context.typeVariables = [...context.typeVariables, ...variables];
  for (const [index, { constraint, default: fallback }] of declaration.params.entries()) {
    const variable = variables[index] as TypeVariable;
    if (constraint) variable.of = atLeast(context.file.type(constraint, context));
    if (fallback) variable.fallback = context.file.type(fallback, context);
  }
  return variables;
}

export function bindTypeVariable(
  { scope, parent, typeVariables }: Context,
  written: string,
  key?: string,
): TypeVariable {
  const owner = `${parent?.parent?.name ?? ""}.${parent?.name ?? ""}(${written})`;
  const name = key ?? typeVariableKey(owner, typeVariables.length);
  const term: TypeVariable = { op: "variable", name, of: UNKNOWN, fallback: undefined };
  scope.bind(written, { term, isLocal: true, space: "type" });
  return term;
}

/** Untyped code may leave any argument out. */
export function parametersOf(
  nodes: readonly ParamPattern[],
  isTyped: boolean,
  readsArguments = false,
): Parameter[] {
  const parameters: Parameter[] = [];
  for (const node of nodes) {
    const name = nameOfParameter(node);
    const inner = node.type === "TSParameterProperty" ? node.parameter : node;
    if (name === "this") continue;
    if (inner.type === "RestElement") parameters.push({ name, passed: "rest" });
    else if (
      !isTyped ||
      inner.type === "AssignmentPattern" ||
      inner.optional ||
      acceptsVoid(inner.typeAnnotation)
    ) {
      parameters.push({ name, passed: "position", optional: true });
    } else parameters.push({ name, passed: "position" });
  }
  if (readsArguments && !isTyped) parameters.push({ name: "arguments", passed: "rest" });
  return parameters;
}

function acceptsVoid(annotation: TSTypeAnnotation | null | undefined): boolean {
  const type = annotation?.typeAnnotation;
  return type?.type === "TSUnionType"
    ? type.types.some((item) => item.type === "TSVoidKeyword")
    : type?.type === "TSVoidKeyword";
}

export function nameOfParameter(node: ParamPattern): string {
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "AssignmentPattern":
      return nameOfParameter(node.left);
    case "RestElement":
      return nameOfParameter(node.argument);
    case "TSParameterProperty":
      return nameOfParameter(node.parameter);
    default:
      return node.type === "ArrayPattern" ? "[…]" : "{…}";
  }
}

export function statedType(node: ParamPattern, context: Context): Draft | undefined {
  if (node.type === "TSParameterProperty") return statedType(node.parameter, context);
  if (node.type === "AssignmentPattern") return statedType(node.left, context);
  return node.typeAnnotation ? context.file.type(node.typeAnnotation.typeAnnotation, context) : undefined;
}
