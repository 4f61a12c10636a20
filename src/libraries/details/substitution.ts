// Puts type arguments in the place of type parameters. Types are recursive, so most of it is put off until asked for.
import { getOrCreate } from "../../base/collections.ts";
import {
  type Bindings,
  type TypedSignature,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  mapAlternatives,
  unionOf,
} from "../../semantics/values.ts";
import { isTypeKind } from "../../model/facts.ts";
import { typeVariableKey } from "../../model/terms.ts";

export function substitute(value: Value, bindings: Bindings | undefined): Value {
  if (!bindings) return value;
  if (value.variable !== undefined) return bindings(value) ?? value;
  const inner = (part: Value): Value => substitute(part, bindings);
  switch (value.is) {
    case "symbols":
      return { ...value, bindings: compose(value.bindings, bindings, true) };
    case "instance": {
      // A type that is written in place sees the parameters around it. A named one has only its own.
      const isNamed = value.types.every(({ kind }) => isTypeKind(kind));
      return isNamed && !value.bindings
        ? value
        : { ...value, bindings: compose(value.bindings, bindings, !isNamed) };
    }
    case "callable":
      return value.signature
        ? { ...value, signature: substituteIn(value.signature, bindings) }
        : { ...value, returns: inner(value.returns) };
    case "object":
      return {
        is: "object",
        members: new Map([...value.members].map(([name, held]) => [name, () => inner(held())])),
      };
    case "collection":
      return { ...value, element: inner(value.element), key: value.key && inner(value.key) };
    case "promise":
      return { is: "promise", result: inner(value.result) };
    case "tuple":
    case "intersection":
      return { is: value.is, items: value.items.map(inner) };
    case "union":
      return unionOf(value.items.map(inner));
    default:
      return value;
  }
}

function substituteIn(signature: TypedSignature, outer: Bindings | undefined): TypedSignature {
  if (!outer) return signature;
  const bindings: Bindings = (each) =>
    signature.variables.includes(each.variable ?? "") ? undefined : outer(each);
  // A union has lost its `void`, so only a type that is still a parameter is known to have none.
  const isReplaced = (type: Value): boolean =>
    type.variable === undefined
      ? alternativesOf(type).some((each) => each !== type && isReplaced(each))
      : substitute(type, bindings).variable === undefined;
  return {
    ...signature,
    typeAt: (position) => substitute(signature.typeAt(position), bindings),
    mayBeVoid: (position) => signature.mayBeVoid(position) || isReplaced(signature.typeAt(position)),
    returns: () => substitute(signature.returns(), bindings),
  };
}

function compose(first: Bindings | undefined, second: Bindings, passesOthersOn: boolean): Bindings {
  return remembered((variable) => {
    const bound = first?.(variable);
    return bound ? substitute(bound, second) : passesOthersOn ? second(variable) : undefined;
  });
}

export function remembered(bindings: Bindings): Bindings {
  let known: Map<Value, Value | false> | undefined;
  return (variable) =>
    getOrCreate((known ??= new Map()), variable, () => bindings(variable) ?? false) || undefined;
}

/** For the parameters of the type of this name. One that gets no argument is known by its constraint. */
export function typeArguments(
  typeName: string,
  argumentAt: (position: number) => Value | undefined,
): Bindings {
  const bindings: Bindings = (variable) => {
    const position = positionIn(typeName, variable);
    return position === undefined ? undefined : (argumentAt(position) ?? constraintOf(variable, bindings));
  };
  return bindings;
}

function positionIn(typeName: string, { variable = "" }: Value): number | undefined {
  const position = Number(variable.slice(variable.lastIndexOf(" ") + 1));
  return variable === typeVariableKey(typeName, position) ? position : undefined;
}

export function constraintOf(variable: Value, bindings: Bindings): Value {
  return substitute({ ...variable, variable: undefined }, bindings);
}

/** A value that has the members of `known`, and may have more. */
export function atLeast(known: Value): Value {
  if (known.variable !== undefined) return { is: "intersection", items: [known, UNKNOWN_VALUE] };
  return mapAlternatives(known, (each) =>
    each.is === "unknown" ? UNKNOWN_VALUE : { is: "intersection", items: [each, UNKNOWN_VALUE] },
  );
}

/** What `atLeast` was given; undefined for any other value. */
export function knownPartOf(value: Value): Value | undefined {
  const known = value.is === "intersection" ? value.items.filter(({ is }) => is !== "unknown") : [];
  const [only] = known;
  return only && known.length === 1 ? (knownPartOf(only) ?? only) : undefined;
}
