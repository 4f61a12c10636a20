import type { CallArguments } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, expectedArgument, instance, member } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { Call } from "./description.ts";
import { type Rule, type Use, READ, THROW, TYPE } from "./rule.ts";
import type { Selector } from "./selectors.ts";
import { typeOf } from "./terms.ts";
import type { Walk } from "./walk.ts";

/** The name of every constructor, so that a type's own name means the type alone. */
export const CONSTRUCTOR = "constructor";

export function call(parts: Call): Rule {
  return (walk, node) => {
    const [callee, object] = [walk.pick(node, parts.callee ?? "function"), walk.pick(node, parts.object)];
    const given = walk.pickAll(node, parts.arguments ?? "arguments/*");
    const receiver = object && walk.visit(object);
    walk.visitAround(node, [callee, object, ...given]);
    return invoke(walk, given, (use) => {
      if (!callee) return UNKNOWN;
      if (receiver) return walk.useMember(receiver, callee, use);
      const isWord = callee.children.length === 0 && !walk.language.rules.has(callee.type);
      return isWord ? walk.useName(callee, use) : walk.visit(callee, use);
    });
  };
}

/** Visits arguments, and gives the call. `find` is told how the callee is used, and gives what it is. */
export function invoke(
  walk: Walk,
  given: readonly SyntaxNode[],
  find: (use: Use) => Draft,
): Extract<Draft, { op: "call" }> {
  const { description, contextual } = walk.language;
  const { values, passed } = sortArguments(walk, given);
  const args: Draft[] = values.map(() => UNKNOWN);
  const of = find({ kind: "call", arguments: passed, args: description.sharesNames ? args : undefined });
  let waiting: number[] | undefined;
  values.forEach((value, index) => {
    if (contextual.has(value.type)) (waiting ??= []).push(index);
    else args[index] = walk.visit(value);
  });
  // What the other arguments say of the type parameters, a lambda's parameters need.
  for (const index of waiting ?? [])
    args[index] = walk.expecting(expectedArgument(of, passed, args, index), values[index]);
  return { op: "call", of, args, passed };
}

/** The values of the positional arguments, then those of the keywords. */
function sortArguments(
  walk: Walk,
  given: readonly SyntaxNode[],
): { values: readonly SyntaxNode[]; passed: CallArguments } {
  const { description, spreads } = walk.language;
  const spread = given.some(({ type }) => spreads.has(type)) || undefined;
  if (!description.keywordArguments) return { values: given, passed: { positional: given.length, spread } };
  const values: SyntaxNode[] = [];
  const named: SyntaxNode[] = [];
  let keywords: string[] | undefined;
  for (const argument of given) {
    const parts = description.keywordArguments[argument.type];
    const name = parts && walk.pick(argument, parts.name);
    if (name) (keywords ??= []).push(walk.textOf(name));
    (name ? named : values).push((parts && walk.pick(argument, parts.value)) ?? argument);
  }
  return { values: [...values, ...named], passed: { positional: values.length, keywords, spread } };
}

/** Visits arguments without knowing the callee, and gives the use of what they are passed to. */
export function callWith(walk: Walk, given: readonly SyntaxNode[] = []): Use {
  let found: Use = { kind: "call" };
  invoke(walk, given, (use) => ((found = use), UNKNOWN));
  return found;
}

/** A call of one of a type's constructors, which the code writes as `at`. */
export function referToConstructor(walk: Walk, at: SyntaxNode, of: Draft, use: Use): Draft {
  const term = member(of, CONSTRUCTOR);
  walk.refer(at, walk.amongNamesakes(term, use), use, { tentative: true });
  return term;
}

/** `new T(…)` refers both to the type and to a constructor. */
export function creation(parts: { type?: Selector; arguments?: Selector }): Rule {
  return (walk, node, use) => {
    const type = walk.pick(node, parts.type ?? "type");
    const created = walk.type(type, use.kind === "throw" ? THROW : TYPE);
    invoke(walk, walk.pickAll(node, parts.arguments ?? "arguments/*"), (passing) =>
      type ? referToConstructor(walk, ownName(walk, type), instance(typeOf(created)), passing) : UNKNOWN,
    );
    return created;
  };
}

/** The `C` of `a.B.C<D>`. */
export function ownName(walk: Walk, type: SyntaxNode): SyntaxNode {
  const inner = type.namedChildren.findLast((child) => !/^\s*[<[(]/.test(walk.textOf(child)));
  return inner ? ownName(walk, inner) : type;
}

/** Each keyword names a member of the annotation's type. */
export function annotation(parts: { name?: Selector; arguments?: Selector }): Rule {
  return (walk, node) => {
    const type = walk.type(walk.pick(node, parts.name ?? "name"));
    const given = walk.pickAll(node, parts.arguments ?? "arguments/*");
    for (const argument of given) {
      const name = walk.pick(argument, walk.language.description.keywordArguments?.[argument.type]?.name);
      if (name) walk.refer(name, member(type, walk.textOf(name)), READ);
    }
    annotate(walk, node, given, () => typeOf(type));
  };
}

/** Records an annotation for the symbol that it stands on, with the text of its literal arguments. */
export function annotate(
  walk: Walk,
  node: SyntaxNode,
  given: readonly SyntaxNode[],
  find: (use: Use) => Draft,
): Draft {
  const before = walk.keepsLiterals;
  walk.keepsLiterals = true;
  const called = invoke(walk, given, find);
  walk.keepsLiterals = before;
  const term = given.length === 0 ? called.of : called;
  walk.annotations.set(node, term);
  return term;
}
