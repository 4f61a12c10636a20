import { getOrCreate } from "../../base/collections.ts";
import type { FileOutline, IndexedSymbol } from "../../index/outline.ts";
import { isMasked } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import {
  CERTAIN,
  type LivenessRules,
  type Survey,
  type SymbolSetting,
  type Use,
  likely,
  possible,
} from "../../model/liveness.ts";
import { supertypesOf } from "../../read/refs/hierarchy.ts";
import { languageOfPath } from "../../languages/registry.ts";
import { unindexedCode } from "../../read/unread.ts";
import type { Unit, Units } from "./units.ts";

export interface LanguageSurvey {
  readonly rules: LivenessRules;
  readonly survey: Survey;
}

const BY_SHAPE = possible("a library may call a public method by its name");
const BY_INTERFACE = possible("an interface asks for a method of its name");
const BY_CALLERS = likely("users of the package may get hold of its object");

/** Adds the uses that the language, a framework or a base makes of a file's symbols. */
export function addImplicitUses(
  view: IndexView,
  units: Units,
  file: FileOutline,
  text: string,
  language: LanguageSurvey,
  isLibrary: boolean,
): void {
  const { rules, survey } = language;
  const ofFile = survey.useOfFile(file, text);
  for (const symbol of file.symbols) {
    const unit = units.of(symbol);
    if (!unit.symbols.includes(symbol)) continue;
    const { isMember } = unit;
    const ancestry = ancestryOf(view, symbol, rules);
    const decorators = [
      ...text.slice(symbol.start, symbol.header.start).matchAll(/(?<!\S)@\s*([\w.$]+)/g),
    ].map(([, name = ""]) => name);
    const use = survey.useOfSymbol(symbol, { isMember, decorators, ancestry });
    units.root.add(unit, ofFile);
    units.root.add(unit, hasFlag(symbol, "constructor") ? CERTAIN : use);
    if (isMember && !hasFlag(symbol, "private") && !rules.isSealed(symbol))
      units.root.add(unit, isLibrary ? BY_CALLERS : BY_SHAPE);
    if (isMember && use === CERTAIN && decorators.length > 0)
      units.root.add(unit.needs, likely("a decorator may register its methods"));
    if (symbol.kind === "interface")
      for (const { name, kind } of file.childrenOf(symbol))
        if (kind === "method") unit.add(units.named(name, "member"), BY_INTERFACE);
    if (ancestry !== "none") addInheritance(view, units, symbol, ancestry === "library" ? rules : undefined);
  }
}

function ancestryOf(
  view: IndexView,
  symbol: IndexedSymbol,
  { plainBases }: LivenessRules,
): SymbolSetting["ancestry"] {
  if (!isTypeKind(symbol.kind) || !symbol.bases?.length) return "none";
  const ancestors = view.resolver.members
    .lineage({ is: "instance", types: [symbol] })
    .slice(1)
    .filter(({ value }) => !(value.is === "foreign" && plainBases?.test(value.name)));
  return ancestors.some(({ value }) => value.is !== "instance")
    ? "library"
    : ancestors.length > 0
      ? "project"
      : "none";
}

/** Members of one name in one lineage stand in for each other, and a library's base may call any member. */
function addInheritance(
  view: IndexView,
  units: Units,
  type: IndexedSymbol,
  libraryRules: LivenessRules | undefined,
): void {
  const byName = new Map<string, Unit[]>();
  for (const member of [type, ...supertypesOf(view, type)].flatMap((each) => units.of(each).members)) {
    getOrCreate(byName, member.symbol.name, () => []).push(member);
    if (libraryRules && !libraryRules.isSealed(member.symbol)) units.of(type).add(member, CERTAIN);
  }
  for (const members of byName.values()) for (const a of members) for (const b of members) a.add(b, CERTAIN);
}

/** Code that cannot be read may use whatever it can reach. */
export function addUnreadCode(view: IndexView, units: Units): void {
  const near = new Map<string, Use>();
  const far = new Map<string, Use>();
  for (const file of view.files.all) {
    const { path, scope, status, reason } = file;
    if (scope === null || status === "text" || /^(?:minified|a symlink to)/.test(reason ?? "")) continue;
    const family = scope.slice(0, scope.indexOf(":"));
    if (status !== "parsed") {
      const use = likely(`${path} was not read`);
      near.set(scope, use);
      far.set(family, use);
    } else if (isMasked(file)) {
      const doubt = `restricted code in ${path} may use it`;
      for (const reached of [path, ...view.importsOf(path)])
        near.set(view.files.get(reached)?.scope ?? scope, likely(doubt));
      if (!far.has(family)) far.set(family, possible(doubt));
    }
  }
  for (const { path, text } of unindexedCode(view)) {
    const family = languageOfPath(path)?.family;
    if (family && text === undefined) far.set(family, likely(`${path} was not read`));
  }
  for (const unit of units.all) {
    const { file } = unit.symbol;
    units.root.add(unit, near.get(file.scope));
    if (unit.isMember ? !hasFlag(unit.symbol, "private") : hasFlag(unit.symbol, "exported"))
      units.root.add(unit, far.get(file.language.family));
  }
}
