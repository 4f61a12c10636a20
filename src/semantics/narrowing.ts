// The alternatives of a value that a test, or a conditional type, leaves.
import type { FileOutline } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import { ancestorLike, fit } from "./fits.ts";
import { computed, substitute, termIn } from "./generics.ts";
import { infer } from "./inference.ts";
import type { Resolver } from "./resolver.ts";
import { signaturesOf } from "./signatures.ts";
import {
  type Lazy,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  atLeast,
  constraintOf,
  intersectionOf,
  isGeneric,
  isUnresolved,
  mapAlternatives,
  preferring,
  unionOf,
} from "./values.ts";

// A type that refers to itself in several branches grows exponentially where its test is never settled.
const MAX_GUESSES = 4;

export function narrowedOf(
  resolver: Resolver,
  of: Value,
  { name, isGuard, isExcluded }: Term & { op: "narrowed" },
  test: Value,
): Value {
  const guard = isGuard ? signaturesOf(resolver, test)?.findLast(({ term }) => term.guards) : undefined;
  if (resolver.isShallow && (isGuard || name !== undefined)) {
    const plain = resolver.unaliased(of);
    return plain.is === "union" || (guard && !isExcluded) ? UNKNOWN_VALUE : plain;
  }
  if (isGuard && !guard) return resolver.read(of);
  const to = guard
    ? mapAlternatives(termIn(resolver, guard, guard.term.guards), constraintOf)
    : resolver.read(test);
  const whole = resolver.unaliased(of);
  const all = alternativesOf(whole);
  if (name !== undefined) {
    const suits = (each: Value): boolean => {
      const tag = resolver.read(resolver.member(each, name));
      return isExcluded ? fit(resolver, tag, to) !== "yes" : fit(resolver, to, tag) !== "no";
    };
    const kept = all.length > 1 ? all.filter(suits) : all;
    return kept.length > 0 && kept.length < all.length ? unionOf(kept) : resolver.read(of);
  }
  const kept = all.filter((each) => (fit(resolver, each, to) === "yes") !== (isExcluded === true));
  if (isExcluded) return kept.length > 0 && kept.length < all.length ? unionOf(kept) : resolver.read(of);
  if (kept.length > 0) return unionOf(kept);
  if (all.length > 1 || (isUnresolved(whole) && !isGeneric(whole))) return atLeast(to);
  const isPlain = whole.is === "instance" && !whole.bindings && !isGeneric(whole);
  return mapAlternatives(to, (each) =>
    atLeast(isPlain && ancestorLike(resolver, each, whole) ? each : intersectionOf([each, whole])),
  );
}

/** Each thing that `of` may be takes its own branch, or both where the test cannot be settled. */
export function conditionalOf(
  resolver: Resolver,
  of: Value,
  term: Term & { op: "conditional" },
  file: FileOutline,
): Value {
  const [pattern, yes, no] = term.args;
  const outer = term.outer.map((variable) => resolver.valueOf(variable, file));
  return computed([resolver.read(of), ...outer], ([checked = of, ...bound]) => {
    const around = new Map(
      outer.map(({ variable = "" }, at): [string, Lazy] => [variable, () => bound[at] ?? UNKNOWN_VALUE]),
    );
    const type = substitute(resolver, resolver.valueOf(pattern, file), around);
    const branch = (value: Value): Value => {
      if (isUnresolved(value)) return UNKNOWN_VALUE;
      const bindings = new Map(around);
      const checkedName = resolver.read(of).variable;
      if (checkedName !== undefined) bindings.set(checkedName, () => value);
      const inferred = (name: string): Value => {
        const [part = UNKNOWN_VALUE] = infer(resolver, name, type, () => value);
        return value.isOpen ? atLeast(part) : part;
      };
      for (const name of term.variables)
        bindings.set(
          name,
          resolver.memo.lazy(UNKNOWN_VALUE, () => inferred(name)),
        );
      const verdict = fit(resolver, value, type);
      if (verdict === "maybe" && resolver.memo.meet(term) > MAX_GUESSES) return UNKNOWN_VALUE;
      const taken = verdict === "yes" ? [yes] : verdict === "no" ? [no] : [yes, no];
      const result = unionOf(taken.map((each) => termIn(resolver, { file, bindings }, each)));
      // A branch of which nothing is known is most often the one for a mistake.
      return verdict === "maybe"
        ? atLeast(unionOf(preferring(alternativesOf(result), (each) => !isUnresolved(each))))
        : result;
    };
    // Through the memo, which ends a type that refers to itself.
    return resolver.memo.lazy(UNKNOWN_VALUE, () => mapAlternatives(resolver.unaliased(checked), branch))();
  });
}
