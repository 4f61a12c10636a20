import { PleatError } from "../../base/errors.ts";
import { slice } from "../../base/positions.ts";
import { wordPattern } from "../../base/words.ts";
import { type IndexedSymbol, addressOf, isLocal, parentOf } from "../../index/outline.ts";
import { containerNameOf } from "../../semantics/scope-index.ts";
import { areTwins } from "../../semantics/values.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import {
  containerOf,
  overriddenBy,
  overridesOf,
  subtypesOf,
  supertypesOf,
} from "../../read/refs/hierarchy.ts";

/** The symbols that must keep one name: twins, what they override or implement, and fields that embed them. */
export function familyOf(view: IndexView, symbol: IndexedSymbol): Set<IndexedSymbol> {
  const namesakes = view.symbolsNamed(symbol.name).filter((other) => other.kind !== "test");
  const family = new Set([symbol]);
  for (const member of family) {
    const twins = namesakes.filter((other) => areTwins(other, member));
    const embedding = (isTypeKind(member.kind) ? view.linksTo(member) : [])
      .filter((link) => link.kind === "extends" && link.isCertain)
      .flatMap((link) =>
        namesakes.filter((other) => other.file.path === link.path && other.nameStart === link.start),
      );
    const overridden = overriddenBy(view, member);
    // What overrides this member overrides those too, so one walk down from each root finds all.
    const isRoot = overridden.length === 0 || containerOf(view, member)?.kind === "interface";
    const overriding = isRoot ? overridesOf(view, member).map((relative) => relative.symbol) : [];
    for (const relative of [...twins, ...embedding, ...overridden, ...overriding]) family.add(relative);
  }
  return family;
}

/** Reached through a value or a type, rather than by its bare name. */
export function isMember(symbol: IndexedSymbol): boolean {
  const parent = parentOf(symbol);
  return (
    symbol.owner !== undefined ||
    (parent !== undefined && !isRoutineKind(parent.kind) && parent.kind !== "namespace") ||
    symbol.kind === "method" ||
    symbol.kind === "field"
  );
}

export function nameTaken(name: string, where: string): PleatError {
  return new PleatError("INVALID_INPUT", `The name ${name} is taken: ${where}. Choose another.`);
}

/** Refuses a name that something beside, above or below a member of the family has. */
export function requireNoCollision(view: IndexView, family: ReadonlySet<IndexedSymbol>, name: string): void {
  const rivals = view.symbolsNamed(name).filter((other) => other.kind !== "test");
  for (const member of family) {
    const type = containerOf(view, member);
    const related =
      type && rivals.length > 0
        ? [...supertypesOf(view, type), ...subtypesOf(view, type).map(({ symbol }) => symbol)]
        : [];
    const rival =
      rivals.find(
        (other) =>
          other.file.scope === member.file.scope && containerNameOf(other) === containerNameOf(member),
      ) ?? related.flatMap((each) => view.resolver.members.declared([each], name))[0];
    if (rival) throw nameTaken(name, `${addressOf(rival)} has it`);
    // Local variables are not on record, so any use of the word may be one.
    const parent =
      isLocal(member) && !isMember(member)
        ? parentOf(member)
        : hasFlag(member, "implicit") && member.header.end === member.end
          ? enclosingRoutine(member)
          : undefined;
    if (parent && wordPattern(name).test(slice(view.source(member.file.path).text, parent)))
      throw nameTaken(name, `${addressOf(parent)} uses it`);
  }
}

/** Of a field that a constructor's parameter declares. */
function enclosingRoutine(field: IndexedSymbol): IndexedSymbol | undefined {
  return field.file.symbols.findLast(
    ({ kind, header }) => isRoutineKind(kind) && header.start < field.start && field.end < header.end,
  );
}
