import { PleatError } from "../../base/errors.ts";
import { slice } from "../../base/positions.ts";
import { escapeRegExp } from "../../base/text.ts";
import { wordPattern } from "../../base/words.ts";
import { type IndexedSymbol, addressOf, isLocal, parentOf } from "../../index/outline.ts";
import { containerNameOf } from "../../semantics/scope-index.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isRoutineKind } from "../../model/facts.ts";
import { fixturesOf } from "../../read/refs/fixtures.ts";
import { containerOf, isMember, subtypesOf, supertypesOf } from "../../read/refs/hierarchy.ts";

export function nameTaken(name: string, where: string): PleatError {
  return new PleatError("INVALID_INPUT", `The name ${name} is taken: ${where}. Choose another.`);
}

/** Refuses a name that something beside, above or below a member of the family has. */
export function requireNoCollision(view: IndexView, family: Iterable<IndexedSymbol>, name: string): void {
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
    requireFreeForFixture(view, member, name);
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

/** A fixture's name is also a parameter of all that take it, and hides any other fixture of that name. */
function requireFreeForFixture(view: IndexView, symbol: IndexedSymbol, name: string): void {
  const fixtures = fixturesOf(view);
  if (fixtures.of(symbol)?.name !== symbol.name) return;
  const [namesake] = fixtures.namesakesOf(symbol, name);
  if (namesake) throw nameTaken(name, `${addressOf(namesake)} has it`);
  const bare = new RegExp(`(?<![\\w."'])${escapeRegExp(name)}(?![\\w"'])`);
  for (const { taker, parameter } of fixtures.takingsOf(symbol)) {
    const code = view
      .source(taker.file.path)
      .text.slice(taker.header.start, taker.end)
      .replace(/"""[^]*?"""|# .*/g, "");
    if (parameter !== undefined && bare.test(code)) throw nameTaken(name, `${addressOf(taker)} uses it`);
  }
}
