import type { FileOutline, IndexedSymbol } from "../../index/outline.ts";
import { holdsValue } from "../../semantics/members.ts";
import type { MemoTable } from "../../semantics/memo.ts";
import { accepts } from "../../semantics/namesakes.ts";
import {
  type Bindings,
  NOTHING_VALUE,
  type SymbolTerms,
  type TypedSignature,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  mapAlternatives,
  unionOf,
} from "../../semantics/values.ts";
import { type CallArguments, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import { type Detail, type Term, detailOf, isDetailed } from "../../model/terms.ts";
import { isLibraryFile } from "../../model/outline.ts";
import { type Instance, LibraryResolver } from "../resolver.ts";
import { type Invocation, bindCall } from "./inference.ts";
import { atLeast, remembered, substitute, typeArguments } from "./substitution.ts";

const MAX_DEPTH = 8;
const UNSEEN_CALL: Invocation = { typeArguments: [], values: [] };

/** Also follows type parameters, signatures and types without a name, which the details of terms describe. */
export class DetailedResolver extends LibraryResolver {
  readonly #details: MemoTable<Term> = new Map();

  override termsOf(symbol: IndexedSymbol): SymbolTerms {
    const details = isLibraryFile(symbol.file) ? undefined : this.around.detailsOf(symbol.file);
    return details?.symbols[symbol.index] ?? symbol;
  }

  override evaluate(term: Term, file: FileOutline): Value {
    if (term.op === "awaited")
      // A type with a `then` of its own decides what awaiting it gives.
      return mapAlternatives(super.evaluate(term, file), (value) =>
        value.is !== "promise" &&
        alternativesOf(this.member(value, "then")).some(({ is }) => is === "symbols")
          ? UNKNOWN_VALUE
          : value,
      );
    if (term.op !== "first") return super.evaluate(term, file);
    return this.memo.remember(this.#details, term, UNKNOWN_VALUE, () => {
      const found = detailOf(term);
      if (found) return this.#evaluateDetail(found.detail, found.operands, file);
      if (!term.items.some(isDetailed) && !isNested(term)) return super.evaluate(term, file);
      const items = term.items.map((item) => this.read(this.evaluate(item, file)));
      return { is: "intersection", items };
    });
  }

  override member(of: Value, name: string): Value {
    return mapAlternatives(of, (value) => {
      if (value.is === "symbols" && value.bindings && value.symbols.every(holdsValue))
        return this.member(this.read(value), name);
      return substitute(super.member(value, name), this.bindingsOf(value));
    });
  }

  override read(value: Value): Value {
    if (value.variable !== undefined) return value;
    return mapAlternatives(value, (each) => {
      const read = super.read(each);
      return each.is === "symbols" && read !== each ? substitute(read, each.bindings) : read;
    });
  }

  override instance(type: Value): Value {
    return mapAlternatives(type, (value) => {
      const made = super.instance(value);
      return value.is === "symbols" && made.is === "instance" && made.types[0] === value.symbols.find(isType)
        ? { ...made, bindings: value.bindings }
        : made;
    });
  }

  override call(callee: Value): Value {
    return this.#result(callee, { positional: 0, spread: true }, UNSEEN_CALL);
  }

  override signaturesOf(callee: Value, depth = 0): readonly TypedSignature[] | undefined {
    if (depth > MAX_DEPTH) return undefined;
    const ofAll = (parts: readonly Value[], bindings?: Bindings): TypedSignature[] | undefined => {
      const lists = parts.map((part) => this.signaturesOf(substitute(part, bindings), depth + 1));
      return lists.includes(undefined) ? undefined : lists.flatMap((list) => list ?? []);
    };
    switch (callee.is) {
      case "callable":
        return callee.signature && [callee.signature];
      case "object":
      case "builtin":
        return [];
      case "union":
      case "intersection":
        return ofAll(callee.items);
      case "instance":
        return ofAll(this.#parentsOf(callee));
      case "symbols": {
        const held = callee.symbols
          .filter(({ kind }) => kind !== "interface" && kind !== "type" && kind !== "namespace")
          .map((symbol) => {
            if (holdsValue(symbol)) return this.held(symbol);
            const holds = isRoutineKind(symbol.kind) ? this.termsOf(symbol).holds : undefined;
            return holds ? this.evaluate(holds, symbol.file) : UNKNOWN_VALUE;
          });
        return ofAll(held, callee.bindings);
      }
      default:
        return undefined;
    }
  }

  /** What the value's type, and each type that it extends, is given for its parameters. */
  bindingsOf(value: Value): Bindings | undefined {
    if (value.is === "instance") return remembered((variable) => this.#inheritedArgument(value, variable, 0));
    const name = value.is === "callable" ? undefined : this.declaredTypeOf(value)?.types[0]?.name;
    return name === undefined ? undefined : typeArguments(name, (position) => contentsOf(value)[position]);
  }

  protected override underlying(instance: Instance): Value {
    return substitute(super.underlying(instance), this.bindingsOf(instance));
  }

  protected override unwrapped(wrapped: Value, take: (value: Value) => Value | undefined): Value {
    return mapAlternatives(this.read(wrapped), (value) => {
      const [known, rest] = value.is === "intersection" && value.items.length === 2 ? value.items : [];
      return known && rest?.is === "unknown"
        ? atLeast(this.read(this.unwrapped(known, take)))
        : super.unwrapped(value, take);
    });
  }

  #inheritedArgument(value: Value, variable: Value, depth: number): Value | undefined {
    if (depth > MAX_DEPTH) return UNKNOWN_VALUE;
    if (value.is !== "instance" && value.is !== "union" && value.is !== "intersection")
      return this.bindingsOf(value)?.(variable);
    const own = value.is === "instance" ? ownBindings(value)(variable) : undefined;
    if (own) return own;
    const found = (value.is === "instance" ? this.#parentsOf(value) : value.items).flatMap(
      (parent) => this.#inheritedArgument(parent, variable, depth + 1) ?? [],
    );
    return found.length > 0 ? unionOf(found) : undefined;
  }

  /** An alias may stand for `void`, or for a type that is computed. */
  #mayBeVoid(type: Value): boolean {
    return alternativesOf(type).some((each) => {
      const aliases = each.is === "instance" ? each.types.filter(({ kind }) => kind === "type") : [];
      return each.is === "nothing" || aliases.some((alias) => this.held(alias).is === "unknown");
    });
  }

  #parentsOf(instance: Instance): Value[] {
    const bindings = ownBindings(instance);
    return instance.types
      .flatMap((type) => this.members.parentsOf(type))
      .map((each) => substitute(each, bindings));
  }

  #evaluateDetail(detail: Detail, operands: readonly Term[], file: FileOutline): Value {
    const valueAt = (index: number): Value => {
      const operand = operands[index];
      return operand ? this.evaluate(operand, file) : UNKNOWN_VALUE;
    };
    const lazily = (from: number, to = operands.length): (() => Value)[] =>
      operands.slice(from, to).map((_, index) => () => valueAt(from + index));
    switch (detail.is) {
      case "callee":
        return valueAt(0);
      case "variable":
        return { ...valueAt(0), variable: detail.key };
      case "applied":
        return withTypeArguments(valueAt(0), lazily(1));
      case "object":
        return {
          is: "object",
          members: new Map(
            detail.names.map((name, index) => [name, () => heldAs(this.read(valueAt(index)))]),
          ),
        };
      case "signature": {
        const { variables, parameters } = detail;
        const typeAt = (position: number): Value =>
          parameters[position] && parameters[position].passed !== "rest"
            ? valueAt(position + 1)
            : UNKNOWN_VALUE;
        const mayBeVoid = (position: number): boolean => this.#mayBeVoid(typeAt(position));
        const signature = { variables, parameters, typeAt, mayBeVoid, returns: () => valueAt(0) };
        return { is: "callable", returns: UNKNOWN_VALUE, signature };
      }
      case "parameter":
        return this.#overSignatures(
          valueAt(0),
          undefined,
          (signature) => heldAs(signature.typeAt(detail.index)),
          (other) => (other.is === "builtin" ? NOTHING_VALUE : UNKNOWN_VALUE),
        );
      default: {
        const first = 1 + detail.typeArguments;
        const call = { typeArguments: lazily(1, first), values: lazily(first) };
        if (detail.is === "result") return this.#result(valueAt(0), detail.passed, call);
        return this.#overSignatures(
          valueAt(0),
          detail.passed,
          (signature) => substitute(signature.typeAt(call.values.length), bindCall(this, signature, call)),
          () => UNKNOWN_VALUE,
        );
      }
    }
  }

  #result(callee: Value, passed: CallArguments, call: Invocation): Value {
    return this.#overSignatures(
      callee,
      passed,
      (signature) => substitute(signature.returns(), bindCall(this, signature, call)),
      (other) => {
        const isClass = other.is === "symbols" && other.symbols.some(({ kind }) => kind === "class");
        if (isClass) return withTypeArguments(super.call(other), call.typeArguments);
        return other.is === "symbols" ? substitute(super.call(other), other.bindings) : super.call(other);
      },
    );
  }

  /** Overloads are told apart by the number of arguments alone, so the answer may be that of any that is left. */
  #overSignatures(
    callee: Value,
    passed: CallArguments | undefined,
    answer: (signature: TypedSignature) => Value,
    otherwise: (callee: Value) => Value,
  ): Value {
    return mapAlternatives(callee, (value) => {
      const signatures = this.signaturesOf(value);
      if (!signatures?.length) return otherwise(value);
      const fitting = signatures.filter(({ parameters }) => !passed || accepts(parameters, passed));
      return unionOf((fitting.length > 0 ? fitting : signatures).map(answer));
    });
  }
}

function isType({ kind }: IndexedSymbol): boolean {
  return isTypeKind(kind);
}

/** An intersection within an intersection, as the overloads of a function are. */
function isNested({ items }: Extract<Term, { op: "first" }>): boolean {
  return items.some((item) => item.op === "first" && (isDetailed(item) || isNested(item)));
}

/** Something that starts as null is assigned elsewhere. */
function heldAs(value: Value): Value {
  return value.is === "nothing" ? UNKNOWN_VALUE : value;
}

function ownBindings({ types, bindings }: Instance): Bindings {
  const unbound = typeArguments(types[0]?.name ?? "", () => undefined);
  return (variable) => bindings?.(variable) ?? unbound(variable);
}

function withTypeArguments(type: Value, values: readonly (() => Value)[]): Value {
  return mapAlternatives(type, (each) => {
    if (each.is !== "instance" && each.is !== "symbols") return each;
    const name = (each.is === "instance" ? each.types : each.symbols).find(isType)?.name;
    return name === undefined ? each : { ...each, bindings: typeArguments(name, (at) => values[at]?.()) };
  });
}

/** The type arguments of a built-in value. A map's element is its entry. */
function contentsOf(value: Value): readonly Value[] {
  if (value.is === "promise") return [value.result];
  if (value.is === "tuple") return [heldAs(unionOf(value.items))];
  if (value.is !== "collection") return [];
  if (!value.name?.endsWith("Map")) return [heldAs(value.element)];
  return value.element.is === "tuple" ? value.element.items : [];
}
