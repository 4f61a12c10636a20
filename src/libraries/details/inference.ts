import {
  type Bindings,
  type TypedSignature,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  unionOf,
} from "../../semantics/values.ts";
import { typeVariableKey } from "../../model/terms.ts";
import { atLeast, constraintOf, knownPartOf, remembered } from "./substitution.ts";

/** A call's type arguments, and its arguments as far as they are known. */
export interface Invocation {
  readonly typeArguments: readonly (() => Value)[];
  readonly values: readonly (() => Value)[];
}

/** The resolver, as inference calls back into it. */
export interface TypeQuestions {
  read(value: Value): Value;
  call(callee: Value): Value;
  bindingsOf(value: Value): Bindings | undefined;
}

const MAX_DEPTH = 3;
const MAX_TYPE_ARGUMENTS = 4;

/**
 * What one call makes of a signature's type parameters. A compiler weighs more than the arguments, such as
 * the place of the call, so what is inferred here is only the least that a value has.
 */
export function bindCall(types: TypeQuestions, signature: TypedSignature, call: Invocation): Bindings {
  const bindings: Bindings = remembered((variable) => {
    const key = variable.variable ?? "";
    const position = signature.variables.indexOf(key);
    if (position < 0) return undefined;
    if (call.typeArguments.length > 0)
      return call.typeArguments[position]?.() ?? constraintOf(variable, bindings);
    const inferred = unionOf(
      call.values.flatMap((value, at) => candidates(types, key, signature.typeAt(at), value, 0)),
    );
    return inferred.is === "nothing" ? constraintOf(variable, bindings) : atLeast(inferred);
  });
  return bindings;
}

/** The parts of an argument that stand where its parameter's type has the variable. */
function candidates(
  types: TypeQuestions,
  key: string,
  type: Value,
  argument: () => Value,
  depth: number,
): Value[] {
  if (type.variable !== undefined) return type.variable === key ? [types.read(argument())] : [];
  if (depth >= MAX_DEPTH) return [];
  const within = (part: Value | undefined, take: (value: Value) => Value | undefined): Value[] => {
    const taken = (): Value =>
      unionOf(
        alternativesOf(types.read(argument())).map(
          (each) => take(knownPartOf(each) ?? each) ?? UNKNOWN_VALUE,
        ),
      );
    return part ? candidates(types, key, part, taken, depth + 1) : [];
  };
  switch (type.is) {
    case "collection":
      return within(type.element, (value) => (value.is === "collection" ? value.element : undefined));
    case "promise":
      return within(type.result, (value) => (value.is === "promise" ? value.result : undefined));
    case "callable":
      return within(type.signature?.returns(), (value) => types.call(value));
    case "instance":
      return Array.from({ length: type.bindings ? MAX_TYPE_ARGUMENTS : 0 }, (_, position) => {
        const variable = { ...UNKNOWN_VALUE, variable: typeVariableKey(type.types[0]?.name ?? "", position) };
        return within(type.bindings?.(variable), (value) => types.bindingsOf(value)?.(variable));
      }).flat();
    case "union":
      // Which of the alternatives the argument is, is not known.
      return type.items.flatMap((item) => candidates(types, key, item, () => UNKNOWN_VALUE, depth + 1));
    default:
      return [];
  }
}
